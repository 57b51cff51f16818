//! A run of samples as mid and side.

use fearless_simd::{f32x8, prelude::*};
use num_complex::Complex32;

use crate::hit::Width;
use crate::parts::aligned::Aligned;
use crate::parts::lanes::LANES;

/// While a sound is in mono, the side is left alone.
#[derive(Clone, Debug, Default)]
pub struct Sides(pub [Aligned<f32>; 2]);

impl Sides {
    pub fn new(length: usize) -> Self {
        Self([(); 2].map(|()| Aligned::zeros(length)))
    }

    pub fn length(&self) -> usize {
        self.0[0].len()
    }

    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(|side| side.fill(0.0));
    }

    /// The mid, and the side too in stereo.
    #[inline(always)]
    pub fn of(&mut self, width: Width) -> &mut [Aligned<f32>] {
        &mut self.0[..=width as usize]
    }

    /// Takes its samples from `start` on in a frame. In stereo the mid is the real parts and the side
    /// the imaginary. In mono each part is a sample.
    #[inline(always)]
    pub fn unpack<S: Simd>(&mut self, simd: S, frame: &[Complex32], start: usize, width: Width) {
        let [mid, side] = self.0.each_mut().map(|it| it.as_chunks_mut::<LANES>().0);
        if width == Width::Mono {
            let mid = mid.as_flattened_mut();
            return mid.copy_from_slice(&bytemuck::cast_slice(frame)[start..][..mid.len()]);
        }
        let samples = frame[start..].as_chunks::<LANES>().0;
        for ((mid, side), samples) in mid.iter_mut().zip(side).zip(samples) {
            let (early, late) = bytemuck::cast_slice(samples).split_at(LANES);
            let (real, imaginary) =
                f32x8::from_slice(simd, early).deinterleave(f32x8::from_slice(simd, late));
            real.store_array(mid);
            imaginary.store_array(side);
        }
    }
}

/// The sum of the squares of a whole number of vectors.
#[inline(always)]
pub fn energy<S: Simd>(simd: S, samples: &[f32]) -> f32 {
    let mut sum = f32x8::splat(simd, 0.0);
    for samples in samples.as_chunks().0 {
        let samples = f32x8::load_array_ref(simd, samples);
        sum = samples.mul_add(samples, sum);
    }
    sum.reduce_sum()
}
