//! What the knobs do to a base document.

use std::collections::HashMap;

use batterhead_dsp::physical::knobs::{KNOBS, imported, resolve};
use batterhead_dsp::physical::{Document, Side, Tables};
use batterhead_measure::cases::seeded;
use batterhead_measure::level::residual_db;
use proptest::prelude::*;

use crate::common::{
    ONE_HIT, Player, any_drum, corner_knobs, drum_with, fast, fixture_drum, knobs_of,
};

#[test]
fn the_default_knobs_are_the_default_drum() {
    let values = imported(&Document::default());
    for (index, knob) in KNOBS.iter().enumerate() {
        assert_eq!(values[index], knob.default, "{}", knob.label);
    }
}

#[test]
fn the_knobs_build_the_reference_floor_tom() {
    let settings = [
        ("size", 0.406),
        ("b.tune", 1100.0),
        ("r.tune", 1300.0),
        ("damp", 0.6),
        ("hit.r", 0.2),
        ("depth", 0.4),
        ("mic.r", 0.32),
    ];
    let numbers = |mut document: Document| {
        let mut numbers = Vec::new();
        document.for_each_field(|field| numbers.push((field.path(), *field.value)));
        numbers
    };
    for ((path, ours), (_, expected)) in numbers(drum_with(&settings))
        .into_iter()
        .zip(numbers(fixture_drum("floor-tom")))
    {
        assert!(
            (ours - expected).abs() <= 1e-12 * expected,
            "{path}: {ours} is not {expected}"
        );
    }
}

#[test]
fn retuning_keeps_the_q() {
    let [loose, tight] = [400.0, 3200.0].map(|tension| {
        let mode = Tables::new(&drum_with(&[("b.tune", tension)]))
            .unwrap()
            .modes(Side::Batter)[0];
        mode.angular_frequency / mode.decay_per_second
    });
    assert!((loose / tight - 1.0).abs() < 0.03);
}

#[test]
fn knobs_that_move_both_heads_keep_their_relation() {
    let mut base = Document::default();
    base.resonant.radius_m = base.batter.radius_m / 2.0;
    base.resonant.tension_asymmetry.principal_axis_angle_rad = 0.5;
    let moved = resolve(
        &base,
        &knobs_of(&base, &[("size", 0.4), ("asym", 1.0), ("axis", 90.0)]),
    );
    let asymmetry = moved.resonant.tension_asymmetry;
    assert_eq!(moved.resonant.radius_m, 0.1);
    assert!((asymmetry.split_ratio - 0.0075).abs() < 1e-15);
    assert!((asymmetry.principal_axis_angle_rad - 0.5 - 90_f64.to_radians()).abs() < 1e-15);
}

#[test]
fn an_unmoved_knob_keeps_a_value_that_is_out_of_its_range() {
    let mut base = Document::default();
    (base.batter.tension_n_per_m, base.batter.radius_m) = (9000.0, 0.5);
    let moved = resolve(&base, &knobs_of(&base, &[("hard", 0.1)]));
    base.strike.hardness01 = 0.1;
    assert_eq!(moved, base);
}

#[test]
fn size_and_tension_set_the_pitch_as_on_a_membrane_within_their_ranges_and_beyond() {
    let mut base = Document::default();
    base.batter.bending_stiffness_n_m = 0.0;
    let lowest_hz = |settings: &[(&str, f64)]| {
        let tables = Tables::new(&resolve(&base, &knobs_of(&base, settings))).unwrap();
        tables.modes(Side::Batter)[0].frequency_hz()
    };
    for factor in [0.2_f64, 0.9, 1.1, 4.0] {
        let sized = lowest_hz(&[("size", 0.3048 * factor)]) * factor;
        let tuned = lowest_hz(&[("b.tune", 1250.0 * factor)]) / factor.sqrt();
        for hz in [sized, tuned] {
            assert!(
                (hz / lowest_hz(&[]) - 1.0).abs() < 1e-12,
                "{hz} Hz at {factor}"
            );
        }
    }
}

