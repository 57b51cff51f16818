//! The power in each band, and how it flows.
//!
//! All of a body's level is decided here, a hop at a time. Its modes only say how a band's power is
//! shared among frequencies. So hits add as powers, and nothing can run away.

use std::f32::consts::LOG2_E;

use super::bands::BANDS;
use super::facet::{Facet, Facets};
use super::shape::POWER_FALLS_PER_T60;
use crate::parts::chunk::Chunk;

/// Every store keeps this much, far below hearing, and so never turns denormal.
pub(super) const LEAST_POWER: f32 = 1e-20;

/// A frame cannot follow a faster fall than this T60. Anything shorter is the contact's.
const LEAST_T60_SECONDS: f32 = 0.02;

/// The bloom passes through this many stores on its way, so that it starts from nothing.
const BLOOM_STAGES: f32 = 2.0;

/// Noise resolves into modes this many times more slowly than the ring's power falls.
const RESOLVING_SLOWNESS: f32 = 3.5;

/// What a pedal or a hand does to the losses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Damping {
    /// The factor on the body's own.
    pub scale: f32,
    /// What is added to them, in time constants of power a second.
    pub added: Chunk,
}

impl Damping {
    pub const NONE: Self = Self {
        scale: 1.0,
        added: Chunk::SILENCE,
    };
}

/// The quick part or the ring.
#[derive(Clone, Copy, Debug)]
struct Part {
    /// Power that has yet to leave for this band, and power that is on its way.
    waiting: Chunk,
    arriving: Chunk,
    heard: Chunk,
    loss_per_second: Chunk,
}

/// The share of a power that is left after so many time constants.
#[inline(always)]
fn kept(time_constants: Chunk) -> Chunk {
    /// More could leave a denormal.
    const MOST: f32 = 30.0;

    (time_constants.map(|it| it.min(MOST)) * -LOG2_E).exp2()
}

/// `old` moved towards `new` by a share.
#[inline(always)]
pub(super) fn towards(old: Chunk, new: Chunk, share: Chunk) -> Chunk {
    old + (new - old) * share
}

impl Part {
    const AT_REST: Self = Self {
        waiting: Chunk::SILENCE,
        arriving: Chunk::SILENCE,
        heard: Chunk::SILENCE,
        loss_per_second: Chunk::SILENCE,
    };

    #[inline(always)]
    fn stored(&self) -> Chunk {
        self.waiting + self.arriving + self.heard
    }

    /// The larger of the old and the new has more say in how fast the sum dies.
    #[inline(always)]
    fn add(&mut self, now: Chunk, later: Chunk, t60_seconds: Chunk) {
        let (now, later) = (now + LEAST_POWER, later + LEAST_POWER);
        let loss = t60_seconds.map(|t60| POWER_FALLS_PER_T60 / t60.max(LEAST_T60_SECONDS));
        let share = (now + later) / (now + later + self.stored());
        self.loss_per_second = towards(self.loss_per_second, loss, share);
        (self.heard, self.waiting) = (self.heard + now, self.waiting + later);
    }

    #[inline(always)]
    fn scale(&mut self, gain: Chunk) {
        self.waiting = self.waiting * gain + LEAST_POWER;
        self.arriving = self.arriving * gain + LEAST_POWER;
        self.heard = self.heard * gain + LEAST_POWER;
    }

