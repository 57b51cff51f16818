//! What is known of one partial.

use serde::Serialize;

use crate::signal::level::power_db;

/// One decaying tone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Partial {
    /// Where it settles, after any glide.
    pub frequency_hz: f64,
    /// Its amplitude relative to full scale, with its decay traced back to the onset.
    pub level_db: f64,
    /// The time that it takes to fall by 60 dB.
    pub t60_seconds: f64,
}

impl Partial {
    /// Its energy over all time, relative to a partial at full scale with a T60 of a second.
    pub fn energy_db(&self) -> f64 {
        self.level_db + power_db(self.t60_seconds)
    }
}
