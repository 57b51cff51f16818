//! The rates and lengths that are read.

use batterhead_dsp::hit::SAMPLE_RATES_HZ;

use crate::error::AudioError;

/// Longer than any cymbal rings, and short enough to turn a whole song away at once.
pub const MOST_SECONDS: f64 = 60.0;

/// A minute of six channels of 24 bits at 192 kHz fits in it.
pub const MOST_FILE_BYTES: usize = 256 << 20;

/// Refuses a number of frames, or their rate, past the limits.
pub fn check_size(length: usize, rate_hz: f64) -> Result<(), AudioError> {
    if !SAMPLE_RATES_HZ.contains(&rate_hz) {
        Err(AudioError::Rate(rate_hz))
    } else if length as f64 > MOST_SECONDS * rate_hz {
        Err(AudioError::TooLong {
            most_seconds: MOST_SECONDS,
        })
    } else {
        Ok(())
    }
}
