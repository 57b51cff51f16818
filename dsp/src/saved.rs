//! What a host's project holds of an instance, besides the parameters, as versioned JSON.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::{MixControllers, Settings};
use crate::json;
use crate::kit::{AllPositions, Control, Kit, Positions};

/// The version that we write, and the newest that we read.
const VERSION: i64 = 2;

/// How many knobs each model had in version 1. Later ones follow them in its table.
#[rustfmt::skip]
const FIRST_KNOB_COUNTS: [(&str, usize); 17] = [
    ("physical", 23), ("kick808", 4), ("kick909", 3), ("kick606", 3), ("snare808", 2),
    ("snare909", 3), ("tom808", 3), ("tom909", 3), ("clap909", 1), ("rim808", 1), ("clave808",
    2), ("maracas808", 2), ("cowbell808", 1), ("hat606", 2), ("cymbal606", 2), ("mesh", 6),
    ("cymbal", 8),
];

/// An instance's state, less its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    /// As it was loaded. Knob moves since then are in the parameters, so that a reopened project
    /// has the very numbers that the saved one had.
    pub kit: Kit,
    /// How MIDI is read.
    pub settings: Settings,
}

#[derive(Deserialize)]
struct SavedFile {
    settings: Settings,
    kit: Value,
}

impl Saved {
    /// Reads and checks a state.
    pub fn from_json(bytes: &[u8]) -> Result<Self, json::Error> {
        Self::with_positions(bytes, |_| None).map(|(saved, _)| saved)
    }

    /// Like [`Self::from_json`], with the position that each parameter is to take. `stored` gives
    /// those that the project holds, from 0 to 1, and any other follows the kit.
    pub fn with_positions(
        bytes: &[u8],
        stored: impl Fn(Control) -> Option<f32>,
    ) -> Result<(Self, AllPositions), json::Error> {
        let state = json::parse(bytes)?;
        let is_first_version = json::version_of(&state, VERSION)? == 1;
        let SavedFile { mut settings, kit } = json::read(&state)?;
        let kit = Kit::from_value(&kit).map_err(|error| error.within("kit"))?;
        if is_first_version {
            settings.mix_controllers = MixControllers::Ignore;
        }
        let position = |control| match stored(control) {
            Some(position) if is_first_version => from_first_version(&kit, control, position),
            Some(position) => position,
            None => kit.position(control),
        };
        let positions = AllPositions(Control::all().map(position).collect());
        Ok((Self { kit, settings }, positions))
    }

    /// The state on one line. A kit that could not be read back is an error.
    pub fn to_json(&self) -> Result<String, json::Error> {
        let kit = self.kit.to_value()?;
        Ok(json!({ "version": VERSION, "settings": self.settings, "kit": kit }).to_string())
    }
}

/// The position that gives what one of version 1 gave. There, a parameter with no knob behind it
/// could stand anywhere, and the end of a knob's travel jumped to a drum's own value beyond it.
fn from_first_version(kit: &Kit, control: Control, position: f32) -> f32 {
    let Control::Pad { pad, role } = control else {
        return position;
    };
    let sound = kit.pads[pad].sound.as_ref();
    let Some((sound, index)) = sound.and_then(|it| Some((it, it.model().knob_with(role)?))) else {
        return position;
    };
    let mut counts = FIRST_KNOB_COUNTS.iter();
    if !counts.any(|&(id, count)| id == sound.model().id() && index < count) {
        return kit.position(control);
    }
    let (plain, reaching) = (sound.model().knobs()[index], sound.knob(index));
    let Some(own) = reaching.beyond else {
        return position;
    };
    let present = sound.knobs[index];
    let is_unmoved = plain.value_near(position.into(), present) == present;
    let value = if is_unmoved {
        present
    } else {
        plain.value_near(position.into(), own)
    };
    reaching.position_of(value) as f32
}
