//! Peaks, sums and decibels.

/// The bottom of every fader, which is silence.
const SILENT_DB: f64 = -60.0;

/// The largest magnitude, or NaN if any sample is.
#[inline(always)]
pub fn peak(samples: &[f32]) -> f32 {
    // Magnitudes order like their bits, NaN last, and a maximum of integers vectorises.
    let bits = samples.iter().map(|sample| sample.abs().to_bits() as i32);
    f32::from_bits(bits.fold(0, i32::max) as u32)
}

/// The amplitude that a fader gives.
pub fn gain_of(level_db: f64) -> f32 {
    if level_db <= SILENT_DB {
        0.0
    } else {
        amplitude_of(level_db)
    }
}

/// The amplitude of a level, however low.
pub fn amplitude_of(level_db: f64) -> f32 {
    10_f64.powf(level_db / 20.0) as f32
}

/// Adds samples to `out`.
#[inline(always)]
pub fn add(samples: &[f32], out: &mut [f32]) {
    for (out, sample) in out.iter_mut().zip(samples) {
        *out += sample;
    }
}
