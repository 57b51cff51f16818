//! What the stages of a channel have in common.

use fearless_simd::Simd;

use crate::kit::{PadKnob, Values};
use crate::parts::svf::Frame;

/// The samples from one working-out of coefficients to the next.
pub const STEP: usize = 32;

/// The moment at which a step begins.
#[derive(Clone, Copy)]
pub struct Moment {
    pub rate_hz: f64,
    /// Samples since the last hit.
    pub age: u64,
    /// The strength of that hit.
    pub velocity: f32,
    /// Whether the channel was silent before that hit.
    pub began_at_rest: bool,
}

impl Moment {
    /// The time since the hit, a number of samples from now.
    pub fn seconds_after(self, samples: usize) -> f32 {
        ((self.age + samples as u64) as f64 / self.rate_hz) as f32
    }

    /// Whether this is the first step of a channel's life, in which nothing need glide.
    pub fn is_first(self) -> bool {
        self.age == 0 && self.began_at_rest
    }
}

pub trait Stage {
    /// Glides to the knobs in a number of steps, or jumps in none.
    fn follow(&mut self, knobs: &Values<PadKnob>, steps: u32);

    /// Whether it is off, and will stay so until the knobs move.
    fn is_idle(&self) -> bool;

    fn begin_step(&mut self, moment: Moment);

    /// Changes the frames of this step that start at `offset`, if it is on.
    fn process<S: Simd>(&mut self, simd: S, frames: &mut [Frame], offset: usize);

    /// The size of what it remembers of its input.
    fn residue(&self) -> f32 {
        0.0
    }

    fn forget(&mut self) {}
}