#[test]
fn nlin_is_continuous_at_zero() {
    let [off, faint] =
        [0.0, 1e-4].map(|nlin| fast(&drum_with(&[("nlin", nlin)]), 48_000.0, ONE_HIT, 12_000));
    assert!(residual_db(&off, &faint) < -55.0);
}

#[test]
fn every_knob_changes_the_sound() {
    let base = drum_with(&[("wires", 0.5)]);
    let usual = fast(&base, 48_000.0, ONE_HIT, 12_000);
    for (index, knob) in KNOBS.iter().enumerate() {
        let mut values = imported(&base);
        values[index] = knob.value_at(if knob.position_of(knob.default) < 0.5 {
            0.8
        } else {
            0.2
        });
        let turned = Player::new(&base, values, 48_000.0).play(ONE_HIT, 12_000, 64);
        assert!(residual_db(&usual, &turned) > -40.0, "{}", knob.label);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn knobs_moved_and_moved_back_through_a_host_change_nothing(base in any_drum()) {
        let mut values = imported(&base);
        for (index, knob) in KNOBS.iter().enumerate() {
            let position = knob.position_of(values[index]) as f32;
            values[index] = knob.value_near(position.into(), values[index]);
        }
        prop_assert_eq!(resolve(&base, &values), base);
    }

    #[test]
    fn a_nudge_from_any_drums_own_value_moves_no_number_far(base in any_drum(), sign in prop_oneof![Just(-1.0), Just(1.0)]) {
        let numbers = |mut document: Document| {
            let mut numbers = HashMap::new();
            document.for_each_field(|field| _ = numbers.insert(field.path(), (*field.value, field.range)));
            numbers
        };
        // The knobs of a part that is switched off start from 0, whatever its fields say.
        let mut base = base;
        (base.cavity.enabled, base.attack.enabled) = (true, true);
        // ASYM keeps the ratio of the two heads' splits, which is steep when the first has hardly any.
        let split = &mut base.batter.tension_asymmetry.split_ratio;
        *split = (*split * 1e3).round() / 1e3;
        let before = numbers(base.clone());
        for (index, knob) in KNOBS.iter().enumerate() {
            let mut values = imported(&base);
            values[index] = knob.turned(values[index], sign * 1e-7);
            let after = numbers(resolve(&base, &values));
            for (path, &(old, range)) in &before {
                let mut step = after[path].0 - old;
                if path.ends_with("Rad") {
                    step = (step / 2.0).sin();
                }
                let most = 1e-5 * old.abs().max(range.max.min(1.0));
                prop_assert!(step.abs() <= most, "{} moves {path} from {old} by {step}", knob.id);
            }
        }
    }

    #[test]
    fn any_knob_values_leave_a_valid_drum(base in any_drum(), values in proptest::collection::vec(prop_oneof![any::<f64>(), -3.0..3.0, Just(f64::NAN)], KNOBS.len())) {
        let mut knobs = imported(&base);
        values.into_iter().enumerate().for_each(|(index, value)| knobs[index] = value);
        prop_assert!(resolve(&base, &knobs).validate().is_ok(), "{:?}", resolve(&base, &knobs).validate());
        let sound = Player::new(&base, knobs, 48_000.0).play(ONE_HIT, 500, 64);
        prop_assert!(sound.iter().all(|sample| sample.is_finite()));
    }

    #[test]
    fn an_exported_drum_is_valid_and_sounds_the_same(base in any_drum(), values in corner_knobs()) {
        let exported = resolve(&base, &values);
        let exported = Document::from_json(exported.to_json().unwrap().as_bytes()).unwrap();
        // The pad reaches these knobs at the hit, as automation does.
        let mut pad = Player::new(&base, knobs_of(&base, &[("qual", exported.quality as usize as f64)]), 48_000.0);
        pad.knobs = values;
        prop_assert_eq!(pad.play(ONE_HIT, 1500, 64), fast(&exported, 48_000.0, ONE_HIT, 1500));
    }
}
