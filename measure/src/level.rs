//! Levels of signals, and of the differences between them.

/// The largest magnitude. NaN if any sample is.
pub fn peak(samples: &[f32]) -> f32 {
    let magnitudes = samples.iter().map(|sample| sample.abs());
    magnitudes.max_by(f32::total_cmp).unwrap_or(0.0)
}

/// The sum of the squares.
pub fn energy(samples: &[f32]) -> f64 {
    samples.iter().map(|&x| f64::from(x).powi(2)).sum()
}

/// The mean power, in decibels below full scale.
pub fn rms_db(samples: &[f32]) -> f64 {
    10.0 * (energy(samples) / samples.len() as f64).log10()
}

/// The energy of the difference between two equally long signals, in decibels relative to the
/// reference's.
pub fn residual_db(reference: &[f32], candidate: &[f32]) -> f64 {
    assert_eq!(reference.len(), candidate.len(), "lengths differ");
    let difference: Vec<f32> = reference
        .iter()
        .zip(candidate)
        .map(|(a, b)| a - b)
        .collect();
    10.0 * (energy(&difference) / energy(reference)).log10()
}
