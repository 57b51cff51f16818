//! What sets a resonator ringing: a trigger, or a mallet's time on a head.

use std::f32::consts::TAU;
use std::f64::consts::PI;

/// A raised cosine whose samples add up to 1 at any width. The wider it is, the duller the attack.
#[derive(Clone, Debug)]
pub struct Pulse {
    progress: f32,
    progress_per_sample: f32,
    given: f32,
}

impl Pulse {
    pub fn new(width_samples: f64) -> Self {
        Self {
            progress: 0.0,
            progress_per_sample: width_samples.recip() as f32,
            given: 0.0,
        }
    }

    /// The share of an impulse's effect that it has on a ring whose cycle is longer than it.
    pub fn gain(&self, cycles_per_sample: f64) -> f64 {
        let sinc = |cycles: f64| (PI * cycles).sin() / (PI * cycles);
        let cycles = cycles_per_sample / f64::from(self.progress_per_sample);
        sinc(cycles_per_sample) * sinc(cycles) / (1.0 - cycles * cycles)
    }

    /// The sum of the samples still to come.
    pub fn left(&self) -> f32 {
        (1.0 - self.given).max(0.0)
    }

    /// The next sample, until it is over.
    #[inline(always)]
    pub fn next(&mut self) -> Option<f32> {
        (self.progress < 1.0).then(|| {
            self.progress = (self.progress + self.progress_per_sample).min(1.0);
            let before = self.given;
            self.given = self.progress - (TAU * self.progress).sin() / TAU;
            self.given - before
        })
    }
}
