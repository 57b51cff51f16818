//! The fixed run of samples that every part computes at once.
//!
//! A voice counts chunks from its own hit, so its sound cannot depend on the host's block size.
//! The arithmetic here is always inlined into a dispatched function, where the compiler turns it
//! into the widest vectors that the processor has.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x8, f32x16, prelude::*};

use super::element_wise::{element_wise, elementary_methods};

/// Samples in a chunk: short enough to serve as the control rate (0.67 ms at 48 kHz).
pub const CHUNK: usize = 32;

/// The most samples that the engine renders at a time, and the grid on which it looks at knobs.
pub const RUN: usize = 8 * CHUNK;

/// Samples in a vector.
pub const LANES: usize = 8;

/// Numbers in the widest vector, which narrower processors take in parts.
pub const WIDE: usize = 16;

/// [`RUN`] consecutive samples.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Run(pub [f32; RUN]);

impl Run {
    pub const SILENCE: Self = Self([0.0; RUN]);
}

/// [`CHUNK`] consecutive samples.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Chunk(pub [f32; CHUNK]);

impl Chunk {
    pub const SILENCE: Self = Self([0.0; CHUNK]);

    /// 0, 1, 2…
    pub const RAMP: Self = {
        let mut ramp = Self::SILENCE;
        let mut index = 0;
        while index < CHUNK {
            ramp.0[index] = index as f32;
            index += 1;
        }
        ramp
    };

    /// A straight line that would reach `to` at the next chunk's first sample.
    #[inline(always)]
    pub fn line(from: f32, to: f32) -> Self {
        Self::RAMP * ((to - from) / CHUNK as f32) + from
    }

    /// The samples, a vector's worth at a time.
    #[inline(always)]
    pub fn vectors(&mut self) -> &mut [[f32; LANES]] {
        self.0.as_chunks_mut().0
    }

    #[inline(always)]
    pub fn from_vectors<S: Simd>(vectors: [f32x8<S>; CHUNK / LANES]) -> Self {
        let mut chunk = Self::SILENCE;
        for (samples, vector) in chunk.vectors().iter_mut().zip(vectors) {
            vector.store_array(samples);
        }
        chunk
    }

    #[inline(always)]
    pub fn from_halves<S: Simd>(early: f32x16<S>, late: f32x16<S>) -> Self {
        bytemuck::must_cast([early.to_array(), late.to_array()])
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let vectors = self.0.as_chunks::<LANES>().0.iter();
        let sums = vectors.fold([0.0; LANES], |sums, next| {
            std::array::from_fn(|lane| sums[lane] + next[lane])
        });
        sums.iter().sum()
    }

    /// The sum of the samples before each one, and the sum of them all.
    #[inline(always)]
    pub fn running_sums<S: Simd>(mut self, simd: S) -> (Self, f32) {
        /// Any vector's worth of this is a step from 0 to 1.
        static STEP: [[f32; LANES]; 2] = [[0.0; LANES], [1.0; LANES]];
        let mut total = 0.0;
        for vector in self.vectors() {
            let mut sums = f32x8::splat(simd, 0.0);
            for (lane, &sample) in vector[..LANES - 1].iter().enumerate() {
                let later = &STEP.as_flattened()[LANES - 1 - lane..][..LANES];
                sums = f32x8::from_slice(simd, later).mul_add(sample, sums);
            }
            let own = sums.to_array()[LANES - 1] + vector[LANES - 1];
            *vector = (sums + total).to_array();
            total += own;
        }
        (self, total)
    }

    /// The chunk whose samples are the sums across each of `vectors`.
    #[inline(always)]
    pub fn from_sums<S: Simd>(vectors: &[f32x8<S>; CHUNK]) -> Self {
        let mut pairs = [vectors[0].combine(vectors[0]); WIDE];
        for (index, pair) in pairs.iter_mut().enumerate() {
            *pair = vectors[index].combine(vectors[index + WIDE]);
        }
        Self::from_paired_sums(&pairs)
    }

    /// The same, where each of the early ones has the one half a chunk later beside it. It adds by
    /// transposition, and until its last step keeps to blocks of four, within which shuffles are quick.
    #[inline(always)]
    pub fn from_paired_sums<S: Simd>(pairs: &[f32x16<S>; WIDE]) -> Self {
        /// In each block, lanes of the first where the pattern is 1, and otherwise of the second.
        #[inline(always)]
        fn pick<S: Simd>(pattern: [f32; 4], first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
            let pattern = f32x16::block_splat(f32x4::load_array(first.simd, pattern));
            pattern.simd_gt(0.0).select(first, second)
        }
        /// Two parts of each one's sum, in alternate lanes.
        #[inline(always)]
        fn add_two<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
            const EVEN: [f32; 4] = [1.0, 0.0, 1.0, 0.0];
            let others = pick(EVEN, b, a);
            pick(EVEN, a, b) + others.slide_within_blocks::<1>(others)
        }
        #[inline(always)]
        fn add_four<S: Simd>(v: &[f32x16<S>]) -> (f32x8<S>, f32x8<S>) {
            let (a, b) = (add_two(v[0], v[1]), add_two(v[2], v[3]));
            (pick([1.0, 1.0, 0.0, 0.0], a, b) + a.slide_within_blocks::<2>(b)).split()
        }
        #[inline(always)]
        fn add_blocks<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
            let (a, b) = (a.split(), b.split());
            a.0.combine(b.0) + a.1.combine(b.1)
        }
        let (a, b) = (add_four(&pairs[..4]), add_four(&pairs[4..8]));
        let (c, d) = (add_four(&pairs[8..12]), add_four(&pairs[12..]));
        Self::from_vectors([
            add_blocks(a.0, b.0),
            add_blocks(c.0, d.0),
            add_blocks(a.1, b.1),
            add_blocks(c.1, d.1),
        ])
    }
}

element_wise!(Chunk: Add::add, Sub::sub, Mul::mul, Div::div);
elementary_methods!(Chunk: tanh = tanh, sine = sine, cosine = cosine, exp2 = exp2, log2 = log2);
