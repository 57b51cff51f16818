//! Raises a slow signal to the host's rate with a quintic B-spline, which never overshoots and
//! never rings ahead of a hit. Images of a tone at a quarter of the slow rate are 57 dB down.

use std::f64::consts::PI;

use fearless_simd::{f32x8, prelude::*};

use super::chunk::{CHUNK, Chunk, LANES};

/// The slow samples, or ticks, that the spline spans.
const SPAN: usize = 6;

/// The spline's six pieces, in 120ths, as polynomials with the highest power first.
const PIECES: [[f32; SPAN]; SPAN] = [
    [1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    [-5.0, 5.0, 10.0, 10.0, 5.0, 1.0],
    [10.0, -20.0, -20.0, 20.0, 50.0, 26.0],
    [-10.0, 30.0, 0.0, -60.0, 0.0, 66.0],
    [5.0, -20.0, 20.0, 20.0, -50.0, 26.0],
    [-1.0, 5.0, -10.0, 10.0, -5.0, 1.0],
];

/// The spline's gain for a tone, for its source to make up.
pub fn gain(cycles_per_tick: f64) -> f64 {
    let angle = PI * cycles_per_tick;
    (angle.sin() / angle).powi(SPAN as i32)
}

#[derive(Clone, Debug)]
pub struct Upsampler {
    samples_per_tick: usize,
    /// The spline at the host's rate, between two chunks of zeros.
    spline: [f32; (SPAN + 2) * CHUNK],
    /// What the ticks so far add to the next chunk comes from these, the newest first.
    past: [f32; SPAN - 1],
}

impl Upsampler {
    /// `samples_per_tick` divides [`CHUNK`].
    pub fn new(samples_per_tick: usize) -> Self {
        let mut spline = [0.0; (SPAN + 2) * CHUNK];
        for (samples, piece) in spline[CHUNK..].chunks_mut(samples_per_tick).zip(PIECES) {
            for (index, sample) in samples.iter_mut().enumerate() {
                let x = index as f32 / samples_per_tick as f32;
                *sample = piece.iter().fold(0.0, |sum, term| sum * x + term) / 120.0;
            }
        }
        Self {
            samples_per_tick,
            spline,
            past: [0.0; SPAN - 1],
        }
    }

    /// The next chunk, from the ticks that fall within it.
    #[inline(always)]
    pub fn raise<S: Simd>(&mut self, simd: S, ticks: &[f32]) -> Chunk {
        let mut sums = [f32x8::splat(simd, 0.0); CHUNK / LANES];
        for (age, &tick) in self.past.iter().enumerate() {
            self.add(&mut sums, tick, CHUNK + (age + 1) * self.samples_per_tick);
        }
        for (index, &tick) in ticks.iter().enumerate() {
            self.add(&mut sums, tick, CHUNK - index * self.samples_per_tick);
            let [a, b, c, d, _] = self.past;
            self.past = [tick, a, b, c, d];
        }
        Chunk::from_vectors(sums)
    }

    #[inline(always)]
    fn add<S: Simd>(&self, sums: &mut [f32x8<S>; CHUNK / LANES], tick: f32, from: usize) {
        for (sum, weights) in sums
            .iter_mut()
            .zip(self.spline[from..][..CHUNK].as_chunks().0)
        {
            *sum = f32x8::load_array_ref(sum.simd, weights).mul_add(tick, *sum);
        }
    }
}
