//! What a drummer's notes and controllers do.

use batterhead_dsp::engine::{Event, Settings};
use batterhead_dsp::kit::{Articulation, Control, Kit, KitKnob, Macro, Note, NoteMap, factory};
use batterhead_dsp::knob::Role;
use batterhead_dsp::physical::Document;
use batterhead_measure::level::{peak, residual_db, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::time::{largest_step, length_seconds};
use serde_json::json;

use crate::stage::{
    RATE_HZ, Stage, controller, during, first_pad, hit, is_silent, kit_of, note, pad, play, samples,
};
use crate::streams::busy_kit;

fn grab(key: u8, pressure: u8) -> Event {
    Event::Aftertouch {
        channel: 9,
        key,
        pressure,
    }
}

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
fn a_physical_pad_is_one_lasting_drum_for_each_pitch() {
    let kit = pad(
        "physical",
        json!({"knobs": {"atk.l": 0}, "notes": [35, 36, {"note": 37, "semitones": 5}]}),
    );
    let sum_error_db = |second: u8| {
        let together = play(&kit, &[(0.0, note(36)), (0.01, note(second))], 0.6);
        let later = play(&kit, &[(0.01, note(second))], 0.6);
        residual_db(
            &together,
            &Vec::from_iter(hit(&kit, 36).iter().zip(later).map(|(a, b)| a + b)),
        )
    };
    assert!(sum_error_db(37) < -100.0, "two drums simply add");
    assert!(
        sum_error_db(35) > -50.0,
        "one head, struck while it moves, does not"
    );
}

#[test]
fn a_cut_pad_holds_its_level_over_200_repeats_at_any_tempo() {
    let kit = pad(
        "kick808",
        json!({"retrigger": "cut", "knobs": {"decay": 1}}),
    );
    for gap in [1009, 2400, 4517, 6000] {
        let mut stage = Stage::new(&kit);
        (0..200).for_each(|_| _ = stage.send(note(36)).render(gap));
        let peaks = || stage.left().chunks(gap).map(peak);
        let spread_db = 20.0 * (peaks().fold(0.0, f32::max) / peaks().fold(1.0, f32::min)).log10();
        assert!(
            spread_db < 0.5,
            "{spread_db} dB with {gap} samples between hits"
        );
    }
}

#[test]
fn a_soft_hit_ends_a_loud_one_only_on_a_pad_that_cuts() {
    for model in ["cymbal606", "physical"] {
        let events = [(0.0, note(36)), (0.02, Event::note(9, 36, 5))];
        let [ring, cut] = ["ring", "cut"].map(|mode| {
            rms_db(during(
                &play(&pad(model, json!({"retrigger": mode})), &events, 0.1),
                0.03,
                0.1,
            ))
        });
        assert!(ring - cut > 15.0, "{model}: {ring} and {cut} dB");
    }
}

#[test]
fn a_soft_roll_does_not_steal_the_crash_before_it() {
    let kit = pad("cymbal606", json!({"knobs": {"decay": 1}}));
    let roll = (1..10).map(|count| (0.04 * f64::from(count), Event::note(9, 36, 3)));
    let played = play(
        &kit,
        &Vec::from_iter([(0.0, note(36))].into_iter().chain(roll)),
        0.6,
    );
    assert!(
        residual_db(
            during(&hit(&kit, 36), 0.45, 0.6),
            during(&played, 0.45, 0.6)
        ) < -10.0
    );
}

#[test]
fn closed_hats_stop_open_ones_in_every_factory_kit_that_has_hats() {
    let has_hats = |kit: &Kit| {
        kit.pads
            .iter()
            .any(|pad| pad.trigger(Note::Key(46)).is_some_and(|open| open.pedal))
    };
    let kits = Vec::from_iter(
        factory::KITS
            .iter()
            .map(|known| known.kit())
            .filter(has_hats),
    );
    assert!(!kits.is_empty());
    for (kit, open, closed) in kits.iter().flat_map(|kit| {
        [
            (kit, 46, 42),
            (kit, 46, 44),
            (kit, 26, 22),
            (kit, 26, 42),
            (kit, 46, 22),
        ]
    }) {
        let stopped = play(
            kit,
            &[(0.0, note(open)), (0.05, Event::note(9, closed, 1))],
            0.3,
        );
        let fall_db =
            rms_db(during(&hit(kit, open), 0.06, 0.3)) - rms_db(during(&stopped, 0.06, 0.3));
        assert!(
            fall_db > 25.0,
            "{}: {closed} takes {fall_db} dB off {open}",
            kit.name
        );
    }
}

#[test]
fn of_two_hats_on_one_sample_the_open_one_plays_alone() {
    for keys in [[42, 46], [46, 42], [46, 44], [22, 46]] {
        assert!(
            play(&busy_kit(), &keys.map(|key| (0.0, note(key))), 0.6) == hit(&busy_kit(), 46),
            "{keys:?}"
        );
    }
}

#[test]
fn two_hits_at_any_gap_peak_at_most_7_db_above_the_louder_on_every_factory_pad() {
    for known in factory::KITS {
        let mut kit = known.kit();
        kit.knobs = Default::default();
        kit.knobs[KitKnob::Master] = -24.0;
        for pad in kit.pads.iter().filter(|pad| pad.sound.is_some()) {
            let (key, mut stage) = (pad.own_trigger().note.general_midi_key(), Stage::new(&kit));
            let mut peak_of = |hits: &[(usize, u8)]| {
                stage.send(Event::Reset).tape = vec![Default::default()];
                for &(gap, velocity) in hits {
                    stage.render(gap).send(Event::note(9, key, velocity));
                }
                stage.wait(0.04).remote.take_output_peak()
            };
            for (first, second) in [(127, 127), (30, 110), (110, 30)] {
                let louder = peak_of(&[(0, first)]).max(peak_of(&[(0, second)]));
                for gap in [1, 24, 77, 144, 300] {
                    let over_db = 20.0 * (peak_of(&[(0, first), (gap, second)]) / louder).log10();
                    assert!(
                        over_db < 7.0,
                        "{} {}, {first} then {second} after {gap}: {over_db} dB",
                        kit.name,
                        pad.name
                    );
                }
            }
        }
    }
}

#[test]
fn a_doubled_note_is_one_hit_at_the_higher_velocity() {
    assert!(
        play(
            &busy_kit(),
            &[(0.0, note(41)), (0.0, Event::note(9, 41, 20))],
            0.6
        ) == hit(&busy_kit(), 41)
    );
}

fn open_hat_seconds(pedal: u8, pedal_closed: u8) -> f64 {
    let mut stage = Stage::new(&busy_kit());
    stage.remote.set_settings(Settings {
        pedal_closed,
        ..Settings::default()
    });
    length_seconds(
        stage
            .send(controller(4, pedal))
            .send(note(46))
            .wait(1.0)
            .left(),
        RATE_HZ,
        40.0,
    )
}

#[test]
fn the_pedal_sets_how_open_a_hit_is_up_to_its_closed_point() {
    let lengths = [0, 30, 60, 90].map(|pedal| open_hat_seconds(pedal, 90));
    assert!(
        lengths.windows(2).all(|pair| pair[1] < 0.7 * pair[0]),
        "{lengths:?}"
    );
    assert_eq!(
        [
            open_hat_seconds(127, 90),
            open_hat_seconds(127, 127),
            open_hat_seconds(45, 45)
        ],
        [lengths[3]; 3]
    );
}

#[test]
fn closing_the_pedal_damps_a_ringing_hat_and_opening_it_brings_nothing_back() {
    let tail_db = |pedal: u8| {
        let events = [
            (0.0, note(46)),
            (0.05, controller(4, pedal)),
            (0.12, controller(4, 0)),
        ];
        rms_db(during(&play(&busy_kit(), &events, 0.3), 0.15, 0.3))
    };
    let [open, half, closed] = [0, 50, 90].map(tail_db);
    assert!(
        (3.0..20.0).contains(&(open - half)) && open - closed > 50.0,
        "{open}, {half}, {closed} dB"
    );
    assert!(
        play(
            &busy_kit(),
            &[(0.0, note(41)), (0.05, controller(4, 90))],
            0.6
        ) == hit(&busy_kit(), 41)
    );
}

#[test]
fn a_position_controller_moves_the_stick_outwards_on_its_own_pads() {
    for (model, knob) in [("physical", "hit.r"), ("mesh", "strike")] {
        let kit = pad(model, json!({"positionCc": 16, "knobs": {knob: 0}}));
        let after = |event| play(&kit, &[(0.0, event), (0.0, note(36))], 0.6);
        let near_the_rim = 0.85 * kit.knob(first_pad(Role::HitRadius)).unwrap().max;
        let expected = hit(&pad(model, json!({"knobs": {knob: near_the_rim}})), 36);
        assert!(
            residual_db(&expected, &after(controller(16, 127))) < -80.0,
            "{model}"
        );
        assert!(
            after(controller(16, 0)) == hit(&kit, 36)
                && after(controller(18, 127)) == hit(&kit, 36),
            "{model}"
        );
    }
}

#[test]
fn grabs_chokes_and_all_sound_off_fade_without_a_click() {
    let choke = |channel, key| Event::Choke { channel, key };
    for model in ["kick808", "physical"] {
        let kit = pad(model, json!({"notes": [35, 36]}));
        let (free, after) = (hit(&kit, 36), |event| {
            play(&kit, &[(0.0, note(36)), (0.104, event)], 0.6)
        });
        for stop in [
            grab(36, 127),
            grab(35, 127),
            choke(Some(9), Some(36)),
            choke(None, Some(36)),
            choke(None, None),
            controller(120, 0),
        ] {
            let stopped = after(stop);
            assert!(is_silent(during(&stopped, 0.113, 0.6)), "{model}: {stop:?}");
            assert!(
                largest_step(during(&stopped, 0.1, 0.12))
                    < 1.5 * largest_step(during(&free, 0.1, 0.12)),
                "{model}: {stop:?}"
            );
        }
        for harmless in [
            grab(36, 0),
            grab(49, 127),
            choke(None, Some(49)),
            controller(123, 0),
        ] {
            assert!(after(harmless) == free, "{model}: {harmless:?}");
        }
    }
}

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
