//! Knob values as people read and type them.

use super::pitch::{Tuning, named_hz};
use super::role::Role;
use super::row::{Curve, Knob};
use super::scale::{Scale, Taper};
use super::unit::{Rounded, Unit};

/// Why a knob cannot take a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{found} is not {allowed}")]
pub struct ValueError {
    found: String,
    allowed: String,
}

impl Knob {
    /// A value with the digits that a host needs to get its position back from the text, such as
    /// `1250 N/m`, `310.0 ms` or `55.00 Hz A1`. [`Self::parse`] reads it.
    pub fn format(&self, value: f64) -> String {
        if let Curve::Steps(names) = self.curve {
            let name = names.get(self.clamp(value) as usize);
            return name.copied().unwrap_or_default().to_owned();
        }
        let shown = self.scale().round(self.reading(value));
        if self.role == Some(Role::Tune) && self.takes_note_names() {
            format!("{} {}", shown.text(), Tuning::of(shown.number))
        } else {
            shown.text()
        }
    }

    /// Reads a typed value: a switch's name, a note's name, or a number with or without a unit. A
    /// `k` means thousands, and lengths may be in `cm`, `mm` or inches. On a dial a bare number is
    /// the position, and a reading must be on its scale. No other range is checked.
    pub fn parse(&self, text: &str) -> Result<f64, ValueError> {
        let typed = text.trim().to_lowercase().replace('−', "-");
        if let Curve::Steps(names) = self.curve
            && let Some(step) = names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(&typed))
        {
            return Ok(step as f64);
        }
        if let Some(percent) = read_side(&typed).filter(|_| self.unit == Unit::Pan) {
            return Ok(percent);
        }
        let typed = match self.unit {
            Unit::Ratio => without_the_one(&typed),
            _ => without_tuning(&typed),
        };
        let digits = typed
            .rfind(|c: char| c.is_ascii_digit() || c == '.')
            .map_or(0, |last| last + 1);
        let (number, suffix) = typed.split_at(digits);
        if is_ambiguous(number) {
            let found = format!("{text:?}, whose comma may mark thousands or decimals,");
            return Err(self.refuse(found));
        }
        let read_in = |unit: Unit| Some(read_number(number)? * unit.factor_of(suffix.trim())?);
        let reading = (named_hz(typed).filter(|_| self.takes_note_names()))
            .or_else(|| read_in(self.scale().unit));
        // A percentage is of the travel, unless the dial is marked in them.
        let is_position = |marked: Unit| {
            read_number(number).is_some()
                && (suffix.trim().is_empty() || suffix.trim() == "%" && marked != Unit::Percent)
        };
        match self.curve {
            Curve::Dial(scale) if is_position(scale.unit) => read_in(Unit::None),
            Curve::Dial(scale) => reading.and_then(|reading| scale.find(reading)),
            _ => reading,
        }
        .filter(|value| value.is_finite())
        .ok_or_else(|| self.refuse(format!("{text:?}")))
    }

    /// Like [`Self::parse`], for text typed over a shown value. There a bare number that the knob
    /// cannot take is in the unit shown: `55` is 55 Hz, `250` is 250 ms and `14` is 14 inches.
    pub fn parse_on_panel(&self, text: &str) -> Result<f64, ValueError> {
        let read = self.parse_in_unit_shown(text);
        let is_refused = !read.as_ref().is_ok_and(|&value| self.check(value).is_ok());
        // An end of the range may be shown rounded outwards.
        let mut ends = [0.0, 1.0].map(|end| self.value_at(end)).into_iter();
        (ends.find(|&end| is_refused && self.on_panel(end) == text.trim())).map_or(read, Ok)
    }

    fn parse_in_unit_shown(&self, text: &str) -> Result<f64, ValueError> {
        match (self.curve, read_number(text.trim())) {
            (Curve::Dial(scale), Some(number)) if self.check(number).is_err() => {
                let in_milliseconds = || scale.find(number * scale.unit.factor_of("ms")?);
                (scale.find(number).or_else(in_milliseconds))
                    .ok_or_else(|| self.refuse(format!("{text:?}")))
            }
            (_, Some(number)) if self.check(number).is_err() => {
                let shown = self.parse(&format!("{number} {}", self.panel_suffix()));
                let in_range = shown.and_then(|value| self.check(value));
                in_range.or_else(|_| self.parse(text))
            }
            _ => self.parse(text),
        }
    }

    /// The value itself, if the knob can take it.
    pub fn check(&self, value: f64) -> Result<f64, ValueError> {
        if self.clamp(value) == value {
            Ok(value)
        } else {
            Err(self.refuse(value.to_string()))
        }
    }

    /// What the knob can take, such as `300 to 3500 N/m`, or `0 to 1, or 80 ms to 1.2 s`.
    pub fn range_text(&self) -> String {
        let own = self.unit.after(&format!("{} to {}", self.min, self.max));
        match self.curve {
            Curve::Steps(names) => names.join(", "),
            Curve::Linear | Curve::Exponential => own,
            Curve::Dial(scale) => format!("{own}, or {}", scale.range_text()),
        }
    }

    fn refuse(&self, found: String) -> ValueError {
        let allowed = match self.curve {
            Curve::Steps(_) => format!("one of {}", self.range_text()),
            _ => format!("a number from {}", self.range_text()),
        };
        ValueError { found, allowed }
    }

    /// The scale on which it is shown.
    pub fn scale(&self) -> Scale {
        let taper = match self.curve {
            Curve::Dial(scale) => return scale,
            Curve::Exponential => Taper::Exponential,
            Curve::Linear | Curve::Steps(_) => Taper::Linear,
        };
        Scale {
            unit: self.unit,
            ends: [self.min, self.max],
            taper,
        }
    }

    /// An offset in hertz is no note.
    pub(super) fn takes_note_names(&self) -> bool {
        let scale = self.scale();
        scale.unit == Unit::Hertz && scale.ends[0] > 0.0
    }
}

