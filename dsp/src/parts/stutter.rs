//! An envelope that is triggered again and again, as hands clap or a stick scrapes over ridges.

use super::chunk::Chunk;
use super::elementary::{exp2, nearest};
use super::envelope::{Clock, smooth_step};

/// Each burst opens in this time: at once to the ear, but with no step.
const OPENING_SECONDS: f32 = 0.000_4;

/// How far a burst has fallen when the next one starts, in halvings (39 dB), as on a TR-808.
const FALL_OCTAVES: f32 = 6.5;

/// Evenly spaced bursts, the first of which starts at the hit.
#[derive(Clone, Debug)]
pub struct Stutter {
    clock: Clock,
    count: f32,
    spacing_seconds: f32,
    level: f32,
}

impl Stutter {
    /// A fraction in `count` is a last burst at that share of the level.
    pub fn new(level: f64, count: f64, spacing_seconds: f64, rate_hz: f64) -> Self {
        Self {
            clock: Clock::new(rate_hz),
            count: count as f32,
            spacing_seconds: spacing_seconds as f32,
            level: level as f32,
        }
    }

    /// No later gain is above this.
    pub fn level(&self) -> f32 {
        self.level * f32::from(self.clock.seconds() < self.count.ceil() * self.spacing_seconds)
    }

    #[inline(always)]
    pub fn next(&mut self) -> Chunk {
        if self.level() == 0.0 {
            return Chunk::SILENCE;
        }
        let (count, opening) = (self.count, self.spacing_seconds / OPENING_SECONDS);
        let bursts = self.clock.next() * self.spacing_seconds.recip();
        let shape = bursts.map(
            #[inline(always)]
            |bursts| {
                let earlier = nearest(bursts - 0.5);
                let (age, share) = (bursts - earlier, (count - earlier).clamp(0.0, 1.0));
                smooth_step(age * opening) * exp2(-FALL_OCTAVES * age) * share
            },
        );
        shape * self.level
    }
}
