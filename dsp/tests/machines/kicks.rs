//! The three bass drums.

use batterhead_dsp::machines::Machine::{Kick606, Kick808, Kick909};
use batterhead_measure::level::rms_db;
use batterhead_measure::pitch::cents;

use crate::take::{Take, assert_near, assert_within};

#[test]
fn tune_spans_each_kicks_range() {
    for (machine, pitches) in [
        (Kick808, [30.0, 60.0, 90.0]),
        (Kick909, [40.0, 75.0, 110.0]),
        (Kick606, [40.0, 60.0, 90.0]),
    ] {
        for (tune, hz) in [0.0, 0.5, 1.0].into_iter().zip(pitches) {
            let take = Take::of(machine).set("tune", tune).set("decay", 1.0);
            assert_within(take.play().settled_cents(hz), -3.0..=3.0, take);
            assert_near(machine.pitch_hz(&take.knobs).unwrap(), hz, 1e-9, take);
        }
    }
}

#[test]
fn decay_spans_each_kicks_range() {
    for (machine, t60s) in [
        (Kick808, [0.08, 0.31, 1.2]),
        (Kick909, [0.06, 0.208, 0.72]),
        (Kick606, [0.104, 0.26, 0.65]),
    ] {
        for (decay, seconds) in [0.0, 0.5, 1.0].into_iter().zip(t60s) {
            let take = Take::of(machine).set("decay", decay);
            assert_near(take.play().t60_seconds(), seconds, 0.05, take);
        }
    }
}

#[test]
fn the_808s_dip_grows_1_7_times_with_drive_and_both_settle_in_tune() {
    let [soft, hard] = [0.0, 1.0].map(|drive| {
        let sound = Take::of(Kick808).set("drive", drive).play();
        assert_within(sound.cents(0.15..0.3, 60.0), -1.0..=1.0, drive);
        sound.pitch_hz(0.008..0.04, 66.0) - 60.0
    });
    assert_within(soft, 4.0..=10.0, "soft dip in Hz");
    assert_within(hard / soft, 1.6..=1.8, "growth");
}

#[test]
fn the_808s_dip_follows_its_ring_and_no_schedule() {
    let dip_hz = |take: Take| take.play().pitch_hz(0.03..0.08, 64.0) - 60.0;
    let long = Take::of(Kick808).set("decay", 1.0);
    assert!(
        dip_hz(long)
            > 1.4
                * dip_hz(Take {
                    velocity: 0.1,
                    ..long
                })
    );
    assert!(dip_hz(long) > 3.0 * dip_hz(long.set("decay", 0.4)));
}

#[test]
fn sustain_reaches_3_7_seconds_and_a_bass_line_is_in_tune_while_it_is_loud() {
    for semitones in [-10.0, 0.0, 7.0, 24.0] {
        let take = Take {
            semitones,
            ..Take::of(Kick808).set("sustain", 1.0)
        };
        let sound = take.play();
        assert_near(sound.t60_seconds(), 3.7, 0.02, take);
        assert_within(
            sound.cents(0.2..0.5, 60.0 * (semitones / 12.0).exp2()),
            -1.0..=1.0,
            take,
        );
    }
}

#[test]
fn drive_adds_odd_harmonics() {
    let [clean, driven] = [0.0, 1.0].map(|drive| {
        let sound = Take::of(Kick808)
            .set("sustain", 1.0)
            .set("drive", drive)
            .play();
        let spectrum = sound.spectrum_during(0.2..0.5);
        spectrum.band_db(165.0..195.0) - spectrum.band_db(45.0..75.0)
    });
    assert!(clean < -30.0 && driven > -15.0, "{clean} and {driven} dB");
}

#[test]
fn the_909_sweeps_down_from_3_5_times_its_pitch_in_45_ms() {
    let sound = Take::of(Kick909)
        .set("tune", 1.0)
        .set("click", 0.0)
        .set("decay", 1.0)
        .play();
    let ratio_at = |seconds: f64| sound.half_cycle_hz(seconds) / 110.0;
    assert_within(ratio_at(0.0), 3.1..=3.5, "start");
    assert_within(ratio_at(0.045), 1.0..=1.13, "end");
}

