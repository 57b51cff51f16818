//! Pitches as musicians name them. Middle C, key 60, is C4, as on a tuner.

use std::fmt;

const NAMES: [&str; 12] = [
    "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B",
];
const CONCERT_KEY: f64 = 69.0;
const CONCERT_HZ: f64 = 440.0;

/// The highest MIDI key.
pub const HIGHEST_KEY: u8 = 127;

/// Such as `F#2`.
pub fn key_name(key: u8) -> String {
    format!(
        "{}{}",
        NAMES[usize::from(key % 12)],
        i32::from(key / 12) - 1
    )
}

/// Whether a piano's key is black.
pub fn is_black(key: u8) -> bool {
    NAMES[usize::from(key % 12)].ends_with('#')
}

/// A key's pitch in equal temperament.
pub fn key_hz(key: u8) -> f64 {
    CONCERT_HZ * ((f64::from(key) - CONCERT_KEY) / 12.0).exp2()
}

/// A pitch as a tuner shows it.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The MIDI key that it is nearest to.
    pub nearest_key: u8,
    /// How far it is above that key.
    pub sharp_cents: f64,
}

impl Tuning {
    /// The tuning of a frequency.
    pub fn of(hz: f64) -> Self {
        let key = CONCERT_KEY + 12.0 * (hz / CONCERT_HZ).log2();
        let nearest_key = (key.round() as u8).min(HIGHEST_KEY);
        Self {
            nearest_key,
            sharp_cents: 100.0 * (key - f64::from(nearest_key)),
        }
    }
}

/// Such as `A1`, or `B1-49` for 49 cents below B1.
impl fmt::Display for Tuning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = key_name(self.nearest_key);
        match self.sharp_cents.round() {
            0.0 => write!(formatter, "{name}"),
            cents => write!(formatter, "{name}{cents:+}"),
        }
    }
}

/// The frequency of a name in lower case, such as `a1`, `f#2`, `bb0` or `b1-49`.
pub(super) fn named_hz(name: &str) -> Option<f64> {
    let letter = name.get(..1)?;
    let natural = NAMES
        .iter()
        .position(|known| known.eq_ignore_ascii_case(letter))?;
    let rest = &name[1..];
    let (accidental, rest) = (rest.strip_prefix(['#', '♯']).map(|rest| (1.0, rest)))
        .or(rest.strip_prefix(['b', '♭']).map(|rest| (-1.0, rest)))
        .unwrap_or((0.0, rest));
    let (octave, cents) = rest.split_at_checked(rest.find(|c: char| c.is_ascii_digit())? + 1)?;
    let cents: i8 = match cents.trim() {
        "" => 0,
        signed if signed.starts_with(['+', '-']) => signed.parse().ok()?,
        _ => return None,
    };
    let octaves = f64::from(octave.parse::<i8>().ok()?) + 1.0;
    let semitones = accidental + f64::from(cents) / 100.0;
    Some(key_hz(natural as u8) * (octaves + semitones / 12.0).exp2())
}
