//! Reads JSON as people save and type it, with errors that name the field, and writes it back.

mod layout;
mod lenient;
mod shape;

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::error::Category;

pub(crate) use self::shape::MAX_VALUES;

/// The largest document that is read. A kit of fitted sounds takes about 600 kB.
pub const MAX_BYTES: usize = 8 << 20;

/// Enough of a line to recognise it by.
const QUOTED_CHARACTERS: usize = 40;

/// An object's fields.
pub(crate) type Fields = serde_json::Map<String, Value>;

/// Why a document was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It is longer than [`MAX_BYTES`].
    #[error("it is larger than the limit of {} MB", MAX_BYTES >> 20)]
    TooLarge,
    /// Its bytes are neither UTF-8 nor UTF-16 with a byte-order mark.
    #[error("it is not UTF-8 text")]
    NotText,
    /// It holds nothing but white space.
    #[error("it is empty")]
    Empty,
    /// It is not JSON, or is past a limit. The message has the line and column.
    #[error("{0}")]
    Syntax(String),
    /// It, or a part of it, may mean something that this release would get wrong.
    #[error("{path}: {version} is from a newer release, and this one reads up to version {newest}")]
    Newer {
        /// Where the version is, such as `pads[3].drum.version`.
        path: String,
        /// The version found there.
        version: i64,
        /// The newest that is read.
        newest: i64,
    },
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
    pub fn within(mut self, parent: impl Display) -> Self {
        if let Self::Field { path, .. } | Self::Newer { path, .. } = &mut self {
            let joins = path.is_empty() || path.starts_with('[');
            *path = format!("{parent}{}{path}", if joins { "" } else { "." });
        }
        self
    }

    fn in_text(text: &str, error: &serde_json::Error) -> Self {
        Self::Syntax(match error.classify() {
            Category::Eof => format!("it is cut short, or a bracket or quote is open: {error}"),
            Category::Syntax => {
                let line = text.lines().nth(error.line().saturating_sub(1));
                let line = line.unwrap_or_default();
                let start = error.column().saturating_sub(QUOTED_CHARACTERS / 2);
                let near = line[line.floor_char_boundary(start)..].trim();
                let near = String::from_iter(near.chars().take(QUOTED_CHARACTERS));
                format!("it is not valid JSON: {error}, near `{near}`")
            }
            Category::Data | Category::Io => error.to_string(),
        })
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
    if text.trim().is_empty() {
        return Err(Error::Empty);
    }
    shape::check(&text)
        .and_then(|()| serde_json::from_str(&text))
        .map_err(|error| Error::in_text(&text, &error))
}

/// Reads a typed value. Keys and enum names match in any letter case, `6.0` is an integer, quotes
/// around a number or their lack around a name make no difference, and a null field is absent.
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

/// The `version` of a document, which must be from 1 to `newest`.
pub(crate) fn version_of(document: &Value, newest: i64) -> Result<i64, Error> {
    if !document.is_object() {
        return Err(Error::field("", "it must be a JSON object"));
    }
    let cause = match get(document, "version").map(read::<i64>) {
        Some(Ok(version)) if version > newest => {
            return Err(Error::Newer {
                path: "version".to_owned(),
                version,
                newest,
            });
        }
        Some(Ok(version @ 1..)) => return Ok(version),
        Some(Ok(other)) => format!("{other} is not a version"),
        Some(Err(error)) => error.to_string(),
        None => "it is missing".to_owned(),
    };
    Err(Error::field(
        "version",
        format_args!("{cause}; this release writes version {newest}"),
    ))
}

/// Whether a field can be left out of a file.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Refuses a number that is out of range.
pub(crate) fn check_range<T: PartialOrd + Display>(
    number: T,
    range: RangeInclusive<T>,
    path: &str,
) -> Result<(), Error> {
    let (least, most) = (range.start(), range.end());
    let refusal = || Error::field(path, format!("{number} is not from {least} to {most}"));
    range.contains(&number).then_some(()).ok_or_else(refusal)
}

/// Refuses a list of the wrong length, or with a number that is out of range.
pub(crate) fn check_list(
    list: &[f64],
    lengths: RangeInclusive<usize>,
    values: RangeInclusive<f64>,
    path: &str,
) -> Result<(), Error> {
    if !lengths.contains(&list.len()) {
        let bound = if lengths.start() == lengths.end() {
            "must"
        } else {
            "may at most"
        };
        let cause = format!(
            "it has {} numbers, and {bound} have {}",
            list.len(),
            lengths.end()
        );
        return Err(Error::field(path, cause));
    }
    let stray = list.iter().position(|value| !values.contains(value));
    stray.map_or(Ok(()), |index| {
        check_range(list[index], values, &format!("{path}[{index}]"))
    })
}

/// Writes indented JSON with a final newline. Every number reads back to the same value, whole
/// numbers have no fraction, and a list of numbers takes one line.
pub fn write(document: &impl Serialize) -> Result<String, Error> {
    let mut value = serde_json::to_value(document).map_err(|error| Error::field("", error))?;
    drop_empty_fractions(&mut value);
    Ok(format!("{}\n", layout::Indented::new(&value)))
}

fn drop_empty_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_empty_fractions),
        _ => {
            if let Some(whole) = value.as_f64().and_then(lenient::whole_number) {
                *value = whole.into();
            }
        }
    }
}
