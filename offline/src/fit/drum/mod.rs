//! Fits the physical drum. Nearly all of it is read off the recordings, with no search by rendering.
//!
//! `glide` steadies each stroke, and the `pursuit` takes their partials from their `spans`. What
//! those leave is fitted as a body. `build` makes the physical drum through which the knobs act.

mod build;
mod glide;
mod pursuit;
mod spans;

use std::sync::Arc;

use batterhead_dsp::body::{Body, Kind};
use batterhead_dsp::kit::{Sound, Source};
use batterhead_dsp::physical::document::{
    Measured, MeasuredStroke, PARTIAL_LEVEL_DB, PARTIAL_T60_SECONDS,
};
use realfft::num_complex::Complex64;

use self::build::Lowest;
use self::glide::Glide;
use self::pursuit::Partial;
use self::spans::Spans;
use super::body::{self, Group, Loudness, significant, within};
use super::fitted::Fitted;
use super::options::Options;
use super::progress::Progress;
use crate::analysis::Features;
use crate::recording::{RATE_HZ, Recording};
use crate::signal::level::{peak, power_db};
use crate::signal::units::SIXTY_DB;

/// The steps that a fit reports.
pub const STEPS: usize = pursuit::ROUNDS + body::STEPS;

/// A full stroke peaks near −2 dBFS.
const PEAK: f32 = 0.75;

/// No drum's lowest mode lies outside these.
const PITCHES_HZ: [f64; 2] = [30.0, 1_200.0];

/// Files are faded out, so partials are read from only this much of each.
const UNFADED_SHARE: f64 = 0.9;

/// The upper layer is noise, which differs from hit to hit as it is, so its colour need vary only this
/// much beside hand percussion's.
const UPPER_SCATTER: f64 = 0.7;

/// `strengths_db` says how hard each recording was struck.
pub fn fit(
    recordings: &[Recording],
    features: &[&Features],
    strengths_db: &[f64],
    options: &Options,
    progress: &Progress,
) -> Fitted {
    let mut groups = body::group(recordings, features, strengths_db);
    let gain = PEAK / peak(&groups[0].takes[0]);
    let [hardest, softest] = [0, groups.len() - 1].map(|group| features[groups[group].members[0]]);
    for group in &mut groups {
        // Partials have phases, which repeats do not share exactly.
        group.takes.truncate(1);
        group.takes[0].iter_mut().for_each(|sample| *sample *= gain);
    }
    let strokes =
        Vec::from_iter(groups.iter().rev().map(|group| {
            &group.takes[0][..(UNFADED_SHARE * group.takes[0].len() as f64) as usize]
        }));
    let held = |hz: f64| hz.clamp(PITCHES_HZ[0], PITCHES_HZ[1]);
    let has_wires = options.wires.unwrap_or_else(|| build::has_wires(hardest));
    let glides = glide::find(&strokes, held(softest.pitch_hz), has_wires);
    let steady = (glides.strokes.iter().zip(strokes))
        .map(|(glide, stroke)| glide.steadied(stroke, 1.0).collect());
    let partials = pursuit::find(Spans::of(&Vec::from_iter(steady)), progress);

    let mut strokes = Vec::new();
    for (index, (group, glide)) in groups.iter_mut().rev().zip(&glides.strokes).enumerate() {
        strokes.push(stroke(group, glide, &partials, index));
        take_away(&mut group.takes[0], glide, &partials, index);
    }
    let rest = body::of_groups(
        Kind::Struck,
        recordings,
        &groups,
        None,
        Loudness::AsGiven,
        progress,
    );

    let lowest = Lowest {
        pitch_hz: held(glides.pitch_hz),
        decay_per_second: hardest.t60_seconds.map_or(0.0, |t60| SIXTY_DB / t60),
        glide: glides.strokes[glides.strokes.len() - 1],
    };
    let mut drum = build::drum(&lowest, has_wires, options);
    let t60_seconds = |it: &Partial| {
        within(
            significant(SIXTY_DB / it.pole.decay_per_second, 3),
            PARTIAL_T60_SECONDS,
        )
    };
    let measured = Measured {
        recorded: drum.stance(),
        glide_seconds: lowest.glide.seconds,
        partials_hz: partials
            .iter()
            .map(|it| significant(it.pole.hz, 5))
            .collect(),
        partial_t60_seconds: partials.iter().map(t60_seconds).collect(),
        strokes,
        upper: upper_layer(&rest.sound),
    };
    drum.batterhead.get_or_insert_default().measured = Some(Arc::new(measured));
    Fitted {
        sound: Sound::imported(drum),
        velocities: rest.velocities,
    }
}

/// One microphone hears a drum, and its partials have the note.
fn upper_layer(rest: &Sound) -> Body {
    let Source::Body(body) = &rest.source else {
        unreachable!("a body's fit gives a body");
    };
    let mut body = Body::clone(body);
    for way in &mut body.ways {
        (way.pitch_hz, way.correlation) = (None, Vec::new());
        way.scatter = Some(UPPER_SCATTER);
    }
    body
}

fn stroke(group: &Group, glide: &Glide, partials: &[Partial], index: usize) -> MeasuredStroke {
    let amplitudes = || partials.iter().map(|it| it.amplitudes[index]);
    let level_db = |it: Complex64| {
        within(
            (10.0 * power_db(it.norm_sqr())).round() / 10.0,
            PARTIAL_LEVEL_DB,
        )
    };
    MeasuredStroke {
        velocity: group.velocity(),
        glide: glide.shares.map(|share| significant(share, 4)),
        levels_db: amplitudes().map(level_db).collect(),
        phases_degrees: amplitudes()
            .map(|it| it.arg().to_degrees().round() + 0.0)
            .collect(),
    }
}

/// Leaves what the partials do not hold of one stroke.
fn take_away(samples: &mut [f32], glide: &Glide, partials: &[Partial], index: usize) {
    /// A partial is followed down to −140 dBFS.
    const LEAST_POWER: f64 = 1e-14;
    let clock = Vec::from_iter((0..samples.len()).map(|sample| glide.own_samples(sample as f64)));
    let mut steady = vec![0.0; clock.last().map_or(0, |last| *last as usize + 2)];
    for partial in partials {
        let turn = (partial.pole.rate_per_second() / RATE_HZ).exp();
        let tones =
            std::iter::successors(Some(partial.amplitudes[index]), |tone| Some(tone * turn));
        for (sum, tone) in steady
            .iter_mut()
            .zip(tones.take_while(|it| it.norm_sqr() > LEAST_POWER))
        {
            *sum += tone.re;
        }
    }
    for (sample, place) in samples.iter_mut().zip(clock) {
        let [from, to] = [0, 1].map(|it| steady[place as usize + it]);
        *sample -= (from + (to - from) * place.fract()) as f32;
    }
}
