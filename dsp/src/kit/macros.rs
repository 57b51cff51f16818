//! The eight controls that reshape a whole kit.

use std::str::FromStr;

use super::bipolar;
use crate::knob::{self, Knob};
use crate::model::UnknownName;

/// A control of the whole kit. Each pad says which of its knobs it turns, and how far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "their knobs describe them")]
pub enum Macro {
    Tune,
    Decay,
    Tone,
    Punch,
    Drive,
    Snappy,
    Tension,
    Damping,
}

static KNOBS: [Knob; Macro::ALL.len()] = [
    bipolar("tune", "Tune", "Lowers or raises the kit's pitch."),
    bipolar("decay", "Decay", "Shortens or lengthens the kit's tails."),
    bipolar("tone", "Tone", "Darkens or brightens the kit."),
    bipolar("punch", "Punch", "Softens or hardens the kit's attacks."),
    bipolar("drive", "Drive", "Drives the kit's voices less or more."),
    bipolar(
        "snappy",
        "Snappy",
        "Takes away or adds the rattle of the snares.",
    ),
    bipolar(
        "tension",
        "Tension",
        "Slackens or tightens the kit's heads.",
    ),
    bipolar("damping", "Damping", "Opens up or muffles the kit's heads."),
];

impl Macro {
    /// Every macro, in the order that hosts list them.
    pub const ALL: [Self; 8] = [
        Self::Tune,
        Self::Decay,
        Self::Tone,
        Self::Punch,
        Self::Drive,
        Self::Snappy,
        Self::Tension,
        Self::Damping,
    ];

    /// Its id, name, range and help.
    pub fn knob(self) -> &'static Knob {
        &KNOBS[self as usize]
    }
}

impl FromStr for Macro {
    type Err = UnknownName;

    fn from_str(id: &str) -> Result<Self, UnknownName> {
        let unknown = || UnknownName::new(id, "a macro", KNOBS.iter().map(|knob| knob.id));
        knob::find(&KNOBS, id.trim())
            .map(|index| Self::ALL[index])
            .ok_or_else(unknown)
    }
}

/// One knob of a pad that a macro turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MacroTarget {
    /// The macro that turns it.
    pub source: Macro,
    /// Its place in the table of the pad's model.
    pub knob: usize,
    /// The value of [`Self::DEPTH`].
    pub depth_percent: f64,
}

impl MacroTarget {
    /// How far a macro turns its target.
    pub const DEPTH: Knob = bipolar(
        "depth",
        "DEPTH",
        "The share of the knob's travel that the macro adds at its top, and takes away at its bottom.",
    );
}
