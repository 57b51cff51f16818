//! Eight numbers in memory, ready to be loaded as a vector.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{f32x8, prelude::*};

pub const LANES: usize = 8;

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

    #[inline(always)]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self(self.0.map(change))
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

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (value, other) in self.0.iter_mut().zip(other.0) {
                    *value = value.$method(other);
                }
                self
            }
        }

        impl $name<f32> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(other))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);
