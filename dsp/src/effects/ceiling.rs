//! The last stage of every output, which keeps it finite and within full scale.

use crate::parts::level::peak;

/// The amplitude, −0.5 dBFS, up to which the ceiling changes nothing.
pub const CEILING_KNEE: f32 = 0.944_061;

/// Bends whatever is above the knee towards full scale, and returns the peak before that: an
/// infinite one if any sample is not a number.
#[inline(always)]
pub fn limit(samples: &mut [f32]) -> f32 {
    const HEADROOM: f32 = 1.0 - CEILING_KNEE;
    let peak = peak(samples);
    // A subnormal sample would slow down whatever comes after the plugin.
    // One comparison finds it sooner than `is_subnormal` does.
    for sample in &mut *samples {
        *sample = if sample.abs() < f32::MIN_POSITIVE {
            0.0
        } else {
            *sample
        };
    }
    if peak <= CEILING_KNEE {
        return peak;
    }
    for sample in samples {
        let excess = (sample.abs() - CEILING_KNEE) / HEADROOM;
        if !excess.is_finite() {
            *sample = 0.0;
        } else if excess > 0.0 {
            *sample = (CEILING_KNEE + HEADROOM * excess / (1.0 + excess)).copysign(*sample);
        }
    }
    peak.min(f32::INFINITY)
}
