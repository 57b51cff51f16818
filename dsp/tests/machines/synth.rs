//! `synth`, and the factory pads that are made of it.

use batterhead_dsp::hit::Width;
use batterhead_dsp::kit::factory;
use batterhead_dsp::machines::Machine::Synth;
use batterhead_measure::cases::seeded;
use batterhead_measure::level::{energy, peak, rms_db};
use batterhead_measure::pitch::cents;
use proptest::prelude::*;

use crate::take::{Sound, Take, assert_near, assert_within, render};

/// A steady sine of 500 Hz.
fn sine() -> Take {
    let take = Take::of(Synth).set("noise", 0.0).typed("sweep", "0 st");
    take.typed("tune", "500 Hz").typed("hold", "1 s")
}

fn hiss() -> Take {
    Take::of(Synth).set("noise", 1.0).typed("noise_hold", "1 s")
}

fn pad(name: &str) -> Take {
    let pad = factory::drums().into_iter().find(|pad| pad.name == name);
    Take {
        knobs: pad.unwrap().sound.unwrap().knobs,
        ..Take::of(Synth)
    }
}

fn left_and_right(take: Take) -> [Vec<f32>; 2] {
    let [mut mid, mut side] = [vec![0.0; 48_000], vec![0.0; 48_000]];
    if take.struck().render(&mut mid, &mut side) == Width::Mono {
        side.fill(0.0);
    }
    [1.0, -1.0]
        .map(|sign| Vec::from_iter(mid.iter().zip(&side).map(|(mid, side)| mid + sign * side)))
}

/// The level of the partial at `hz`, beside the whole.
fn partial_db(sound: &Sound, seconds: std::ops::Range<f64>, hz: f64) -> f64 {
    let spectrum = sound.spectrum_during(seconds);
    spectrum.band_db(hz - 25.0..hz + 25.0) - spectrum.band_db(0.0..24e3)
}

#[test]
fn the_tone_rises_holds_and_decays_as_its_knobs_say() {
    let take = sine()
        .typed("attack", "90 ms")
        .typed("hold", "200 ms")
        .typed("decay", "500 ms");
    let sound = take.play();
    let level_db =
        |at: f64| rms_db(sound.during(at - 0.001..at + 0.001)) - rms_db(sound.during(0.25..0.28));
    assert_within(level_db(0.03), -4.2..=-3.8, "a time constant in");
    assert_within(
        level_db(0.29 + 0.25),
        -30.2..=-29.8,
        "half a T60 after the hold",
    );
}

#[test]
fn the_pitch_falls_or_rises_by_its_sweep_and_swings_by_its_wobble() {
    for semitones in [-24.0, 36.0] {
        let take = sine()
            .typed("sweep", &format!("{semitones} st"))
            .typed("sweep_time", "400 ms");
        let expected_cents = 100.0 * semitones / std::f64::consts::E;
        assert_near(
            cents(take.play().half_cycle_hz(0.4), 500.0) / expected_cents,
            1.0,
            0.01,
            take,
        );
    }
    let sound = sine()
        .typed("wobble", "2 st")
        .typed("wobble_rate", "5 Hz")
        .play();
    for (seconds, expected) in [(0.05, 200.0), (0.15, -200.0), (0.85, 200.0)] {
        assert_within(
            cents(sound.half_cycle_hz(seconds), 500.0) - expected,
            -2.0..=2.0,
            seconds,
        );
    }
}

#[test]
fn ring_modulation_leaves_the_sum_and_the_difference_and_mix_the_second_oscillator() {
    let take = sine().typed("ratio", "2.6x");
    let ring = take.set("ring", 1.0).play();
    for hz in [800.0, 1_800.0] {
        assert_within(partial_db(&ring, 0.1..0.9, hz), -3.1..=-2.9, hz);
    }
    assert!(partial_db(&take.set("mix", 1.0).play(), 0.1..0.9, 1_300.0) > -0.01);
}

