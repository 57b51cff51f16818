//! CC7, CC10 and CC11.

use batterhead_dsp::engine::{Event, MixControllers, Settings};
use batterhead_measure::level::rms_db;
use serde_json::json;

use crate::stage::{Stage, controller, during, hit, is_silent, note, pad, play};

#[test]
fn volume_and_expression_follow_general_midis_law_after_the_distortion() {
    let kit = pad("kick808", json!({"distortion": 100}));
    let after = |events: &[Event]| {
        play(
            &kit,
            &Vec::from_iter([note(36)].iter().chain(events).map(|&event| (0.0, event))),
            0.6,
        )
    };
    assert!(after(&[controller(7, 127), controller(11, 127), controller(10, 64)]) == hit(&kit, 36));
    assert!(is_silent(&after(&[controller(7, 0)])));
    for (events, expected_db) in [
        (&[controller(7, 64)][..], -11.9),
        (&[controller(11, 32)], -23.9),
        (&[controller(7, 64), controller(11, 64)], -23.8),
        (
            &[controller(7, 64), controller(11, 64), controller(121, 0)],
            -11.9,
        ),
        (
            &[Event::Controller {
                channel: 2,
                number: 7,
                value: 0,
            }],
            0.0,
        ),
    ] {
        let found_db = rms_db(&after(events)) - rms_db(&hit(&kit, 36));
        assert!(
            (found_db - expected_db).abs() < 0.1,
            "{events:?}: {found_db} dB"
        );
    }
}

#[test]
fn volume_fades_a_ringing_tail_and_pan_moves_it() {
    let kit = pad("kick808", json!({"knobs": {"decay": 1}}));
    for (event, silent_sides) in [
        (controller(7, 0), [true, true]),
        (controller(10, 0), [false, true]),
        (controller(10, 127), [true, false]),
    ] {
        let mut stage = Stage::new(&kit);
        stage.send(note(36)).wait(0.1).send(event).wait(0.1);
        let found = stage.tape[0]
            .each_ref()
            .map(|side| is_silent(during(side, 0.111, 0.2)));
        assert_eq!(found, silent_sides, "{event:?}");
    }
}

#[test]
fn a_note_that_is_doubled_on_a_silenced_channel_is_still_heard() {
    let kit = pad("kick808", json!({}));
    let silenced = Event::Controller {
        channel: 0,
        number: 7,
        value: 0,
    };
    let events = [silenced, Event::note(0, 36, 127), note(36)].map(|event| (0.0, event));
    assert!(play(&kit, &events, 0.6) == hit(&kit, 36));
}

#[test]
fn a_setting_or_a_position_controller_keeps_them_out_of_the_mix() {
    let kit = pad("kick808", json!({}));
    let mut stage = Stage::new(&kit);
    stage.remote.set_settings(Settings {
        mix_controllers: MixControllers::Ignore,
        ..Settings::default()
    });
    stage
        .send(controller(7, 3))
        .send(controller(10, 0))
        .send(controller(11, 5));
    assert!(stage.send(note(36)).wait(0.6).left() == hit(&kit, 36));
    for number in [7, 10, 11] {
        let kit = pad("mesh", json!({"positionCc": number}));
        let played = play(&kit, &[(0.0, controller(number, 0)), (0.0, note(36))], 0.6);
        assert!(played == hit(&kit, 36), "CC{number}");
    }
}

#[test]
fn one_channels_volume_leaves_anothers_tail_on_the_same_pad() {
    let kit = pad("kick808", json!({"knobs": {"decay": 1}}));
    let silenced = Event::Controller {
        channel: 0,
        number: 7,
        value: 0,
    };
    let events = [
        (0.0, note(36)),
        (0.1, Event::note(0, 36, 60)),
        (0.2, silenced),
    ];
    let [shared, alone] = [&events[..], &events[..1]].map(|events| play(&kit, events, 0.6));
    assert!(during(&shared, 0.3, 0.6) == during(&alone, 0.3, 0.6));
}
