//! The kit and the MIDI settings among the fields that the framework keeps in a host's project.

use std::collections::BTreeMap;

use batterhead_dsp::json;
use batterhead_dsp::kit::{Control, Positions};
use batterhead_dsp::saved::Saved;
use nice_plug::plugin::{ParamValue, PluginState};

/// Our entry among the framework's persisted fields.
const FIELD: &str = "instrument";

/// Why a host's state was refused. The instance then plays on as it was.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// It is not ours.
    #[error("the saved state holds no kit")]
    Missing,
    /// It is damaged, or is from a newer release.
    #[error("the saved state cannot be read: {0}")]
    Unreadable(#[from] json::Error),
}

pub fn read(fields: &BTreeMap<String, String>) -> Result<Saved, StateError> {
    let text = fields.get(FIELD).ok_or(StateError::Missing)?;
    Ok(Saved::from_json(text.as_bytes())?)
}

pub fn write(saved: &Saved) -> BTreeMap<String, String> {
    let text = saved.to_json().expect("a loaded kit has been checked");
    BTreeMap::from([(FIELD.to_owned(), text)])
}

/// Prepares a state's parameters for the framework, which sets them before it shows us the kit,
/// does not clamp them, and leaves any that are missing as they were.
pub fn sanitise(state: &mut PluginState) {
    let Ok(Saved { kit, .. }) = read(&state.fields) else {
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
