//! Seeded, filtered noise that is the same signal at every sample rate.
//!
//! A burst of a few milliseconds varies by decibels from one draw to the next, and digital
//! filters change shape with the rate. So the noise is drawn and filtered on a clock of its own,
//! and then read at the host's rate.

use fearless_simd::{f32x8, prelude::*};

use super::chunk::{CHUNK, Chunk, LANES};
use super::envelope::Envelope;
use super::filter::{Biquad, Section};
use super::lagrange;
use crate::hit::SAMPLE_RATES_HZ;

/// No common rate divides into this, so every rate reads between the samples alike.
pub const CLOCK_HZ: f64 = 50_300.0;

/// The mean square of the noise before its filters.
pub const WHITE_POWER: f64 = 1.0 / 3.0;

/// Bits below the point in a reading position.
const FRACTION_BITS: u32 = 23;

/// Bits of the fraction that choose the interpolator's phase.
const PHASE_BITS: u32 = 7;

/// Room for one chunk's reading at the lowest rate, the interpolator, and a chunk drawn ahead.
const BUFFER: usize = 256;
const _: () = assert!(
    CHUNK as f64 * CLOCK_HZ / *SAMPLE_RATES_HZ.start() + ((1 + LANES + CHUNK) as f64)
        < BUFFER as f64
);

/// A burst's envelope opens this quickly: at once to the ear, but with no step.
const BURST_ATTACK_SECONDS: f64 = 0.000_15;

/// The interpolator's weights at each phase.
static INTERPOLATOR: [[f32; LANES]; 1 << PHASE_BITS] = {
    let mut table = [[0.0; LANES]; 1 << PHASE_BITS];
    let mut phase = 0;
    while phase < table.len() {
        table[phase] = lagrange::weights(phase as f64 / table.len() as f64);
        phase += 1;
    }
    table
};

/// The step between the states of SplitMix64: 2⁶⁴ over the golden ratio.
const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64 (after Steele, Lea and Flood, 2014): neighbouring inputs give unrelated outputs.
#[inline(always)]
pub fn scramble(input: u64) -> u64 {
    let mut bits = input.wrapping_add(GOLDEN_STEP);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The `index`th of a seed's unrelated numbers.
#[inline(always)]
pub fn draw(seed: u64, index: u64) -> u64 {
    scramble(scramble(seed).wrapping_add(index.wrapping_mul(GOLDEN_STEP)))
}

/// The same filters at `factor` times their frequencies, passing as much of the noise as before.
pub fn recoloured<const N: usize>(sections: [Section; N], factor: f64) -> [Section; N] {
    if factor == 1.0 {
        return sections;
    }
    let mut moved = sections.map(|section| section.higher(factor));
    let [before, after] = [sections, moved].map(|each| Section::noise_power(each, CLOCK_HZ));
    moved[0] = moved[0].louder((before / after).sqrt());
    moved
}

/// White noise between −1 and 1, through `FILTERS` filters in series.
#[derive(Clone, Debug)]
pub struct Noise<const FILTERS: usize> {
    /// A xorshift generator (Marsaglia, 2003) for each sample of a chunk.
    generators: [u32; CHUNK],
    filters: [Biquad; FILTERS],
    /// The slack lets a masked index be read without a bounds check.
    buffer: [f32; BUFFER + LANES],
    filled: usize,
    position: u32,
    step: u32,
}

impl<const FILTERS: usize> Noise<FILTERS> {
    pub fn new(seed: u64, sections: [Section; FILTERS], rate_hz: f64) -> Self {
        Self {
            generators: std::array::from_fn(|index| draw(seed, index as u64) as u32 | 1),
            filters: sections.map(|section| Biquad::new(section, CLOCK_HZ)),
            buffer: [0.0; BUFFER + LANES],
            filled: 0,
            position: 0,
            step: (CLOCK_HZ / rate_hz * f64::from(1 << FRACTION_BITS)).round() as u32,
        }
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        let span = self.step * CHUNK as u32;
        let needed = |position: u32| ((position + span) >> FRACTION_BITS) as usize + LANES;
        if needed(self.position) + CHUNK > BUFFER {
            let used = (self.position >> FRACTION_BITS) as usize;
            self.buffer.copy_within(used..self.filled, 0);
            self.filled -= used;
            self.position &= (1 << FRACTION_BITS) - 1;
        }
        while self.filled < needed(self.position) {
            let drawn = self.draw_chunk(simd);
            self.buffer[self.filled..][..CHUNK].copy_from_slice(&drawn.0);
            self.filled += CHUNK;
        }
        let mut products = [f32x8::splat(simd, 0.0); CHUNK];
        for product in &mut products {
            let start = (self.position >> FRACTION_BITS) as usize % BUFFER;
            let phase = (self.position >> (FRACTION_BITS - PHASE_BITS)) as usize;
            *product = f32x8::from_slice(simd, &self.buffer[start..][..LANES])
                * f32x8::load_array_ref(simd, &INTERPOLATOR[phase % INTERPOLATOR.len()]);
            self.position += self.step;
        }
        Chunk::from_sums(&products)
    }

    #[inline(always)]
    fn draw_chunk<S: Simd>(&mut self, simd: S) -> Chunk {
        let mut chunk = Chunk::SILENCE;
        for (sample, bits) in chunk.0.iter_mut().zip(&mut self.generators) {
            *bits ^= *bits << 13;
            *bits ^= *bits >> 17;
            *bits ^= *bits << 5;
            *sample = bits.cast_signed() as f32 / -(i32::MIN as f32);
        }
        for filter in &mut self.filters {
            filter.filter(simd, &mut chunk);
        }
        chunk
    }
}

/// Noise under a decaying envelope: a click, a puff, or a snare's wires.
#[derive(Clone, Debug)]
pub struct Burst<const FILTERS: usize> {
    noise: Noise<FILTERS>,
    envelope: Envelope,
}

impl<const FILTERS: usize> Burst<FILTERS> {
    pub fn new(noise: Noise<FILTERS>, level: f64, t60_seconds: f64, rate_hz: f64) -> Self {
        Self {
            noise,
            envelope: Envelope::new(level, BURST_ATTACK_SECONDS, t60_seconds, rate_hz),
        }
    }

    /// Roughly the largest later sample.
    pub fn level(&self) -> f32 {
        self.envelope.level()
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        if self.level() == 0.0 {
            Chunk::SILENCE
        } else {
            self.noise.next(simd) * self.envelope.next()
        }
    }
}
