//! The kits that are built in.

use std::sync::OnceLock;

use super::library::{DRUMS, PADS, TESTED, preset};
use super::pad::Pad;
use super::sound::Sound;
use super::whole::Kit;
use crate::physical::Document;

macro_rules! kits {
    ($($name:literal),*) => { &[$(FactoryKit { name: $name, json: preset!("kits", $name) }),*] };
}

/// Every factory kit. The first is the default.
pub const KITS: &[FactoryKit] = kits![
    "studio",
    "acoustic",
    "jazz",
    "deadbeat",
    "tr808",
    "tr909",
    "tr606",
    "trap",
    "techno",
    "skins",
    "808-bass",
    "brushes",
    "arena",
    "funk",
    "metal",
    "latin",
    "samba",
    "orchestra",
    "eighties",
    "house",
    "drum-and-bass",
    "electro",
    "lo-fi",
    "foundry",
    "impossible"
];

/// Each is read once, and then copied.
static READ_KITS: [OnceLock<Kit>; KITS.len()] = [const { OnceLock::new() }; KITS.len()];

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
        self.shared().clone()
    }

    pub(super) fn shared(&self) -> &'static Kit {
        let place = KITS.iter().position(|known| known.name == self.name);
        READ_KITS[place.expect(TESTED)].get_or_init(|| Kit::from_json(self.json).expect(TESTED))
    }
}

/// The kit of a new instance.
pub fn default_kit() -> Kit {
    KITS[0].kit()
}

/// The factory kit with this name, in any letter case.
pub fn kit_named(name: &str) -> Option<Kit> {
    let found = (KITS.iter()).find(|known| known.name.eq_ignore_ascii_case(name));
    found.map(FactoryKit::kit)
}

/// Every single factory sound, as a named pad. The first is the default drum.
pub fn drums() -> Vec<Pad> {
    let read = DRUMS.iter().map(|drum| (drum.name, drum.document()));
    let named = |(name, drum): (&str, Document)| Pad {
        name: name.to_owned(),
        ..Pad::new(Sound::imported(drum))
    };
    let drums = std::iter::once(("Default Tom", Document::default()))
        .chain(read)
        .map(named);
    drums
        .chain(
            PADS.iter()
                .map(|pad| Pad::from_json(pad.json).expect(TESTED)),
        )
        .collect()
}
