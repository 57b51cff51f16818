//! Brings steps at a stride up to the host's rate, by eight-point Lagrange interpolation. A partial
//! that turns one radian in a step is off by −62 dB, and each octave lower is 48 dB better.

use std::sync::LazyLock;

use fearless_simd::{f32x8, prelude::*};

use super::lanes::{LANES, Lanes};

pub const MAX_STRIDE: usize = 32;
/// The steps that a sample needs from before its own, and from after it.
pub const BEHIND: usize = 3;
pub const AHEAD: usize = 4;
/// The steps that one vector of samples reads. At a stride of 2 it spans four steps.
pub const TAPS: usize = BEHIND + AHEAD + LANES / 2;

/// For each stride from 1 up, the weights of each vector of samples until the pattern repeats.
static WEIGHTS: LazyLock<Vec<Vec<[Lanes; TAPS]>>> = LazyLock::new(|| {
    let of_stride = |stride: usize| {
        let vector = |index| {
            std::array::from_fn(|tap| {
                Lanes(std::array::from_fn(|lane| {
                    weight(stride, index * LANES + lane, tap)
                }))
            })
        };
        (0..stride.div_ceil(LANES)).map(vector).collect()
    };
    (0..=MAX_STRIDE.ilog2())
        .map(|power| of_stride(1 << power))
        .collect()
});

fn weight(stride: usize, sample: usize, tap: usize) -> f32 {
    let time = BEHIND as f64 + sample as f64 / stride as f64;
    let points = sample / stride..=sample / stride + BEHIND + AHEAD;
    if !points.contains(&tap) {
        return 0.0;
    }
    let others = points
        .filter(|&point| point != tap)
        .map(|point| point as f64);
    others
        .map(|point| (time - point) / (tap as f64 - point))
        .product::<f64>() as f32
}

/// Builds the weights, so that a hit never has to.
pub fn prepare() {
    LazyLock::force(&WEIGHTS);
}

/// `steps[BEHIND]` falls on the first sample. There must be [`TAPS`] steps from each sample's own.
#[inline(always)]
pub fn raise<S: Simd>(simd: S, stride: usize, steps: &[f32], samples: &mut [f32]) {
    let pattern = &WEIGHTS[stride.ilog2() as usize];
    for (index, samples) in samples.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let steps = &steps[(index * LANES) >> stride.ilog2()..][..TAPS];
        let mut sum = f32x8::splat(simd, 0.0);
        for (weights, &step) in pattern[index & (pattern.len() - 1)].iter().zip(steps) {
            sum = weights.load(simd).mul_add(step, sum);
        }
        *samples = sum.to_array();
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn a_radian_a_step_is_within_the_stated_error() {
        let steps: Vec<f32> = (0..200)
            .map(|step| (step as f32 - BEHIND as f32).sin())
            .collect();
        for stride in [2, 4, 8, 16, 32] {
            let mut samples = [0.0; 256];
            dispatch!(Level::new(), simd => raise(simd, stride, &steps, &mut samples));
            for (index, sample) in samples.into_iter().enumerate() {
                assert!(
                    (sample - (index as f32 / stride as f32).sin()).abs() < 8e-4,
                    "stride {stride}"
                );
            }
        }
    }
}
