//! What one note sounds like: its knobs, pitch, drum, velocity and variation.

use batterhead_dsp::engine::Event;
use batterhead_dsp::kit::{Control, Kit, Macro};
use batterhead_dsp::knob::Role;
use batterhead_dsp::physical::Document;
use batterhead_measure::level::{residual_db, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use serde_json::json;

use crate::stage::{
    RATE_HZ, Stage, controller, during, first_pad, hit, is_silent, note, pad, play, samples,
};

#[test]
fn a_hit_is_the_knob_plus_the_offset_plus_the_macros_clamped() {
    let fields = json!({"notes": [{"note": 36, "offsets": {"tune": 0.25}}], "macros": {"punch": {"tune": -50}}});
    for (knob, macro_percent, sum) in [
        (0.5, 0.0, 0.75),
        (0.25, 50.0, 0.25),
        (1.0, -100.0, 1.0),
        (1.0, 100.0, 0.75),
    ] {
        let mut stage = Stage::new(&pad("kick808", fields.clone()));
        stage
            .turn(first_pad(Role::Tune), knob)
            .turn(Control::Macro(Macro::Punch), macro_percent);
        let expected = hit(&pad("kick808", json!({"knobs": {"tune": sum}})), 36);
        assert!(
            stage.send(note(36)).wait(0.6).left() == expected,
            "{knob} with the macro at {macro_percent}"
        );
    }
}

#[test]
fn turning_a_knob_never_touches_a_ringing_tail() {
    for model in ["kick808", "physical"] {
        let kit = pad(model, json!({}));
        let mut stage = Stage::new(&kit);
        stage.send(note(36)).wait(0.02).table.0[first_pad(Role::Tune).index()] = 1.0;
        assert!(stage.wait(0.58).left() == hit(&kit, 36), "{model}");
    }
}

#[test]
fn a_key_range_plays_pitches_from_its_root() {
    let kit = pad(
        "kick808",
        json!({"knobs": {"decay": 1}, "notes": [], "keys": {"low": 22, "high": 48, "root": 36}}),
    );
    for key in [26, 36, 43, 48] {
        let measured_hz = pitch_hz(during(&hit(&kit, key), 0.35, 0.6), RATE_HZ, 20.0..200.0);
        assert!(
            (cents(measured_hz, 60.0) - 100.0 * (f64::from(key) - 36.0)).abs() < 20.0,
            "key {key}: {measured_hz} Hz"
        );
    }
    assert!(is_silent(&hit(&kit, 49)));
}

#[test]
fn a_note_with_a_drum_of_its_own_plays_that_and_follows_the_pads_knobs() {
    let mut drum = Document::default();
    drum.batter.tension_n_per_m = 600.0;
    drum.strike.radius01 = 0.7;
    let fitted = pad(
        "physical",
        json!({"notes": [35, {"note": 36, "name": "Rimshot", "drum": drum}], "knobs": {"b.tune": 2500, "damp": 2}}),
    );
    let alone = pad(
        "physical",
        json!({"drum": drum, "knobs": {"b.tune": 1200, "damp": 2}}),
    );
    assert!(residual_db(&hit(&alone, 36), &hit(&fitted, 36)) < -80.0);
    assert!(residual_db(&hit(&alone, 36), &hit(&fitted, 35)) > -3.0);
    assert_eq!(
        Kit::from_json(fitted.to_json().unwrap().as_bytes()).unwrap(),
        fitted
    );
}

#[test]
fn the_velocity_curve_bends_soft_hits_and_keeps_the_hardest() {
    let level_db = |curve: i32, velocity| {
        rms_db(&play(
            &pad("kick808", json!({"velocityCurve": curve})),
            &[(0.0, Event::note(9, 36, velocity))],
            0.1,
        ))
    };
    assert!(level_db(-50, 40) + 3.0 < level_db(0, 40) && level_db(0, 40) + 3.0 < level_db(50, 40));
    assert_eq!(level_db(-100, 127), level_db(100, 127));
}

#[test]
fn variation_makes_repeats_differ_a_little() {
    let repeats = |variation: i32| {
        let mut stage = Stage::new(&pad(
            "physical",
            json!({"variation": variation, "knobs": {"atk.l": 0}}),
        ));
        (0..12).for_each(|_| {
            _ = stage
                .send(note(36))
                .wait(0.09)
                .send(controller(120, 0))
                .wait(0.01)
        });
        Vec::from_iter(stage.left().chunks(samples(0.1)).map(<[f32]>::to_vec))
    };
    let (plain, varied) = (repeats(0), repeats(100));
    assert!(plain.iter().all(|repeat| *repeat == plain[0]));
    assert!(
        varied
            .windows(2)
            .all(|pair| residual_db(&pair[0], &pair[1]) > -30.0)
    );
    assert!(
        varied
            .iter()
            .all(|repeat| (rms_db(repeat) - rms_db(&plain[0])).abs() < 3.5)
    );
}
