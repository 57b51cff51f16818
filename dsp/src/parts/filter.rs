//! Two-pole analogue filters, and their digital forms.

use std::f64::consts::PI;

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::chunk::{Chunk, LANES};

/// The Q of a two-pole filter with no resonant bump.
const BUTTERWORTH_Q: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// A cutoff is held below this share of the clock, short of where the bilinear map breaks down.
pub const HIGHEST_CUTOFF: f64 = 0.45;

/// The power of noise is summed at this many frequencies, which crowd around the first filter's
/// own, and reach this far from it in natural logarithms of its bandwidth.
const POWER_POINTS: u32 = 64;
const POWER_REACH: f64 = 14.0;

/// An analogue filter: (high·s² + band·s/Q + low) / (s² + s/Q + 1), with s = 1 at `hz`.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    pub hz: f64,
    pub q: f64,
    pub high: f64,
    pub band: f64,
    pub low: f64,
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

    /// A low-pass at `slope` 0, a band-pass at a half and a high-pass at 1.
    pub fn morphed(hz: f64, q: f64, slope: f64) -> Self {
        let tilt = 2.0 * slope - 1.0;
        Self {
            high: tilt.max(0.0),
            band: 1.0 - tilt.abs(),
            low: (-tilt).max(0.0),
            ..Self::band_pass(hz, q)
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

    /// Two one-pole shelves, with a gain of 1 between them.
    pub fn shelves(low_hz: f64, low: f64, high_hz: f64, high: f64) -> Self {
        Self {
            high,
            band: (high_hz + high * low * low_hz) / (low_hz + high_hz),
            low,
            ..Self::between(low_hz, high_hz)
        }
    }

    /// The same filter with its gain multiplied.
    pub fn louder(self, gain: f64) -> Self {
        Self {
            high: self.high * gain,
            band: self.band * gain,
            low: self.low * gain,
            ..self
        }
    }

    /// The same filter with its frequency multiplied.
    pub fn higher(self, factor: f64) -> Self {
        Self {
            hz: self.hz * factor,
            ..self
        }
    }

    /// The share of white noise's power that digital filters pass in series, within 0.2 dB. None
    /// may be much narrower than the first.
    pub fn noise_power<const N: usize>(sections: [Self; N], rate_hz: f64) -> f64 {
        let centres = sections.map(|section| section.warped(rate_hz));
        let (width, step) = (
            0.5 / sections[0].q.max(1.0),
            2.0 * POWER_REACH / f64::from(POWER_POINTS),
        );
        let at_point = |point: u32| {
            let growth = (step * (f64::from(point) + 0.5) - POWER_REACH).exp();
            let (sinh, cosh) = (
                0.5 * (growth - growth.recip()),
                0.5 * (growth + growth.recip()),
            );
            let detuning = width * sinh;
            let root = (1.0 + detuning * detuning).sqrt();
            let warped = centres[0] * (detuning + root);
            let radians = 2.0 * warped / (1.0 + warped * warped) * width * cosh / root * step;
            let gains =
                (sections.iter().zip(centres)).map(|(each, centre)| each.power_at(warped / centre));
            gains.product::<f64>() * radians / PI
        };
        (0..POWER_POINTS).map(at_point).sum()
    }

    /// The squared gain at this multiple of its own frequency.
    fn power_at(&self, ratio: f64) -> f64 {
        let power = |high: f64, band: f64, low: f64| {
            (low - high * ratio * ratio).powi(2) + (band * ratio / self.q).powi(2)
        };
        power(self.high, self.band, self.low) / power(1.0, 1.0, 1.0)
    }

    /// Its frequency on the bilinear map's axis.
    fn warped(&self, rate_hz: f64) -> f64 {
        (PI * (self.hz / rate_hz).min(HIGHEST_CUTOFF)).tan()
    }

    /// The time in which its ring falls by a factor of e, if its Q is at least a half.
    pub fn time_constant_seconds(&self) -> f64 {
        self.q / (PI * self.hz)
    }

    /// The filter at rest, through the bilinear map, which is exact at its own frequency.
    pub fn digital(&self, rate_hz: f64) -> DirectForm {
        let k = self.warped(rate_hz);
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
    /// b₀, b₁ and b₂.
    pub feed_forward: [f64; 3],
    /// a₁ and a₂.
    pub feed_back: [f64; 2],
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

/// A [`DirectForm`], unrolled to give a vector of samples in one step. The default lets nothing
/// through.
#[derive(Clone, Copy, Debug, Default)]
pub struct Biquad {
    /// The impulse response after `LANES` zeros, so that any delay of it is a slice.
    impulse: [f32; 2 * LANES],
    /// What each number that it remembers adds to the next vector.
    from_memory: [[f32; LANES]; 4],
    /// The last two inputs, the last output and the step to that. Unlike the output before, the step
    /// holds a low pitch exactly in `f32`.
    memory: [f32; 4],
}

impl Biquad {
    pub fn new(section: Section, rate_hz: f64) -> Self {
        let at_rest = section.digital(rate_hz);
        let run = |mut input: f64, state: [f64; 2]| {
            let mut filter = DirectForm { state, ..at_rest };
            std::array::from_fn(|_| filter.next(std::mem::take(&mut input)) as f32)
        };
        let ([_, b1, b2], [a1, a2]) = (at_rest.feed_forward, at_rest.feed_back);
        let mut impulse = [0.0; 2 * LANES];
        impulse[LANES..].copy_from_slice(&run(1.0, [0.0; 2]));
        let states = [[b2, 0.0], [b1, b2], [-a1 - a2, -a2], [a2, 0.0]];
        Self {
            impulse,
            from_memory: states.map(|state| run(0.0, state)),
            memory: [0.0; 4],
        }
    }

    /// Takes new coefficients over its old state.
    pub fn retune(&mut self, section: Section, rate_hz: f64) {
        *self = Self {
            memory: self.memory,
            ..Self::new(section, rate_hz)
        };
    }

    /// Multiplies what it remembers.
    pub fn scale(&mut self, gain: f32) {
        self.memory = self.memory.map(|it| it * gain);
    }

    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, chunk: &mut Chunk) {
        self.filter_vectors(simd, chunk.vectors());
    }

    /// Runs each chunk through its own filter. They may run
    /// on through silence, since they then forget what would turn denormal or is not a number.
    #[inline(always)]
    pub fn filter_each<S: Simd, const N: usize>(
        simd: S,
        filters: &mut [Self; N],
        chunks: &mut [Chunk; N],
    ) {
        for (filter, chunk) in filters.iter_mut().zip(chunks) {
            filter.filter(simd, chunk);
            filter.flush();
        }
    }

    /// Forgets what would turn denormal or is not a number.
    #[inline(always)]
    pub fn flush(&mut self) {
        if !(1e-14..f32::INFINITY).contains(&self.memory.iter().map(|it| it.abs()).sum()) {
            self.memory = [0.0; 4];
        }
    }

    #[inline(always)]
    pub fn filter_vectors<S: Simd>(&mut self, simd: S, vectors: &mut [[f32; LANES]]) {
        let mut columns = [f32x8::splat(simd, 0.0); LANES + 4];
        for (index, column) in columns.iter_mut().enumerate() {
            *column = match index.checked_sub(LANES) {
                None => f32x8::from_slice(simd, &self.impulse[LANES - index..][..LANES]),
                Some(index) => f32x8::load_array(simd, self.from_memory[index]),
            };
        }
        let [.., of_earlier, of_last, of_output, of_step] = columns;
        let (of_output, of_step) = (of_output.split(), of_step.split());
        let [mut earlier, mut last, output, step] = self.memory;
        let (mut output, mut step) = (f32x4::splat(simd, output), f32x4::splat(simd, step));
        // From memory, a number is spread over a vector for nothing.
        std::hint::black_box(vectors.as_mut_ptr());
        for vector in vectors {
            let mut sums = [of_earlier * earlier, of_last * last];
            for (index, &input) in vector.iter().enumerate() {
                sums[index % 2] = columns[index].mul_add(input, sums[index % 2]);
            }
            // The next vector waits for this, and a lane is slow to cross to the other half.
            let (early, late) = (sums[0] + sums[1]).split();
            let early = (of_step.0).mul_add(step, of_output.0.mul_add(output, early));
            let late = (of_step.1).mul_add(step, of_output.1.mul_add(output, late));
            [.., earlier, last] = *vector;
            output = f32x4::splat(simd, late[3]);
            step = output - late[2];
            early.combine(late).store_array(vector);
        }
        self.memory = [earlier, last, output[0], step[0]];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_power_of_filtered_noise_is_the_energy_of_the_impulse_response() {
        for hz in [60.0, 1_100.0, 9_000.0, 40_000.0] {
            for first in [
                Section::band_pass(hz, 30.0),
                Section::morphed(hz, 0.5, 0.0),
                Section::morphed(hz, 8.0, 0.9),
                Section::between(0.2 * hz, hz),
            ] {
                let sections = [first, Section::high_pass(0.4 * hz)];
                let mut filters = sections.map(|section| section.digital(48e3));
                let mut respond = |input| filters.iter_mut().fold(input, |x, each| each.next(x));
                let energy: f64 = (0..48_000)
                    .map(|at| respond(f64::from(at == 0)).powi(2))
                    .sum();
                let error_db = 10.0 * (Section::noise_power(sections, 48e3) / energy).log10();
                assert!(error_db.abs() < 0.2, "{first:?}: {error_db} dB");
            }
        }
    }
}
