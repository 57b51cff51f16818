//! From the host's events to the engine's.

use batterhead_dsp::engine::Event;
use batterhead_dsp::groove::DRUM_CHANNEL;
use nice_plug::prelude::NoteEvent;

/// VST3 carries controllers as hidden parameters, which are always reported as standing here, and
/// Ardour sends all of them back when it reopens a session. That would half close the pedal and move
/// the stick. No MIDI value is lost by ignoring it: it lies between 63 and 64.
const UNTOUCHED_CONTROLLER: f32 = 0.5;

/// The top of a pitch wheel's 14 bits. Its rest, at 0.5, rounds up to the wheel's own centre.
const HIGHEST_BEND: f32 = 16_383.0;

/// As many as there can be voices.
const REMEMBERED_NOTES: usize = 128;

/// Remembers the latest notes that came with an id, by which a later event may name them alone.
pub struct Translator {
    notes: [Option<Note>; REMEMBERED_NOTES],
    next: usize,
}

#[derive(Clone, Copy)]
struct Note {
    id: i32,
    channel: u8,
    key: u8,
}

impl Default for Translator {
    fn default() -> Self {
        Self {
            notes: [None; REMEMBERED_NOTES],
            next: 0,
        }
    }
}

impl Translator {
    /// Tells the engine's events for a host's, if it means anything to a drum.
    pub fn translate(&mut self, event: NoteEvent<()>, mut tell: impl FnMut(Event)) -> Option<()> {
        let seven_bits = |share: f32| (share * 127.0).round() as u8;
        let (given_channel, id) = (
            event.channel()?.number(),
            event.voice_id().and_then(|it| it.id()),
        );
        let named = id.and_then(|id| self.latest_with(id));
        let channel = given_channel.or(named.map(|note| note.channel));
        let key_or_named = |key: Option<u8>| key.or(named.map(|note| note.key));
        let usual = channel.unwrap_or(DRUM_CHANNEL);
        let translated = match event {
            NoteEvent::NoteOn { key, velocity, .. } => {
                let (channel, key) = (given_channel.unwrap_or(DRUM_CHANNEL), key.number()?);
                if let Some(id) = id {
                    self.notes[self.next] = Some(Note { id, channel, key });
                    self.next = (self.next + 1) % REMEMBERED_NOTES;
                }
                Event::NoteOn {
                    channel,
                    key,
                    velocity,
                }
            }
            NoteEvent::NoteOff { key, .. } => {
                let key = key_or_named(key.number());
                // An id that is not remembered is of a note that has long ended, and is no wildcard.
                let channels = (key.is_some() || id.is_none())
                    .then(|| channel.map_or(0..=15, |it| it..=it))?;
                channels.for_each(|channel| {
                    tell(
                        key.map_or(Event::all_notes_off(channel), |key| Event::NoteOff {
                            channel,
                            key,
                        }),
                    )
                });
                return Some(());
            }
            NoteEvent::Choke { key, .. } => {
                let key = key_or_named(key.number());
                (key.is_some() || id.is_none()).then_some(Event::Choke { channel, key })?
            }
            NoteEvent::PolyPressure { key, pressure, .. } => Event::Aftertouch {
                channel: usual,
                key: key_or_named(key.number())?,
                pressure: seven_bits(pressure),
            },
            NoteEvent::PolyTuning { key, tuning, .. } => Event::Tuning {
                channel: usual,
                key: key_or_named(key.number())?,
                semitones: tuning,
            },
            NoteEvent::MidiPitchBend { value, .. } => {
                Event::wheel(channel?, (value * HIGHEST_BEND).round() as u16)
            }
            NoteEvent::MidiCC { cc, value, .. } if value != UNTOUCHED_CONTROLLER => {
                Event::Controller {
                    channel: channel?,
                    number: cc,
                    value: seven_bits(value),
                }
            }
            _ => return None,
        };
        tell(translated);
        Some(())
    }

    fn latest_with(&self, id: i32) -> Option<Note> {
        let (newer, older) = self.notes.split_at(self.next);
        older
            .iter()
            .chain(newer)
            .flatten()
            .rfind(|note| note.id == id)
            .copied()
    }
}

#[cfg(test)]
mod tests {
    use nice_plug::midi::{Channel, Key, VoiceID};

    use super::*;

    fn translated(events: impl IntoIterator<Item = NoteEvent<()>>) -> Vec<Event> {
        let (mut translator, mut told) = (Translator::default(), Vec::new());
        for event in events {
            translator.translate(event, |event| told.push(event));
        }
        told
    }

    #[test]
    fn every_midi_value_of_a_controller_arrives_and_an_untouched_one_does_not() {
        let pedal = |value| {
            translated([NoteEvent::MidiCC {
                timing: 0,
                channel: 9,
                cc: 4,
                value,
            }])
            .pop()
        };
        for value in 0..=127 {
            assert_eq!(
                pedal(f32::from(value) / 127.0),
                Event::from_midi(&[0xB9, 4, value])
            );
        }
        assert_eq!(pedal(0.5), None);
    }

    #[test]
    fn a_wheel_at_rest_bends_nothing() {
        for value in [0.5, 8192.0 / HIGHEST_BEND] {
            let told = translated([NoteEvent::MidiPitchBend {
                timing: 0,
                channel: 0,
                value,
            }]);
            assert_eq!(
                told,
                [Event::Bend {
                    channel: 0,
                    amount: 0.0
                }]
            );
        }
    }

    #[test]
    fn a_choke_by_id_stops_that_note_alone_and_an_unknown_id_stops_nothing() {
        let note = |id, key| NoteEvent::NoteOn {
            timing: 0,
            voice_id: VoiceID::ID(id),
            channel: Channel::Number(3),
            key: Key::Number(key),
            velocity: 1.0,
        };
        let choke = |voice_id| NoteEvent::Choke {
            timing: 0,
            voice_id,
            channel: Channel::Wildcard,
            key: Key::Wildcard,
        };
        let chokes = [VoiceID::ID(7), VoiceID::ID(99), VoiceID::Wildcard].map(choke);
        let told = translated([note(7, 49), note(8, 51)].into_iter().chain(chokes));
        let (one, all) = (
            Event::Choke {
                channel: Some(3),
                key: Some(49),
            },
            Event::Choke {
                channel: None,
                key: None,
            },
        );
        assert_eq!(told[2..], [one, all]);
    }
}