impl Scale {
    fn round(&self, reading: f64) -> Rounded {
        let size = match self.taper {
            Taper::Exponential | Taper::Square if reading > 0.0 => reading,
            _ => self.ends[0].abs().max(self.ends[1].abs()),
        };
        self.unit.round(reading, size)
    }

    /// The position of a reading that is on the scale, or that is shown just as an end is.
    fn find(&self, reading: f64) -> Option<f64> {
        let position = self.position_of(reading);
        let [from, to] = self.ends;
        let is_between = (from.min(to)..=from.max(to)).contains(&reading);
        (is_between || self.round(reading) == self.round(self.reading(position)))
            .then_some(position)
    }

    fn range_text(&self) -> String {
        let [from, to] = self.ends.map(|end| self.round(end));
        let start = if from.unit == to.unit {
            from.number.to_string()
        } else {
            from.unit.after(&from.number.to_string())
        };
        to.unit.after(&format!("{start} to {}", to.number))
    }
}

/// A pan in lower case, such as `l 35`, `35r`, `left` or `centre`.
fn read_side(typed: &str) -> Option<f64> {
    let word = String::from_iter(typed.chars().filter(char::is_ascii_alphabetic));
    let sign = match word.as_str() {
        "l" | "left" => -1.0,
        "r" | "right" => 1.0,
        "c" | "centre" | "center" => return (word == typed).then_some(0.0),
        _ => return None,
    };
    match typed.replace(&word, "").trim_matches([' ', '%']) {
        "" => Some(sign * 100.0),
        number => Some(sign * read_number(number).filter(|percent| *percent >= 0.0)?),
    }
}

/// Drops the note that is shown after a frequency.
fn without_tuning(typed: &str) -> &str {
    match typed.rsplit_once(' ') {
        Some((hz, note)) if hz.trim_end().ends_with("hz") && named_hz(note).is_some() => hz,
        _ => typed,
    }
}

/// Drops the end of a ratio such as `4:1`.
fn without_the_one(typed: &str) -> &str {
    match typed.split_once(':') {
        Some((number, one)) if one.trim() == "1" => number.trim_end(),
        _ => typed,
    }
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
