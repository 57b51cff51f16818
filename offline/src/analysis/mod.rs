//! Measurements of a hit, and the distance between two.
//!
//! Every function takes mono samples at [`RATE_HZ`] that start at the hit's onset, and counts
//! them as silent after their end.

pub mod bands;
mod distance;
pub mod drum;
mod features;
mod fir;
pub mod glide;
mod level;
mod line;
mod partials;
pub mod plot;
pub mod series;
mod spectrum;
pub mod timbre;

pub use distance::{Distance, Term};
pub use features::Features;
pub use level::{energy, envelope, peak, power_db};
pub use partials::{Partial, partials};
pub use spectrum::strongest_partial_hz;
pub(crate) use spectrum::{LOWEST_HZ, Spectrum, strongest_partial, sustain};

use crate::recording::RATE_HZ;

/// A fall of 60 dB, in nepers.
const SIXTY_DB: f64 = 3.0 * std::f64::consts::LN_10;

/// How far `hz` is above `reference_hz`, in hundredths of a semitone.
pub fn cents(hz: f64, reference_hz: f64) -> f64 {
    1200.0 * (hz / reference_hz).log2()
}

/// The number of samples in a time.
pub(crate) const fn samples_in(seconds: f64) -> usize {
    (seconds * RATE_HZ).round() as usize
}
