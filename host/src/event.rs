//! What a host sends along with a block of audio.

use batterhead_dsp::engine;
use batterhead_offline::song::{DRUM_CHANNEL, Song};
use clack_host::events::Match;
use clack_host::events::event_types::{
    MidiEvent, NoteChokeEvent, NoteExpressionEvent, NoteExpressionType, NoteOffEvent, NoteOnEvent,
    ParamModEvent, ParamValueEvent,
};
use clack_host::prelude::{ClapId, EventBuffer, Pckn};

/// Something that happens on one sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// The sample, counted from the start of the render or block.
    pub frame: usize,
    /// What happens.
    pub action: Action,
}

/// An input event, in CLAP's terms. Its own notes go on the drum channel, and a key of `None` is its wildcard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names are CLAP's")]
pub enum Action {
    Midi([u8; 3]),
    NoteOn { key: Option<u16>, velocity: f64 },
    NoteOff { key: Option<u16> },
    Choke { key: Option<u16> },
    Tune { key: u16, semitones: f64 },
    Tempo { bpm: f64 },
    Set { parameter: ClapId, value: f64 },
    Modulate { parameter: ClapId, amount: f64 },
}

impl Action {
    /// A MIDI note on the drum channel.
    pub const fn note(key: u8, velocity: u8) -> Self {
        Self::Midi([0x90 | DRUM_CHANNEL, key, velocity])
    }

    /// A MIDI control change on the drum channel.
    pub const fn controller(number: u8, value: u8) -> Self {
        Self::Midi([0xB0 | DRUM_CHANNEL, number, value])
    }

    /// This action on a given sample.
    pub const fn at(self, frame: usize) -> Event {
        Event {
            frame,
            action: self,
        }
    }
}

impl Event {
    pub(crate) fn push_to(self, buffer: &mut EventBuffer) {
        let time = self.frame as u32;
        let everything = Pckn::match_all();
        let note = |key: Option<u16>| {
            key.map_or(everything, |key| {
                Pckn::new(0_u16, u16::from(DRUM_CHANNEL), key, Match::All)
            })
        };
        match self.action {
            Action::Midi(bytes) => buffer.push(&MidiEvent::new(time, 0, bytes)),
            Action::NoteOn { key, velocity } => {
                buffer.push(&NoteOnEvent::new(time, note(key), velocity));
            }
            Action::NoteOff { key } => buffer.push(&NoteOffEvent::new(time, note(key), 0.0)),
            Action::Choke { key } => buffer.push(&NoteChokeEvent::new(time, note(key))),
            Action::Tune { key, semitones } => {
                let (note, kind) = (note(Some(key)), NoteExpressionType::Tuning);
                buffer.push(&NoteExpressionEvent::new(time, note, kind, semitones));
            }
            Action::Tempo { .. } => unreachable!("the transport carries it"),
            Action::Set { parameter, value } => {
                buffer.push(&ParamValueEvent::new(time, parameter, everything, value));
            }
            Action::Modulate { parameter, amount } => {
                buffer.push(&ParamModEvent::new(time, parameter, everything, amount));
            }
        }
    }
}

/// A song as the MIDI and the tempo that a DAW would send.
pub fn score(song: &Song, rate_hz: f64) -> Vec<Event> {
    let action = |event| match event {
        engine::Event::Tempo(bpm) => Some(Action::Tempo { bpm }),
        _ => event.to_midi().map(Action::Midi),
    };
    song.events(rate_hz)
        .filter_map(|timed| Some(action(timed.event)?.at(timed.sample as usize)))
        .collect()
}
