//! What keyboards, sequencers and electronic kits send.

use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{NoteMap, factory};
use batterhead_host::{Action, Event, State};
use batterhead_measure::level::{energy, peak, residual_db, rms_db};
use batterhead_measure::time::{excerpt, t60_seconds};

use crate::rig::*;

const PEDAL_CC: u8 = 4;
const TOM_POSITION_CC: u8 = 18;

/// How much quieter, in decibels, the first of two sounds is from `seconds` on.
fn drop_db(stopped: &[f32], ringing: &[f32], seconds: f64) -> f64 {
    rms_db(&ringing[frames(seconds)..]) - rms_db(&stopped[frames(seconds)..])
}

#[test]
fn a_note_starts_on_its_own_sample_in_either_dialect() {
    let mut plugin = instance();
    let at_once = sound(&mut plugin, &[Action::note(SNARE, 127).at(0)], 0.1);
    let clap_note = Action::NoteOn {
        key: Some(SNARE.into()),
        velocity: 1.0,
    };
    let later = sound(&mut plugin, &[clap_note.at(333)], 0.1);
    assert!(peak(&at_once[..4]) > 0.0 && peak(&later[..333]) == 0.0);
    assert!(later[333..] == at_once[..at_once.len() - 333]);
}

#[test]
fn note_length_and_program_changes_mean_nothing() {
    for (name, mut plugin) in drum_kits() {
        let notes = [OPEN_HAT, HIGH_TOM, 49].map(|key| hit(key, 0.0));
        let held = sound(&mut plugin, &notes, 5.5);
        for seconds in [0.0, 0.1, 5.0] {
            let ends = [
                Action::NoteOff {
                    key: Some(OPEN_HAT.into()),
                },
                Action::Midi([0x89, HIGH_TOM, 64]),
                Action::note(49, 0),
                Action::NoteOff { key: None },
                Action::controller(123, 0),
            ];
            let mut events = vec![Action::Midi([0xC9, 25, 0]).at(0)];
            events.extend(
                notes
                    .into_iter()
                    .chain(ends.map(|end| end.at(frames(seconds)))),
            );
            assert!(
                sound(&mut plugin, &events, 5.5) == held,
                "{name}, {seconds} s"
            );
        }
    }
}

#[test]
fn every_drum_kit_answers_general_midi() {
    for (name, mut plugin) in drum_kits() {
        for key in (35..=53).chain([55, 57, 59]) {
            let heard = sound(&mut plugin, &[hit(key, 0.0)], 0.1);
            assert!(peak(&heard) > 0.003, "note {key} of {name}");
        }
    }
}

#[test]
fn closed_hats_stop_open_ones_in_every_kit() {
    for (name, mut plugin) in drum_kits() {
        for (open, closed) in [OPEN_HAT, 26]
            .into_iter()
            .flat_map(|open| [42, 44, 22].map(|closed| (open, closed)))
        {
            let ringing = sound(&mut plugin, &[hit(open, 0.0)], 0.4);
            // The softest stroke, so that what is left is the open hat's.
            let stop = Action::note(closed, 1).at(frames(0.03));
            let stopped = sound(&mut plugin, &[hit(open, 0.0), stop], 0.4);
            assert!(
                drop_db(&stopped, &ringing, 0.15) > 30.0,
                "{closed} on {open} in {name}"
            );
        }
    }
}

#[test]
fn hats_on_one_sample_sound_the_same_in_either_order() {
    for (name, mut plugin) in drum_kits() {
        let (open, closed) = (hit(OPEN_HAT, 0.01), hit(CLOSED_HAT, 0.01));
        let [one_way, other_way] =
            [[open, closed], [closed, open]].map(|tie| sound(&mut plugin, &tie, 0.3));
        assert!(peak(&one_way) > 0.0 && one_way == other_way, "{name}");
    }
}

