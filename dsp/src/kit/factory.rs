//! The kits that are built in.

use super::pad::Pad;
use super::sound::Sound;
use super::whole::Kit;
use crate::physical::Document;

/// The bytes of `presets/FOLDER/NAME.json`.
macro_rules! preset {
    ($folder:literal, $name:literal) => {
        include_bytes!(concat!("../../../presets/", $folder, "/", $name, ".json"))
    };
}

macro_rules! kits {
    ($($name:literal),*) => { &[$(FactoryKit { name: $name, json: preset!("kits", $name) }),*] };
}

/// Every factory kit. The first is the default.
pub const KITS: &[FactoryKit] = kits![
    "studio", "acoustic", "jazz", "deadbeat", "tr808", "tr909", "tr606", "trap", "techno", "skins",
    "808-bass"
];

/// The drum documents, by the names that the browser shows.
const DRUMS: &[(&str, &[u8])] = &[
    ("Kick 22", preset!("drums", "kick")),
    ("Snare 14", preset!("drums", "snare")),
    ("Tom 8", preset!("drums", "tom-8")),
    ("Tom 12", preset!("drums", "tom-high")),
    ("Floor Tom 16", preset!("drums", "tom-floor")),
    ("Timpani", preset!("drums", "timpani")),
    ("Conga", preset!("drums", "conga")),
    ("Frame Drum", preset!("drums", "frame-drum")),
];

/// The pad files, which hold their own names.
const PADS: &[&[u8]] = &[
    preset!("pads", "hat-closed"),
    preset!("pads", "hat-open"),
    preset!("pads", "ride"),
    preset!("pads", "ride-bell"),
    preset!("pads", "crash"),
    preset!("pads", "synth-tom"),
    preset!("pads", "zap"),
    preset!("pads", "hard-kick"),
    preset!("pads", "fm-metal"),
    preset!("pads", "whistle"),
    preset!("pads", "cuica"),
];

/// A kit that is built in.
#[derive(Clone, Copy, Debug)]
pub struct FactoryKit {
    /// What `--kit` and the browser call it.
    pub name: &'static str,
    json: &'static [u8],
}

impl FactoryKit {
    /// The kit itself.
    pub fn kit(&self) -> Kit {
        Kit::from_json(self.json).expect("the tests load every factory kit")
    }
}

/// The kit of a new instance.
pub fn default_kit() -> Kit {
    KITS[0].kit()
}

/// The factory kit with this name, in any letter case.
pub fn kit_named(name: &str) -> Option<Kit> {
    KITS.iter()
        .find(|known| known.name.eq_ignore_ascii_case(name))
        .map(FactoryKit::kit)
}

/// Every factory drum and cymbal, as a named pad. The first is the default drum.
pub fn drums() -> Vec<Pad> {
    const TESTED: &str = "the tests load every factory drum";
    let read = DRUMS
        .iter()
        .map(|&(name, json)| (name, Document::from_json(json).expect(TESTED)));
    let named = |(name, drum): (&str, Document)| Pad {
        name: name.to_owned(),
        ..Pad::new(Sound::imported(drum))
    };
    let drums = std::iter::once(("Default Tom", Document::default()))
        .chain(read)
        .map(named);
    drums
        .chain(PADS.iter().map(|json| Pad::from_json(json).expect(TESTED)))
        .collect()
}
