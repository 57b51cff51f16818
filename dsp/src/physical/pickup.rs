//! The microphone's filters and gain, and the fade that ends every hit within eight seconds.

use std::f64::consts::PI;

use super::biquad::Biquads;
use super::blueprint::Blueprint;
use crate::parts::filter::Section;

/// However little it loses, a drum is silent this long after its last hit.
pub const RELEASE_BOUND_SECONDS: f64 = 8.0;
const FADE_SECONDS: f64 = 0.005;

#[derive(Clone, Copy, Debug, Default)]
pub struct Microphone {
    highpass: Biquads<1>,
    lowpass: Biquads<1>,
    gain: f64,
}

impl Microphone {
    /// Sets new coefficients over the old state.
    pub fn tune(&mut self, drum: &Blueprint) {
        let Blueprint {
            pickup,
            sample_rate_hz,
            ..
        } = *drum;
        self.highpass
            .tune(0, Section::high_pass(pickup.highpass_hz), sample_rate_hz);
        self.lowpass
            .tune(0, Section::low_pass(pickup.lowpass_hz), sample_rate_hz);
        self.gain = pickup.output_gain;
    }

    #[inline(always)]
    pub fn next(&mut self, raw: f64) -> f64 {
        self.gain * self.filter(raw)
    }

    /// The next sample before the gain.
    #[inline(always)]
    pub fn filter(&mut self, raw: f64) -> f64 {
        self.lowpass.next(self.highpass.next([raw]))[0]
    }

    /// The largest magnitude in the filters' memory, before the gain.
    pub fn residue(&self) -> f64 {
        self.highpass.residue().max(self.lowpass.residue())
    }

    pub fn damp(&mut self, kept: f64) {
        self.highpass.damp(kept);
        self.lowpass.damp(kept);
    }

    /// Zeroes memories below `floor`, before they can become denormal.
    pub fn flush(&mut self, floor: f64) {
        self.highpass.flush(floor);
        self.lowpass.flush(floor);
    }
}

/// Counts the samples since the last hit.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    pub age_samples: usize,
    bound_samples: usize,
    fade_samples: usize,
}

impl Release {
    pub fn new(sample_rate_hz: f64) -> Self {
        Self {
            age_samples: 0,
            bound_samples: (RELEASE_BOUND_SECONDS * sample_rate_hz) as usize,
            fade_samples: ((FADE_SECONDS * sample_rate_hz) as usize).max(1),
        }
    }

    pub fn samples_left(&self) -> usize {
        self.bound_samples.saturating_sub(self.age_samples)
    }

    /// The gain of the next sample.
    pub fn next_gain(&mut self) -> f64 {
        self.age_samples += 1;
        match self.fade_samples.saturating_sub(self.samples_left()) {
            0 => 1.0,
            faded => (1.0 + (PI * faded as f64 / self.fade_samples as f64).cos()) / 2.0,
        }
    }

    /// Applies the gain of the next samples.
    pub fn fade(&mut self, samples: &mut [f32]) {
        if self.samples_left() >= self.fade_samples + samples.len() {
            self.age_samples += samples.len();
        } else {
            samples
                .iter_mut()
                .for_each(|sample| *sample *= self.next_gain() as f32);
        }
    }
}
