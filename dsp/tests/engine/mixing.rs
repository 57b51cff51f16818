//! Level, pan, mute, solo, outputs and the ceiling.

use batterhead_dsp::engine::{Bus, CEILING_KNEE, Event};
use batterhead_dsp::kit::{Control, Kit, PadKnob};
use batterhead_measure::level::{energy, peak, residual_db, rms_db};
use batterhead_measure::time::largest_step;
use serde_json::json;

use crate::stage::{Stage, during, first_channel, is_silent, kit_of, note, play, samples};
use crate::streams::busy_kit;

/// Nearly a sine, in which any step shows.
fn long_kick() -> Kit {
    kit_of(
        json!([{"model": "kick808", "knobs": {"decay": 1, "drive": 0}, "notes": [36], "level": -12}]),
    )
}

fn plain_hit() -> Vec<f32> {
    play(&long_kick(), &[(0.0, note(36))], 0.3)
}

#[test]
fn level_and_master_are_in_decibels_from_a_hits_first_sample() {
    for (control, value) in [
        (first_channel(PadKnob::Level), -18.0),
        (Control::MASTER, -6.0),
    ] {
        let mut stage = Stage::new(&long_kick());
        stage.send(note(36)).turn(control, value).wait(0.3);
        let expected = Vec::from_iter(
            plain_hit()
                .iter()
                .map(|sample| sample * 10_f32.powf(-6.0 / 20.0)),
        );
        assert!(residual_db(&expected, stage.left()) < -100.0, "{control:?}");
    }
}

#[test]
fn level_pan_and_master_glide_on_a_ringing_tail() {
    for (control, value) in [
        (first_channel(PadKnob::Level), -60.0),
        (first_channel(PadKnob::Pan), 100.0),
        (Control::MASTER, -60.0),
    ] {
        let mut stage = Stage::new(&long_kick());
        stage
            .send(note(36))
            .wait(0.104)
            .turn(control, value)
            .wait(0.1);
        let own_step = largest_step(during(&plain_hit(), 0.1, 0.12));
        assert!(
            largest_step(during(stage.left(), 0.1, 0.12)) < 1.5 * own_step,
            "{control:?}"
        );
        assert!(is_silent(during(stage.left(), 0.115, 0.2)), "{control:?}");
    }
}

#[test]
fn pan_keeps_the_power() {
    for pan in [-100.0, -40.0, 75.0] {
        let mut stage = Stage::new(&long_kick());
        let [left, right] = stage
            .turn(first_channel(PadKnob::Pan), pan)
            .send(note(36))
            .wait(0.3)
            .tape[0]
            .each_ref()
            .map(|side| energy(side));
        assert!(((left + right) / energy(&plain_hit()) - 2.0).abs() < 1e-4);
        assert_eq!(left > right, pan < 0.0);
    }
}

#[test]
fn mute_and_solo_silence_pads() {
    let heard = |first: &str, second: &str| {
        let kit = kit_of(
            json!([{"model": "kick808", "notes": [36], first: true}, {"model": "hat606", "notes": [42], second: true}, {"model": "clap909", "notes": [39]}]),
        );
        [36, 42, 39].map(|key| !is_silent(&play(&kit, &[(0.0, note(key))], 0.02)))
    };
    assert_eq!(heard("mute", "mute"), [false, false, true]);
    assert_eq!(heard("solo", "mute"), [true, false, false]);
    assert_eq!(heard("solo", "solo"), [true, true, false]);
}

#[test]
fn separate_outputs_sum_to_the_stereo_mix() {
    let [stereo, apart] = [1, 16].map(|buses| {
        let mut stage = Stage::with_buses(&busy_kit(), buses);
        for key in [36, 38, 46, 41, 48, 60, 42, 49] {
            stage.send(note(key)).wait(0.03);
        }
        stage.tape
    });
    let used = Vec::from_iter((0..16).filter(|&bus| !is_silent(&apart[bus][0])));
    assert_eq!(used, [0, 1, 2, 4, 5, 6, 7], "pad 4 is routed to output 2");
    for side in 0..2 {
        let sum = Vec::from_iter(
            (0..samples(0.24)).map(|index| apart.iter().map(|bus| bus[side][index]).sum::<f32>()),
        );
        assert!(residual_db(&stereo[0][side], &sum) < -120.0);
    }
}

