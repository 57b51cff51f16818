//! A pass over a JSON text that builds nothing. It fails on a key which an object holds twice, and
//! on more nesting or more values than any document needs.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// The deepest nesting that is read. A kit needs eleven levels.
const MAX_DEPTH: usize = 32;

/// The most values in a document, which bounds the memory that reading takes. A kit of fitted
/// sounds has about 100,000.
pub(crate) const MAX_VALUES: usize = 500_000;

pub fn check(text: &str) -> serde_json::Result<()> {
    let top = Place {
        depth: 0,
        values_seen: &Cell::new(0),
    };
    top.deserialize(&mut serde_json::Deserializer::from_str(text))
}

/// Where a value stands in its document.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The lists and objects around it.
    depth: usize,
    values_seen: &'a Cell<usize>,
}

impl Place<'_> {
    fn inside<E: Error>(self) -> Result<Self, E> {
        if self.depth == MAX_DEPTH {
            return Err(E::custom(format!(
                "it is nested deeper than the limit of {MAX_DEPTH} levels"
            )));
        }
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }
}

impl<'de> DeserializeSeed<'de> for Place<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.values_seen.update(|count| count + 1);
        if self.values_seen.get() > MAX_VALUES {
            return Err(D::Error::custom(format!(
                "it passes the limit of {MAX_VALUES} values"
            )));
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($($scalar:ty)?)),*) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Place<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    accept! {
        visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64),
        visit_str(&str)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let inside = self.inside()?;
        while items.next_element_seed(inside)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let (inside, mut seen) = (self.inside()?, HashSet::new());
        while let Some(key) = fields.next_key::<String>()? {
            if !seen.insert(key.trim().to_ascii_lowercase()) {
                return Err(A::Error::custom(format!("the key {key:?} is given twice")));
            }
            fields.next_value_seed(inside)?;
        }
        Ok(())
    }
}
