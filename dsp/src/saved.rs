//! What a host's project holds of an instance, besides the parameters, as versioned JSON.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::engine::Settings;
use crate::json;
use crate::kit::Kit;

/// The version that we write, and the newest that we read.
const VERSION: i64 = 1;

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
struct Body {
    settings: Settings,
    kit: Value,
}

impl Saved {
    /// Reads and checks a state.
    pub fn from_json(bytes: &[u8]) -> Result<Self, json::Error> {
        let state = json::parse(bytes)?;
        json::version_of(&state, VERSION)?;
        let Body { settings, kit } = json::read(&state)?;
        let kit = Kit::from_value(&kit).map_err(|error| error.within("kit"))?;
        Ok(Self { kit, settings })
    }

    /// The state on one line. A kit that could not be read back is an error.
    pub fn to_json(&self) -> Result<String, json::Error> {
        let kit = self.kit.to_value()?;
        Ok(json!({ "version": VERSION, "settings": self.settings, "kit": kit }).to_string())
    }
}
