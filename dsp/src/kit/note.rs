//! What kits call the things that a drummer hits, and how MIDI keys translate into them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(super) use crate::knob::pitch::HIGHEST_KEY;
use crate::model::UnknownName;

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
    FloorTomRim,
    HalfOpenHat,
    FootSplash,
    ExtraHead,
    ExtraRim,
}

impl Articulation {
    /// Every articulation.
    pub const ALL: [Self; 14] = [
        Self::SnareRim,
        Self::HighTomRim,
        Self::MidTomRim,
        Self::LowTomRim,
        Self::ClosedHatEdge,
        Self::OpenHatEdge,
        Self::Crash1Edge,
        Self::Crash2Edge,
        Self::RideEdge,
        Self::FloorTomRim,
        Self::HalfOpenHat,
        Self::FootSplash,
        Self::ExtraHead,
        Self::ExtraRim,
    ];

    /// The name in kit files.
    pub const fn id(self) -> &'static str {
        self.id_and_stand_in().0
    }

    /// The General MIDI key that plays it on a kit that does not list it.
    pub(super) const fn stand_in(self) -> u8 {
        self.id_and_stand_in().1
    }

    /// How far down the pedal is for its stand-in, at the least.
    pub(crate) const fn pedal_closure(self) -> f32 {
        match self {
            Self::HalfOpenHat => 0.5,
            _ => 0.0,
        }
    }

    const fn id_and_stand_in(self) -> (&'static str, u8) {
        match self {
            Self::SnareRim => ("snare-rim", 38),
            Self::HighTomRim => ("high-tom-rim", 48),
            Self::MidTomRim => ("mid-tom-rim", 45),
            Self::LowTomRim => ("low-tom-rim", 43),
            Self::ClosedHatEdge => ("closed-hat-edge", 42),
            Self::OpenHatEdge => ("open-hat-edge", 46),
            Self::Crash1Edge => ("crash-1-edge", 49),
            Self::Crash2Edge => ("crash-2-edge", 57),
            Self::RideEdge => ("ride-edge", 51),
            Self::FloorTomRim => ("floor-tom-rim", 41),
            Self::HalfOpenHat => ("half-open-hat", 46),
            Self::FootSplash => ("foot-splash", 46),
            Self::ExtraHead => ("extra-head", 41),
            Self::ExtraRim => ("extra-rim", 41),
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
    /// Alesis's, which have a half-open hat, a foot splash and a fourth tom.
    Alesis,
    /// Yamaha's DTXPLORER and its kin, whose kick and snare lie below General MIDI's.
    Yamaha,
}

impl NoteMap {
    /// Every map.
    pub const ALL: [Self; 4] = [Self::Gm, Self::Roland, Self::Alesis, Self::Yamaha];

    /// What menus call it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gm => "General MIDI",
            Self::Roland => "Roland",
            Self::Alesis => "Alesis",
            Self::Yamaha => "Yamaha",
        }
    }

    /// What a key means in this map.
    pub fn meaning(self, key: u8) -> Note {
        use Articulation::*;
        use NoteMap::{Alesis, Roland, Yamaha};
        Note::Articulation(match (self, key) {
            (_, 22) => ClosedHatEdge,
            (_, 26) => OpenHatEdge,
            (Roland | Alesis, 40) | (Yamaha, 34) => SnareRim,
            (Roland | Alesis, 50) => HighTomRim,
            (Roland | Alesis, 47) => MidTomRim,
            (Roland | Alesis, 58) => LowTomRim,
            (Roland, 55) => Crash1Edge,
            (Roland, 52) => Crash2Edge,
            (Roland, 59) => RideEdge,
            (Roland, 27) => ExtraHead,
            (Roland, 28) => ExtraRim,
            (Alesis, 39) => FloorTomRim,
            (Alesis, 23) => HalfOpenHat,
            (Alesis, 21) => FootSplash,
            (Yamaha, 33) => return Note::Key(36),
            (Yamaha, 31) => return Note::Key(38),
            _ => return Note::Key(key),
        })
    }
}
