//! Which drum, note and bus a voice belongs to.

use crate::kit::{Note, Pad, Trigger};
use crate::knob::Role;

/// The knobs whose offsets make a note another drum, and not another stroke on the same one.
const TUNING_ROLES: [Role; 3] = [Role::Tune, Role::ResoTune, Role::Size];

/// One drum of a pad. A rack or a melody on one pad is a drum for each pitch.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DrumId {
    pub pad: usize,
    semitones: f64,
    /// The note's offsets on the knobs that set the pitch.
    tuning: [f64; TUNING_ROLES.len()],
}

/// Whose sound a voice is making.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub drum: DrumId,
    pub note: Note,
    pub choke_group: Option<u8>,
    /// The bus, from 0.
    pub output: usize,
    /// The pad has been replaced since the hit, and the voice rings out on its own.
    pub orphaned: bool,
}

impl Owner {
    pub fn new(index: usize, pad: &Pad, trigger: &Trigger) -> Self {
        let offset = |role| Some(trigger.offsets[pad.sound.as_ref()?.model().knob_with(role)?]);
        Self {
            drum: DrumId {
                pad: index,
                semitones: trigger.semitones,
                tuning: TUNING_ROLES.map(|role| offset(role).unwrap_or(0.0)),
            },
            note: trigger.note,
            choke_group: pad.choke_group,
            output: pad
                .output
                .map_or(index, |number| usize::from(number).saturating_sub(1)),
            orphaned: false,
        }
    }
}
