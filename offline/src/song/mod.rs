//! Something to play: a Standard MIDI File, or the built-in groove.

mod smf;

use std::path::Path;

use batterhead_dsp::engine::Event;
use batterhead_dsp::groove;

pub use crate::error::MidiError;
use crate::error::{About, Error};
use crate::files;

/// Days of dense drumming. Only the file's own bytes are ever held in memory.
const MOST_FILE_BYTES: usize = 32 << 20;

/// General MIDI's drum channel, 10, counted from 0.
pub const DRUM_CHANNEL: u8 = 9;

/// An event, and the sample on which it falls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct TimedEvent {
    pub sample: u64,
    pub event: Event,
}

/// A piece that is known to be readable from end to end.
#[derive(Clone, Debug)]
pub struct Song {
    /// The bytes of a MIDI file, or `None` for the groove.
    file: Option<Vec<u8>>,
}

impl Song {
    /// One pass of the built-in groove.
    pub fn groove() -> Self {
        Self { file: None }
    }

    /// Reads and checks a MIDI file of format 0, 1 or 2.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::from_midi(files::read(path, MOST_FILE_BYTES)?).about(path)
    }

    /// Like [`Self::load`], for a file's bytes.
    pub fn from_midi(bytes: Vec<u8>) -> Result<Self, MidiError> {
        smf::check(&bytes)?;
        Ok(Self { file: Some(bytes) })
    }

    /// Every event that means something to a drum, in order, each at its nearest sample.
    pub fn events(&self, sample_rate_hz: f64) -> Box<dyn Iterator<Item = TimedEvent> + '_> {
        match &self.file {
            Some(bytes) => Box::new(smf::events(bytes).map(move |(seconds, event)| TimedEvent {
                sample: (seconds * sample_rate_hz).round() as u64,
                event,
            })),
            None => Box::new(groove::notes(sample_rate_hz).map(|note| TimedEvent {
                sample: note.sample,
                event: Event::note(DRUM_CHANNEL, note.key, note.velocity),
            })),
        }
    }

    /// The channel to play unless told otherwise: the drum channel if it has notes, or else all.
    pub fn usual_channel(&self) -> Option<u8> {
        let is_drum_note = |timed: TimedEvent| {
            matches!(
                timed.event,
                Event::NoteOn {
                    channel: DRUM_CHANNEL,
                    ..
                }
            )
        };
        self.events(1.0).any(is_drum_note).then_some(DRUM_CHANNEL)
    }
}
