//! The hat, the cymbal and the cowbell.

use batterhead_dsp::machines::Machine::{Cowbell808, Cymbal606, Hat606};
use batterhead_measure::level::rms_db;

use crate::take::{Take, assert_near, assert_within};

#[test]
fn decay_spans_each_range() {
    for (machine, t60s) in [
        (Hat606, [0.04, 0.8]),
        (Cymbal606, [0.3, 3.0]),
        (Cowbell808, [0.12, 0.6]),
    ] {
        for (decay, seconds) in [0.0, 1.0].into_iter().zip(t60s) {
            let take = Take::of(machine).set("decay", decay);
            assert_near(take.play().t60_seconds(), seconds, 0.1, take);
        }
    }
}

#[test]
fn the_six_oscillators_are_at_the_808s_frequencies() {
    for machine in [Hat606, Cymbal606] {
        let spectrum = Take::of(machine)
            .set("decay", 1.0)
            .play()
            .spectrum_during(0.0..0.7);
        for hz in [205.3, 304.4, 369.6, 522.7, 540.0, 800.0] {
            assert_near(spectrum.peak_hz(hz - 8.0..hz + 8.0), hz, 0.002, machine);
        }
    }
}

#[test]
fn tone_slides_the_hat_from_7_to_10_khz() {
    for (tone, hz) in [(0.0, 7_000.0), (1.0, 10_000.0)] {
        let spectrum = Take::of(Hat606)
            .set("tone", tone)
            .set("decay", 1.0)
            .play()
            .spectrum();
        assert_near(spectrum.centroid_hz(), hz, 0.1, tone);
        assert!(spectrum.band_db(0.0..3e3) < spectrum.band_db(5e3..2e4) - 25.0);
    }
}

#[test]
fn the_cymbal_rides_past_a_second_where_the_hat_cannot() {
    let late_db = |machine| rms_db(Take::of(machine).set("decay", 1.0).play().during(0.95..1.0));
    assert!(late_db(Cymbal606) > -50.0 && late_db(Hat606) < -80.0);
}

#[test]
fn the_cymbals_sizzle_dies_before_its_wash_and_tone_favours_it() {
    let sizzle_db = |tone: f64, seconds| {
        let sound = Take::of(Cymbal606)
            .set("decay", 1.0)
            .set("tone", tone)
            .play();
        let spectrum = sound.spectrum_during(seconds);
        spectrum.band_db(6e3..2e4) - spectrum.band_db(2e3..5e3)
    };
    assert!(sizzle_db(0.5, 0.0..0.06) > sizzle_db(0.5, 0.6..0.9) + 6.0);
    assert!(sizzle_db(1.0, 0.0..0.06) > sizzle_db(0.0, 0.0..0.06) + 6.0);
}

#[test]
fn the_cowbell_has_two_tones_a_clank_and_a_spike() {
    let sound = Take::of(Cowbell808).set("decay", 1.0).play();
    for hz in [540.0, 800.0] {
        assert_within(sound.settled_cents(hz), -1.0..=1.0, hz);
    }
    let spectrum = sound.spectrum();
    assert!(spectrum.band_db(2_300.0..2_800.0) > spectrum.band_db(1_500.0..1_700.0));
    assert_within(spectrum.centroid_hz(), 700.0..=1_500.0, "register");
    // The ring alone would fall 3 dB between these.
    assert!(rms_db(sound.during(0.0..0.008)) > rms_db(sound.during(0.03..0.038)) + 9.0);
}
