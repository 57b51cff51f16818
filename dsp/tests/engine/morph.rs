//! Morph: one control between a kit's two sets of knob positions.

use batterhead_dsp::kit::{Control, Kit, KitKnob, PadKnob, Sound};
use batterhead_measure::level::{residual_db, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::time::largest_step;
use serde_json::json;

use crate::stage::{RATE_HZ, Stage, during, heard_pad, hit, kit_file, kit_of, note, pad};

const MORPH: Control = Control::Kit(KitKnob::Morph);

fn at(kit: &Kit, percent: f64) -> Kit {
    let mut moved = kit.clone();
    moved.set_value(MORPH, percent);
    moved
}

#[test]
fn its_ends_are_the_two_sets_to_the_last_bit() {
    let near = json!({"knobs": {"size": 0.3}, "cutoff": 9000});
    let far = json!({"knobs": {"size": 0.4}, "cutoff": 700});
    let both = json!({"knobs": {"size": 0.3}, "cutoff": 9000, "morph": {"size": 0.4, "channel.cutoff": "700 Hz"}});
    for (percent, plain) in [(0.0, near), (100.0, far)] {
        let morphed = at(&pad("physical", both.clone()), percent);
        assert!(hit(&morphed, 36) == hit(&pad("physical", plain), 36));
    }
}

#[test]
fn automation_takes_a_pad_of_the_second_bank_half_way_in_pitch() {
    let mut pads = vec![json!({}); 20];
    pads.push(json!({"model": "mesh", "notes": [36], "level": -12, "knobs": {"freq": 100}, "morph": {"freq": 400}}));
    let mut stage = Stage::new(&kit_of(pads.into()));
    stage.turn(MORPH, 50.0).send(note(36)).wait(0.4);
    let found_hz = pitch_hz(during(stage.left(), 0.15, 0.4), RATE_HZ, 80.0..250.0);
    assert!(cents(found_hz, 200.0).abs() < 15.0, "{found_hz}");
}

#[test]
fn a_tail_rings_on_through_a_jump_and_only_its_channel_glides() {
    let play = |far| {
        let mut stage = Stage::new(&pad(
            "kick808",
            json!({"knobs": {"decay": 1}, "morph": far}),
        ));
        stage.send(note(36)).wait(0.2).turn(MORPH, 100.0).wait(0.3);
        stage.left().to_vec()
    };
    let plain = play(json!({}));
    assert!(residual_db(&plain, &play(json!({"tune": 1, "decay": 0}))) < -120.0);
    let quieter = play(json!({"channel.level": -18}));
    let fall_db = rms_db(during(&plain, 0.3, 0.5)) - rms_db(during(&quieter, 0.3, 0.5));
    assert!((fall_db - 6.0).abs() < 0.1, "{fall_db}");
    let step = |tape: &[f32]| largest_step(during(tape, 0.19, 0.3));
    assert!(step(&quieter) < 1.2 * step(&plain));
}

#[test]
fn tuning_to_a_note_lands_there_at_any_place_of_the_morph() {
    for percent in [0.0, 40.0, 100.0] {
        let mut kit = at(
            &pad(
                "tom808",
                json!({"morph": {"channel.pitch": 7, "tune": 0.2}}),
            ),
            percent,
        );
        kit.pads[0] = kit.tuned_to(0, &kit.pads[0].own_trigger(), 110.0).unwrap();
        let heard = heard_pad(&kit, 0);
        assert!(cents(heard.pitch_hz().unwrap(), 110.0).abs() < 0.01);
        assert_ne!(heard.channel[PadKnob::Pitch], 0.0);
    }
}

#[test]
fn the_far_end_is_saved_and_checked_and_goes_with_its_sound() {
    let mut kit = at(
        &pad(
            "kick808",
            json!({"morph": {"tune": "55 Hz", "channel.pan": "L 20"}}),
        ),
        30.0,
    );
    assert_eq!(
        Kit::from_json(kit.to_json().unwrap().as_bytes()).unwrap(),
        kit
    );
    for (far, cause) in [
        (json!({"tune": 3}), "pads[0].morph.tune: 3 is not"),
        (json!({"snappy": 0.5}), "not a knob of kick808"),
        (
            json!({"channel.gate": 1}),
            "morph.channel.gate: this knob cannot",
        ),
    ] {
        let error = Kit::from_value(&kit_file(json!([{"model": "kick808", "morph": far}])));
        assert!(
            error.as_ref().unwrap_err().to_string().contains(cause),
            "{error:?}"
        );
    }
    kit.pads[0].set_sound(Sound::new("kick909".parse().unwrap()));
    assert!(kit.pads[0].motion.morph_ends.is_empty());
}
