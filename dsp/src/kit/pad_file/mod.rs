//! A pad as JSON holds it, alone or in a kit.

mod read;
mod write;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(super) use read::read_knob;

use super::{KeyRange, Retrigger};

/// Knob values by knob id.
type ByKnob = Map<String, Value>;

/// Fields at their defaults are left out of files, to keep them short enough to edit.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct PadFile {
    #[serde(skip_serializing_if = "is_default")]
    name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    model: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    knobs: ByKnob,
    #[serde(skip_serializing_if = "is_default")]
    level: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    pan: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    variation: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    velocity_curve: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    output: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    choke_group: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    retrigger: Retrigger,
    #[serde(skip_serializing_if = "is_default")]
    mute: bool,
    #[serde(skip_serializing_if = "is_default")]
    solo: bool,
    #[serde(skip_serializing_if = "is_default")]
    position_cc: Option<u8>,
    #[serde(skip_serializing_if = "is_default")]
    notes: Vec<Value>,
    #[serde(skip_serializing_if = "is_default")]
    keys: Option<KeyRange>,
    /// Depths by macro id, then by knob id.
    #[serde(skip_serializing_if = "is_default")]
    macros: Map<String, Value>,
    #[serde(skip_serializing_if = "is_default")]
    drum: Option<Value>,
}

/// The long form of an entry in `notes`. The short form is the note alone.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TriggerFile {
    note: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    offsets: ByKnob,
    #[serde(default, skip_serializing_if = "is_default")]
    semitones: Option<Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    level: Option<Value>,
    #[serde(default, skip_serializing_if = "is_default")]
    pedal: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