#[test]
fn fm_gives_bessels_sidebands_and_dies_away() {
    // An index of 1 at the hit, and of 0.966 in the middle of the window.
    let take = sine().typed("ratio", "2.6x").set("fm", 0.25);
    let sound = take.typed("fm_decay", "20 s").play();
    for (hz, bessel) in [(500.0, 0.780_f64), (1_800.0, 0.429), (3_100.0, 0.108)] {
        assert_within(
            partial_db(&sound, 0.02..0.18, hz) - 20.0 * bessel.log10(),
            -0.2..=0.2,
            hz,
        );
    }
    assert!(partial_db(&take.typed("fm_decay", "200 ms").play(), 0.2..0.4, 1_800.0) < -60.0);
}

#[test]
fn the_noise_is_equally_loud_through_any_filter_and_peaks_where_it_is_tuned() {
    for hz in [300.0, 3_000.0, 14_000.0] {
        for (filter, q) in [(0.0, 0.0), (1.0, 0.0), (0.5, 0.3), (0.5, 0.7), (0.0, 0.7)] {
            let take = hiss()
                .typed("tone", &format!("{hz} Hz"))
                .set("filter", filter)
                .set("q", q)
                .set("width", 0.0);
            let sound = take.play();
            assert_within(rms_db(sound.during(0.0..1.0)), -12.5..=-9.5, take);
            if q > 0.5 {
                assert_near(sound.spectrum().peak_hz(0.0..24e3), hz, 0.06, take);
            }
        }
    }
}

#[test]
fn width_goes_from_mono_to_unrelated_sides_at_a_steady_level() {
    for (width, correlation) in [(0.0, 1.0), (0.5, 0.707), (1.0, 0.0)] {
        let [left, right] = left_and_right(hiss().set("width", width));
        let product: f64 = left.iter().zip(&right).map(|(a, b)| f64::from(a * b)).sum();
        assert_within(
            product / (energy(&left) * energy(&right)).sqrt() - correlation,
            -0.05..=0.05,
            width,
        );
        assert_within(rms_db(&left), -11.2..=-10.2, width);
    }
}

#[test]
fn bursts_repeat_at_their_spacing_before_the_tail() {
    let take = hiss()
        .typed("bursts", "100 ms")
        .typed("spacing", "25 ms")
        .set("tone", 0.9);
    let sound = take.play();
    let level_db = |ms: u32| rms_db(sound.during(f64::from(ms) / 1e3..f64::from(ms + 5) / 1e3));
    let attacks = (5..200)
        .step_by(5)
        .filter(|&ms| level_db(ms) > level_db(ms - 5) + 15.0);
    assert_eq!(Vec::from_iter(attacks), [25, 50, 75, 100]);
}

proptest! {
    #![proptest_config(seeded(300))]

    /// The tone is the same at every rate, so at 192 kHz all that would fold back into hearing at
    /// 44.1 kHz can be seen. The attack is slow enough to add no click of its own.
    #[test]
    fn what_could_alias_is_60_db_below_a_plain_tone(positions in proptest::array::uniform32(0.0..=1.0)) {
        let knobs = Synth.knobs().iter().zip(positions);
        let take = knobs.fold(Take::of(Synth), |take, (knob, position)| take.set(knob.id, position));
        let take = take.set("noise", 0.0).typed("attack", "3 ms").typed("hold", "50 ms").typed("decay", "20 ms");
        let spectrum_of = |take: Take| {
            let rate_hz = 192e3;
            Sound { samples: render(&mut Take { rate_hz, ..take }.struck(), 16_000), rate_hz }.spectrum()
        };
        let plain = spectrum_of(sine().typed("hold", "50 ms").typed("decay", "20 ms"));
        let folded_db = spectrum_of(take).band_db(24.1e3..96e3) - plain.band_db(0.0..24e3);
        prop_assert!(folded_db < -60.0, "{take:?}: {folded_db} dB");
    }

    #[test]
    fn neither_side_ever_clips(positions in proptest::array::uniform32(0.0..=1.0)) {
        let knobs = Synth.knobs().iter().zip(positions);
        let take = knobs.fold(Take::of(Synth), |take, (knob, position)| take.set(knob.id, position));
        for channel in left_and_right(take) {
            prop_assert!(peak(&channel) < 0.95, "{take:?}");
        }
    }
}

