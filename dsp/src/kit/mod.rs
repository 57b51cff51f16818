//! Kits: sixteen pads, the notes that they answer, and the controls that a host sees.
//!
//! A [`Kit`] is plain data. Nothing in it is ready to play until the engine's
//! [`Remote`](crate::engine::Remote) has checked and built it.

mod check;
mod control;
pub mod factory;
mod file;
mod macros;
mod note;
mod pad;
mod pad_file;
mod sound;
mod tuning;

pub use control::{Control, Positions};
pub use file::Preset;
pub use macros::{Macro, MacroTarget};
pub use note::{Articulation, Note, NoteMap};
pub use pad::{KeyRange, Notes, Pad, Retrigger, Trigger};
pub use sound::{Sound, Source};

use crate::knob::{Curve, Group, Knob, Unit};

/// The pads of a kit, and the stereo outputs that they can be routed to.
pub const PAD_COUNT: usize = 16;

/// The level of the whole kit.
pub const MASTER: Knob = fader(
    "master",
    "MASTER",
    "The level of the whole kit. Silent at the bottom.",
);

/// A whole instrument.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kit {
    /// What lists call it.
    pub name: String,
    /// What it is for, in a line.
    pub description: String,
    /// The value of [`MASTER`].
    pub master_db: f64,
    /// The value of each macro, in the order of [`Macro::ALL`].
    pub macros_percent: [f64; Macro::ALL.len()],
    /// The pads. One without a sound is empty.
    pub pads: [Pad; PAD_COUNT],
}

impl Kit {
    /// The note that a MIDI key plays on this kit, if any pad answers it.
    ///
    /// A key that the map reads as an articulation plays that if a pad lists it, a pitch if it lies
    /// in a pad's key range, and otherwise the articulation's General MIDI stand-in.
    pub fn note_for(&self, map: NoteMap, key: u8) -> Option<Note> {
        let answered = |note: &Note| self.pads.iter().any(|pad| pad.trigger(*note).is_some());
        let plain = Note::Key(key);
        let Some(articulation) = map.articulation(key) else {
            return Some(plain).filter(answered);
        };
        let pitched =
            |pad: &Pad| matches!(pad.notes, Notes::Pitches(_)) && pad.trigger(plain).is_some();
        let keeps_its_number = map == NoteMap::Gm || self.pads.iter().any(pitched);
        [
            Some(Note::Articulation(articulation)),
            keeps_its_number.then_some(plain),
            Some(Note::Key(articulation.stand_in())),
        ]
        .into_iter()
        .flatten()
        .find(answered)
    }
}

/// A level control, from silence to four times the amplitude.
const fn fader(id: &'static str, label: &'static str, help: &'static str) -> Knob {
    Knob {
        unit: Unit::Decibels,
        min: -60.0,
        max: 12.0,
        ..bipolar(id, label, help)
    }
}

/// A control that changes nothing at its centre.
const fn bipolar(id: &'static str, label: &'static str, help: &'static str) -> Knob {
    Knob {
        id,
        label,
        unit: Unit::Percent,
        min: -100.0,
        max: 100.0,
        default: 0.0,
        curve: Curve::Linear,
        help,
        role: None,
        group: Group::Voice,
        beyond: None,
    }
}
