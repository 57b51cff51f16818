//! The kits that are built in.

use super::{Kit, Pad, Sound};
use crate::model::Model;

/// Embeds `presets/kits/NAME.json` for each name.
macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(FactoryKit {
            name: $name,
            json: include_bytes!(concat!("../../../presets/kits/", $name, ".json")),
        }),*]
    };
}

/// Every factory kit. The first is the default.
pub const KITS: &[FactoryKit] = embed!["studio", "tr808", "tr909", "tr606", "skins", "808-bass"];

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

/// Every factory drum, as a named pad that answers no notes: the default drum, then the physical
/// pads of the factory kits.
pub fn drums() -> Vec<Pad> {
    let named = |name: String, sound: Sound| Pad {
        name,
        ..Pad::new(sound)
    };
    let mut drums = vec![named("Default Tom".to_owned(), Sound::new(Model::Physical))];
    for pad in KITS.iter().flat_map(|known| known.kit().pads) {
        if let Some(sound) = pad.sound.filter(|sound| sound.model() == Model::Physical)
            && drums.iter().all(|drum| drum.name != pad.name)
        {
            drums.push(named(pad.name, sound));
        }
    }
    drums
}
