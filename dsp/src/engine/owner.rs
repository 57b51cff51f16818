//! Which drum and note a voice belongs to.

use super::keys::Key;
use crate::kit::{Answer, Note, Pad};
use crate::knob::Role;

/// The knobs whose offsets make a note another drum, and not another stroke on the same one.
const TUNING_ROLES: [Role; 3] = [Role::Tune, Role::ResoTune, Role::Size];

/// One drum of a pad. A rack or a melody on one pad is a drum for each pitch.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DrumId {
    pub pad: usize,
    pub semitones: f64,
    /// The note's offsets on the knobs that set the pitch.
    tuning: [f64; TUNING_ROLES.len()],
}

impl DrumId {
    pub fn new(index: usize, pad: &Pad, note: &Answer<'_>) -> Self {
        let offset = |role| Some(note.offsets[pad.sound.as_ref()?.model().knob_with(role)?]);
        Self {
            pad: index,
            semitones: note.semitones,
            tuning: TUNING_ROLES.map(|role| offset(role).unwrap_or(0.0)),
        }
    }
}

/// Whose sound a voice is making.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub drum: DrumId,
    pub note: Note,
    /// The note, if it has fitted values of its own, which no other note's ring can pass to.
    pub own_sound: Option<Note>,
    pub key: Option<Key>,
    pub choke_group: Option<u8>,
    /// The pad has been replaced since the hit, and the voice rings out on its own.
    pub orphaned: bool,
}

impl Owner {
    pub fn is_of_pad(&self, pad: usize) -> bool {
        !self.orphaned && self.drum.pad == pad
    }

    pub fn is_of_drum(&self, drum: DrumId) -> bool {
        !self.orphaned && self.drum == drum
    }
}
