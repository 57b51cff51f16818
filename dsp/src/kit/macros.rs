//! The eight controls that reshape a whole kit.

use std::str::FromStr;

use super::pad_knobs::PadKnob;
use super::table::{BIPOLAR, Table, knob_table};
use crate::knob::{Curve, Knob};
use crate::model::{Model, UnknownName};

knob_table! {
    /// A control of the whole kit. Each pad says which of its knobs it turns, and how far.
    Macro {
        Tune "tune" "Tune" BIPOLAR, "Lowers or raises the kit's pitch.";
        Decay "decay" "Decay" BIPOLAR, "Shortens or lengthens the kit's tails.";
        Tone "tone" "Tone" BIPOLAR, "Darkens or brightens the kit.";
        Punch "punch" "Punch" BIPOLAR, "Softens or hardens the kit's attacks.";
        Drive "drive" "Drive" BIPOLAR, "Drives the kit's voices less or more.";
        Snappy "snappy" "Snappy" BIPOLAR, "Takes away or adds the rattle of the snares.";
        Tension "tension" "Tension" BIPOLAR, "Slackens or tightens the kit's heads.";
        Damping "damping" "Damping" BIPOLAR, "Opens up or muffles the kit's heads.";
    }
}

impl FromStr for Macro {
    type Err = UnknownName;

    fn from_str(id: &str) -> Result<Self, UnknownName> {
        let known = Self::KNOBS.iter().map(|knob| knob.id);
        Self::named(id).ok_or_else(|| UnknownName::new(id, "a macro", known))
    }
}

/// A knob of a pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    /// The one at this place in the table of its model.
    Voice(usize),
    /// One that every pad has.
    Channel(PadKnob),
}

/// Tells a pad's own knob from its model's, in a file.
const CHANNEL_PREFIX: &str = "channel.";

impl Target {
    /// Every knob that a macro, velocity, the LFO or Morph can turn on a pad of this model.
    pub fn all(model: Model) -> impl Iterator<Item = Self> {
        let voice = (0..model.knobs().len()).map(Self::Voice);
        (voice.chain(PadKnob::ALL.map(Self::Channel))).filter(move |it| it.can_turn(model))
    }

    /// Its knob, if the model has it.
    pub fn knob(self, model: Model) -> Option<&'static Knob> {
        match self {
            Self::Voice(index) => model.knobs().get(index),
            Self::Channel(knob) => Some(knob.knob()),
        }
    }

    /// Whether it is one of [`Self::all`].
    pub fn can_turn(self, model: Model) -> bool {
        self.knob(model).is_some_and(|knob| match self {
            Self::Voice(_) => knob.role.is_some(),
            Self::Channel(_) => !matches!(knob.curve, Curve::Steps(_)),
        })
    }

    /// Its name in files.
    pub(super) fn id(self, model: Model) -> Option<String> {
        let prefix = match self {
            Self::Voice(_) => "",
            Self::Channel(_) => CHANNEL_PREFIX,
        };
        Some(format!("{prefix}{}", self.knob(model)?.id))
    }

    pub(super) fn named(id: &str, model: Model) -> Result<Self, UnknownName> {
        match id.trim().to_lowercase().strip_prefix(CHANNEL_PREFIX) {
            Some(own) => PadKnob::named(own).map(Self::Channel).ok_or_else(|| {
                let known = PadKnob::KNOBS.iter().map(|knob| knob.id);
                UnknownName::new(own, "a knob of a channel", known)
            }),
            None => model.knob_named(id).map(Self::Voice),
        }
    }
}

/// One knob of a pad that a macro turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MacroTarget {
    /// The macro that turns it.
    pub source: Macro,
    /// The knob.
    pub knob: Target,
    /// The value of [`Self::DEPTH`].
    pub depth_percent: f64,
}

impl MacroTarget {
    /// How far a macro turns its target.
    pub const DEPTH: Knob = Knob {
        id: "depth",
        label: "Depth",
        help: "The share of the knob's travel that the macro adds at its top, and takes away at its bottom.",
        ..BIPOLAR
    };
}
