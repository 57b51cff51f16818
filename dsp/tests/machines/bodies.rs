//! The factory's fitted bodies: what real cymbals measure, and what the knobs do to a fit.

use std::ops::Range;

use batterhead_dsp::bare::{self, Take as Played};
use batterhead_dsp::kit::{Heard, Sound, factory};
use batterhead_dsp::model::Model;
use batterhead_dsp::physical::TimedHit;
use batterhead_measure::level::{energy, peak, residual_db, rms_db};
use batterhead_measure::pitch::cents;

use crate::take::{self, assert_within};

const RATE_HZ: f64 = 48_000.0;

/// A factory sound, with some knobs turned.
pub fn named(name: &str, knobs: &[(&str, f64)]) -> Sound {
    let pad = factory::drums().into_iter().find(|pad| pad.name == name);
    let mut sound = pad.unwrap().sound.unwrap();
    for (id, value) in knobs {
        let index = sound.model().knob_named(id).unwrap();
        sound.knobs[index] = *value;
    }
    sound
}

fn bodies() -> impl Iterator<Item = (String, Sound)> {
    let sounds = factory::drums()
        .into_iter()
        .filter_map(|pad| Some((pad.name, pad.sound?)));
    let plain = Model::all().map(|model| (model.id().to_owned(), Sound::new(model)));
    sounds
        .chain(plain)
        .filter(|(_, sound)| matches!(sound.model(), Model::Body(_)))
}

fn play(sound: &Sound, hits: &[(f64, f64)], seconds: f64) -> Played {
    let hits = Vec::from_iter(hits.iter().map(|&(seconds, velocity)| TimedHit {
        sample: (seconds * RATE_HZ) as usize,
        velocity,
    }));
    let length = Some((seconds * RATE_HZ) as usize);
    bare::play(&Heard::from(sound.clone()), RATE_HZ, &hits, length).unwrap()
}

fn left(played: Played) -> take::Sound {
    take::Sound {
        samples: played.left,
        rate_hz: RATE_HZ,
    }
}

/// The left side of a hit. Each `draw` is another.
fn hit(sound: &Sound, velocity: f64, seconds: f64, draw: u8) -> take::Sound {
    left(play(
        sound,
        &[(f64::from(draw) / RATE_HZ, velocity)],
        seconds,
    ))
}

fn mean(of: impl Fn(u8) -> f64) -> f64 {
    (0..4).map(of).sum::<f64>() / 4.0
}

fn octave(hz: f64) -> Range<f64> {
    hz * 0.71..hz * 1.41
}

fn band_db(sound: &take::Sound, hz: Range<f64>, seconds: Range<f64>) -> f64 {
    sound.spectrum_during(seconds).band_db(hz)
}

/// When the octave is loudest, over a few hits.
fn peak_seconds(sound: &Sound, velocity: f64, hz: f64) -> f64 {
    let hits = [0, 1, 2, 3].map(|draw| hit(sound, velocity, 0.7, draw));
    let level_db = |start: &f64| {
        mean(|draw| band_db(&hits[usize::from(draw)], octave(hz), *start..start + 0.03))
    };
    let starts = (0..60).map(|step| f64::from(step) * 0.01);
    0.015
        + starts
            .max_by(|a, b| level_db(a).total_cmp(&level_db(b)))
            .unwrap()
}

/// The velocity that is so much softer than the hardest.
fn softer(db: f64) -> f64 {
    batterhead_dsp::body::velocity_for(10_f64.powf(-db / 20.0))
}

#[test]
fn a_crash_blooms_upwards_and_later_when_it_is_struck_softly() {
    let crash = named("Crash", &[]);
    let [low, high] = [500.0, 8e3].map(|hz| peak_seconds(&crash, 1.0, hz));
    let [medium, soft] = [4.0, 12.0].map(|db| peak_seconds(&crash, softer(db), 8e3));
    println!("{low} {high} {medium} {soft}");
    // A real one: 15 and 80 ms, and then 126 and 241.
    assert_within(low, 0.0..=0.035, "500 Hz");
    assert_within(high, 0.06..=0.125, "8 kHz");
    assert_within(medium, high..=0.19, "4 dB softer");
    assert_within(soft, 0.16..=0.33, "12 dB softer");
}

#[test]
fn a_crash_has_body_and_its_top_dies_first() {
    let crash = hit(&named("Crash", &[]), 1.0, 2.0, 0);
    let t60_seconds = |hz: f64| {
        let fall_db = band_db(&crash, hz * 0.89..hz * 1.12, 0.3..0.6)
            - band_db(&crash, hz * 0.89..hz * 1.12, 1.0..1.3);
        0.7 * 60.0 / fall_db
    };
    // A real one: 4, 2.5 and 2 s.
    for (hz, real_seconds) in [(4e3, 4.0), (8e3, 2.5), (14e3, 2.0)] {
        assert_within(t60_seconds(hz) / real_seconds, 0.7..=1.3, hz);
    }
    let soft = hit(&named("Crash", &[]), softer(12.0), 0.1, 0).spectrum();
    assert_within(
        soft.band_db(300.0..900.0) - soft.band_db(0.0..24e3),
        -3.0..=-1.5,
        "body",
    );
}

