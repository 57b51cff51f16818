//! Snares, toms, the clap and the small percussion.

use batterhead_dsp::machines::Machine::{
    Clap808, Clap909, Clave808, Maracas808, Rim808, Snare808, Snare909, Tom808, Tom909,
};
use batterhead_measure::level::rms_db;

use crate::take::{Sound, Take, assert_near, assert_within};

/// The power in each millisecond, averaged over enough seeds to show the envelope alone.
fn envelope_db(take: Take, milliseconds: u32) -> Vec<f64> {
    let sounds: Vec<Sound> = (0..64).map(|seed| Take { seed, ..take }.play()).collect();
    let starts = (0..milliseconds).map(|index| f64::from(index) / 1e3);
    starts
        .map(|start| {
            let excerpts = sounds.iter().map(|sound| sound.during(start..start + 1e-3));
            rms_db(&excerpts.collect::<Vec<_>>().concat())
        })
        .collect()
}

/// A partial's T60, from its level in two windows.
fn partial_t60_seconds(sound: &Sound, hz: f64, start: f64, length: f64) -> f64 {
    let [early, late] = [start, start + length].map(|start| {
        sound
            .spectrum_during(start..start + length)
            .band_db(0.88 * hz..1.12 * hz)
    });
    60.0 * length / (early - late)
}

#[test]
fn the_808_snares_shell_is_two_rings_1_83_apart() {
    for (tone, hz) in [(0.0, 155.0), (1.0, 260.0)] {
        let sound = Take::of(Snare808)
            .set("tone", tone)
            .set("snappy", 0.0)
            .play();
        for (hz, t60_seconds) in [(hz, 0.2), (1.83 * hz, 0.13)] {
            assert!(sound.cents(0.0..0.025, hz) > 10.0, "{hz} Hz starts sharp");
            assert_within(sound.cents(0.05..0.15, hz), -3.0..=3.0, hz);
            assert_near(
                partial_t60_seconds(&sound, hz, 0.04, 0.06),
                t60_seconds,
                0.05,
                hz,
            );
        }
    }
}

#[test]
fn snappy_turns_the_808_snare_from_shell_to_noise() {
    let [dry, snappy] = [0.0, 1.0].map(|snappy| Take::of(Snare808).set("snappy", snappy).play());
    let noise_over_shell_db =
        |sound: &Sound| sound.spectrum().band_db(1e3..2e4) - sound.spectrum().band_db(0.0..1e3);
    assert!(noise_over_shell_db(&dry) < -18.0 && noise_over_shell_db(&snappy) > 5.0);
    let [full, ducked] =
        [&dry, &snappy].map(|sound| sound.spectrum_during(0.03..0.1).band_db(190.0..225.0));
    assert_near(10_f64.powf((ducked - full) / 20.0), 0.55, 0.1, "shell");
    assert_near(snappy.t60_seconds(), 0.33, 0.05, "noise");
}

#[test]
fn tone_thins_the_808_snares_noise() {
    let [dark, bright] = [0.0, 1.0].map(|tone| {
        let spectrum = Take::of(Snare808)
            .set("tone", tone)
            .set("snappy", 1.0)
            .play()
            .spectrum();
        spectrum.band_db(800.0..1_500.0) - spectrum.band_db(5e3..1e4)
    });
    assert!(bright < dark - 2.5, "{dark} and {bright} dB");
}

#[test]
fn the_909_snare_bends_and_its_tone_sets_the_noises_length() {
    for (tune, hz) in [(0.0, 131.0), (1.0, 235.0)] {
        let sound = Take::of(Snare909)
            .set("tune", tune)
            .set("snappy", 0.0)
            .play();
        assert!(sound.cents(0.0..0.025, hz) > 100.0);
        let spectrum = sound.spectrum_during(0.04..0.18);
        let [lower, upper] = [hz, 1.43 * hz].map(|hz| {
            assert_within(sound.cents(0.04..0.18, hz), -5.0..=5.0, hz);
            spectrum.band_db(0.88 * hz..1.12 * hz)
        });
        assert_within(upper - lower, -11.0..=-9.0, hz);
    }
    for (tone, seconds) in [(0.0, 0.15), (1.0, 0.62)] {
        let sound = Take::of(Snare909)
            .set("tone", tone)
            .set("snappy", 1.0)
            .play();
        assert_near(sound.t60_seconds(), seconds, 0.05, tone);
    }
}

