//! Exponential envelopes, as a capacitor gives them.

use super::TIME_CONSTANTS_PER_T60;
use super::chunk::{CHUNK, Chunk};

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

    /// A chunk that is silent for its first `wait` samples, from 1 to all of them.
    fn next_after(&mut self, wait: usize) -> Chunk {
        let mut chunk = Chunk::SILENCE;
        chunk.0[wait..].copy_from_slice(&self.shape.0[..CHUNK - wait]);
        chunk = chunk * self.level;
        self.level = flush(self.level * self.shape.0[CHUNK - wait]);
        chunk
    }
}

/// A gain that opens from zero, so that whatever it carries starts without a step, and decays.
#[derive(Clone, Debug)]
pub struct Envelope {
    fall: Decay,
    /// The part of the fall that is still shut.
    shut: Decay,
    /// Samples until it starts to open.
    wait: usize,
}

impl Envelope {
    /// `attack_seconds` is the time constant of the opening.
    pub fn new(level: f64, attack_seconds: f64, t60_seconds: f64, rate_hz: f64) -> Self {
        Self {
            fall: Decay::new(level, t60_seconds, rate_hz),
            shut: Decay::with_time_constant(1.0, attack_seconds, rate_hz),
            wait: 0,
        }
    }

    /// The same envelope, starting later.
    pub fn after(self, seconds: f64, rate_hz: f64) -> Self {
        Self {
            wait: (seconds * rate_hz).round() as usize,
            ..self
        }
    }

    /// No later gain is above this.
    pub fn level(&self) -> f32 {
        self.fall.level()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Chunk {
        if self.shut.level() == 0.0 {
            return self.fall.next();
        }
        let wait = self.wait.min(CHUNK);
        self.wait -= wait;
        if wait == 0 {
            let fall = self.fall.next();
            fall - fall * self.shut.next()
        } else {
            let fall = self.fall.next_after(wait);
            fall - fall * self.shut.next_after(wait)
        }
    }
}

/// Counts time from the hit, for envelopes made of segments.
#[derive(Clone, Debug)]
pub struct Clock {
    samples: u32,
    seconds_per_sample: f32,
}

impl Clock {
    pub fn new(rate_hz: f64) -> Self {
        Self {
            samples: 0,
            seconds_per_sample: rate_hz.recip() as f32,
        }
    }

    /// The time at the start of the next chunk.
    pub fn seconds(&self) -> f32 {
        self.samples as f32 * self.seconds_per_sample
    }

    /// The time of each sample of the next chunk.
    #[inline(always)]
    pub fn next(&mut self) -> Chunk {
        let seconds = (Chunk::RAMP + self.samples as f32) * self.seconds_per_sample;
        self.samples += CHUNK as u32;
        seconds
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