#[test]
fn the_pedal_sets_how_long_an_open_hat_rings() {
    for (name, mut plugin) in drum_kits() {
        // The controller follows the note on the same sample, and must still come first.
        let mut t60_at = |pedal| {
            let events = [
                hit(OPEN_HAT, 0.0),
                Action::controller(PEDAL_CC, pedal).at(0),
            ];
            t60_seconds(&sound(&mut plugin, &events, 4.0), RATE_HZ)
        };
        let t60s = [0, 30, 60, 90, 127].map(&mut t60_at);
        let is_shorter = |pair: &[f64]| pair[1] < 0.9 * pair[0];
        assert!(
            t60s[..4].windows(2).all(is_shorter) && t60s[3] == t60s[4],
            "{name}: {t60s:?}"
        );
    }
}

#[test]
fn closing_the_pedal_shortens_a_ringing_hat() {
    for (name, mut plugin) in drum_kits() {
        let ringing = sound(&mut plugin, &[hit(OPEN_HAT, 0.0)], 0.4);
        let close = Action::controller(PEDAL_CC, 90).at(frames(0.05));
        let damped = sound(&mut plugin, &[hit(OPEN_HAT, 0.0), close], 0.4);
        assert!(drop_db(&damped, &ringing, 0.15) > 30.0, "{name}");
    }
}

#[test]
fn the_position_controller_moves_the_stick() {
    let mut plugin = instance();
    let mut struck_at = |position| {
        sound(
            &mut plugin,
            &[
                Action::controller(TOM_POSITION_CC, position).at(0),
                hit(HIGH_TOM, 0.0),
            ],
            0.2,
        )
    };
    let (centre, rim) = (struck_at(0), struck_at(127));
    assert!(residual_db(&centre, &rim) > -10.0);
    assert!(centre == sound(&mut plugin, &[hit(HIGH_TOM, 0.0)], 0.2));
}

#[test]
fn grabs_chokes_and_all_sound_off_stop_what_they_name() {
    let mut plugin = instance();
    let mut tail_energy = |keys: &[u8], action: Action| {
        let hits = keys.iter().map(|&key| hit(key, 0.0));
        let events = Vec::from_iter(hits.chain([action.at(frames(0.02))]));
        energy(excerpt(
            &sound(&mut plugin, &events, 0.3),
            RATE_HZ,
            0.15..0.3,
        ))
    };
    let nothing = Action::NoteOff { key: None };
    let (hat, tom) = (
        tail_energy(&[OPEN_HAT], nothing),
        tail_energy(&[HIGH_TOM], nothing),
    );
    assert!(hat > 0.0 && tom > 0.0);
    let both = [OPEN_HAT, HIGH_TOM];
    assert_eq!(
        tail_energy(&[OPEN_HAT], Action::Midi([0xA9, OPEN_HAT, 0])),
        hat
    );
    assert_eq!(tail_energy(&both, Action::Midi([0xA9, OPEN_HAT, 127])), tom);
    assert_eq!(
        tail_energy(
            &both,
            Action::Choke {
                key: Some(HIGH_TOM.into())
            }
        ),
        hat
    );
    assert_eq!(tail_energy(&both, Action::Choke { key: None }), 0.0);
    assert_eq!(tail_energy(&both, Action::controller(120, 0)), 0.0);
}

#[test]
fn the_saved_settings_choose_the_channel_and_the_note_map() {
    let play = |settings, event: Event| {
        let state = State::new(&factory::default_kit(), settings).unwrap();
        sound(&mut instance_with(&state), &[event], 0.1)
    };
    let (usual, on_channel_1) = (Settings::default(), Action::Midi([0x90, KICK, 100]).at(0));
    let channel_10 = Settings {
        channel: Some(9),
        ..usual
    };
    assert!(
        peak(&play(usual, on_channel_1)) > 0.0 && peak(&play(channel_10, hit(KICK, 0.0))) > 0.0
    );
    assert_eq!(peak(&play(channel_10, on_channel_1)), 0.0);

    // Roland sends the rim of the third tom on a key that is no tom in General MIDI.
    let (roland, rim) = (
        Settings {
            map: NoteMap::Roland,
            ..usual
        },
        hit(58, 0.0),
    );
    assert!(peak(&play(roland, rim)) > 0.0 && play(roland, rim) != play(usual, rim));
}
