//! Pitch, and distances between pitches.

use std::ops::Range;

use crate::spectrum::Spectrum;

/// The frequency of an excerpt's strongest partial within a band. It needs two cycles or more.
pub fn pitch_hz(samples: &[f32], rate_hz: f64, band_hz: Range<f64>) -> f64 {
    Spectrum::of_excerpt(samples, rate_hz).peak_hz(band_hz)
}

/// How far `hz` is above `reference_hz`, in hundredths of a semitone.
pub fn cents(hz: f64, reference_hz: f64) -> f64 {
    1200.0 * (hz / reference_hz).log2()
}
