//! Doubles and halves the sample rate with two chains of all-pass sections (Valenzuela and
//! Constantinides, 1983). They delay the lows by three samples, where a linear-phase filter would
//! need dozens, so the plugin has no latency to report.
//!
//! At the doubled rate a frame holds two samples: the earlier left and right, then the later.

use fearless_simd::{f32x4, prelude::*};

use crate::parts::svf::Frame;

/// Elliptic, 70 dB down from 0.7 of the outer rate.
const UP: [Frame; 2] = [
    chains(0.079_866_4, 0.283_829_3),
    chains(0.545_323_7, 0.834_411_9),
];

/// Elliptic, 72 dB down from 0.524 of the outer rate.
const DOWN: [Frame; 4] = [
    chains(0.249_871_4, 0.071_715),
    chains(0.641_416_8, 0.458_879_9),
    chains(0.870_102, 0.777_139_1),
    chains(0.979_267_7, 0.933_023_1),
];

const fn chains(earlier: f32, later: f32) -> Frame {
    [earlier, earlier, later, later]
}

/// One change of rate. It holds the last input of each of its sections, and the last output.
#[derive(Clone, Copy)]
pub struct Chains<const N: usize>(pub [Frame; N]);

pub type Doubler = Chains<{ UP.len() + 1 }>;
pub type Halver = Chains<{ DOWN.len() + 1 }>;

impl<const N: usize> Default for Chains<N> {
    fn default() -> Self {
        Self([Frame::default(); N])
    }
}

impl Doubler {
    #[inline(always)]
    pub fn double<S: Simd>(&mut self, simd: S, frames: &[Frame], doubled: &mut [Frame]) {
        let mut memory = load(simd, &self.0);
        for (frame, out) in frames.iter().zip(doubled) {
            *out = all_pass(simd, &UP, &mut memory, *frame).to_array();
        }
        self.0 = store(memory);
    }
}

impl Halver {
    /// Hands on each sample at the outer rate, with its place, so that the next work can overlap.
    #[inline(always)]
    pub fn halve<S: Simd>(
        &mut self,
        simd: S,
        doubled: &[Frame],
        mut take: impl FnMut(usize, f32x4<S>),
    ) {
        let mut memory = load(simd, &self.0);
        for (place, frame) in doubled.iter().enumerate() {
            let chains = all_pass(simd, &DOWN, &mut memory, *frame);
            take(place, (chains + chains.slide::<2>(chains)) * 0.5);
        }
        self.0 = store(memory);
    }
}

#[inline(always)]
fn all_pass<S: Simd>(
    simd: S,
    sections: &[Frame],
    memory: &mut [f32x4<S>],
    frame: Frame,
) -> f32x4<S> {
    let mut signal = f32x4::load_array(simd, frame);
    for (index, &section) in sections.iter().enumerate() {
        let section = f32x4::load_array(simd, section);
        let early = signal.mul_add(section, memory[index]);
        memory[index] = signal;
        signal = memory[index + 1].mul_add(-section, early);
    }
    memory[sections.len()] = signal;
    signal
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, frames: &[Frame; N]) -> [f32x4<S>; N] {
    let mut vectors = [f32x4::splat(simd, 0.0); N];
    for (vector, frame) in vectors.iter_mut().zip(frames) {
        *vector = f32x4::load_array(simd, *frame);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd, const N: usize>(vectors: [f32x4<S>; N]) -> [Frame; N] {
    let mut frames = [Frame::default(); N];
    for (frame, vector) in frames.iter_mut().zip(vectors) {
        *frame = vector.to_array();
    }
    frames
}
