//! What kits call the things that a drummer hits, and how MIDI keys translate into them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::UnknownName;

/// The highest MIDI key.
pub(super) const HIGHEST_KEY: u8 = 127;

/// Something that a pad can answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Note {
    /// A General MIDI key.
    Key(u8),
    /// A stroke that General MIDI has no key for.
    Articulation(Articulation),
}

/// A stroke that electronic kits send and General MIDI has no key for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Articulation {
    SnareRim,
    HighTomRim,
    MidTomRim,
    LowTomRim,
    ClosedHatEdge,
    OpenHatEdge,
    Crash1Edge,
    Crash2Edge,
    RideEdge,
}

/// What is known about an articulation.
struct Facts {
    id: &'static str,
    roland_key: u8,
    stand_in: u8,
}

impl Articulation {
    /// Every articulation.
    pub const ALL: [Self; 9] = [
        Self::SnareRim,
        Self::HighTomRim,
        Self::MidTomRim,
        Self::LowTomRim,
        Self::ClosedHatEdge,
        Self::OpenHatEdge,
        Self::Crash1Edge,
        Self::Crash2Edge,
        Self::RideEdge,
    ];

    /// The name in kit files.
    pub const fn id(self) -> &'static str {
        self.facts().id
    }

    /// The General MIDI key that plays it on a kit that does not list it.
    pub(super) const fn stand_in(self) -> u8 {
        self.facts().stand_in
    }

    const fn facts(self) -> Facts {
        let (id, roland_key, stand_in) = match self {
            Self::SnareRim => ("snare-rim", 40, 38),
            Self::HighTomRim => ("high-tom-rim", 50, 48),
            Self::MidTomRim => ("mid-tom-rim", 47, 45),
            Self::LowTomRim => ("low-tom-rim", 58, 43),
            Self::ClosedHatEdge => ("closed-hat-edge", 22, 42),
            Self::OpenHatEdge => ("open-hat-edge", 26, 46),
            Self::Crash1Edge => ("crash-1-edge", 55, 49),
            Self::Crash2Edge => ("crash-2-edge", 52, 57),
            Self::RideEdge => ("ride-edge", 59, 51),
        };
        Facts {
            id,
            roland_key,
            stand_in,
        }
    }
}

impl Note {
    /// The key itself, or the articulation's stand-in.
    pub const fn general_midi_key(self) -> u8 {
        match self {
            Self::Key(key) => key,
            Self::Articulation(articulation) => articulation.stand_in(),
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => key.fmt(formatter),
            Self::Articulation(articulation) => articulation.id().fmt(formatter),
        }
    }
}

impl FromStr for Note {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let typed = text.trim();
        let key = (0..=HIGHEST_KEY).find(|&key| typed.parse() == Ok(f64::from(key)));
        let named = Articulation::ALL
            .into_iter()
            .find(|known| known.id().eq_ignore_ascii_case(typed));
        key.map(Self::Key)
            .or(named.map(Self::Articulation))
            .ok_or_else(|| {
                let names = Articulation::ALL.map(Articulation::id);
                UnknownName::new(text, "a note", ["0 to 127"].into_iter().chain(names))
            })
    }
}

/// How incoming keys are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteMap {
    /// General MIDI, and Roland's two hi-hat edges, which clash with nothing in it.
    #[default]
    Gm,
    /// Roland's electronic kits, which send rims and edges on some of General MIDI's keys.
    Roland,
}

impl NoteMap {
    /// What a key means in this map, if it is not what General MIDI says.
    pub fn articulation(self, key: u8) -> Option<Articulation> {
        let known: &[Articulation] = match self {
            Self::Gm => &[Articulation::ClosedHatEdge, Articulation::OpenHatEdge],
            Self::Roland => &Articulation::ALL,
        };
        known
            .iter()
            .copied()
            .find(|known| known.facts().roland_key == key)
    }
}