    #[inline(always)]
    fn step(&mut self, passed_on: Chunk, scale_seconds: f32) {
        let left = self.waiting * passed_on;
        let arrived = (self.arriving + left * 0.5) * passed_on;
        self.waiting = self.waiting - left;
        self.arriving = self.arriving + left - arrived;
        // What arrives has lost half a step's worth by the step's end.
        let half = kept(self.loss_per_second * (0.5 * scale_seconds));
        self.heard = (self.heard * half + arrived) * half;
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Energy {
    quick: Part,
    ring: Part,
    bloom_per_second: Chunk,
    /// How much of the time that friction takes has passed, and how much passes in a second. The
    /// power that it has taken grows as the cube of that.
    gripped: Chunk,
    grip_per_second: Chunk,
    /// Noise over modes, in octaves: now, and in the end.
    noise_octaves: Chunk,
    late_noise_octaves: Chunk,
}

impl Energy {
    pub const AT_REST: Self = Self {
        quick: Part::AT_REST,
        ring: Part::AT_REST,
        bloom_per_second: Chunk::SILENCE,
        gripped: Chunk::SILENCE,
        grip_per_second: Chunk::SILENCE,
        noise_octaves: Chunk::SILENCE,
        late_noise_octaves: Chunk::SILENCE,
    };

    /// The power that is heard now.
    #[inline(always)]
    pub fn heard(&self) -> Chunk {
        self.quick.heard + self.ring.heard
    }

    /// That, and all that has yet to bloom.
    #[inline(always)]
    pub fn stored(&self) -> Chunk {
        self.quick.stored() + self.ring.stored()
    }

    /// Noise over modes.
    #[inline(always)]
    pub fn noise_odds(&self) -> Chunk {
        self.noise_octaves.exp2()
    }

    /// Adds a stroke, and returns its share of what is then stored.
    #[inline(always)]
    pub fn add(&mut self, stroke: &Facets<Chunk>) -> Chunk {
        use Facet::*;
        let (before, was_waiting) = (self.stored(), self.stored() - self.heard());
        (self.quick).add(stroke[Quick], stroke[QuickBloom], stroke[QuickT60]);
        (self.ring).add(stroke[Ring], stroke[RingBloom], stroke[RingT60]);
        let share = (self.stored() - before) / self.stored();
        let bloom = stroke[QuickBloom] + stroke[RingBloom] + LEAST_POWER;
        self.bloom_per_second = towards(
            self.bloom_per_second,
            stroke[BloomTime].map(|seconds| BLOOM_STAGES / seconds),
            bloom / (bloom + was_waiting.map(|it| it.max(0.0))),
        );
        self.gripped = self.gripped - self.gripped * share;
        self.grip_per_second = towards(self.grip_per_second, stroke[Grip].map(f32::recip), share);
        self.noise_octaves = towards(self.noise_octaves, stroke[EarlyNoise].log2(), share);
        self.late_noise_octaves = towards(self.late_noise_octaves, stroke[LateNoise].log2(), share);
        share
    }

    #[inline(always)]
    pub fn scale(&mut self, gain: Chunk) {
        self.quick.scale(gain);
        self.ring.scale(gain);
    }

    /// Makes a damping part of the losses of what rings now.
    #[inline(always)]
    pub fn absorb(&mut self, damping: &Damping) {
        for part in [&mut self.quick, &mut self.ring] {
            part.loss_per_second = part.loss_per_second * damping.scale + damping.added;
        }
        self.grip_per_second = self.grip_per_second * damping.scale;
    }

    #[inline(always)]
    pub fn step(&mut self, seconds: f32, damping: &Damping) {
        let passed_on = kept(self.bloom_per_second * seconds) * -1.0 + 1.0;
        self.quick.step(passed_on, seconds * damping.scale);
        self.ring.step(passed_on, seconds * damping.scale);
        let before = self.gripped;
        self.gripped = before + self.grip_per_second * (seconds * damping.scale);
        let friction = (self.gripped * self.gripped * self.gripped - before * before * before)
            * POWER_FALLS_PER_T60;
        self.scale(kept(friction + damping.added * seconds));
        let unresolved = kept(self.ring.loss_per_second * (seconds / RESOLVING_SLOWNESS));
        self.noise_octaves = towards(self.late_noise_octaves, self.noise_octaves, unresolved);
    }
}

/// What one band holds at one time, besides the contact.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    /// The mean square in each band.
    pub power: [f32; BANDS],
    /// How far its noise has gone from early to late, from 0 to 1.
    pub resolved: [f32; BANDS],
}

/// The course of a lone stroke, from its start and then after each of the `steps_seconds`. Its
/// facets are in octaves. A fit searches with this, which takes no rendering.
pub fn forecast(octaves: &Facets<[f32; BANDS]>, steps_seconds: &[f32]) -> Vec<Snapshot> {
    let mut stroke = Facets::from_fn(|facet| Chunk(octaves[facet]).exp2());
    // The noise then counts its own progress.
    stroke[Facet::EarlyNoise] = Chunk::SILENCE + 1.0;
    stroke[Facet::LateNoise] = Chunk::SILENCE + 2.0;
    let mut energy = Energy::AT_REST;
    energy.add(&stroke);
    let moment = |energy: &Energy| Snapshot {
        power: energy.heard().0,
        resolved: energy.noise_octaves.0,
    };
    let mut moments = Vec::with_capacity(steps_seconds.len() + 1);
    moments.push(moment(&energy));
    fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
        for &seconds in steps_seconds {
            energy.step(seconds, &Damping::NONE);
            moments.push(moment(&energy));
        }
    });
    moments
}
