//! A held key stirs a brush, and aftertouch presses it.

use batterhead_dsp::engine::Event;
use batterhead_measure::level::rms_db;
use serde_json::json;

use crate::stage::{during, grab, is_silent, note, pad, play};

const KEY: u8 = 40;

const LIFT: Event = Event::NoteOff {
    channel: 9,
    key: KEY,
};

fn stirred(events: &[(f64, Event)], seconds: f64) -> Vec<f32> {
    let fields = json!({"drum": "snare-brush", "knobs": {"beater": "stir"}, "notes": [KEY]});
    let events = [&[(0.0, note(KEY))], events].concat();
    play(&pad("physical", fields), &events, seconds)
}

#[test]
fn a_brush_stirs_in_swells_for_as_long_as_its_key_is_down() {
    let sound = stirred(&[(3.0, LIFT)], 4.5);
    let level = |from: f64, seconds: f64| rms_db(during(&sound, from, from + seconds));
    assert!(level(0.1, 0.9) > -60.0 && (level(1.9, 0.9) - level(0.1, 0.9)).abs() < 2.0);
    assert!((2.0..8.0).contains(&(level(1.05, 0.2) - level(1.5, 0.2))));
    assert!(is_silent(during(&sound, 3.6, 4.4)));
}

#[test]
fn aftertouch_presses_it_and_is_no_grab() {
    let [light, pressed] = [0, 127].map(|pressure| stirred(&[(1.0, grab(KEY, pressure))], 3.0));
    let louder_db = rms_db(during(&pressed, 1.5, 3.0)) - rms_db(during(&light, 1.5, 3.0));
    assert!((6.0..12.0).contains(&louder_db), "{louder_db} dB");
}

#[test]
fn a_stir_that_touches_or_overlaps_the_last_lasts_until_its_own_key_comes_up() {
    let on = (1.0, note(KEY));
    for events in [[(1.0, LIFT), on], [on, (1.0, LIFT)], [on, (1.2, LIFT)]] {
        let sound = stirred(&[&events[..], &[(2.0, LIFT)]].concat(), 2.7);
        let change_db = rms_db(during(&sound, 1.5, 1.95)) - rms_db(during(&sound, 0.5, 0.95));
        assert!(change_db.abs() < 2.0, "{events:?}: {change_db} dB");
        assert!(is_silent(during(&sound, 2.6, 2.7)));
    }
}

#[test]
fn a_stir_holds_its_level_for_seven_seconds_and_ends_within_eight() {
    let sound = stirred(&[], 8.2);
    let change_db = rms_db(during(&sound, 6.5, 7.4)) - rms_db(during(&sound, 0.1, 1.0));
    assert!(change_db.abs() < 3.0, "{change_db} dB");
    assert!(is_silent(during(&sound, 8.0, 8.2)));
}