#[test]
fn a_crash_and_a_china_brighten_with_strength_and_a_ride_does_not() {
    for (name, softest_db, rise_db) in [
        ("Crash", 14.0, 9.0..=18.0),
        ("China", 13.0, 12.0..=22.0),
        ("Ride", 10.0, -3.0..=4.0),
    ] {
        let brightness_db = |velocity| {
            mean(|draw| {
                let spectrum = hit(&named(name, &[]), velocity, 1.0, draw).spectrum();
                spectrum.band_db(octave(8e3)) - spectrum.band_db(octave(500.0))
            })
        };
        assert_within(
            brightness_db(1.0) - brightness_db(softer(softest_db)),
            rise_db,
            name,
        );
    }
}

#[test]
fn in_eighths_the_rides_stick_stands_10_db_above_its_wash() {
    let eighths = Vec::from_iter((0..20).map(|hit| (0.25 * f64::from(hit), 0.75)));
    let ride = left(play(&named("Ride", &[]), &eighths, 5.0));
    let above_db = |hit: u8| {
        let at = 0.25 * f64::from(16 + hit);
        rms_db(ride.during(at..at + 0.005)) - rms_db(ride.during(at - 0.03..at))
    };
    assert_within(mean(above_db), 10.0..=15.0, "stick");
}

#[test]
fn a_mallet_roll_swells_and_brightens() {
    let roll =
        Vec::from_iter((0..32).map(|hit| (0.07 * f64::from(hit), 0.15 + 0.017 * f64::from(hit))));
    let crash = left(play(&named("Crash", &[("hardness", 0.1)]), &roll, 2.2));
    let [early, late] = [0.2..0.5, 1.9..2.2].map(|seconds| crash.spectrum_during(seconds));
    let rise_db = |hz: f64| late.band_db(octave(hz)) - early.band_db(octave(hz));
    assert!(
        rise_db(500.0) > 4.0 && rise_db(8e3) > rise_db(500.0) + 6.0,
        "{} {}",
        rise_db(500.0),
        rise_db(8e3)
    );
    // No single stroke stands out of it.
    let steps = (0..8).map(|hit| 0.07 * f64::from(20 + hit));
    let jumps_db =
        steps.map(|at| rms_db(crash.during(at..at + 0.02)) - rms_db(crash.during(at - 0.02..at)));
    assert!(jumps_db.sum::<f64>() / 8.0 < 4.0);
}

#[test]
fn cymbals_are_in_stereo_and_lose_little_in_mono() {
    let correlation = |name: &str, width: f64| {
        let played = play(&named(name, &[("width", width)]), &[(0.0, 1.0)], 1.0);
        let slopes = |side: &[f32]| Vec::from_iter(side.windows(2).map(|pair| pair[1] - pair[0]));
        let (left, right) = (
            slopes(&played.left),
            slopes(played.right.as_ref().unwrap_or(&played.left)),
        );
        let product: f32 = left
            .iter()
            .zip(&right)
            .map(|(left, right)| left * right)
            .sum();
        let mono_db = rms_db(&played.clone().into_mono()) - rms_db(&played.left);
        assert!(
            mono_db > -3.3 && (rms_db(&left) - rms_db(&right)).abs() < 0.5,
            "{name}"
        );
        f64::from(product) / (energy(&left) * energy(&right)).sqrt()
    };
    assert_within(correlation("Crash", 0.5), 0.07..=0.22, "crash");
    assert_within(
        correlation("Ride", named("Ride", &[]).knobs[8]),
        0.2..=0.4,
        "ride",
    );
    assert_within(correlation("Hi-Hat", 0.5), 0.1..=0.5, "hat");
    assert_within(correlation("Ride", 0.0), 0.999..=1.001, "mono");
    assert_within(correlation("Ride", 1.0), -0.06..=0.06, "widest");
}

#[test]
fn the_hat_opens_evenly_through_its_five_recorded_openings() {
    let lengths = Vec::from_iter((1..=9).map(|tenth| {
        let hat = named("Hi-Hat", &[("decay", 0.1 * f64::from(tenth))]);
        mean(|draw| hit(&hat, 0.8, 6.0, draw).length_seconds(50.0))
    }));
    for pair in lengths.windows(2) {
        assert_within(pair[1] / pair[0], 1.15..=2.6, &lengths);
    }
}

#[test]
fn a_fitted_cymbal_can_be_resized_darkened_and_struck_elsewhere() {
    let bell = |size| hit(&named("Ride Bell", &[("size", size)]), 0.8, 1.5, 0);
    let own = named("Ride Bell", &[]).knobs[0];
    let own_hz = bell(own).pitch_hz(0.3..1.5, 1_700.0);
    assert_within(
        cents(
            bell(0.8 * own).pitch_hz(0.3..1.5, own_hz / 0.8),
            own_hz / 0.8,
        ),
        -3.0..=3.0,
        "smaller",
    );
    let balance_db = |knob: (&str, f64)| {
        let spectrum = hit(&named("Crash", &[knob]), 0.5, 1.0, 0).spectrum();
        spectrum.band_db(4e3..16e3) - spectrum.band_db(300.0..900.0)
    };
    let plain = balance_db(("width", 0.5));
    assert!(balance_db(("tone", 0.1)) < plain - 3.0 && balance_db(("strike", 0.3)) > plain + 6.0);
}

