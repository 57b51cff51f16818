//! Exponential envelopes, as a capacitor gives them.

use super::TIME_CONSTANTS_PER_T60;
use super::chunk::Chunk;

/// A level below this (−120 dB) is set to zero: it costs nothing more, and never turns denormal.
pub const NEGLIGIBLE: f32 = 1e-6;

/// A level that falls exponentially.
#[derive(Clone, Debug)]
pub struct Decay {
    level: f32,
    /// What is left of `level` at each sample of a chunk.
    shape: Chunk,
    /// What is left of it after a chunk.
    step: f32,
}

impl Decay {
    pub fn new(level: f64, t60_seconds: f64, rate_hz: f64) -> Self {
        let per_sample = (-TIME_CONSTANTS_PER_T60 / (t60_seconds * rate_hz)).exp();
        let mut shape = Chunk::SILENCE;
        let mut left = 1.0;
        for sample in &mut shape.0 {
            *sample = flush(left as f32);
            left *= per_sample;
        }
        Self {
            level: level as f32,
            shape,
            step: flush(left as f32),
        }
    }

    pub fn with_time_constant(level: f64, seconds: f64, rate_hz: f64) -> Self {
        Self::new(level, seconds * TIME_CONSTANTS_PER_T60, rate_hz)
    }

    /// The level at the start of the next chunk.
    pub fn level(&self) -> f32 {
        self.level
    }

    #[inline(always)]
    pub fn next(&mut self) -> Chunk {
        let chunk = self.shape * self.level;
        self.level = flush(self.level * self.step);
        chunk
    }
}

/// A gain that opens from zero, so that whatever it carries starts without a step, and decays.
#[derive(Clone, Debug)]
pub struct Envelope {
    fall: Decay,
    /// The part of the fall that is still shut.
    shut: Decay,
}

impl Envelope {
    /// `attack_seconds` is the time constant of the opening.
    pub fn new(level: f64, attack_seconds: f64, t60_seconds: f64, rate_hz: f64) -> Self {
        Self {
            fall: Decay::new(level, t60_seconds, rate_hz),
            shut: Decay::with_time_constant(1.0, attack_seconds, rate_hz),
        }
    }

    /// No later gain is above this.
    pub fn level(&self) -> f32 {
        self.fall.level()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Chunk {
        let fall = self.fall.next();
        if self.shut.level() == 0.0 {
            fall
        } else {
            fall - fall * self.shut.next()
        }
    }
}

/// Rises from 0 to 1 as `progress` does, with no corner at either end.
#[inline(always)]
pub fn smooth_step(progress: f32) -> f32 {
    let progress = progress.clamp(0.0, 1.0);
    progress * progress * (3.0 - 2.0 * progress)
}

#[inline(always)]
fn flush(level: f32) -> f32 {
    if level.abs() < NEGLIGIBLE { 0.0 } else { level }
}
