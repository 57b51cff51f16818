//! The last stage of every output, which keeps it finite and within full scale.

/// The amplitude, −0.5 dBFS, up to which the ceiling changes nothing.
pub const CEILING_KNEE: f32 = 0.944_061;

/// The largest magnitude, or NaN if any sample is.
pub(super) fn peak(samples: &[f32]) -> f32 {
    // Magnitudes order like their bits, NaN last, and a maximum of integers vectorises.
    let bits = samples.iter().map(|sample| sample.abs().to_bits() as i32);
    f32::from_bits(bits.fold(0, i32::max) as u32)
}

/// Bends whatever is above the knee towards full scale, and returns the peak before that.
pub(super) fn limit(samples: &mut [f32]) -> f32 {
    const HEADROOM: f32 = 1.0 - CEILING_KNEE;
    let peak = peak(samples);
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
    peak
}
