//! What a fit aims at, and how far a sound is from it. One unit of residual is about a decibel in
//! one band, or a few cents.

use std::ops::Range;

use batterhead_dsp::bare;
use batterhead_dsp::kit::Sound;

use super::pitch::Pitch;
use crate::analysis::timbre::{RANGE_DB, Timbre};
use crate::analysis::{Features, Spectrum, bands};
use crate::recording::{self, Recording};
use crate::signal::level::{amplitude_of, energy, envelope, power_db};
use crate::signal::units::{RATE_HZ, samples_in};

/// A hit is matched for this long.
const SAMPLES: usize = samples_in(1.0);
/// Room for a sound whose onset comes late.
const LEAD_SAMPLES: usize = samples_in(0.01);

/// One kind of level that is compared.
#[derive(Clone, Copy)]
struct Term {
    /// Levels further than this under its loudest are not heard.
    range_db: f64,
    /// The residual of a decibel.
    weight: f64,
}

/// Third octaves in five windows.
const BANDS: Term = Term {
    range_db: RANGE_DB,
    weight: 1.0,
};
/// A tail too faint to count in one hit is still heard through a compressor, so it counts a little.
const FAINT_BANDS: Term = Term {
    range_db: 68.0,
    weight: 0.3,
};
/// There are 125 band levels and 40 of the envelope, where an error is heard twice as much.
const ENVELOPE: Term = Term {
    range_db: RANGE_DB,
    weight: 3.5,
};
/// The first frames. Their valleys depend on phase, so only their top counts.
const ATTACK: Term = Term {
    range_db: 15.0,
    weight: 1.0,
};
/// The attack's treble over its bass, which is one level that says much.
const BALANCE: Term = Term {
    range_db: RANGE_DB,
    weight: 2.0,
};
/// Quarter tones are many and overlap, so each counts for less. The thump masks more than the ring.
const BODY_PARTIALS: Term = Term {
    range_db: 25.0,
    weight: 0.6,
};
const RING_PARTIALS: Term = Term {
    range_db: 35.0,
    ..BODY_PARTIALS
};

/// After the first second only the level is matched, for as long as it is within a range of that
/// second's. The end of a file is left out, since it is often faded.
const TAIL_END: usize = samples_in(2.5);
const TAIL_FRAME_SAMPLES: usize = samples_in(0.25);
const TAIL_RANGE_DB: f64 = 35.0;
const TAIL_WEIGHT: f64 = 5.0;
const FADE_SAMPLES: usize = samples_in(0.3);

const ATTACK_FRAME_SAMPLES: usize = samples_in(0.005);
const ATTACK_FRAMES: usize = 6;

/// The low partials are compared in these two stretches, in quarter tones from an octave under the
/// pitch to three above.
const BODY: Range<usize> = 0..samples_in(0.06);
const RING: Range<usize> = samples_in(0.02)..samples_in(0.36);
const RING_STEPS: Range<i32> = -24..72;

/// Levels in decibels, of which those under the floor are not heard.
struct Levels {
    heard_db: Vec<f64>,
    floor_db: f64,
}

/// One take.
pub struct Target {
    pub features: Features,
    /// The bands that the recording has. A low rate or a lossy format cuts off the rest.
    bands: usize,
    length: usize,
    levels: Vec<Levels>,
    tail_db: Vec<f64>,
    pub pitch: Pitch,
}

/// A level that eases into the floor, so that it keeps a slope there.
fn heard_db(level_db: f64, floor_db: f64) -> f64 {
    const KNEE_DB: f64 = 2.0;
    let above = (level_db - floor_db) / KNEE_DB;
    floor_db + KNEE_DB * (above.max(0.0) + (-above.abs()).exp().ln_1p())
}

/// The levels of each term.
fn measure(samples: &[f32], pitch_hz: f64, bands: usize) -> [(Term, Vec<f64>); 7] {
    let timbre = Timbre::of(samples);
    let bands_from = |window: usize| {
        timbre.bands_db[window..]
            .iter()
            .flat_map(|levels| &levels[..bands])
            .copied()
            .collect()
    };
    let mean_power = energy(samples) / SAMPLES as f64;
    let mut opening = samples[..samples.len().min(ATTACK_FRAMES * ATTACK_FRAME_SAMPLES)].to_vec();
    opening.resize(ATTACK_FRAMES * ATTACK_FRAME_SAMPLES, 0.0);
    let attack = envelope(&opening, ATTACK_FRAME_SAMPLES)
        .into_iter()
        .map(|power| power_db(f64::from(power) / mean_power));

    let partials_in = |span: Range<usize>| {
        let spectrum = Spectrum::under_hann(
            samples.get(span.start..).unwrap_or(&[]),
            span.len(),
            RATE_HZ,
            1,
        );
        let around = |step: i32| {
            let centre = pitch_hz * (f64::from(step) / 24.0).exp2() / spectrum.bin_hz;
            let width = (centre * 0.04).max(1.5);
            let bins = spectrum
                .powers
                .iter()
                .enumerate()
                .take((centre + width) as usize + 1)
                .skip((centre - width) as usize);
            let power: f64 = bins
                .map(|(bin, &power)| {
                    f64::from(power) * (1.0 - (bin as f64 - centre).abs() / width).max(0.0)
                })
                .sum();
            power_db(power / (mean_power * (span.len() as f64).powi(2)))
        };
        RING_STEPS.map(around).collect()
    };
    [
        (BANDS, bands_from(0)),
        (FAINT_BANDS, bands_from(2)),
        (ENVELOPE, timbre.envelope_db.clone()),
        (ATTACK, attack.collect()),
        (BALANCE, vec![timbre.attack_balance_db]),
        (BODY_PARTIALS, partials_in(BODY)),
        (RING_PARTIALS, partials_in(RING)),
    ]
}

