//! The pitched membrane.

use batterhead_dsp::machines::Machine::Mesh;
use batterhead_dsp::machines::membrane::Membrane;
use batterhead_measure::level::peak;

use crate::take::{Take, assert_near, assert_within};

fn ringing() -> Take {
    Take::of(Mesh).set("damping", 0.1).set("tension", 1.0)
}

#[test]
fn it_settles_on_its_pitch_at_any_tension_and_size() {
    for hz in [41.2, 110.0, 523.3, 2_000.0] {
        for (tension, size) in [(0.0, 0.0), (0.0, 1.0), (0.4, 0.5), (1.0, 1.0)] {
            let take = ringing()
                .set("freq", hz)
                .set("tension", tension)
                .set("size", size);
            assert_within(take.play().cents(0.6..1.0, hz), -5.0..=5.0, take);
        }
    }
}

#[test]
fn a_loose_head_starts_230_cents_sharp_and_a_tight_one_holds() {
    for damping in [0.0, 0.35, 0.5] {
        let take = Take::of(Mesh).set("damping", damping).set("tension", 0.0);
        let early_cents = |take: Take| take.play().cents(0.0..0.05, 110.0);
        assert_within(early_cents(take), 210.0..=250.0, take);
        assert_within(early_cents(take.set("tension", 0.5)), 45.0..=75.0, take);
        assert_within(early_cents(take.set("tension", 1.0)), -12.0..=12.0, take);
        assert!(
            early_cents(Take {
                velocity: 0.3,
                ..take
            }) < 40.0
        );
    }
}

#[test]
fn damping_means_seconds_at_every_pitch() {
    for hz in [110.0, 440.0] {
        for (damping, seconds) in [(0.0, 4.0), (0.5, 0.49), (1.0, 0.06)] {
            let take = Take::of(Mesh).set("freq", hz).set("damping", damping);
            assert_near(take.play().t60_seconds(), seconds, 0.1, take);
        }
    }
}

#[test]
fn it_plays_the_modes_that_it_lists() {
    let take = ringing().set("damping", 0.0).set("strike", 0.8);
    let membrane = Membrane::new(&take.knobs);
    assert_near(membrane.aspect, 14.0 / 11.0, 1e-9, "grid");
    let spectrum = take.play().spectrum_during(0.2..1.0);
    let ideal = |p: u8, q: u8| (f64::from(p) / 11.0).hypot(f64::from(q) / 14.0);
    let modes = membrane.modes();
    let alone = |hz: f64| {
        modes
            .iter()
            .filter(|other| (other.hz - hz).abs() < 7.0)
            .count()
            == 1
    };
    let mut gains_db = Vec::new();
    for mode in modes[..8].iter().filter(|mode| alone(mode.hz)) {
        assert_near(
            mode.hz,
            110.0 * ideal(mode.p, mode.q) / ideal(1, 1),
            1e-9,
            mode,
        );
        let band = mode.hz - 3.0..mode.hz + 3.0;
        assert_near(spectrum.peak_hz(band.clone()), mode.hz, 5e-4, mode);
        let listed = (mode.amplitude * mode.shape(membrane.pickup)).abs()
            * 1e-3_f64.powf(0.55 / mode.t60_seconds);
        gains_db.push(spectrum.band_db(band) - 20.0 * listed.log10());
    }
    assert!(gains_db.len() >= 4);
    for gain_db in &gains_db {
        assert_within(gain_db - gains_db[0], -1.0..=1.0, &gains_db);
    }
}

#[test]
fn size_tension_and_a_rim_stroke_each_add_overtones() {
    for knob in ["size", "tension", "strike"] {
        let [low, high] = [0.0, 1.0].map(|value| {
            let spectrum = ringing().set(knob, value).play().spectrum_during(0.02..0.3);
            spectrum.band_db(330.0..2e3) - spectrum.band_db(0.0..330.0)
        });
        assert!(high > low + 3.0, "{knob}: {low} and {high} dB");
    }
}

#[test]
fn the_slow_clock_leaves_no_images() {
    let take = Take {
        velocity: 0.5,
        ..ringing()
    };
    let spectrum = take.play().spectrum_during(0.02..0.3);
    assert!(spectrum.band_db(3e3..24e3) < spectrum.band_db(0.0..3e3) - 80.0);
}

#[test]
fn a_note_too_high_for_the_rate_is_only_its_click() {
    let take = Take {
        semitones: 48.0,
        ..ringing().set("freq", 2_000.0)
    };
    assert_eq!(peak(take.play().during(0.02..1.0)), 0.0);
}
