//! Knob values as people read and type them.

use super::{Curve, Knob, Unit};

/// Enough to show a step of a fine drag, and few enough to read at a glance.
const SIGNIFICANT_DIGITS: i32 = 4;

/// Why a knob cannot take a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{found} is not {allowed}")]
pub struct ValueError {
    found: String,
    allowed: String,
}

impl Knob {
    /// A value as the panel shows it, such as `1250 N/m`. [`Self::parse`] reads it back.
    pub fn format(&self, value: f64) -> String {
        match self.curve {
            Curve::Steps(names) => names
                .get(self.clamp(value) as usize)
                .copied()
                .unwrap_or_default()
                .to_owned(),
            Curve::Linear | Curve::Exponential => self.with_unit(&self.format_number(value)),
        }
    }

    /// Reads a typed value: a switch's name, or a number with or without the knob's unit. A `k`
    /// means thousands, and lengths may be in `cm`, `mm` or inches. The range is not checked.
    pub fn parse(&self, text: &str) -> Result<f64, ValueError> {
        let typed = text.trim().to_lowercase().replace('−', "-");
        if let Curve::Steps(names) = self.curve
            && let Some(step) = names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(&typed))
        {
            return Ok(step as f64);
        }
        let digits = typed
            .rfind(|c: char| c.is_ascii_digit() || c == '.')
            .map_or(0, |last| last + 1);
        let (number, suffix) = typed.split_at(digits);
        if is_ambiguous(number) {
            let found = format!("{text:?}, whose comma may mark thousands or decimals,");
            return Err(self.refuse(found));
        }
        read_number(number)
            .zip(self.unit.factor_of(suffix.trim()))
            .map(|(number, factor)| number * factor)
            .filter(|value| value.is_finite())
            .ok_or_else(|| self.refuse(format!("{text:?}")))
    }

    /// The value itself, if the knob can take it.
    pub fn check(&self, value: f64) -> Result<f64, ValueError> {
        if self.clamp(value) == value {
            Ok(value)
        } else {
            Err(self.refuse(value.to_string()))
        }
    }

    /// What the knob can take, such as `300 to 3500 N/m`.
    pub fn range_text(&self) -> String {
        match self.curve {
            Curve::Steps(names) => names.join(", "),
            Curve::Linear | Curve::Exponential => {
                self.with_unit(&format!("{} to {}", self.min, self.max))
            }
        }
    }

    fn refuse(&self, found: String) -> ValueError {
        let allowed = match self.curve {
            Curve::Steps(_) => format!("one of {}", self.range_text()),
            Curve::Linear | Curve::Exponential => format!("a number from {}", self.range_text()),
        };
        ValueError { found, allowed }
    }

    fn format_number(&self, value: f64) -> String {
        let decimals_at =
            |size: f64| (SIGNIFICANT_DIGITS - 1 - size.log10().floor() as i32).clamp(0, 6) as usize;
        let decimals = match self.curve {
            // Rounding may carry into a further digit, which must not change on a second trip.
            Curve::Exponential if value > 0.0 => decimals_at(round_to(value, decimals_at(value))),
            _ if self.unit == Unit::Decibels => 1,
            _ => decimals_at(self.max.max(-self.min)),
        };
        format!("{:.decimals$}", round_to(value, decimals))
    }

    fn with_unit(&self, number: &str) -> String {
        match self.unit {
            Unit::None | Unit::Times | Unit::Degrees => format!("{number}{}", self.unit.symbol()),
            _ => format!("{number} {}", self.unit.symbol()),
        }
    }
}

impl Unit {
    /// What a number is multiplied by when this suffix, in lower case, follows it.
    fn factor_of(self, suffix: &str) -> Option<f64> {
        match (self, suffix) {
            (_, "") | (Self::Times, "x") | (Self::Degrees, "deg") => Some(1.0),
            _ if suffix.eq_ignore_ascii_case(self.symbol()) => Some(1.0),
            (_, "k") | (Self::Hertz, "khz") | (Self::NewtonsPerMetre, "kn/m") => Some(1e3),
            (Self::None, "%") | (Self::Metres, "cm") => Some(1e-2),
            (Self::Metres, "mm") => Some(1e-3),
            (Self::Metres, "in" | "inch" | "inches" | "\"" | "”" | "″") => Some(0.0254),
            _ => None,
        }
    }
}

/// Adding zero turns −0 into 0.
fn round_to(value: f64, decimals: usize) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    (value * scale).round() / scale + 0.0
}

/// Reads a number with a decimal point or comma, unless the comma may mark thousands.
pub fn read_number(text: &str) -> Option<f64> {
    let number = text.replace(',', ".").parse().ok();
    number.filter(|_| !is_ambiguous(text))
}

/// `1,250` could be either of two numbers.
fn is_ambiguous(number: &str) -> bool {
    number.split_once(',').is_some_and(|(whole, rest)| {
        rest.len() == 3 && whole.contains(|digit| ('1'..='9').contains(&digit))
    })
}
