//! The attack layer's noise: one xorshift64* stream (Vigna, 2016), in which a voice can leap ahead.

use std::sync::LazyLock;

const SEED: u64 = 0x9E37_79B9_7F4A_7C15;
const MULTIPLIER: u64 = 0x2545_F491_4F6C_DD1D;
const BITS: usize = u64::BITS as usize;

/// A step is linear over the bits. This is the image of each bit.
type Matrix = [u64; BITS];

/// The matrices of 1, 2, 4… steps.
static LEAPS: LazyLock<Vec<Matrix>> = LazyLock::new(|| {
    let one_step: Matrix = std::array::from_fn(|bit| step(1 << bit));
    let squared = |matrix: &Matrix| Some(matrix.map(|image| apply(matrix, image)));
    std::iter::successors(Some(one_step), squared)
        .take(BITS)
        .collect()
});

#[inline(always)]
fn step(mut state: u64) -> u64 {
    state ^= state >> 12;
    state ^= state << 25;
    state ^ (state >> 27)
}

fn apply(matrix: &Matrix, state: u64) -> u64 {
    let images = matrix.iter().enumerate();
    images.fold(0, |sum, (bit, image)| {
        sum ^ (image & (state >> bit & 1).wrapping_neg())
    })
}

/// A place in the stream.
#[derive(Clone, Copy, Debug)]
pub struct Noise(u64);

impl Noise {
    /// The stream's start. This also builds the table of leaps, so that a hit never has to.
    pub fn new() -> Self {
        LazyLock::force(&LEAPS);
        Self(SEED)
    }

    /// Passes over `draws` values.
    pub fn skip(&mut self, draws: u64) {
        for (power, leap) in LEAPS.iter().enumerate() {
            if draws >> power & 1 == 1 {
                self.0 = apply(leap, self.0);
            }
        }
    }

    /// Uniform from −1 to 1.
    #[inline(always)]
    pub fn next(&mut self) -> f64 {
        self.0 = step(self.0);
        (self.0.wrapping_mul(MULTIPLIER) >> 11) as i64 as f64 * f64::EPSILON - 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leap_lands_where_single_draws_do() {
        let (mut walker, mut leaper) = (Noise::new(), Noise::new());
        assert_eq!(walker.next(), -0.894_418_253_282_983_6);
        for _ in 1..100_003 {
            walker.next();
        }
        leaper.skip(100_003);
        assert_eq!(walker.next(), leaper.next());
    }
}
