//! From MIDI bytes to a pad: messages, the channel filter and note maps.

use batterhead_dsp::engine::{Event, Settings};
use batterhead_dsp::kit::{Articulation, Note, NoteMap, factory};
use batterhead_measure::time::length_seconds;
use serde_json::json;

use crate::stage::{RATE_HZ, Stage, controller, grab, hit, kit_of, note};
use crate::streams::busy_kit;

#[test]
fn the_roland_map_reaches_articulations_or_their_stand_ins() {
    let kit = kit_of(
        json!([{"model": "tom808", "notes": [38, 40, 42, 43, 47, 48, 49, 50, 55, "mid-tom-rim"]}]),
    );
    let notes = |map| [22, 40, 47, 50, 55, 58, 52].map(|key| kit.note_for(map, key));
    let key = |key| Some(Note::Key(key));
    assert_eq!(
        notes(NoteMap::Gm),
        [key(42), key(40), key(47), key(50), key(55), None, None]
    );
    let rim = Some(Note::Articulation(Articulation::MidTomRim));
    assert_eq!(
        notes(NoteMap::Roland),
        [key(42), key(38), rim, key(48), key(49), key(43), None]
    );
    assert_eq!(
        busy_kit().note_for(NoteMap::Roland, 55),
        key(55),
        "a pitch stays a pitch"
    );
}

#[test]
fn the_alesis_and_yamaha_maps_and_rolands_extra_pad_reach_the_right_drums() {
    let kit = factory::default_kit();
    for (map, key, drum) in [
        (NoteMap::Yamaha, 33, "Kick"),
        (NoteMap::Yamaha, 31, "Snare"),
        (NoteMap::Yamaha, 34, "Snare"),
        (NoteMap::Alesis, 39, "Floor Tom"),
        (NoteMap::Alesis, 40, "Snare"),
        (NoteMap::Alesis, 23, "Hi-Hat"),
        (NoteMap::Alesis, 21, "Hi-Hat"),
        (NoteMap::Roland, 27, "Floor Tom"),
        (NoteMap::Roland, 28, "Floor Tom"),
    ] {
        let note = kit.note_for(map, key).unwrap();
        let pad = kit.pads.iter().find(|pad| pad.trigger(note).is_some());
        assert_eq!(pad.unwrap().name, drum, "{map:?} {key}");
    }
    let [closed, half, open] = [42, 23, 46].map(|key| {
        let mut stage = Stage::new(&kit);
        stage.remote.set_settings(Settings {
            map: NoteMap::Alesis,
            ..Settings::default()
        });
        length_seconds(stage.send(note(key)).wait(1.0).left(), RATE_HZ, 40.0)
    });
    assert!(
        1.3 * closed < half && 1.3 * half < open,
        "{closed}, {half}, {open} s"
    );
}

#[test]
fn the_channel_filter_keeps_out_notes_and_controllers() {
    let mut stage = Stage::new(&busy_kit());
    stage.remote.set_settings(Settings {
        channel: Some(9),
        ..Settings::default()
    });
    stage.send(Event::note(0, 36, 127)).send(Event::Controller {
        channel: 0,
        number: 4,
        value: 90,
    });
    assert!(stage.send(note(46)).wait(0.6).left() == hit(&busy_kit(), 46));
}

#[test]
fn midi_messages_translate_both_ways_and_those_that_mean_nothing_to_a_drum_are_dropped() {
    assert_eq!(Event::from_midi(&[0x99, 36, 100]), Some(note(36)));
    assert_eq!(Event::from_midi(&[0xB9, 4, 90]), Some(controller(4, 90)));
    assert_eq!(Event::from_midi(&[0xA9, 49, 127]), Some(grab(49, 127)));
    for message in [[0x99, 36, 0], [0x89, 36, 64]] {
        assert_eq!(
            Event::from_midi(&message),
            Some(Event::NoteOff {
                channel: 9,
                key: 36
            })
        );
    }
    for message in [
        [0x99, 36, 1],
        [0x89, 36, 0],
        [0xA0, 1, 2],
        [0xB3, 7, 99],
        [0xE1, 0, 0],
        [0xE1, 127, 127],
        [0xE1, 5, 64],
    ] {
        assert_eq!(
            Event::from_midi(&message).and_then(Event::to_midi),
            Some(message)
        );
    }
    for message in [&[0xC9, 5][..], &[0x99, 200, 1], &[0xF8], &[]] {
        assert_eq!(Event::from_midi(message), None, "{message:?}");
    }
}
