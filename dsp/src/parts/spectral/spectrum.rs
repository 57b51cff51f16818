//! The bins of one frame, and noise to put in them.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

use crate::parts::chunk::{Chunk, LANES, WIDE};
use crate::parts::elementary::{nearest, whole};
use crate::parts::noise::{draw, scramble};

/// Bins are about as wide at every rate, so this many always reach past hearing.
pub(super) const BINS: usize = 512;

/// Noise is read from a table, at one of this many places. Read from another, it is the same noise
/// at other frequencies, and so unrelated.
const NOISE_PLACES: usize = 4096;

/// The most numbers that one reading gives.
const NOISE_RUN: usize = 2048;

/// Which of them goes to the first bin. Stored bodies were fitted with the knock that this gives.
const NOISE_LEAD: usize = 12;

static NOISE: LazyLock<Box<[f32]>> = LazyLock::new(|| {
    let uniform = |index| draw(0, index as u64) as i32 as f32 / i32::MAX as f32;
    let noise = (0..NOISE_PLACES + NOISE_RUN).map(|index| 3_f32.sqrt() * uniform(index));
    noise.collect()
});

/// Unrelated numbers with a variance of 1, spread evenly. The low twelve bits choose them.
#[inline(always)]
pub fn white(bits: u64) -> &'static [f32] {
    &NOISE[bits as usize % NOISE_PLACES..][..NOISE_RUN]
}

/// A value for each bin.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Profile(pub(super) [f32; BINS + WIDE]);

impl Profile {
    pub const ZERO: Self = Self([0.0; _]);

    /// Draws straight lines through `values` at these rising frequencies, in bins, and level ones
    /// beyond them.
    #[inline(always)]
    pub fn draw<S: Simd, const N: usize>(&mut self, simd: S, bins: &[f32; N], values: &[f32; N]) {
        let (mut starts, mut pasts, mut slopes) = ([0; N], [0.0; N], [0.0; N]);
        for point in 0..N {
            let place = bins[point].min(BINS as f32 - 1.0);
            let next = nearest(place + 0.5);
            (starts[point], pasts[point]) = (whole(next), next - place);
        }
        for point in 0..N - 1 {
            slopes[point] = (values[point + 1] - values[point]) / (bins[point + 1] - bins[point]);
        }
        let ramp = f32x16::from_slice(simd, &Chunk::RAMP.0[..WIDE]);
        // What is written beyond a line's end is overwritten by the next.
        let (mut start, mut line, mut step) = (0, f32x16::splat(simd, values[0]), 0.0);
        for point in 0..=N {
            let end = starts.get(point).map_or(BINS, |start| *start as usize);
            while start < end {
                line.store_slice(&mut self.0[start % BINS..][..WIDE]);
                (start, line) = (start + WIDE, line + step);
            }
            let point = point % N;
            start = end;
            line = (ramp + pasts[point]).mul_add(slopes[point], values[point]);
            step = slopes[point] * WIDE as f32;
        }
    }

    /// Makes it 0 at 0 Hz.
    pub fn drop_offset(&mut self) {
        self.0[0] = 0.0;
    }
}

/// [`LANES`] neighbouring bins, each as its real and its imaginary part.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Bins(pub [f32; WIDE]);

impl Bins {
    pub const ZERO: Self = Self([0.0; WIDE]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, more: f32x16<S>) {
        self.0 = (self.load(more.simd) + more).to_array();
    }
}

/// Both halves, as far up as they have sound. The first entry lies below 0 Hz, where the lobes of
/// the lowest tones reach.
#[derive(Clone, Debug, Default)]
pub struct Spectrum(pub(super) ArrayVec<[Bins; 2], { 1 + BINS / LANES }>);

impl Spectrum {
    /// Adds noise up to a frequency in bins. Its mean square in each is twice the square of `size`
    /// times `colour`. `stride` is the width of a bin beside one at 48 kHz: it keeps each random number
    /// at its own frequency, so that a short burst is much the same at every rate.
    #[inline(always)]
    pub fn add_noise<S: Simd>(
        &mut self,
        simd: S,
        [size, colour]: [&Profile; 2],
        top_bins: f32,
        stride: f32,
        bits: u64,
    ) {
        let vectors = (top_bins as usize).min(BINS).div_ceil(WIDE);
        let missing = (1 + 2 * vectors).saturating_sub(self.0.len());
        self.0.extend(std::iter::repeat_n([Bins::ZERO; 2], missing));
        let noises = [
            [white(bits), white(bits >> 16)],
            [white(bits >> 32), white(bits >> 48)],
        ];
        // Without new signs, the few stretches of the table would give every frame the same ripple.
        let signs = white(scramble(bits));
        let pairs = self.0[1..].as_chunks_mut::<2>().0;
        for (index, [low, high]) in pairs.iter_mut().take(vectors).enumerate() {
            let start = index * WIDE;
            let size = wide(simd, &size.0, start) * wide(simd, &colour.0, start);
            let first = usize::from(whole((start + NOISE_LEAD) as f32 * stride)) % (NOISE_RUN / 2);
            let size = size.copysign(wide(simd, signs, first));
            for (half, [real, imaginary]) in noises.into_iter().enumerate() {
                let (lower, higher) = (size * wide(simd, real, first))
                    .interleave(size * wide(simd, imaginary, first));
                low[half].add(lower);
                high[half].add(higher);
            }
        }
    }
}

#[inline(always)]
fn wide<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[start..][..WIDE])
}
