//! The kit's compressor: feed-forward, with a soft knee and the smooth decoupled detector of
//! Giannoulis, Massberg and Reiss (2012).
//!
//! It only works out a gain, from the sum of all outputs. Each output is then given that same gain,
//! so separate outputs and stems still sum to the mix.

use std::f32::consts::LOG2_10;

use crate::kit::{KitKnob, Values};
use crate::parts::elementary::{exp2, log2};
use crate::parts::level::{gain_of, peak};
use crate::parts::ramp::Ramp;

const KNEE_DB: f32 = 6.0;

/// Over the threshold's last decibels the ratio eases to 1, so that its top is off without a jump.
const EASING_DB: f32 = 3.0;

/// Less reduction than this is none.
const LEAST_DB: f32 = 1e-4;

const OCTAVES_PER_DB: f32 = LOG2_10 / 20.0;

#[derive(Default)]
pub struct Compressor {
    threshold_db: f32,
    /// The share of the excess that is taken away.
    slope: f32,
    /// What is left of a difference after one sample.
    attack: f32,
    release: f32,
    /// The share of the output, before any reduction, that is the compressed sound.
    share: Ramp,
    held_db: f32,
    reduction_db: f32,
}

impl Compressor {
    /// Takes new knobs, and returns the gain that they give with no reduction.
    pub fn follow(&mut self, knobs: &Values<KitKnob>, rate_hz: f64, glide: u32) -> f32 {
        let left_after_a_sample = |knob: KitKnob| (-1e3 / (knobs[knob] * rate_hz)).exp() as f32;
        self.threshold_db = knobs[KitKnob::CompressorThreshold] as f32;
        self.slope = (1.0 - knobs[KitKnob::CompressorRatio].recip() as f32)
            * (-self.threshold_db / EASING_DB).min(1.0);
        self.attack = left_after_a_sample(KitKnob::CompressorAttack);
        self.release = left_after_a_sample(KitKnob::CompressorRelease);
        let mix = knobs[KitKnob::CompressorMix] as f32 / 100.0;
        let wet = mix * gain_of(knobs[KitKnob::CompressorGain]);
        let whole = 1.0 - mix + wet;
        self.share.glide_to(wet / whole, glide);
        whole
    }

    /// Whether every gain would be 1.
    pub fn is_idle(&self) -> bool {
        self.slope == 0.0 && self.reduction_db == 0.0 && self.share.is_settled()
    }

    /// Lets go at once.
    pub fn reset(&mut self) {
        (self.held_db, self.reduction_db) = (0.0, 0.0);
    }

    /// Turns the mix's magnitudes into gains, and returns the most reduction among them, in dB.
    #[inline(always)]
    pub fn gains(&mut self, samples: &mut [f32]) -> f32 {
        let knee_start_db = self.threshold_db - KNEE_DB / 2.0;
        // A decibel short of the knee, the sums below could only come to nothing.
        if self.held_db + self.reduction_db == 0.0
            && self.share.is_settled()
            && peak(samples) < exp2((knee_start_db - 1.0) * OCTAVES_PER_DB)
        {
            samples.fill(1.0);
            return 0.0;
        }
        for sample in &mut *samples {
            let size = sample.max(f32::MIN_POSITIVE);
            let over = (log2(size) * OCTAVES_PER_DB.recip() - knee_start_db).max(0.0);
            let in_knee = over.min(KNEE_DB);
            *sample = self.slope * (in_knee * in_knee * (0.5 / KNEE_DB) + over - in_knee);
        }
        // Only this part waits for the sample before, so it is kept to a product, a sum and a choice.
        let (mut held_db, mut reduction_db) = (self.held_db, self.reduction_db);
        for sample in &mut *samples {
            let falling_db = held_db * self.release + *sample * (1.0 - self.release);
            held_db = if falling_db > *sample {
                falling_db
            } else {
                *sample
            };
            reduction_db = reduction_db * self.attack + held_db * (1.0 - self.attack);
            if held_db + reduction_db < LEAST_DB {
                std::hint::cold_path();
                (held_db, reduction_db) = (0.0, 0.0);
            }
            *sample = reduction_db;
        }
        (self.held_db, self.reduction_db) = (held_db, reduction_db);
        let most_db = peak(samples);
        for sample in &mut *samples {
            *sample = exp2(-*sample * OCTAVES_PER_DB) - 1.0;
        }
        self.share.scale(samples);
        for sample in samples {
            *sample += 1.0;
        }
        most_db
    }
}
