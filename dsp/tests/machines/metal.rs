//! The hat, the cymbal and the cowbell.

use batterhead_dsp::machines::Machine::{Cowbell808, Cymbal606, Hat606};
use batterhead_measure::level::{peak, rms_db};

use crate::take::{Take, assert_near, assert_within, render};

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

#[test]
fn a_held_hat_stays_up_and_then_shuts_at_its_decay() {
    let take = Take::of(Hat606).typed("decay", "400 ms").set("hold", 1.0);
    let sound = take.play();
    let fall_db = rms_db(sound.during(0.0..0.05)) - rms_db(sound.during(0.25..0.3));
    assert_within(fall_db, 4.0..=8.0, take);
    assert_within(sound.length_seconds(80.0), 0.39..=0.4, take);
}

#[test]
fn tune_moves_the_hat_and_the_cymbal_by_its_semitones() {
    for machine in [Hat606, Cymbal606] {
        let [plain, low] =
            ["0 st", "-7 st"].map(|tune| Take::of(machine).typed("tune", tune).play().spectrum());
        assert_near(
            low.centroid_hz() / plain.centroid_hz(),
            2.0 / 3.0,
            0.07,
            machine,
        );
    }
}

#[test]
fn the_cowbell_follows_its_tune_and_tone_picks_between_its_two_notes() {
    let take = Take::of(Cowbell808).set("decay", 1.0).typed("tune", "A4");
    assert_within(take.play().settled_cents(440.0), -1.0..=1.0, take);
    let upper_db = [0.1, 0.5, 0.9].map(|tone| {
        let spectrum = take.set("tone", tone).play().spectrum_during(0.05..0.4);
        spectrum.band_db(620.0..690.0) - spectrum.band_db(410.0..470.0)
    });
    for pair in upper_db.windows(2) {
        assert_within(pair[1] - pair[0], 13.0..=19.5, upper_db);
    }
}

#[test]
fn no_setting_of_a_metal_reaches_the_rails() {
    for take in [Hat606, Cymbal606, Cowbell808].map(Take::of) {
        let long = take.set("decay", 1.0);
        for knob in take.machine.knobs() {
            for position in [0.0, 0.25, 0.75, 1.0] {
                let take = long.set(knob.id, position);
                assert!(peak(&render(&mut take.struck(), 9_600)) < 1.0, "{take:?}");
            }
        }
    }
}
