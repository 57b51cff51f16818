//! Eight numbers in memory, ready to be loaded as a vector.

use fearless_simd::{f32x8, prelude::*};

pub use super::chunk::LANES;
use super::element_wise::element_wise;

/// Its operators serve work that is done once a hit or once a chunk. The kernel loads vectors.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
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

    /// The cosine of whole turns, within 2e-7 of that of the rounded argument.
    #[inline(always)]
    pub fn cos_turns(self) -> Self {
        self.map(|turns| {
            let x = std::f32::consts::TAU * (0.25 - (turns - nearest(turns)).abs());
            x * sinc_of_square(x * x)
        })
    }

    /// sin(x)/x, within 2e-7 up to a quarter turn.
    #[inline(always)]
    pub fn sinc(self) -> Self {
        self.map(|x| sinc_of_square(x * x))
    }

    /// 2 to this power, within 3 parts in 10 million. It stops falling at 2⁻¹²⁶.
    #[inline(always)]
    pub fn exp2(self) -> Self {
        self.map(|power| {
            let power = power.clamp(-126.0, 126.0);
            let whole = nearest(power);
            let x = (power - whole) * std::f32::consts::LN_2;
            let series = 1.0 + x * quintic(x, [1.0, 2.0, 6.0, 24.0, 120.0, 720.0]);
            series * f32::from_bits((whole + ROUNDER).to_bits().wrapping_add(127) << 23)
        })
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

/// Adding this pushes a number's fraction out of an `f32`, and leaves its whole part in the low bits.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

#[inline(always)]
fn nearest(value: f32) -> f32 {
    (value + ROUNDER) - ROUNDER
}

#[inline(always)]
fn sinc_of_square(square: f32) -> f32 {
    quintic(
        square,
        [1.0, -6.0, 120.0, -5040.0, 362_880.0, -39_916_800.0],
    )
}

/// The sum of `x`'s powers from 0 to 5, each over its divisor. Estrin's order has half the latency
/// of Horner's, and latency is what tuning a bank waits on.
#[inline(always)]
fn quintic(x: f32, divisors: [f32; 6]) -> f32 {
    let pair = |at: usize| divisors[at].recip() + x * divisors[at + 1].recip();
    let square = x * x;
    pair(0) + (square * pair(2) + square * square * pair(4))
}

/// The vector with its halves exchanged.
#[inline(always)]
pub fn swapped<S: Simd>(vector: f32x8<S>) -> f32x8<S> {
    let (low, high) = vector.split();
    high.combine(low)
}

element_wise!(Lanes: Add::add, Sub::sub, Mul::mul, Div::div);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_approximations_are_within_their_stated_errors() {
        for x in (-4000..4000).map(|step| step as f32 / 311.0) {
            let (lanes, exact) = (Lanes::splat(x), f64::from(x));
            let cosine = f64::from(lanes.cos_turns().0[0]);
            assert!(
                (cosine - (std::f64::consts::TAU * exact).cos()).abs() < 2e-7,
                "at {x}"
            );
            assert!(
                (f64::from(lanes.exp2().0[0]) / exact.exp2() - 1.0).abs() < 3e-7,
                "at {x}"
            );
        }
    }
}
