//! Levels, and level over time.

use super::fir::dot;
use super::units::samples_in;

/// Stands in for no power at all, which has no level: -200 dB.
const LEAST_POWER: f64 = 1e-20;

/// The largest magnitude.
pub fn peak(samples: &[f32]) -> f32 {
    // Magnitudes are in the same order as their bits, and a maximum of integers vectorises.
    let bits = samples.iter().map(|sample| sample.abs().to_bits());
    f32::from_bits(bits.fold(0, u32::max))
}

/// The sum of the squares.
pub fn energy(samples: &[f32]) -> f64 {
    /// Short enough for a sum in single precision to keep six digits.
    const BLOCK: usize = 1024;
    let blocks = samples.chunks(BLOCK);
    blocks.map(|block| f64::from(dot(block, block))).sum()
}

/// The energy of a hit's first second, in decibels.
pub fn loudness_db(hit: &[f32]) -> f64 {
    power_db(energy(&hit[..hit.len().min(samples_in(1.0))]))
}

/// The mean power in consecutive frames. Silence fills out the last.
pub fn envelope(samples: &[f32], frame_samples: usize) -> Vec<f32> {
    let power = |frame| (energy(frame) / frame_samples as f64) as f32;
    samples.chunks(frame_samples).map(power).collect()
}

/// A power, or a ratio of powers, in decibels. It is never under -200.
pub fn power_db(power: f64) -> f64 {
    10.0 * power.max(LEAST_POWER).log10()
}

/// The reverse of [`power_db`].
pub fn power_of(level_db: f64) -> f64 {
    10_f64.powf(level_db / 10.0)
}

/// The amplitude of a level, or the gain of a change in level.
pub fn amplitude_of(level_db: f64) -> f64 {
    10_f64.powf(level_db / 20.0)
}