/// The level of each whole frame after the first second, beside that second's.
fn tail_db(samples: &[f32]) -> impl Iterator<Item = f64> {
    let (first, rest) = samples.split_at(samples.len().min(SAMPLES));
    let mean_power = energy(first) / SAMPLES as f64;
    rest.chunks_exact(TAIL_FRAME_SAMPLES)
        .map(move |frame| power_db(energy(frame) / TAIL_FRAME_SAMPLES as f64 / mean_power))
}

/// A sound from its onset. It is empty if the sound cannot be played.
fn render(sound: &Sound, velocity: f64, length: usize) -> Vec<f32> {
    let mut samples =
        bare::stroke(sound, RATE_HZ, velocity, Some(length + LEAD_SAMPLES)).unwrap_or_default();
    samples.drain(..recording::onset(&samples));
    samples.truncate(length);
    samples
}

impl Target {
    pub fn new(recording: &Recording) -> Self {
        let features = Features::of(recording);
        let samples = &recording.samples[..recording.samples.len().min(SAMPLES)];
        let bands = bands::count_below(recording.bandwidth_hz);
        let levels = measure(samples, features.pitch_hz, bands).map(|(term, levels_db)| {
            let floor_db = levels_db.iter().copied().fold(f64::MIN, f64::max) - term.range_db;
            let heard = levels_db
                .iter()
                .map(|&level_db| heard_db(level_db, floor_db));
            Levels {
                heard_db: heard.collect(),
                floor_db,
            }
        });

        let unfaded = recording.samples.len().saturating_sub(FADE_SAMPLES);
        let tail_db = tail_db(&recording.samples[..unfaded.min(TAIL_END)]);
        Self {
            tail_db: tail_db
                .take_while(|&level_db| level_db > -TAIL_RANGE_DB)
                .collect(),
            length: samples.len(),
            levels: levels.into(),
            pitch: Pitch::new(samples, &features),
            features,
            bands,
        }
    }

    /// Always as many, whatever the sound.
    pub fn residuals(&self, sound: &Sound, velocity: f64) -> Vec<f64> {
        let is_hardest = velocity >= 1.0;
        let tail = if is_hardest { &self.tail_db[..] } else { &[] };
        let whole = render(
            sound,
            velocity,
            self.length + tail.len() * TAIL_FRAME_SAMPLES,
        );
        let samples = &whole[..whole.len().min(self.length)];
        let mut residuals = self.pitch.residuals(samples, is_hardest);
        let ours = tail_db(&whole).chain(std::iter::repeat(-RANGE_DB));
        residuals.extend(
            tail.iter()
                .zip(ours)
                .map(|(theirs, ours)| (heard_db(ours, -RANGE_DB) - theirs) * TAIL_WEIGHT),
        );
        for (theirs, (term, ours)) in
            self.levels
                .iter()
                .zip(measure(samples, self.features.pitch_hz, self.bands))
        {
            let pairs = ours.into_iter().zip(&theirs.heard_db);
            residuals.extend(
                pairs.map(|(ours, heard)| (heard_db(ours, theirs.floor_db) - heard) * term.weight),
            );
        }
        residuals
    }
}

/// How hard each take was struck, in decibels below the hardest. Louder is harder, unless the takes
/// were all brought to one level: then brighter is.
pub fn strengths_db(targets: &[Target]) -> Vec<f64> {
    /// Peaks within this of each other were normalised.
    const NORMALISED_DB: f64 = 2.0;
    let most = |measure: fn(&Features) -> f64| {
        targets
            .iter()
            .map(|it| measure(&it.features))
            .fold(f64::MIN, f64::max)
    };
    let normalised = most(|it| it.peak_db) + most(|it| -it.peak_db) < NORMALISED_DB;
    let strength_db: fn(&Features) -> f64 = if normalised {
        |it| it.timbre.attack_balance_db
    } else {
        |it| it.loudness_db
    };
    let hardest_db = most(strength_db);
    targets
        .iter()
        .map(|it| strength_db(&it.features) - hardest_db)
        .collect()
}

/// A first guess at each take's velocity.
pub fn velocities(targets: &[Target]) -> Vec<f64> {
    const SOFTEST: f64 = 0.1;
    let velocity = |db: f64| amplitude_of(db).max(SOFTEST);
    strengths_db(targets).into_iter().map(velocity).collect()
}
