//! Brings steps at a stride up to the host's rate, by eight-point Lagrange interpolation. A partial
//! that turns one radian in a step is off by −60 dB, and each octave lower is 48 dB better.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use crate::parts::lagrange;
use crate::parts::lanes::{LANES, Lanes};

/// The most samples that are worked out at once. At the host's rate it is only a chunk, which is as
/// many as the upper modes can foresee.
pub const MAX_BATCH: usize = 256;
pub const MAX_STRIDE: usize = 32;
const HISTORY: usize = BEHIND * MAX_STRIDE;
/// The steps that a sample needs from before its own, and from after it.
pub const BEHIND: usize = 3;
pub const AHEAD: usize = 4;
/// The steps that one vector of samples reads. At a stride of 2 it spans four steps.
const TAPS: usize = BEHIND + AHEAD + LANES / 2;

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
    let weights = lagrange::weights((sample % stride) as f64 / stride as f64);
    let point = tap.checked_sub(sample / stride);
    point
        .and_then(|point| weights.get(point))
        .copied()
        .unwrap_or(0.0)
}

/// A signal at the host's rate: the present batch, and enough of the past to start any stride.
#[derive(Debug)]
pub struct Track([f32; HISTORY + MAX_BATCH]);

impl Track {
    /// Silence. This also builds the weights, so that a hit never has to.
    pub fn new() -> Self {
        LazyLock::force(&WEIGHTS);
        Self([0.0; HISTORY + MAX_BATCH])
    }

    pub fn samples(&self) -> &[f32] {
        &self.0[HISTORY..]
    }

    /// Turns the first `samples` of the batch into the past.
    pub fn advance(&mut self, samples: usize) {
        self.0.copy_within(samples..samples + HISTORY, 0);
    }

    /// Makes the batch from its steps. Above a stride of 1, they run [`AHEAD`] steps past its end.
    pub fn fill(&mut self, level: Level, stride: usize, steps: impl Iterator<Item = f32>) {
        let (past, batch) = self.0.split_at_mut(HISTORY);
        if stride == 1 {
            return batch
                .iter_mut()
                .zip(steps)
                .for_each(|(sample, step)| *sample = step);
        }
        let mut all = [0.0; MAX_BATCH / 2 + TAPS];
        let (behind, own) = all.split_at_mut(BEHIND);
        for (step, sample) in behind
            .iter_mut()
            .zip(past[HISTORY - BEHIND * stride..].iter().step_by(stride))
        {
            *step = *sample;
        }
        own.iter_mut()
            .zip(steps)
            .for_each(|(place, step)| *place = step);
        dispatch!(level, simd => raise(simd, stride, &all, batch));
    }
}

/// `steps[BEHIND]` falls on the first sample. There must be [`TAPS`] steps from each sample's own.
#[inline(always)]
fn raise<S: Simd>(simd: S, stride: usize, steps: &[f32], samples: &mut [f32]) {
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
                    (sample - (index as f32 / stride as f32).sin()).abs() < 1e-3,
                    "stride {stride}"
                );
            }
        }
    }
}
