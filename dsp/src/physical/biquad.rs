//! The second-order filters of the microphone and of the attack layer.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// No filter is tuned above this fraction of the sample rate.
pub const TOP_FRACTION: f64 = 0.45;

/// What a filter lets through.
#[derive(Clone, Copy, Debug)]
pub enum Pass {
    High,
    Low,
    /// Its gain at the centre is its Q.
    Band {
        quality_factor: f64,
    },
}

/// `N` filters side by side, in transposed direct form II. The output is substituted into the
/// state updates, which shortens the chain of operations from one sample to the next.
#[derive(Clone, Copy, Debug)]
pub struct Biquads<const N: usize> {
    direct: [f64; N],
    feed: [[f64; N]; 2],
    feedback: [[f64; N]; 2],
    state: [[f64; N]; 2],
}

impl<const N: usize> Default for Biquads<N> {
    fn default() -> Self {
        let zeros = [[0.0; N]; 2];
        Self {
            direct: [0.0; N],
            feed: zeros,
            feedback: zeros,
            state: zeros,
        }
    }
}

impl<const N: usize> Biquads<N> {
    /// Sets one filter's coefficients over its old state.
    pub fn tune(&mut self, index: usize, pass: Pass, frequency_hz: f64, sample_rate_hz: f64) {
        let (sin, cos) = (TAU * (frequency_hz / sample_rate_hz).min(TOP_FRACTION)).sin_cos();
        let (gain, zeros, quality_factor) = match pass {
            Pass::High => ((1.0 + cos) / 2.0, [-2.0, 1.0], FRAC_1_SQRT_2),
            Pass::Low => ((1.0 - cos) / 2.0, [2.0, 1.0], FRAC_1_SQRT_2),
            Pass::Band { quality_factor } => (sin / 2.0, [0.0, -1.0], quality_factor),
        };
        let width = sin / (2.0 * quality_factor);
        self.direct[index] = gain / (1.0 + width);
        for (delay, pole) in [-2.0 * cos, 1.0 - width].into_iter().enumerate() {
            self.feedback[delay][index] = -pole / (1.0 + width);
            self.feed[delay][index] =
                self.direct[index] * (zeros[delay] + self.feedback[delay][index]);
        }
    }

    #[inline(always)]
    pub fn next(&mut self, input: [f64; N]) -> [f64; N] {
        let [first, second] = self.state;
        let mut output = [0.0; N];
        for index in 0..N {
            let x = input[index];
            output[index] = self.direct[index] * x + first[index];
            self.state[0][index] =
                (self.feed[0][index] * x + second[index]) + self.feedback[0][index] * first[index];
            self.state[1][index] = self.feed[1][index] * x + self.feedback[1][index] * first[index];
        }
        output
    }

    /// The largest magnitude in the filters' memory.
    pub fn residue(&self) -> f64 {
        self.state
            .as_flattened()
            .iter()
            .fold(0.0, |most, value| value.abs().max(most))
    }

    /// Zeroes memories below `floor`, before they can become denormal.
    pub fn flush(&mut self, floor: f64) {
        for value in self.state.as_flattened_mut() {
            *value = if value.abs() < floor { 0.0 } else { *value };
        }
    }
}
