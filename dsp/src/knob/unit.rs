//! Units, and numbers that are written in them.

/// Enough to show a step of a fine drag, and few enough to read at a glance.
const SIGNIFICANT_DIGITS: i32 = 4;

/// A microsecond is the finest time that is shown, unless that would leave fewer than three digits.
const MOST_MILLISECOND_DECIMALS: usize = 3;
const FINEST_MILLISECONDS: f64 = 0.09995;

pub(super) const MILLISECONDS_PER_SECOND: f64 = 1e3;

pub(super) const METRES_PER_INCH: f64 = 0.0254;

/// The unit of a knob's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Unit {
    None,
    /// A factor on something else.
    Times,
    /// So many to one.
    Ratio,
    Hertz,
    Semitones,
    Milliseconds,
    Seconds,
    Metres,
    NewtonsPerMetre,
    Degrees,
    Percent,
    /// A percentage of the way to the right, or to the left below 0.
    Pan,
    Decibels,
}

impl Unit {
    /// What follows a number of this unit.
    const fn symbol(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Times => "×",
            Self::Ratio => ":1",
            Self::Hertz => "Hz",
            Self::Semitones => "st",
            Self::Milliseconds => "ms",
            Self::Seconds => "s",
            Self::Metres => "m",
            Self::NewtonsPerMetre => "N/m",
            Self::Degrees => "°",
            Self::Percent | Self::Pan => "%",
            Self::Decibels => "dB",
        }
    }

    /// A number, followed by the symbol.
    pub(super) fn after(self, number: &str) -> String {
        match self {
            Self::None | Self::Times | Self::Ratio | Self::Degrees => {
                format!("{number}{}", self.symbol())
            }
            _ => format!("{number} {}", self.symbol()),
        }
    }

    /// What a number is multiplied by when this suffix, in lower case, follows it.
    pub(super) fn factor_of(self, suffix: &str) -> Option<f64> {
        match (self, suffix) {
            (_, "") | (Self::Times, "x") | (Self::Degrees, "deg") => Some(1.0),
            (Self::Semitones, "semitone" | "semitones") | (Self::Seconds, "sec") => Some(1.0),
            _ if suffix.eq_ignore_ascii_case(self.symbol()) => Some(1.0),
            (_, "k") | (Self::Hertz, "khz") | (Self::NewtonsPerMetre, "kn/m") => Some(1e3),
            (Self::Milliseconds, "s" | "sec") => Some(MILLISECONDS_PER_SECOND),
            (Self::None, "%") | (Self::Metres, "cm") | (Self::Semitones, "ct" | "cents") => {
                Some(1e-2)
            }
            (Self::Metres, "mm") | (Self::Seconds, "ms") => Some(1e-3),
            (Self::Metres, "in" | "inch" | "inches" | "\"" | "”" | "″") => {
                Some(METRES_PER_INCH)
            }
            _ => None,
        }
    }

    /// A value as it is shown. `size` is the magnitude whose significant digits are kept. A time
    /// keeps its own, and is in milliseconds below a second.
    pub(super) fn round(self, value: f64, size: f64) -> Rounded {
        let to = |unit: Self, value: f64, decimals: usize| Rounded {
            number: round_to(value, decimals),
            decimals,
            unit,
        };
        match self {
            Self::Seconds => Self::Milliseconds.round(value * MILLISECONDS_PER_SECOND, size),
            Self::Milliseconds => {
                let most =
                    MOST_MILLISECOND_DECIMALS + usize::from(value.abs() < FINEST_MILLISECONDS);
                let decimals = significant_decimals(value).min(most);
                let seconds = value / MILLISECONDS_PER_SECOND;
                match round_to(value, decimals).abs() {
                    0.0 => to(self, 0.0, 0),
                    ..MILLISECONDS_PER_SECOND => to(self, value, decimals),
                    _ => to(Self::Seconds, seconds, significant_decimals(seconds)),
                }
            }
            Self::Decibels => to(self, value, 1),
            _ => to(self, value, significant_decimals(size)),
        }
    }
}

/// A number as it is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rounded {
    pub number: f64,
    pub decimals: usize,
    pub unit: Unit,
}

impl Rounded {
    pub fn text(self) -> String {
        (self.unit).after(&format!("{:.*}", self.decimals, self.number))
    }
}

fn significant_decimals(size: f64) -> usize {
    let decimals_at = |size: f64| {
        let leading_digit = size.abs().log10().floor() as i32;
        (SIGNIFICANT_DIGITS - 1)
            .saturating_sub(leading_digit)
            .clamp(0, 6) as usize
    };
    // Rounding may carry into a further digit, which must not change on a second trip.
    decimals_at(round_to(size, decimals_at(size)))
}

/// Adding zero turns −0 into 0.
pub(super) fn round_to(value: f64, decimals: usize) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    (value * scale).round() / scale + 0.0
}
