//! The output stage: an amplifier that rounds off as it nears its supply rails.

use super::chunk::Chunk;
use super::elementary::tanh;

/// The input that gives full scale. Voices aim their peaks at 1, so overshoot is still rounded.
const HEADROOM: f32 = 1.3;

/// A normalised tanh saturator.
#[derive(Clone, Debug)]
pub struct Rails {
    drive: f32,
    make_up: f32,
}

impl Rails {
    pub fn new(drive: f64) -> Self {
        let drive = drive as f32;
        Self {
            drive,
            make_up: tanh(drive * HEADROOM).recip(),
        }
    }

    /// The gain for small signals, which is the most that any signal gets.
    pub fn gain(&self) -> f32 {
        self.drive * self.make_up
    }

    #[inline(always)]
    pub fn saturate(&self, input: Chunk) -> Chunk {
        (input * self.drive).tanh() * self.make_up
    }
}
