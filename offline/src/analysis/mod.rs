//! Measurements of a hit, and the distance between two.
//!
//! Every function takes mono samples at [`RATE_HZ`](crate::recording::RATE_HZ) that start at the hit's onset, and counts
//! them as silent after their end.

mod distance;
pub mod drum;
mod features;
pub mod glide;
mod line;
mod partials;
pub mod plot;
pub mod series;
pub(crate) mod spectrum;
pub mod timbre;

pub use distance::{Distance, Term, envelope_distance_db, timbre_distance_db};
pub use features::Features;
pub use partials::{Partial, partials};
pub use spectrum::strongest_partial_hz;
pub(crate) use spectrum::{LOWEST_HZ, Spectrum, strongest_partial, sustain};

pub use crate::signal::bands;
pub use crate::signal::level::{amplitude_of, energy, envelope, loudness_db, peak, power_db};
pub use crate::signal::units::cents;
