//! Weighted sums of samples: windows, and lowering the rate.

use std::f64::consts::{PI, TAU};

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

use super::units::RATE_HZ;

/// The low-pass filter reaches this many of the new samples to either side.
const REACH: usize = 8;

/// That filter is flat, and lets nothing alias, up to this share of the new rate.
const CLEAN_SHARE: f64 = 0.25;

/// The sum of the products of two equally long slices.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    dispatch!(Level::new(), simd => dot_in(simd, a, b))
}

#[inline(always)]
fn dot_in<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    let mut sums = f32x16::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sums = f32x16::load_array_ref(simd, a).mul_add(f32x16::load_array_ref(simd, b), sums);
    }
    let (low, high) = sums.split();
    let rest: f32 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    (low + high).to_array().iter().sum::<f32>() + rest
}

/// The cosine of one turn, at the middle of each of `length` steps.
fn one_turn(length: usize) -> impl Iterator<Item = f64> {
    let step = TAU / length as f64;
    let (mut before, mut now, twice) = ((step / 2.0).cos(), (step / 2.0).cos(), 2.0 * step.cos());
    (0..length).map(move |_| {
        (before, now) = (now, twice * now - before);
        before
    })
}

/// The Hann window, whose main lobe reaches two bins to either side.
pub fn hann(length: usize) -> impl Iterator<Item = f64> {
    one_turn(length).map(|cosine| 0.5 - 0.5 * cosine)
}

/// Nuttall's four-term window, whose main lobe reaches four bins, with the rest 93 dB down.
pub fn nuttall(length: usize) -> impl Iterator<Item = f64> {
    one_turn(length).map(|c| {
        let (second, third) = (2.0 * c * c - 1.0, c * (4.0 * c * c - 3.0));
        0.355_768 - 0.487_396 * c + 0.144_232 * second - 0.012_604 * third
    })
}

/// A hit at a whole fraction of [`RATE_HZ`], with no delay.
pub struct Decimated {
    pub samples: Vec<f32>,
    pub rate_hz: f64,
}

impl Decimated {
    /// At the lowest rate that keeps everything up to `top_hz` as it was.
    pub fn new(samples: &[f32], top_hz: f64) -> Self {
        let factor = ((CLEAN_SHARE * RATE_HZ / top_hz) as usize).max(1);
        let rate_hz = RATE_HZ / factor as f64;
        if factor == 1 {
            let samples = samples.to_vec();
            return Self { samples, rate_hz };
        }
        let half = REACH * factor;
        let taps = nuttall(2 * half + 1).enumerate().map(|(index, weight)| {
            let angle = PI * (index as f64 - half as f64) / factor as f64;
            let sinc = if index == half {
                1.0
            } else {
                angle.sin() / angle
            };
            (weight * sinc / factor as f64) as f32
        });
        let taps = Vec::from_iter(taps);
        let filtered = (0..samples.len()).step_by(factor).map(|centre| {
            let taps = &taps[half.saturating_sub(centre)..];
            let stretch = &samples[centre.saturating_sub(half)..];
            let length = taps.len().min(stretch.len());
            dot(&taps[..length], &stretch[..length])
        });
        let samples = filtered.collect();
        Self { samples, rate_hz }
    }
}
