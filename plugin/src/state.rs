//! What a host's project holds of an instance, besides the parameters: the whole kit and the MIDI
//! settings, as versioned JSON.

use std::collections::BTreeMap;

use batterhead_dsp::engine::Settings;
use batterhead_dsp::json;
use batterhead_dsp::kit::{Control, Kit, Positions};
use nice_plug::plugin::{ParamValue, PluginState};
use serde::Deserialize;
use serde_json::{Value, json};

/// Our entry among the framework's persisted fields.
const FIELD: &str = "instrument";

/// The version that we write, and the newest that we read.
const VERSION: u32 = 1;

/// Why a host's state was refused. The instance then plays on as it was.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// It is not ours.
    #[error("the saved state holds no kit")]
    Missing,
    /// It may mean something that this release would get wrong.
    #[error("the state was saved by a newer Batterhead: it has version {0}, not {VERSION}")]
    Newer(u32),
    /// It is not the JSON that we write.
    #[error("the saved state is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    /// The kit in it is not valid, or is from a newer release.
    #[error("the saved kit cannot be played: {0}")]
    Kit(#[from] json::Error),
}

/// An instance's state, less its parameters.
pub struct Saved {
    /// As it was loaded. Knob moves since then are in the parameters, so that a reopened project
    /// has the very numbers that the saved one had.
    pub kit: Kit,
    pub settings: Settings,
}

/// The part that every version has.
#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct Body {
    settings: Settings,
    kit: Value,
}

impl Saved {
    pub fn read(fields: &BTreeMap<String, String>) -> Result<Self, StateError> {
        let text = fields.get(FIELD).ok_or(StateError::Missing)?;
        let Header { version } = serde_json::from_str(text)?;
        if version > VERSION {
            return Err(StateError::Newer(version));
        }
        let Body { settings, kit } = serde_json::from_str(text)?;
        let kit = Kit::from_value(&kit)?;
        Ok(Self { kit, settings })
    }

    pub fn write(&self) -> BTreeMap<String, String> {
        let kit = self.kit.to_value().expect("a loaded kit has been checked");
        let state = json!({ "version": VERSION, "settings": self.settings, "kit": kit });
        BTreeMap::from([(FIELD.to_owned(), state.to_string())])
    }
}

/// Prepares a state's parameters for the framework, which sets them before it shows us the kit,
/// does not clamp them, and leaves any that are missing as they were.
pub fn sanitise(state: &mut PluginState) {
    let Ok(Saved { kit, .. }) = Saved::read(&state.fields) else {
        // The current kit stays, and would be put out of tune by another's positions.
        state.params.clear();
        return;
    };
    let entry = |control: Control| {
        let id = control.id();
        let position = match state.params.get(&id) {
            Some(&ParamValue::F32(saved)) if saved.is_finite() => saved.clamp(0.0, 1.0),
            _ => kit.position(control),
        };
        (id, ParamValue::F32(position))
    };
    state.params = Control::all().map(entry).collect();
}
