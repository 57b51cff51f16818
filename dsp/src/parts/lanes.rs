//! Eight numbers in memory, ready to be loaded as a vector.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};

pub use super::chunk::LANES;
use super::element_wise::{element_wise, elementary_methods};

/// Its operators serve work that is done once a hit or once a chunk. The kernel loads vectors.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);

    pub const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn of<S: Simd>(vector: f32x8<S>) -> Self {
        Self(vector.to_array())
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.map(f32::sqrt)
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d, ..] = (self + self.swapped()).0;
        (a + c) + (b + d)
    }

    /// With its halves exchanged.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane ^ (LANES / 2)]))
    }
}

/// The vector with its halves exchanged.
#[inline(always)]
pub fn swapped<S: Simd>(vector: f32x8<S>) -> f32x8<S> {
    let (low, high) = vector.split();
    high.combine(low)
}

/// For a loop over rows that are vectors already. The compiler may otherwise make its vectors across
/// the rows, and gather every number for them, which is several times slower.
#[inline(always)]
pub fn one_row_at_a_time() {
    std::hint::black_box(());
}

element_wise!(Lanes: Add::add, Sub::sub, Mul::mul, Div::div);
elementary_methods!(Lanes: cos_turns = cosine, sinc = sinc, exp2 = exp2);
