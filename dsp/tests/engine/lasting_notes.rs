//! Gates, slides and bends.

use batterhead_dsp::engine::Event;
use batterhead_dsp::kit::Kit;
use batterhead_measure::level::{peak, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::time::largest_step;
use serde_json::{Value, json};

use crate::stage::{
    RATE_HZ, Stage, controller, during, heard_pad, hit, is_silent, merged, note, pad, play,
};

/// Its root, key 36, is 90 Hz.
fn bass(fields: Value) -> Kit {
    let usual = json!({"knobs": {"tune": 1, "decay": 1, "sustain": 1, "drive": 0}, "retrigger": "cut",
        "keys": {"low": 0, "high": 72, "root": 36}});
    pad("kick808", merged(usual, fields))
}

fn off(key: u8) -> Event {
    Event::NoteOff { channel: 9, key }
}

fn bend(amount: f32) -> Event {
    Event::Bend { channel: 9, amount }
}

/// How far above the root it is, between two times.
fn semitones(played: &[f32], from: f64, to: f64) -> f64 {
    let root_hz = pitch_hz(
        during(&play(&bass(json!({})), &[(0.0, note(36))], to), from, to),
        RATE_HZ,
        30.0..400.0,
    );
    cents(
        pitch_hz(during(played, from, to), RATE_HZ, 30.0..400.0),
        root_hz,
    ) / 100.0
}

#[test]
fn only_a_gated_note_ends_with_its_key_and_then_in_its_release_time() {
    for model in ["kick808", "physical", "cymbal"] {
        let events = [(0.0, note(36)), (0.1, off(36))];
        let free = hit(&pad(model, json!({})), 36);
        assert!(
            play(&pad(model, json!({})), &events, 0.6) == free,
            "{model}"
        );
        let gated = play(
            &pad(model, json!({"gate": true, "release": 200})),
            &events,
            0.6,
        );
        let fall_db = rms_db(during(&free, 0.195, 0.215)) - rms_db(during(&gated, 0.195, 0.215));
        assert!((fall_db - 30.0).abs() < 2.0, "{model}: {fall_db} dB");
        assert!(
            during(&gated, 0.0, 0.1) == during(&free, 0.0, 0.1)
                && is_silent(during(&gated, 0.45, 0.6))
        );
    }
}

#[test]
fn the_shortest_release_makes_no_click() {
    let gated = play(
        &bass(json!({"gate": "on", "release": 5})),
        &[(0.0, note(36)), (0.303, off(36))],
        0.4,
    );
    assert!(largest_step(during(&gated, 0.3, 0.4)) < 8.0 * largest_step(during(&gated, 0.27, 0.3)));
}

#[test]
fn notes_of_no_length_doubled_notes_and_touching_notes_all_end_when_they_should() {
    let kit = bass(json!({"gate": "on", "release": 20, "glide": 50}));
    let sounds_at = |events: &[(f64, Event)], seconds: f64| {
        !is_silent(during(&play(&kit, events, 0.6), seconds, seconds + 0.01))
    };
    let (on, off) = (note(36), off(36));
    assert!(!sounds_at(&[(0.0, on), (0.0, off)], 0.1));
    assert!(!sounds_at(
        &[(0.0, on), (0.0, on), (0.1, off), (0.1, off)],
        0.2
    ));
    assert!(!sounds_at(&[(0.0, on), (0.1, controller(123, 0))], 0.2));
    let overlapping = [(0.0, on), (0.1, on), (0.15, off), (0.4, off)];
    assert!(sounds_at(&overlapping, 0.35) && !sounds_at(&overlapping, 0.5));
    for key in [36, 43] {
        let touching =
            |events: [Event; 2]| play(&kit, &[(0.0, on), (0.2, events[0]), (0.2, events[1])], 0.5);
        let played = touching([off, note(key)]);
        assert!(played == touching([note(key), off]));
        assert!(
            peak(during(&played, 0.2, 0.25)) > 1.2 * peak(during(&played, 0.15, 0.2)),
            "{key} is struck"
        );
    }
}

#[test]
fn overlapping_notes_slide_with_no_new_attack_and_slide_back() {
    let kit = bass(json!({"gate": "on", "glide": 100}));
    let events = [
        (0.0, note(36)),
        (0.3, note(43)),
        (0.7, off(43)),
        (1.1, off(36)),
    ];
    let played = play(&kit, &events, 1.4);
    assert!((semitones(&played, 0.42, 0.7) - 7.0).abs() < 0.1);
    assert!((1.0..6.0).contains(&semitones(&played, 0.32, 0.38)));
    assert!(semitones(&played, 0.82, 1.1).abs() < 0.1);
    assert!(
        largest_step(during(&played, 0.3, 1.1)) < 1.6 * largest_step(during(&played, 0.27, 0.3))
    );
    assert!(peak(during(&played, 0.3, 1.1)) <= peak(during(&played, 0.27, 0.3)));
    assert!(is_silent(during(&played, 1.3, 1.4)));
}

#[test]
fn a_note_over_one_that_has_died_away_is_struck_afresh() {
    let kit = bass(json!({"glide": 100, "knobs": {"decay": 0.5}}));
    let played = play(&kit, &[(0.0, note(36)), (0.35, note(43))], 0.5);
    assert!(peak(during(&played, 0.35, 0.5)) > 0.5 * peak(&played));
}

#[test]
fn a_legato_line_never_drops_out_and_a_soft_one_slides_like_a_hard_one() {
    let kit = bass(json!({"gate": "on", "glide": 50}));
    for velocity in [20, 127] {
        let line = (0..16).flat_map(|step| {
            let (at, key) = (0.5 * f64::from(step), 36 + step % 3);
            [(at, Event::note(9, key, velocity)), (at + 0.55, off(key))]
        });
        let mut line = Vec::from_iter(line);
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
        let played = play(&kit, &line, 8.1);
        let peaks = Vec::from_iter(played.chunks_exact(RATE_HZ as usize / 2).map(peak));
        assert!(
            peaks[1] < 0.9 * peaks[0],
            "{velocity}: the second note slides"
        );
        assert!(
            peaks.iter().all(|it| *it > 0.08 * peaks[0]),
            "{velocity}: {peaks:?}"
        );
    }
}

#[test]
fn the_wheel_and_tuning_move_a_key_range_before_or_after_the_hit() {
    let tuning = |semitones| Event::Tuning {
        channel: 9,
        key: 36,
        semitones,
    };
    for (fields, event, expected) in [
        (json!({}), bend(1.0), 2.0),
        (json!({"bend": 12}), bend(-0.5), -6.0),
        (json!({}), tuning(3.5), 3.5),
        (
            json!({}),
            Event::Bend {
                channel: 3,
                amount: 1.0,
            },
            0.0,
        ),
    ] {
        for at in [0.0, 0.2] {
            let played = play(&bass(fields.clone()), &[(0.0, note(36)), (at, event)], 0.9);
            let found = semitones(&played, 0.5, 0.9);
            assert!(
                (found - expected).abs() < 0.1,
                "{event:?} at {at} s: {found}"
            );
        }
    }
    for kit in [bass(json!({"bend": 0})), pad("kick808", json!({}))] {
        let events = [(0.0, note(36)), (0.0, tuning(2.0)), (0.1, bend(1.0))];
        assert!(play(&kit, &events, 0.6) == hit(&kit, 36));
    }
}

#[test]
fn every_kind_of_voice_bends_as_it_rings() {
    for model in ["mesh", "physical"] {
        let kit = pad(model, json!({"keys": {"low": 0, "high": 72, "root": 36}}));
        let near = heard_pad(&kit, 0).pitch_hz().unwrap();
        let hz = |amount| {
            let played = play(
                &kit,
                &[(0.0, Event::note(9, 36, 20)), (0.05, bend(amount))],
                0.5,
            );
            pitch_hz(during(&played, 0.1, 0.5), RATE_HZ, 0.9 * near..1.25 * near)
        };
        assert!((cents(hz(1.0), hz(0.0)) - 200.0).abs() < 5.0, "{model}");
    }
}

#[test]
fn a_note_that_is_slid_far_down_still_ends_within_eight_seconds() {
    let mut stage = Stage::new(&bass(json!({"glide": 10})));
    stage.send(note(60)).wait(0.05).send(note(24)).wait(8.0);
    assert!(!stage.engine.is_sounding() && !is_silent(during(stage.left(), 6.9, 7.0)));
}

#[test]
fn the_longest_hold_and_decay_fade_away_within_eight_seconds() {
    let knobs = json!({"knobs": {"decay": 1, "sustain": 1, "hold": 1}});
    let played = play(&bass(knobs), &[(0.0, note(36))], 8.1);
    let level = |from: f64| peak(during(&played, from, from + 0.05));
    assert!(level(7.4) > 0.0 && level(7.85) < 0.1 * level(7.4));
    assert!(is_silent(during(&played, 8.0, 8.1)));
}

#[test]
fn a_note_that_is_doubled_on_one_sample_lasts_as_long_as_the_longer() {
    let kit = bass(json!({"gate": "on", "release": 20}));
    let doubled = [
        (0.0, note(36)),
        (0.0, note(36)),
        (0.1, off(36)),
        (0.4, off(36)),
    ];
    assert!(play(&kit, &doubled, 0.6) == play(&kit, &[doubled[0], doubled[3]], 0.6));
}

#[test]
fn a_grazed_key_takes_no_strength_from_the_note_that_was_meant() {
    let kit = bass(json!({"glide": 50}));
    let events = [
        (0.0, Event::note(9, 35, 20)),
        (0.002, Event::note(9, 36, 127)),
    ];
    let [grazed, clean] = [&events[..], &events[1..]]
        .map(|events| rms_db(during(&play(&kit, events, 0.4), 0.1, 0.4)));
    assert!((grazed - clean).abs() < 0.5, "{grazed} and {clean} dB");
}

#[test]
fn a_line_recovers_from_a_lost_note_off() {
    let kit = bass(json!({"gate": "on", "release": 20, "glide": 50}));
    for lost in [31, 36] {
        let line = (1..20).flat_map(|beat| {
            let start = 0.5 * f64::from(beat);
            [(start, note(36)), (start + 0.25, off(36))]
        });
        let played = play(
            &kit,
            &Vec::from_iter([(0.0, note(lost))].into_iter().chain(line)),
            10.0,
        );
        assert!(peak(during(&played, 9.5, 9.75)) > 0.05 && is_silent(during(&played, 9.9, 10.0)));
    }
}
