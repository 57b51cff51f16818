//! Knob values as the fields of a JSON object.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::table::{Table, Values};
use crate::json;
use crate::knob::{Curve, Knob};

/// An object's fields.
pub(super) type Fields = Map<String, Value>;

/// Reads a number, or text as it would be typed into the knob. Nothing reads as the default.
pub(super) fn read_knob(
    knob: &Knob,
    value: Option<&Value>,
    path: &str,
) -> Result<f64, json::Error> {
    let Some(value) = value else {
        return Ok(knob.default);
    };
    if let (Curve::Steps(["off", "on"]), Value::Bool(is_on)) = (knob.curve, value) {
        return Ok(f64::from(*is_on));
    }
    let typed = || {
        knob.parse(&text_of(value))
            .map_err(|error| json::Error::field(path, error))
    };
    value.as_f64().map_or_else(typed, Ok)
}

/// A switch is written by its name.
pub(super) fn write_knob(knob: &Knob, value: f64) -> Value {
    match knob.curve {
        Curve::Steps(_) => knob.format(value).into(),
        _ => value.into(),
    }
}

pub(super) fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// Reads an object whose fields are the rows of a table, over `values`, and those of a `Rest`.
pub(super) fn read_beside<T: Table, Rest: DeserializeOwned>(
    object: &Value,
    values: &mut Values<T>,
) -> Result<Rest, json::Error> {
    let Some(fields) = object.as_object() else {
        return json::read(object);
    };
    let mut rest = Fields::new();
    for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        match T::named(key) {
            Some(row) => {
                let knob = &T::KNOBS[row.index()];
                values[row] = read_knob(knob, Some(value), knob.id)?;
            }
            None => _ = rest.insert(key.clone(), value.clone()),
        }
    }
    json::read(&rest.into()).map_err(|error| match error {
        json::Error::Field { path, cause } if is_unknown_here(&path, &cause) => {
            let ids = Vec::from_iter(T::KNOBS.iter().map(|knob| format!("`{}`", knob.id)));
            json::Error::field(path, format!("{cause}, {}", ids.join(", ")))
        }
        other => other,
    })
}

/// Whether an error lists the fields that are known beside the table's.
fn is_unknown_here(path: &str, cause: &str) -> bool {
    cause.starts_with("unknown field") && !path.contains(['.', '['])
}

/// The rows that are not at their defaults, to keep files short enough to edit.
pub(super) fn write_values<T: Table>(values: &Values<T>) -> Fields {
    let moved = values.rows().filter(|(knob, value)| knob.default != *value);
    moved
        .map(|(knob, value)| (knob.id.to_owned(), write_knob(knob, value)))
        .collect()
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