#[test]
fn the_909s_click_sets_the_level_above_7_khz_at_every_rate() {
    let top_db = |click: f64, rate_hz: f64| {
        let take = Take {
            rate_hz,
            ..Take::of(Kick909).set("click", click)
        };
        take.play().spectrum().band_db(7e3..14e3)
    };
    assert!(top_db(0.5, 48e3) > top_db(0.0, 48e3) + 12.0);
    assert!(top_db(1.0, 48e3) > top_db(0.5, 48e3) + 4.0);
    for rate_hz in [44.1e3, 96e3] {
        assert_within(
            top_db(1.0, rate_hz) - top_db(1.0, 48e3),
            -0.5..=0.5,
            rate_hz,
        );
    }
}

#[test]
fn the_606_knocks_at_130_hz() {
    let sound = Take::of(Kick606).set("knock", 1.0).play();
    assert_near(sound.pitch_hz(0.03..0.13, 130.0), 130.0, 0.02, "knock");
}

/// Each kick at A1 with a long ring, and with no noise to cross zero.
fn plain_kicks() -> [Take; 3] {
    [(Kick808, "click"), (Kick909, "click"), (Kick606, "knock")].map(|(machine, noise)| {
        Take::of(machine)
            .typed("tune", "A1")
            .set("decay", 1.0)
            .set(noise, 0.0)
    })
}

#[test]
fn with_no_sweep_a_kick_is_in_tune_from_its_first_cycle_at_any_drive() {
    let driven = [0.0, 1.0].map(|drive| plain_kicks()[0].set("drive", drive));
    for take in plain_kicks().into_iter().chain(driven) {
        let sound = take.set("sweep", 0.0).play();
        for seconds in [0.002, 0.01, 0.03, 0.1, 0.3] {
            assert_within(
                cents(sound.half_cycle_hz(seconds), 55.0),
                -3.0..=3.0,
                (take, seconds),
            );
        }
    }
}

#[test]
fn sweep_deepens_the_dive_and_sweep_time_lengthens_it() {
    for take in plain_kicks() {
        let sharp_cents = |take: Take, seconds| cents(take.play().half_cycle_hz(seconds), 55.0);
        let by_depth =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|sweep| sharp_cents(take.set("sweep", sweep), 0.004));
        assert!(
            by_depth.is_sorted() && by_depth[4] > 1_500.0,
            "{take:?}: {by_depth:?}"
        );
        let [quick, usual, slow] =
            [0.0, 0.5, 1.0].map(|time| sharp_cents(take.set("sweep_time", time), 0.04));
        assert!(
            quick < 0.2 * usual && slow > 1.3 * usual,
            "{take:?}: {quick}, {usual}, {slow}"
        );
    }
}

#[test]
fn hold_keeps_the_level_up_and_then_the_decay_is_unchanged() {
    for take in plain_kicks().map(|take| take.set("sweep", 0.0)) {
        let [plain, held] = [take, take.typed("hold", "600 ms")].map(|take| take.play());
        // Eleven half cycles.
        let level_db = |start: f64| rms_db(held.during(start..start + 0.1));
        assert_within(level_db(0.5) - level_db(0.01), -0.1..=0.1, take);
        assert_near(
            held.length_seconds(60.0) - plain.length_seconds(60.0),
            0.6,
            0.03,
            take,
        );
    }
}

#[test]
fn a_held_808_is_a_level_note_in_tune_for_four_seconds() {
    let take = plain_kicks()[0]
        .set("sweep", 0.0)
        .set("sustain", 1.0)
        .set("hold", 1.0);
    let sound = take.play();
    let fall_db = rms_db(sound.during(0.1..0.2)) - rms_db(sound.during(3.9..4.0));
    assert_within(fall_db, -0.1..=0.1, take);
    assert_within(sound.cents(0.1..4.0, 55.0), -0.5..=0.5, take);
}

#[test]
fn click_tone_moves_the_click_at_a_steady_level() {
    for (machine, level) in [(Kick808, "click"), (Kick909, "click"), (Kick606, "knock")] {
        // Two seeds differ by their clicks alone.
        let [dull, bright] = [0.1, 0.9].map(|tone| {
            let take = Take::of(machine).set(level, 1.0).set("click_tone", tone);
            let [mut click, other] = [0, 1].map(|seed| Take { seed, ..take }.play());
            (click.samples.iter_mut().zip(other.samples)).for_each(|(a, b)| *a -= b);
            click
        });
        assert!(
            bright.spectrum().centroid_hz() > 1.5 * dull.spectrum().centroid_hz(),
            "{machine:?}"
        );
        assert_within(bright.energy_db() - dull.energy_db(), -4.0..=4.0, machine);
    }
}