#[test]
fn every_knob_changes_every_body_and_none_makes_it_leap_in_level() {
    for (name, sound) in bodies() {
        let own = hit(&sound, 0.7, 0.3, 0).samples;
        for (index, knob) in sound.model().knobs().iter().enumerate() {
            let ends = [0.0, 1.0].map(|position| {
                let mut turned = sound.clone();
                turned.knobs[index] = knob.value_at(position);
                hit(&turned, 0.7, 0.3, 0).samples
            });
            // Width leaves each side as it is, and a smooth contact has no density.
            let may_rest = ["width", "density"].contains(&knob.id);
            assert!(
                may_rest || residual_db(&ends[0], &ends[1]) > -35.0,
                "{name} {}",
                knob.id
            );
            for end in ends {
                let louder_db = 20.0 * f64::from(peak(&end) / peak(&own)).log10();
                assert_within(louder_db, -14.0..=10.0, (&name, knob.id));
            }
        }
    }
}

#[test]
fn hits_differ_in_colour_and_no_more_in_level_than_a_players() {
    for (name, sound) in bodies() {
        let hits = [0, 1, 2, 3, 4, 5].map(|draw| hit(&sound, 0.8, 0.5, draw));
        let levels = hits.each_ref().map(take::Sound::energy_db);
        let span_db = levels.iter().fold(f64::MIN, |a, b| a.max(*b))
            - levels.iter().fold(f64::MAX, |a, b| a.min(*b));
        // Repeats of one stroke in the recordings span up to 5 dB.
        assert_within(span_db, 0.0..=5.0, &name);
        assert!(
            residual_db(&hits[0].samples[..9_600], &hits[1].samples[1..9_601]) > -25.0,
            "{name}"
        );
    }
}

#[test]
fn level_and_length_hold_from_44_to_192_khz() {
    for (name, sound) in bodies() {
        let [usual, others @ ..] = [48_000.0, 44_100.0, 192_000.0].map(|rate_hz| {
            let samples = bare::stroke(&sound, rate_hz, 0.8, Some(rate_hz as usize)).unwrap();
            let half = samples.iter().scan(0.0, |sum, it| {
                *sum += f64::from(it * it);
                Some(*sum)
            });
            let whole = energy(&samples);
            let seconds = half.take_while(|sum| *sum < 0.99 * whole).count() as f64 / rate_hz;
            [10.0 * (whole / rate_hz).log10(), seconds]
        });
        for [energy_db, seconds] in others {
            assert_within(energy_db - usual[0], -0.5..=0.5, &name);
            assert_within(seconds / usual[1], 0.85..=1.15, &name);
        }
    }
}

#[test]
fn every_body_starts_at_once_and_ends_within_8_seconds_at_any_decay() {
    for (name, mut sound) in bodies() {
        let decay = sound.model().knob_named("decay").unwrap();
        sound.knobs[decay] = 1.0;
        let samples = bare::stroke(&sound, 8_000.0, 1.0, None).unwrap();
        assert!(
            samples.len() <= 64_000 && samples[..4].iter().any(|it| *it != 0.0),
            "{name}"
        );
        assert!(peak(&samples[samples.len() - 40..]) < 1e-3, "{name}");
    }
}

#[test]
fn a_guiro_has_ridges_whose_rate_follows_density() {
    for (density, hz) in [(0.5, 56.0), (2.0 / 3.0, 112.0)] {
        let guiro = hit(&named("Guiro", &[("density", density)]), 1.0, 0.35, 0);
        let rectified = take::Sound {
            samples: guiro.samples.iter().map(|it| it.abs()).collect(),
            ..guiro
        };
        let spectrum = rectified.spectrum_during(0.0..0.35);
        let over_db =
            spectrum.band_db(0.87 * hz..1.13 * hz) - spectrum.band_db(1.37 * hz..1.63 * hz);
        assert!(over_db > 6.0, "{hz}: {over_db}");
    }
}

#[test]
fn a_hand_drums_faint_top_fades_and_is_not_cut_off_under_its_tone() {
    for name in ["Bongos", "Congas"] {
        let sound = hit(&named(name, &[]), 1.0, 0.3, 0);
        let top_db = |step: u8| {
            let from = 0.04 * f64::from(step);
            band_db(&sound, octave(8_000.0), from..from + 0.04)
        };
        for step in 1..3 {
            let fall_db = top_db(step) - top_db(step + 1);
            assert!((0.0..15.0).contains(&fall_db), "{name}: {fall_db} dB");
        }
    }
}