#[test]
fn the_synth_tom_bends_down_for_a_long_time_under_noise() {
    let take = pad("Synth Tom");
    let sound = take.play();
    assert_within(sound.pitch_hz(0.0..0.06, 200.0), 180.0..=220.0, "start");
    assert_within(sound.cents(0.25..0.4, 110.0), 0.0..=200.0, "still falling");
    let spectrum = sound.spectrum_during(0.0..0.1);
    assert_within(
        spectrum.band_db(1e3..5e3) - spectrum.band_db(0.0..400.0),
        -25.0..=-10.0,
        "noise",
    );
}

#[test]
fn the_zap_falls_five_octaves_in_60_ms() {
    let sound = pad("Zap").play();
    assert!(sound.half_cycle_hz(0.0) > 32.0 * sound.half_cycle_hz(0.06));
}

#[test]
fn the_hard_kick_dives_onto_a_level_note_that_is_rich_in_harmonics() {
    let sound = pad("Hard Kick").play();
    assert_within(
        rms_db(sound.during(0.18..0.22)) - rms_db(sound.during(0.02..0.06)),
        -1.0..=1.0,
        "level",
    );
    assert!(sound.spectrum_during(0.0..0.01).centroid_hz() > 500.0);
    assert_within(sound.cents(0.1..0.24, 49.0), -20.0..=20.0, "pitch");
    let body = sound.spectrum_during(0.1..0.23);
    assert!(body.band_db(200.0..3e3) > body.band_db(0.0..200.0) - 12.0);
}

#[test]
fn the_fm_metal_is_inharmonic_and_grows_duller() {
    let sound = pad("FM Metal").play();
    let [early, late] = [0.0..0.1, 0.6..0.9].map(|seconds| sound.spectrum_during(seconds));
    assert!(early.centroid_hz() > 2e3 && early.centroid_hz() > 2.0 * late.centroid_hz());
    for harmonic in [2.0, 3.0, 4.0] {
        assert!(
            partial_db(&sound, 0.1..0.4, 410.0 * harmonic) < -30.0,
            "{harmonic}"
        );
    }
}

#[test]
fn the_whistle_is_a_held_note_that_warbles() {
    let sound = pad("Whistle").play();
    assert_within(
        rms_db(sound.during(0.3..0.35)) - rms_db(sound.during(0.05..0.1)),
        -1.0..=1.0,
        "level",
    );
    let pitches = (0..16)
        .map(|step| 0.2 + f64::from(step) * 0.002)
        .map(|start| sound.pitch_hz(start..start + 0.006, 2_400.0));
    let (low, high) = pitches.fold((f64::MAX, 0.0_f64), |(low, high), hz| {
        (low.min(hz), high.max(hz))
    });
    assert!(
        (2_250.0..2_350.0).contains(&low) && (2_450.0..2_550.0).contains(&high),
        "{low} to {high} Hz"
    );
}

#[test]
fn the_cuica_swells_and_rises() {
    let sound = pad("Cuica").play();
    assert!(rms_db(sound.during(0.0..0.005)) < rms_db(sound.during(0.05..0.1)) - 9.0);
    let [early, late] = [(0.005..0.025, 390.0), (0.12..0.16, 590.0)]
        .map(|(seconds, hz)| sound.pitch_hz(seconds, hz));
    assert_within(cents(late, early), 600.0..=900.0, "rise");
}
