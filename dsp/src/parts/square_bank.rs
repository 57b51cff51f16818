//! Free-running square oscillators behind an analogue filter: the metal of hats, cymbals and bells.
//!
//! A filtered square wave is a sum of odd harmonics, each with the filter's gain and phase at its
//! frequency. The bank plays exactly those, up to the limit of hearing, so nothing aliases and
//! the filter is the analogue one at every sample rate.

use std::f64::consts::{PI, TAU};

use fearless_simd::{f32x8, prelude::*};
use num_complex::Complex64;

use super::HIGHEST_CYCLES_PER_SAMPLE;
use super::chunk::{CHUNK, Chunk, LANES};
use super::noise::draw;

/// The six oscillators of the TR-808's cymbal circuit.
pub const CYMBAL_OSCILLATORS_HZ: [f64; 6] = [205.3, 304.4, 369.6, 522.7, 540.0, 800.0];

/// Harmonics above this are left out.
const HIGHEST_HZ: f64 = 20_000.0;

/// Vectors that advance together: enough to hide the latency of a multiply-add, and few enough to
/// stay in sixteen registers.
const GROUP_VECTORS: usize = 6;
const GROUP_PARTIALS: usize = GROUP_VECTORS * LANES;

/// Room for the cymbal oscillators at their lowest tuning.
const GROUPS: usize = 4;

/// One square wave.
#[derive(Clone, Copy, Debug)]
pub struct Square {
    pub hz: f64,
    /// Where it is at the hit, in cycles after a rising edge.
    pub phase: f64,
}

/// Oscillators that never stop, and so are caught by a hit at phases that the seed chooses.
pub fn free_running<const N: usize>(hz: [f64; N], seed: u64) -> [Square; N] {
    std::array::from_fn(|index| Square {
        hz: hz[index],
        phase: draw(seed, index as u64) as f64 / u64::MAX as f64,
    })
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Phasors {
    real: [f32; GROUP_PARTIALS],
    imaginary: [f32; GROUP_PARTIALS],
}

impl Phasors {
    const ZERO: Self = Self {
        real: [0.0; GROUP_PARTIALS],
        imaginary: [0.0; GROUP_PARTIALS],
    };

    fn set(&mut self, index: usize, value: Complex64) {
        (self.real[index], self.imaginary[index]) = (value.re as f32, value.im as f32);
    }
}

#[derive(Clone, Copy, Debug)]
struct Group {
    /// Each partial at the start of the next chunk. Its real part is the output.
    now: Phasors,
    /// Twice its turn in one sample.
    double_sample_turn: Phasors,
    chunk_turn: Phasors,
}

/// The filtered sum of some squares of amplitude 1.
#[derive(Clone, Debug)]
pub struct SquareBank {
    groups: [Group; GROUPS],
    partials: usize,
}

impl SquareBank {
    /// `response` is the filter's, by frequency. `transposition` speeds up the whole circuit,
    /// filter and all, like a tape.
    pub fn new(
        squares: &[Square],
        response: impl Fn(f64) -> Complex64,
        transposition: f64,
        rate_hz: f64,
    ) -> Self {
        let highest_hz = HIGHEST_HZ.min(HIGHEST_CYCLES_PER_SAMPLE * rate_hz) / transposition;
        let mut bank = Self {
            groups: [Group {
                now: Phasors::ZERO,
                double_sample_turn: Phasors::ZERO,
                chunk_turn: Phasors::ZERO,
            }; GROUPS],
            partials: 0,
        };
        for square in squares {
            let cycles = square.hz * transposition / rate_hz;
            let mut turns = [square.phase, cycles, cycles * CHUNK as f64]
                .map(|turn| Complex64::cis(TAU * turn));
            let to_next_harmonic = turns.map(|turn| turn * turn);
            let harmonics = (1..).step_by(2).map(f64::from);
            for harmonic in harmonics.take_while(|n| n * square.hz < highest_hz.min(HIGHEST_HZ)) {
                let Some(group) = bank.groups.get_mut(bank.partials / GROUP_PARTIALS) else {
                    break;
                };
                let index = bank.partials % GROUP_PARTIALS;
                let [phase, sample_turn, chunk_turn] = turns;
                let sine = Complex64::new(0.0, -4.0 / (PI * harmonic));
                group
                    .now
                    .set(index, sine * phase * response(harmonic * square.hz));
                group.double_sample_turn.set(index, 2.0 * sample_turn);
                group.chunk_turn.set(index, chunk_turn);
                bank.partials += 1;
                turns = std::array::from_fn(|which| turns[which] * to_next_harmonic[which]);
            }
        }
        bank
    }

    /// Within a chunk each partial costs one multiply-add, by cos(a + b) = 2·cos(b)·cos(a) −
    /// cos(a − b). That recurrence drifts in f32, so every chunk restarts it from a phasor.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        let zero = f32x8::splat(simd, 0.0);
        let mut sums = [zero; CHUNK];
        for group in self
            .groups
            .iter_mut()
            .take(self.partials.div_ceil(GROUP_PARTIALS))
        {
            let [mut even, mut odd, mut double_cosine] = [[zero; GROUP_VECTORS]; 3];
            for vector in 0..GROUP_VECTORS {
                let lanes = vector * LANES..(vector + 1) * LANES;
                let load = |values: &[f32]| f32x8::from_slice(simd, &values[lanes.clone()]);
                let (real, imaginary) = (load(&group.now.real), load(&group.now.imaginary));
                double_cosine[vector] = load(&group.double_sample_turn.real);
                let double_sine = load(&group.double_sample_turn.imaginary);
                even[vector] = real;
                odd[vector] = real.mul_sub(double_cosine[vector], imaginary * double_sine) * 0.5;
                let (cosine, sine) = (
                    load(&group.chunk_turn.real),
                    load(&group.chunk_turn.imaginary),
                );
                (real.mul_sub(cosine, imaginary * sine))
                    .store_slice(&mut group.now.real[lanes.clone()]);
                (real.mul_add(sine, imaginary * cosine))
                    .store_slice(&mut group.now.imaginary[lanes]);
            }
            for [even_sum, odd_sum] in sums.as_chunks_mut().0 {
                for vector in 0..GROUP_VECTORS {
                    *even_sum += even[vector];
                    even[vector] = odd[vector].mul_sub(double_cosine[vector], even[vector]);
                }
                for vector in 0..GROUP_VECTORS {
                    *odd_sum += odd[vector];
                    odd[vector] = even[vector].mul_sub(double_cosine[vector], odd[vector]);
                }
            }
        }
        Chunk::from_sums(&sums)
    }
}
