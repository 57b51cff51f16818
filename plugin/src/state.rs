//! An instance as a host's project holds it, in the framework's JSON.

use std::collections::BTreeMap;

use batterhead_dsp::json;
use batterhead_dsp::kit::{AllPositions, Control};
use batterhead_dsp::saved::Saved;
use nice_plug::plugin::{ParamValue, PluginState};

/// Our entry among the persisted fields.
const FIELD: &str = "instrument";

/// Why a host's state was refused. The instance then plays on as it was.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// It is not a whole state.
    #[error("the saved state cannot be read: {0}")]
    Malformed(#[from] serde_json::Error),
    /// It is not ours.
    #[error("the saved state holds no kit")]
    Missing,
    /// Its kit is damaged, or is from a newer release.
    #[error("the saved state cannot be read: {0}")]
    Unreadable(#[from] json::Error),
}

pub struct State {
    pub saved: Saved,
    pub positions: AllPositions,
    /// What the editor keeps.
    pub fields: BTreeMap<String, String>,
}

impl State {
    /// A position is clamped, and one that is missing or damaged comes from the state's own kit.
    pub fn read(bytes: &[u8]) -> Result<Self, StateError> {
        let PluginState {
            params, mut fields, ..
        } = serde_json::from_slice(bytes)?;
        let text = fields.remove(FIELD).ok_or(StateError::Missing)?;
        let stored = |control: Control| match params.get(&control.id()) {
            Some(&ParamValue::F32(position)) if position.is_finite() => {
                Some(position.clamp(0.0, 1.0))
            }
            _ => None,
        };
        let (saved, positions) = Saved::with_positions(text.as_bytes(), stored)?;
        Ok(Self {
            positions,
            saved,
            fields,
        })
    }

    pub fn write(mut self) -> Vec<u8> {
        let text = self.saved.to_json().expect("a loaded kit has been checked");
        self.fields.insert(FIELD.to_owned(), text);
        let values = self.positions.0.into_iter().map(ParamValue::F32);
        let state = PluginState {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            params: Control::all().map(Control::id).zip(values).collect(),
            fields: self.fields,
        };
        serde_json::to_vec(&state).expect("every key is text")
    }
}
