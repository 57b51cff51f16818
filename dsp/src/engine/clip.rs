//! A preview's samples, which are played beside the kit and never touch it.

use super::hand_over::{HandOver, Parcel};

/// A preview that gives way to another fades out in this time.
const GIVING_WAY_SECONDS: f64 = 0.005;

/// Some seconds of stereo sound. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    pub(super) sides: [Vec<f32>; 2],
}

impl Parcel for Clip {}

impl Clip {
    /// Samples at the engine's rate, on both sides.
    pub fn of_mono(samples: Vec<f32>) -> Self {
        Self {
            sides: [samples.clone(), samples],
        }
    }

    /// Its length in samples.
    pub fn frames(&self) -> usize {
        self.sides[0].len()
    }
}

pub(super) struct ClipPlayer {
    hand_over: HandOver<Clip>,
    clip: Box<Clip>,
    position: usize,
    /// Falls to 0 while another clip waits.
    gain: f32,
}

impl ClipPlayer {
    pub fn new(hand_over: HandOver<Clip>) -> Self {
        Self {
            hand_over,
            clip: Box::default(),
            position: 0,
            gain: 0.0,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.gain > 0.0 && self.position < self.clip.frames()
    }

    /// Adds the next samples. Both they and the bus's have been under a ceiling, and the sum stays so.
    pub fn mix(&mut self, left: &mut [f32], right: &mut [f32]) {
        if !self.is_playing() {
            let Some(fresh) = self.hand_over.take() else {
                return;
            };
            self.hand_over
                .retire(std::mem::replace(&mut self.clip, fresh));
            (self.position, self.gain) = (0, 1.0);
        }
        let fall = match self.hand_over.is_waiting() {
            true => (GIVING_WAY_SECONDS * self.hand_over.sample_rate_hz).recip() as f32,
            false => 0.0,
        };
        let [own_left, own_right] = self.clip.sides.each_ref().map(|it| &it[self.position..]);
        for (out, own) in left
            .iter_mut()
            .zip(right)
            .zip(own_left.iter().zip(own_right))
        {
            *out.0 = (*out.0 + self.gain * own.0).clamp(-1.0, 1.0);
            *out.1 = (*out.1 + self.gain * own.1).clamp(-1.0, 1.0);
            (self.position, self.gain) = (self.position + 1, (self.gain - fall).max(0.0));
        }
    }
}
