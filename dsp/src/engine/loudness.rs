//! A voice's recent peak, by which the pool chooses the voice that will be missed least.

use crate::parts::level::peak;

/// The follower looks back over one or two of these: a whole cycle of the lowest drum.
const WINDOW_SECONDS: f64 = 0.03;

/// Its windows are counted from the voice's hit, so that block size cannot matter.
#[derive(Clone, Copy)]
pub(super) struct Loudness {
    last_window: f32,
    this_window: f32,
    /// Of all the windows that are over.
    peak: f32,
    window_samples: usize,
    samples_left: usize,
}

impl Loudness {
    /// A voice counts as the loudest until it has been heard.
    pub fn new(sample_rate_hz: f64) -> Self {
        let window_samples = (WINDOW_SECONDS * sample_rate_hz) as usize;
        Self {
            last_window: f32::MAX,
            this_window: 0.0,
            peak: f32::MIN_POSITIVE,
            window_samples,
            samples_left: window_samples,
        }
    }

    pub fn recent_peak(&self) -> f32 {
        self.last_window.max(self.this_window)
    }

    /// How much is left of the loudest that it has been. It may be more than 1.
    pub fn share_of_peak(&self) -> f32 {
        self.recent_peak() / self.peak
    }

    /// Takes in the voice's next samples.
    #[inline(always)]
    pub fn track(&mut self, mut samples: &[f32]) {
        while !samples.is_empty() {
            let (part, rest) = samples.split_at(self.samples_left.min(samples.len()));
            self.this_window = self.this_window.max(peak(part));
            self.samples_left -= part.len();
            if self.samples_left == 0 {
                self.last_window = std::mem::take(&mut self.this_window);
                self.peak = self.peak.max(self.last_window);
                self.samples_left = self.window_samples;
            }
            samples = rest;
        }
    }
}
