//! Keys as musicians name them. Middle C, key 60, is C4, as on a tuner.

use batterhead_dsp::kit::Note;

const NAMES: [&str; 12] = [
    "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B",
];
const CONCERT_KEY: f64 = 69.0;
const CONCERT_HZ: f64 = 440.0;

pub const HIGHEST_KEY: u8 = 127;

pub fn key_name(key: u8) -> String {
    format!(
        "{}{}",
        NAMES[usize::from(key % 12)],
        i32::from(key / 12) - 1
    )
}

pub fn is_black(key: u8) -> bool {
    NAMES[usize::from(key % 12)].ends_with('#')
}

/// Such as `38 · D2`, or `snare-rim`.
pub fn note_name(note: Note) -> String {
    match note {
        Note::Key(key) => format!("{key} · {}", key_name(key)),
        Note::Articulation(articulation) => articulation.id().to_owned(),
    }
}

pub fn key_hz(key: u8) -> f64 {
    CONCERT_HZ * ((f64::from(key) - CONCERT_KEY) / 12.0).exp2()
}

/// A pitch as a tuner shows it.
#[derive(Clone, Copy)]
pub struct Tuning {
    pub nearest_key: u8,
    pub sharp_cents: f64,
}

impl Tuning {
    pub fn of(hz: f64) -> Self {
        let key = CONCERT_KEY + 12.0 * (hz / CONCERT_HZ).log2();
        let nearest_key = (key.round() as u8).min(HIGHEST_KEY);
        Self {
            nearest_key,
            sharp_cents: 100.0 * (key - f64::from(nearest_key)),
        }
    }
}
