//! Something to play: a Standard MIDI File, or the built-in groove.

mod smf;

use std::path::Path;

use batterhead_dsp::engine::Event;
use batterhead_dsp::groove::Groove;
pub use batterhead_dsp::groove::TimedEvent;
use batterhead_dsp::kit::Kit;

pub use crate::error::MidiError;
use crate::error::{About, Error};
use crate::files;

/// Days of dense drumming. Only the file's own bytes are ever held in memory.
const MOST_FILE_BYTES: usize = 32 << 20;

/// General MIDI's drum channel, 10, counted from 0.
pub const DRUM_CHANNEL: u8 = 9;

/// A piece that is known to be readable from end to end.
#[derive(Clone, Debug)]
pub struct Song {
    /// The bytes of a MIDI file, or `None` for the groove.
    file: Option<Vec<u8>>,
    /// Whose pattern the groove is.
    kit: Box<Kit>,
}

impl Song {
    /// One pass of the built-in groove.
    pub fn groove() -> Self {
        Self::pattern_of(&Kit::default())
    }

    /// One pass of a checked kit's own pattern, or of the groove if it has none.
    pub fn pattern_of(kit: &Kit) -> Self {
        Self {
            file: None,
            kit: Box::new(kit.clone()),
        }
    }

    /// Reads and checks a MIDI file of format 0, 1 or 2.
    pub fn load(path: &Path) -> Result<Self, Error> {
        Self::from_midi(files::read(path, MOST_FILE_BYTES)?).about(path)
    }

    /// Like [`Self::load`], for a file's bytes.
    pub fn from_midi(bytes: Vec<u8>) -> Result<Self, MidiError> {
        smf::check(&bytes)?;
        Ok(Self {
            file: Some(bytes),
            ..Self::groove()
        })
    }

    /// Every event that means something to a drum, in order, each at its nearest sample.
    pub fn events(&self, sample_rate_hz: f64) -> Box<dyn Iterator<Item = TimedEvent> + '_> {
        match &self.file {
            Some(bytes) => Box::new(smf::events(bytes).map(move |(seconds, event)| TimedEvent {
                sample: (seconds * sample_rate_hz).round() as u64,
                event,
            })),
            None => Box::new(Groove::of(&self.kit, sample_rate_hz).one_pass()),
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
