//! Many small collisions, at random or at a steady rate.

use super::document::{COLLISIONS_HZ, Collisions};
use crate::parts::noise::scramble;
use crate::parts::portable::Portable;

/// One collision's power dies with this share of the mean time to the next, within these limits.
const COLLISION_SHARE: f32 = 0.2;
const COLLISION_SECONDS: [f32; 2] = [0.000_4, 0.004];

/// Shallower rain than this is steady noise.
const LEAST_DEPTH: f32 = 1e-3;

/// Keeps the level from turning denormal between collisions.
const LEAST_OWED: f32 = 1e-12;

/// Collisions, as a squared gain whose mean is 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rain {
    /// Times are in steps.
    mean_gap: f32,
    regularity: f32,
    until_next: f32,
    kept: f32,
    level: f32,
    /// A collision that falls between two steps leaves this much to the later.
    owed: f32,
    /// Less than 1 where they are so many that they merge.
    depth: f32,
    draws: u64,
}

impl Rain {
    pub fn new(collisions: Collisions, step_seconds: f32, seed: u64) -> Option<Self> {
        let gap_seconds = collisions.hz.recip() as f32;
        let seconds =
            (COLLISION_SHARE * gap_seconds).clamp(COLLISION_SECONDS[0], COLLISION_SECONDS[1]);
        let depth = (2.0 - 2.0 * collisions.hz / COLLISIONS_HZ.end()).min(1.0) as f32;
        (depth > LEAST_DEPTH).then(|| Self {
            mean_gap: gap_seconds / step_seconds,
            regularity: collisions.regularity as f32,
            until_next: 0.0,
            kept: (-step_seconds / seconds).via_f64(f64::exp),
            level: 0.0,
            owed: 0.0,
            depth,
            draws: seed,
        })
    }

    #[inline(always)]
    pub fn next(&mut self) -> f32 {
        self.level = self.level * self.kept + std::mem::replace(&mut self.owed, LEAST_OWED);
        self.until_next -= 1.0;
        while self.until_next < 0.0 {
            self.draws = self.draws.wrapping_add(1);
            let bits = scramble(self.draws);
            // Three times the square of an even draw has a mean of 1, and is mostly small.
            let [gap, size] = [bits, bits >> 16].map(|bits| {
                let uneven = 3.0 * (f32::from(bits as u16) / f32::from(u16::MAX)).powi(2);
                uneven + (1.0 - uneven) * self.regularity
            });
            let (kick, early) = (size * self.mean_gap * (1.0 - self.kept), -self.until_next);
            (self.level, self.owed) = (self.level + kick * early, self.owed + kick * (1.0 - early));
            self.until_next += gap * self.mean_gap;
        }
        1.0 + (self.level - 1.0) * self.depth
    }
}
