//! Signals with known partials and glides.

use std::f64::consts::TAU;

use batterhead_offline::analysis::{Features, Partial};
use batterhead_offline::recording::{RATE_HZ, Recording};

/// The time constant of every glide.
pub const GLIDE_SECONDS: f64 = 0.15;

pub const fn partial(frequency_hz: f64, level_db: f64, t60_seconds: f64) -> Partial {
    Partial {
        frequency_hz,
        level_db,
        t60_seconds,
    }
}

/// Modes in the ratios of an ideal membrane.
pub const TOM: [Partial; 4] = [
    partial(120.0, -8.0, 1.2),
    partial(191.2, -16.0, 0.9),
    partial(256.3, -20.0, 0.7),
    partial(318.4, -24.0, 0.5),
];

/// Decaying sines that all start sharp by the share `glide` of their frequency.
pub fn ring_at(rate_hz: f64, partials: &[Partial], glide: f64, seconds: f64) -> Vec<f32> {
    let sample = |index: usize| {
        let time = index as f64 / rate_hz;
        let warped = time - glide * GLIDE_SECONDS * (-time / GLIDE_SECONDS).exp_m1();
        let values = partials.iter().map(|partial| {
            let level_db = partial.level_db - 60.0 * time / partial.t60_seconds;
            10_f64.powf(level_db / 20.0) * (TAU * partial.frequency_hz * warped).sin()
        });
        values.sum::<f64>() as f32
    };
    (0..(seconds * rate_hz) as usize).map(sample).collect()
}

pub fn ring(partials: &[Partial], seconds: f64) -> Vec<f32> {
    ring_at(RATE_HZ, partials, 0.0, seconds)
}

/// The same white noise every time, between -1 and 1.
pub fn noise() -> impl Iterator<Item = f32> {
    let next = |state: &u64| {
        Some(
            state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1),
        )
    };
    std::iter::successors(Some(1), next).map(|state| (state >> 32) as i32 as f32 / i32::MAX as f32)
}

pub fn recording(samples: &[f32]) -> Recording {
    Recording::from_samples(samples, RATE_HZ).unwrap()
}

pub fn features(samples: &[f32]) -> Features {
    Features::of(&recording(samples))
}

#[track_caller]
pub fn assert_near(measured: f64, expected: f64, tolerance: f64) {
    assert!(
        (measured - expected).abs() <= tolerance,
        "{measured} is not {expected} ± {tolerance}"
    );
}
