//! What rings from hop to hop, and what the pedal and a hand do to it.

use super::bands::{Spans, below};
use super::energy::{Damping, Energy};
use super::layout::crowd_noise_share;
use super::modes::Powers;
use super::shape::POWER_FALLS_PER_T60;
use crate::parts::chunk::Chunk;
use crate::parts::noise::draw;
use crate::parts::portable::Portable;
use crate::parts::spectral::white;

/// The longest rings are let down gently, at 35 dB a second, and end within 8 s.
const FREE_SECONDS: f32 = 5.2;
const ENDING_LOSS_PER_SECOND: f32 = 8.0;

/// A hand stops the modes that move the edge in this T60, and the high ones, which are more the
/// bell's, take the second.
const GRABBED_T60_SECONDS: [f32; 2] = [0.09, 0.22];
const GRABBED_HZ: f32 = 2_500.0;

/// Plates that close on their ring are pressed this much harder than those that were struck closed,
/// and those under [`GRABBED_HZ`] more again. The ring turns to noise as they meet.
const CLOSING_LOSS: [f32; 2] = [2.0, 1.0];

/// Parting the plates makes no ring longer than this.
const OPEN_T60_SECONDS: f32 = 6.0;

/// The share of the noise's wavering that outlasts a hop.
const FLUTTER_MEMORY: f32 = 0.6;

/// The state at the latest frame's centre.
pub(super) struct Ring {
    pub energy: Energy,
    /// As it was a hop before.
    pub earlier: Energy,
    pub spans: Spans,
    /// The key's factor on every frequency.
    pub key: f64,
    /// The partials' share of the modes' power.
    pub partial_share: Chunk,
    /// The standard deviation of the natural logarithm of the noise's power.
    pub flutter: Chunk,
    pub wavering: f32,
    /// The most that has been stored, and what the hardest stroke would store.
    pub top_power: f32,
    pub full_power: f32,
    pub decay_seconds: f32,
    /// How many octaves longer the pedal has made it since the hit.
    pub lengthening: f32,
    pub is_grabbed: bool,
    pub is_driven: bool,
    pub hops: u32,
    pub seed: u64,
}

impl Ring {
    /// Makes it last so many octaves longer than it did at the hit, as a hi-hat's pedal does.
    pub fn lengthen(&mut self, octaves: f32) {
        self.lengthening = octaves.min(
            (OPEN_T60_SECONDS / self.decay_seconds)
                .via_f64(f64::log2)
                .max(0.0),
        );
    }

    #[inline(always)]
    pub fn damping(&self, seconds_since_hit: f32) -> Damping {
        let mut damping = Damping::NONE;
        if self.lengthening != 0.0 || self.is_grabbed {
            let low = self.spans.centre_hz().map(|hz| below(hz / GRABBED_HZ, 2));
            let quickening = (-self.lengthening).via_f64(f64::exp2);
            let closing = (quickening - 1.0).max(0.0) * POWER_FALLS_PER_T60 / self.decay_seconds;
            let [edge, bell] = GRABBED_T60_SECONDS
                .map(|t60| f32::from(self.is_grabbed) * POWER_FALLS_PER_T60 / t60);
            damping.scale = quickening.min(1.0);
            damping.added =
                (low * CLOSING_LOSS[1] + CLOSING_LOSS[0]) * closing + low * (edge - bell) + bell;
        }
        if seconds_since_hit > FREE_SECONDS && !self.is_driven {
            damping.added = damping.added + ENDING_LOSS_PER_SECOND;
        }
        damping
    }

    /// What the modes have of each band's power, and what is left for noise.
    #[inline(always)]
    pub fn powers(&mut self) -> (Powers, Chunk) {
        let fresh = white(draw(self.seed, self.hops.into()))[0];
        self.wavering =
            FLUTTER_MEMORY * self.wavering + (1.0 - FLUTTER_MEMORY.powi(2)).sqrt() * fresh;
        let flutter =
            (self.flutter * (self.flutter * -0.5 + self.wavering) * std::f32::consts::LOG2_E)
                .exp2();
        let odds = self.energy.noise_odds() * (-self.lengthening).via_f64(f64::exp2);
        let tonal = self.energy.heard() / (odds + 1.0);
        let noise = tonal * odds * flutter;
        let (partials, low_noise) = (tonal * self.partial_share, noise * crowd_noise_share());
        let crowd = tonal - partials + low_noise;
        (Powers { partials, crowd }, noise - low_noise)
    }
}
