//! Two-pole analogue filters, and their digital forms.

use std::f64::consts::PI;

use fearless_simd::{f32x8, prelude::*};

use super::chunk::{Chunk, LANES};

/// The Q of a two-pole filter with no resonant bump.
const BUTTERWORTH_Q: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// A cutoff is held below this share of the clock, short of where the bilinear map breaks down.
const HIGHEST_CUTOFF: f64 = 0.45;

/// An analogue filter: (high·s² + band·s/Q + low) / (s² + s/Q + 1), with s = 1 at `hz`.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    hz: f64,
    q: f64,
    high: f64,
    band: f64,
    low: f64,
}

impl Section {
    /// A band-pass with a gain of 1 at its centre.
    pub fn band_pass(hz: f64, q: f64) -> Self {
        Self {
            hz,
            q,
            high: 0.0,
            band: 1.0,
            low: 0.0,
        }
    }

    pub fn high_pass(hz: f64) -> Self {
        Self {
            high: 1.0,
            band: 0.0,
            ..Self::band_pass(hz, BUTTERWORTH_Q)
        }
    }

    pub fn low_pass(hz: f64) -> Self {
        Self {
            low: 1.0,
            band: 0.0,
            ..Self::band_pass(hz, BUTTERWORTH_Q)
        }
    }

    /// A one-pole high-pass followed by a one-pole low-pass.
    pub fn between(high_pass_hz: f64, low_pass_hz: f64) -> Self {
        let hz = (high_pass_hz * low_pass_hz).sqrt();
        Self {
            band: low_pass_hz / (high_pass_hz + low_pass_hz),
            ..Self::band_pass(hz, hz / (high_pass_hz + low_pass_hz))
        }
    }

    /// The time in which its ring falls by a factor of e, if its Q is at least a half.
    pub fn time_constant_seconds(&self) -> f64 {
        self.q / (PI * self.hz)
    }

    /// The filter at rest, through the bilinear map, which is exact at its own frequency.
    pub fn digital(&self, rate_hz: f64) -> DirectForm {
        let k = (PI * (self.hz / rate_hz).min(HIGHEST_CUTOFF)).tan();
        let polynomial = |high: f64, band: f64, low: f64| {
            let (band, low) = (band * k / self.q, low * k * k);
            [high + band + low, 2.0 * (low - high), high - band + low]
        };
        let [a0, a1, a2] = polynomial(1.0, 1.0, 1.0);
        DirectForm {
            feed_forward: polynomial(self.high, self.band, self.low).map(|b| b / a0),
            feed_back: [a1 / a0, a2 / a0],
            state: [0.0; 2],
        }
    }
}

/// A digital [`Section`] in the transposed direct form, for working out tables.
#[derive(Clone, Copy, Debug)]
pub struct DirectForm {
    feed_forward: [f64; 3],
    feed_back: [f64; 2],
    state: [f64; 2],
}

impl DirectForm {
    #[inline(always)]
    pub fn next(&mut self, input: f64) -> f64 {
        let ([b0, b1, b2], [a1, a2]) = (self.feed_forward, self.feed_back);
        let output = b0 * input + self.state[0];
        self.state = [
            b1 * input + self.state[1] - a1 * output,
            b2 * input - a2 * output,
        ];
        output
    }
}

/// A [`DirectForm`], unrolled to give a vector of samples in one step.
#[derive(Clone, Debug)]
pub struct Biquad {
    /// The impulse response after `LANES` zeros, so that any delay of it is a slice.
    impulse: [f32; 2 * LANES],
    /// What each of the two states adds to the next vector.
    from_state: [[f32; LANES]; 2],
    feed_forward: [f32; 2],
    feed_back: [f32; 2],
    state: [f32; 2],
}

impl Biquad {
    pub fn new(section: Section, rate_hz: f64) -> Self {
        let at_rest = section.digital(rate_hz);
        let run = |mut input: f64, state: [f64; 2]| -> [f32; LANES] {
            let mut filter = DirectForm { state, ..at_rest };
            std::array::from_fn(|_| filter.next(std::mem::take(&mut input)) as f32)
        };
        let ([_, b1, b2], [a1, a2]) = (at_rest.feed_forward, at_rest.feed_back);
        let mut impulse = [0.0; 2 * LANES];
        impulse[LANES..].copy_from_slice(&run(1.0, [0.0; 2]));
        Self {
            impulse,
            from_state: [run(0.0, [1.0, 0.0]), run(0.0, [0.0, 1.0])],
            feed_forward: [b1 as f32, b2 as f32],
            feed_back: [a1 as f32, a2 as f32],
            state: [0.0; 2],
        }
    }

    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, chunk: &mut Chunk) {
        let ([b1, b2], [a1, a2]) = (self.feed_forward, self.feed_back);
        let first = f32x8::load_array(simd, self.from_state[0]);
        let second = f32x8::load_array(simd, self.from_state[1]);
        for vector in chunk.vectors() {
            let mut sum = f32x8::splat(simd, 0.0);
            for (delay, &input) in vector.iter().enumerate() {
                let delayed = f32x8::from_slice(simd, &self.impulse[LANES - delay..][..LANES]);
                sum = delayed.mul_add(input, sum);
            }
            let [.., x2, x1] = *vector;
            *vector = first
                .mul_add(self.state[0], second.mul_add(self.state[1], sum))
                .to_array();
            let [.., y2, y1] = *vector;
            self.state = [(b1 * x1 + b2 * x2) - (a1 * y1 + a2 * y2), b2 * x1 - a2 * y1];
        }
    }
}
