//! Knob values as a musician reads them: in everyday units, with no more digits than can be heard.

use super::pitch::{Tuning, key_name};
use super::role::Role;
use super::row::{Curve, Knob};
use super::unit::{METRES_PER_INCH, MILLISECONDS_PER_SECOND, Unit, round_to};

/// Three digits tell pitches about ten cents apart, and times and ratios finer than the ear does.
const HEARD_DIGITS: i32 = 3;

/// A frequency this near to a note is shown with its name.
const IN_TUNE_CENTS: f64 = 5.0;

/// A range of fewer percent than this would have too few steps in whole ones.
const NARROW_PERCENT: f64 = 20.0;

const HERTZ_PER_KILOHERTZ: f64 = 1e3;

impl Knob {
    /// A value as the editor shows it, such as `14 in`, `L 35`, `310 ms` or `55 Hz A1`.
    /// [`Self::parse_on_panel`] reads it back.
    pub fn on_panel(&self, value: f64) -> String {
        if let Curve::Steps(_) = self.curve {
            return self.format(value);
        }
        let (scale, reading) = (self.scale(), self.reading(value));
        let percent = |factor: f64| {
            let is_narrow = factor * (scale.ends[1] - scale.ends[0]).abs() < NARROW_PERCENT;
            format!("{} %", round_to(factor * reading, is_narrow.into()))
        };
        match scale.unit {
            Unit::None if self.is_share() => percent(100.0),
            Unit::Percent => percent(1.0),
            Unit::Pan => match round_to(reading, 0) {
                0.0 => "Centre".to_owned(),
                right @ 0.0.. => format!("R {right}"),
                left => format!("L {}", -left),
            },
            Unit::Metres if self.is_distance() => format!("{} cm", round_to(100.0 * reading, 0)),
            Unit::Metres => format!("{} in", round_to(reading / METRES_PER_INCH, 1)),
            Unit::Hertz => self.frequency(reading),
            Unit::Seconds => time(reading * MILLISECONDS_PER_SECOND),
            Unit::Milliseconds => time(reading),
            Unit::Semitones => match round_to(reading, 1) {
                up if up > 0.0 && scale.ends[0] < 0.0 => format!("+{up} st"),
                other => format!("{other} st"),
            },
            Unit::Degrees => format!("{}°", round_to(reading, 0)),
            Unit::Decibels => format!("{:.1} dB", round_to(reading, 1)),
            unit @ (Unit::None | Unit::Times | Unit::Ratio | Unit::NewtonsPerMetre) => {
                unit.after(&heard(reading).to_string())
            }
        }
    }

    /// What follows a number on the panel, where that is not the knob's own unit.
    pub(super) fn panel_suffix(&self) -> &'static str {
        match self.unit {
            Unit::None if self.is_share() => "%",
            Unit::Metres if self.is_distance() => "cm",
            Unit::Metres => "in",
            Unit::Hertz => "kHz",
            Unit::Milliseconds => "s",
            _ => "",
        }
    }

    /// Drums and cymbals are sold in inches, and none is a metre across.
    fn is_distance(&self) -> bool {
        self.max > 1.0
    }

    fn is_share(&self) -> bool {
        self.scale().ends.iter().all(|end| end.abs() <= 1.0)
    }

    fn frequency(&self, hz: f64) -> String {
        let number = match heard(hz) {
            low if low.abs() < HERTZ_PER_KILOHERTZ => format!("{low} Hz"),
            high => format!("{} kHz", high / HERTZ_PER_KILOHERTZ),
        };
        let tuning = (self.role == Some(Role::Tune) && self.takes_note_names())
            .then(|| Tuning::of(hz))
            .filter(|tuning| tuning.sharp_cents.abs() < IN_TUNE_CENTS);
        match tuning {
            Some(tuning) => format!("{number} {}", key_name(tuning.nearest_key)),
            None => number,
        }
    }
}

/// A length of time, such as `2.5 ms`, `310 ms` or `1.25 s`.
pub fn time(milliseconds: f64) -> String {
    match heard(milliseconds).abs() {
        ..10.0 => format!("{} ms", round_to(milliseconds, 1)),
        ..MILLISECONDS_PER_SECOND => format!("{} ms", round_to(milliseconds, 0)),
        _ => format!("{} s", heard(milliseconds / MILLISECONDS_PER_SECOND)),
    }
}

/// Rounded to the digits that are heard, and to no more than two decimals.
fn heard(number: f64) -> f64 {
    let decimals = HEARD_DIGITS - 1 - number.abs().max(1.0).log10().floor() as i32;
    let step = 10_f64.powi((-decimals).max(0));
    round_to(number / step, decimals.max(0) as usize) * step
}