#[test]
fn the_second_bank_and_pads_whose_output_is_off_play_on_the_first() {
    let mut kit = long_kick();
    kit.pads.swap(0, 17);
    kit.pads[1] = kit.pads[17].clone();
    let mut stage = Stage::with_buses(&kit, 1);
    let expected = stage.send(note(36)).wait(0.01).left().to_vec();
    let mut tape =
        [[480, 480], [0, 0], [480, 480]].map(|sides| sides.map(|length| vec![9.0; length]));
    let mut buses = tape.each_mut().map(|[left, right]| Bus { left, right });
    stage
        .send(Event::Reset)
        .send(note(36))
        .engine
        .render(&kit, &mut buses, 0..480);
    assert!(tape[0][0] == expected && is_silent(&tape[2][0]));
    assert!(
        residual_db(
            &Vec::from_iter(plain_hit()[..480].iter().map(|it| 2.0 * it)),
            &expected
        ) < -20.0
    );
}

#[test]
fn a_hit_takes_a_new_level_from_its_first_sample_while_the_last_one_glides_there() {
    let mut stage = Stage::new(&long_kick());
    let level = first_channel(PadKnob::Level);
    stage
        .turn(level, -60.0)
        .send(note(36))
        .wait(0.3)
        .send(Event::TransportStart);
    let both = stage
        .turn(level, -12.0)
        .send(note(36))
        .wait(0.3)
        .left()
        .to_vec();
    let mut stage = Stage::new(&long_kick());
    let tail = stage
        .turn(level, -60.0)
        .send(note(36))
        .wait(0.3)
        .turn(level, -12.0)
        .wait(0.3)
        .left();
    let second = Vec::from_iter(
        both.iter()
            .zip(tail)
            .skip(samples(0.3))
            .map(|(both, tail)| both - tail),
    );
    assert!(residual_db(&plain_hit(), &second) < -100.0);
}

#[test]
fn the_ceiling_holds_full_scale_and_touches_nothing_below_its_knee() {
    let at_level = |level_db: f64| {
        Stage::new(&long_kick())
            .turn(first_channel(PadKnob::Level), level_db)
            .send(note(36))
            .wait(0.3)
            .left()
            .to_vec()
    };
    let (clean, hot) = (at_level(-8.0), at_level(12.0));
    assert!(
        peak(&clean) * 10.0 > 1.5,
        "the hit is too quiet to test with"
    );
    assert!((0.99..1.0).contains(&peak(&hot)));
    let mut below_the_knee = clean
        .iter()
        .zip(&hot)
        .filter(|(clean, _)| clean.abs() * 10.0 < CEILING_KNEE);
    assert!(below_the_knee.all(|(clean, hot)| (clean * 10.0 - hot).abs() < 1e-5));
}

#[test]
fn a_notes_level_adds_to_its_pads() {
    let kit = kit_of(
        json!([{"model": "kick808", "level": -9, "notes": [35, {"note": 36, "level": -5}]}]),
    );
    let [plain, lowered] = [35, 36].map(|key| rms_db(&play(&kit, &[(0.0, note(key))], 0.2)));
    assert!((lowered - plain + 5.0).abs() < 1e-3);
}

#[test]
fn a_hit_on_a_rerouted_pad_leaves_the_last_one_ringing_on_its_old_output() {
    for model in ["physical", "cymbal", "kick808"] {
        let routed_to =
            |output: u8| kit_of(json!([{"model": model, "notes": [36], "output": output}]));
        let mut stage = Stage::with_buses(&routed_to(1), 2);
        stage.send(note(36)).wait(0.02).load(&routed_to(2));
        stage.send(note(36)).wait(0.08);
        assert!(
            stage.left() == play(&routed_to(1), &[(0.0, note(36))], 0.1),
            "{model}"
        );
        assert!(!is_silent(&stage.tape[1][0]), "{model}");
    }
}