#[test]
fn the_toms_span_their_pitches_and_decays() {
    for (machine, pitches, t60s) in [
        (Tom808, [55.0, 330.0], [0.1, 0.9]),
        (Tom909, [61.0, 177.0], [0.32, 0.89]),
    ] {
        for (position, (hz, seconds)) in [0.0, 1.0].into_iter().zip(pitches.into_iter().zip(t60s)) {
            let tuned = Take::of(machine)
                .set("tune", position)
                .set("decay", 1.0)
                .play();
            assert_within(tuned.settled_cents(hz), -3.0..=3.0, machine);
            assert!(
                tuned.cents(0.0..0.08, hz) > 30.0,
                "{machine:?} starts sharp"
            );
            assert_near(
                Take::of(machine)
                    .set("decay", position)
                    .play()
                    .t60_seconds(),
                seconds,
                0.05,
                machine,
            );
        }
    }
}

#[test]
fn the_808_toms_overtone_is_a_fifth_up_and_half_as_long() {
    let sound = Take::of(Tom808).set("tune", 1.0).set("decay", 1.0).play();
    assert_within(sound.cents(0.15..0.35, 495.0), -3.0..=3.0, "pitch");
    assert_near(
        partial_t60_seconds(&sound, 495.0, 0.15, 0.1),
        0.45,
        0.05,
        "T60",
    );
}

#[test]
fn the_808_toms_puff_is_short_and_dull() {
    let [conga, tom] = [0.0, 1.0].map(|noise| Take::of(Tom808).set("noise", noise).play());
    let added_db = |seconds: std::ops::Range<f64>| {
        let [without, with] =
            [&conga, &tom].map(|sound| sound.spectrum_during(seconds.clone()).band_db(800.0..2e3));
        with - without
    };
    assert!(added_db(0.002..0.03) > 20.0);
    assert!(added_db(0.13..0.2) < 1.0);
    let puff = tom.spectrum_during(0.002..0.03);
    assert!(puff.band_db(5e3..2e4) < puff.band_db(800.0..2e3) - 12.0);
}

#[test]
fn the_909_tom_has_the_recorded_partials() {
    let spectrum = Take::of(Tom909)
        .set("tune", 1.0)
        .set("decay", 1.0)
        .play()
        .spectrum_during(0.25..0.55);
    let level_db = |ratio: f64| spectrum.band_db(170.0 * ratio..184.0 * ratio);
    assert_within(level_db(0.65) - level_db(1.0), -7.0..=-5.0, "lower");
    assert_within(level_db(1.95) - level_db(1.0), -17.0..=-15.0, "upper");
}

#[test]
fn the_clap_is_three_bursts_and_a_tail_that_spread_moves_apart() {
    for (spread, spacing_ms, t60_seconds) in [(0.0, 6, 0.2), (0.5, 13, 0.3), (1.0, 20, 0.4)] {
        let take = Take::of(Clap909).set("spread", spread);
        let envelope = envelope_db(take, 100);
        let attacks: Vec<usize> = (1..100)
            .filter(|&ms| envelope[ms] > envelope[ms - 1] + 5.0)
            .collect();
        assert_eq!(attacks, [spacing_ms, 2 * spacing_ms, 3 * spacing_ms]);
        assert_near(take.play().t60_seconds(), t60_seconds, 0.12, take);
        assert_near(
            take.play().spectrum().peak_hz(0.0..2e4),
            1_100.0,
            0.25,
            take,
        );
    }
}

