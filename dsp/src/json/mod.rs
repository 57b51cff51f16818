//! Reads JSON as people save and type it, with errors that name the field, and writes it back.

mod lenient;
mod unique_keys;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The largest document that is read. A kit of sixteen imported drums takes about 60 kB.
pub const MAX_BYTES: usize = 8 << 20;

/// Why a document was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It is longer than [`MAX_BYTES`].
    #[error("it is larger than the limit of {} MB", MAX_BYTES >> 20)]
    TooLarge,
    /// Its bytes are neither UTF-8 nor UTF-16 with a byte-order mark.
    #[error("it is not UTF-8 text")]
    NotText,
    /// It is not JSON. The message has the line and column.
    #[error("it is not valid JSON: {0}")]
    Syntax(String),
    /// A value is missing, unknown, of the wrong type or out of range.
    #[error("{path}{}{cause}", if path.is_empty() { "" } else { ": " })]
    Field {
        /// Where the value is, such as `batter.radiusM`. Empty for the whole document.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    /// An error in the value at `path`.
    pub fn field(path: impl Display, cause: impl Display) -> Self {
        Self::Field {
            path: path.to_string(),
            cause: cause.to_string(),
        }
    }

    /// The same error, as seen from a document that holds this one at `parent`.
    pub fn within(self, parent: impl Display) -> Self {
        match self {
            Self::Field { path, cause } if path.is_empty() || path.starts_with('[') => {
                Self::field(format_args!("{parent}{path}"), cause)
            }
            Self::Field { path, cause } => Self::field(format_args!("{parent}.{path}"), cause),
            other => other,
        }
    }
}

/// Parses a file's bytes. A key that an object holds twice is an error, since one would be lost.
pub fn parse(bytes: &[u8]) -> Result<Value, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(Error::NotText);
    }
    serde_json::from_str::<unique_keys::UniqueKeys>(&text)
        .and_then(|_| serde_json::from_str(&text))
        .map_err(|error| Error::Syntax(error.to_string()))
}

/// Reads a typed value. Keys and enum names match in any letter case, `6.0` is an integer, and a
/// null field counts as absent.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(lenient::Lenient(value)).map_err(|error| {
        match error.path().iter().len() {
            0 => Error::field("", error.inner()),
            _ => Error::field(error.path(), error.inner()),
        }
    })
}

/// The value of an object's field, found as [`read`] finds it.
pub fn get<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    let mut fields = object.as_object()?.iter();
    let found = fields.find(|(name, value)| name.eq_ignore_ascii_case(key) && !value.is_null());
    found.map(|(_, value)| value)
}

/// Writes indented JSON with a final newline. Every number reads back to the same value, and whole
/// numbers have no fraction.
pub fn write(document: &impl Serialize) -> Result<String, Error> {
    let mut value = serde_json::to_value(document).map_err(|error| Error::field("", error))?;
    drop_empty_fractions(&mut value);
    Ok(format!("{value:#}\n"))
}

fn drop_empty_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_empty_fractions),
        _ => {
            if let Some(whole) = whole_number(value) {
                *value = whole.into();
            }
        }
    }
}

/// The integer that a floating-point number such as `6.0` stands for.
fn whole_number(value: &Value) -> Option<i64> {
    /// Beyond this, an `f64` no longer holds every integer.
    const EXACT_LIMIT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let number = value.as_f64()?;
    (number.fract() == 0.0 && number.abs() < EXACT_LIMIT).then_some(number as i64)
}
