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

    /// A chunk that stays at the present level for its first `wait` samples, up to all of them.
    #[inline(always)]
    fn next_after(&mut self, wait: usize) -> Chunk {
        if wait == 0 {
            return self.next();
        }
        let mut shape = Chunk([1.0; CHUNK]);
        if wait < CHUNK {
            shape.0[wait..].copy_from_slice(&self.shape.0[..CHUNK - wait]);
        }
        let chunk = shape * self.level;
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
    samples_until_open: usize,
    samples_until_fall: usize,
}

impl Envelope {
    /// `attack_seconds` is the time constant of the opening.
    pub fn new(level: f64, attack_seconds: f64, t60_seconds: f64, rate_hz: f64) -> Self {
        Self {
            fall: Decay::new(level, t60_seconds, rate_hz),
            shut: Decay::with_time_constant(1.0, attack_seconds, rate_hz),
            samples_until_open: 0,
            samples_until_fall: 0,
        }
    }

    /// The same envelope, starting later.
    pub fn after(mut self, seconds: f64, rate_hz: f64) -> Self {
        self.samples_until_open += (seconds * rate_hz).round() as usize;
        self.held(seconds, rate_hz)
    }

    /// The same envelope, falling later.
    pub fn held(mut self, seconds: f64, rate_hz: f64) -> Self {
        self.samples_until_fall += (seconds * rate_hz).round() as usize;
        self
    }

    /// No later gain is above this.
    pub fn level(&self) -> f32 {
        self.fall.level()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Chunk {
        let fall = (self.fall).next_after(count_down(&mut self.samples_until_fall));
        if self.shut.level() == 0.0 {
            return fall;
        }
        fall - fall * (self.shut).next_after(count_down(&mut self.samples_until_open))
    }
}

/// Takes up to a chunk from a count of samples, and returns what it took.
#[inline(always)]
fn count_down(samples: &mut usize) -> usize {
    let taken = CHUNK.min(*samples);
    *samples -= taken;
    taken
}

/// An amplifier that stays wide open, and then shuts for good.
#[derive(Clone, Debug)]
pub struct Gate {
    clock: Clock,
    shut_seconds: f32,
    closing_seconds: f32,
}

impl Gate {
    /// It closes over the last `closing_share` of the time until it is shut, which may be infinite.
    pub fn new(shut_seconds: f64, closing_share: f64, rate_hz: f64) -> Self {
        Self {
            clock: Clock::new(rate_hz),
            shut_seconds: shut_seconds as f32,
            closing_seconds: (shut_seconds * closing_share) as f32,
        }
    }

    /// No later gain is above this.
    pub fn level(&self) -> f32 {
        f32::from(self.clock.seconds() < self.shut_seconds)
    }

    #[inline(always)]
    pub fn pass(&mut self, input: Chunk) -> Chunk {
        if self.shut_seconds.is_infinite() {
            return input;
        }
        let left = (self.clock.next() - self.shut_seconds) * -self.closing_seconds.recip();
        let gain = left.map(smooth_step);
        input * gain * gain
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

/// Zero in place of a [`NEGLIGIBLE`] level.
#[inline(always)]
pub fn flush(level: f32) -> f32 {
    if level.abs() < NEGLIGIBLE { 0.0 } else { level }
}