#[test]
fn the_rim_shot_is_two_short_rings_that_tone_pulls_by_a_fifth_of_their_pitch() {
    for (tone, tuning) in [(0.0, 0.8), (0.5, 1.0), (1.0, 1.2)] {
        let sound = Take::of(Rim808).set("tone", tone).play();
        for hz in [505.0 * tuning, 1_720.0 * tuning] {
            assert_within(sound.cents(0.008..0.028, hz), -10.0..=10.0, hz);
        }
        assert_within(sound.length_seconds(60.0), 0.03..=0.04, tone);
    }
}

#[test]
fn the_claves_ring_like_the_machines() {
    let sound = Take::of(Clave808).play();
    assert_within(sound.settled_cents(2_422.0), -1.0..=1.0, "pitch");
    assert_near(sound.t60_seconds(), 0.063, 0.02, "T60");
}

#[test]
fn the_maracas_swell_for_19_ms_and_are_over_by_31() {
    let take = Take::of(Maracas808);
    let envelope = envelope_db(take, 31);
    let loudest = (0..31)
        .max_by(|&a, &b| envelope[a].total_cmp(&envelope[b]))
        .unwrap();
    assert!((18..=19).contains(&loudest), "{loudest} ms");
    let sound = take.play();
    assert_within(sound.length_seconds(80.0), 0.028..=0.031, "length");
    assert_near(sound.spectrum().centroid_hz(), 10_900.0, 0.08, "centroid");
}

#[test]
fn the_808_snares_shell_follows_tune_and_decay() {
    let take = Take::of(Snare808)
        .set("snappy", 0.0)
        .typed("tune", "E3")
        .typed("decay", "510 ms");
    assert_within(take.play().settled_cents(164.81), -3.0..=3.0, take);
    assert_near(take.play().t60_seconds(), 0.4, 0.05, take);
}

#[test]
fn a_claps_tone_moves_its_band_at_a_steady_level() {
    for take in [Clap909, Clap808].map(Take::of) {
        for hz in [600.0, 2_400.0] {
            let sound = take.typed("tone", &format!("{hz} Hz")).play();
            assert_near(sound.spectrum().peak_hz(0.0..2e4), hz, 0.3, take);
            assert_within(
                sound.energy_db() - take.play().energy_db(),
                -1.5..=1.5,
                take,
            );
        }
    }
}

#[test]
fn the_808_clap_is_four_bursts_over_a_long_dark_tail() {
    let take = Take::of(Clap808).typed("spread", "10 ms");
    let envelope = envelope_db(take, 100);
    let attacks = (1..100).filter(|&ms| envelope[ms] > envelope[ms - 1] + 5.0);
    assert_eq!(Vec::from_iter(attacks), [10, 20, 30]);
    for t60_seconds in [1.0, 2.0] {
        let sound = take.typed("decay", &format!("{t60_seconds} s")).play();
        let fall_db = rms_db(sound.during(0.3..0.5)) - rms_db(sound.during(0.7..0.9));
        assert_near(0.4 * 60.0 / fall_db, t60_seconds, 0.1, take);
        let [hands, tail] =
            [0.0..0.06, 0.3..0.9].map(|seconds| sound.spectrum_during(seconds).centroid_hz());
        assert!(tail < 0.7 * hands, "{tail} and {hands} Hz");
    }
}

#[test]
fn the_rims_gate_cuts_its_ring_short() {
    let take = Take::of(Rim808).typed("decay", "70 ms").set("gate", 1.0);
    assert_within(take.play().length_seconds(80.0), 0.013..=0.014, take);
    assert_within(
        take.set("gate", 0.0).play().length_seconds(60.0),
        0.06..=0.08,
        take,
    );
}

#[test]
fn the_808_toms_room_is_a_long_dark_rumble() {
    let take = Take::of(Tom808).set("decay", 0.0).set("room", 1.0);
    let sound = take.play();
    assert_near(sound.t60_seconds(), 0.75, 0.15, take);
    assert_within(
        sound.spectrum_during(0.15..0.5).centroid_hz(),
        150.0..=300.0,
        take,
    );
}
