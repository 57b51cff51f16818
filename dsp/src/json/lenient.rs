//! A deserializer that forgives letter case, `6.0` for an integer, quotes too many or too few, and
//! null for an absent field.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::{Error, Map, Value};

use crate::knob::read_number;

type Names = &'static [&'static str];

pub struct Lenient<'de>(pub &'de Value);

impl Lenient<'_> {
    fn number(&self) -> Option<f64> {
        let quoted = || read_number(self.0.as_str()?.trim());
        self.0.as_f64().or_else(quoted).filter(|it| it.is_finite())
    }

    fn is_not(&self, wanted: &str) -> Error {
        Error::custom(match self.0 {
            Value::Array(_) => format!("a list is not {wanted}"),
            Value::Object(_) => format!("an object is not {wanted}"),
            scalar => format!("{scalar} is not {wanted}"),
        })
    }
}

/// The known name that `written` spells, or `written` itself, for the error message.
fn spelling(written: &str, known: Names) -> &str {
    let found = known.iter().find(|name| name.eq_ignore_ascii_case(written));
    found.map_or(written, |name| name)
}

fn fields<'de>(
    object: &'de Map<String, Value>,
    known: Names,
) -> MapDeserializer<'de, impl Iterator<Item = (&'de str, Lenient<'de>)>, Error> {
    let present = object.iter().filter(|(_, value)| !value.is_null());
    MapDeserializer::new(present.map(move |(key, value)| (spelling(key, known), Lenient(value))))
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let whole = self.number().and_then(whole_number);
            let whole = whole.ok_or_else(|| self.is_not("a whole number"))?;
            visitor.visit_i64(whole).map_err(|_: Error| self.is_not("in the allowed range"))
        }

    )*};
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Array(items) => {
                SeqDeserializer::new(items.iter().map(Lenient)).deserialize_any(visitor)
            }
            Value::Object(object) => visitor.visit_map(fields(object, &[])),
            scalar => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::Object(object) => visitor.visit_map(fields(object, known)),
            _ => Err(self.is_not("an object")),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        known: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(text) => {
                visitor.visit_enum(spelling(text.trim(), known).into_deserializer())
            }
            Value::Object(object) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(fields(object, known)))
            }
            _ => Err(self.is_not(&format!("one of {}", known.join(", ")))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f64(self.number().ok_or_else(|| self.is_not("a number"))?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let quoted = || self.0.as_str()?.trim().to_lowercase().parse().ok();
        let truth = self.0.as_bool().or_else(quoted);
        visitor.visit_bool(truth.ok_or_else(|| self.is_not("true or false"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::String(text) => visitor.visit_str(text),
            Value::Number(number) => visitor.visit_string(number.to_string()),
            _ => Err(self.is_not("text")),
        }
    }

    integers! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
    }

    serde::forward_to_deserialize_any! {
        f32 char str bytes byte_buf unit unit_struct seq tuple tuple_struct map
        identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The integer that a floating-point number such as `6.0` stands for.
pub fn whole_number(number: f64) -> Option<i64> {
    /// Beyond this, an `f64` no longer holds every integer.
    const EXACT_LIMIT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

    (number.fract() == 0.0 && number.abs() < EXACT_LIMIT).then_some(number as i64)
}
