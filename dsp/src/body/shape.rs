//! One stroke, with every curve worked out.

use super::bands::{Spans, TABLES};
use super::facet::{Facet, Facets};
use crate::parts::TIME_CONSTANTS_PER_T60;
use crate::parts::chunk::Chunk;

/// The time constants of power in a fall of 60 dB.
pub(super) const POWER_FALLS_PER_T60: f32 = 2.0 * TIME_CONSTANTS_PER_T60 as f32;

/// The ear adds up a hit's power over about this long.
const HEARD_SECONDS: f32 = 0.05;

/// Powers are mean squares of either side, and times are in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub facets: Facets<Chunk>,
    pub spans: Spans,
    /// The factor on the contour's times.
    pub stretch: f32,
    /// The factor on the rate of collisions.
    pub density: f32,
    /// What the Decay knob reads.
    pub decay_seconds: f32,
}

impl Shape {
    /// With no friction to speak of, and every other facet at 1.
    #[inline(always)]
    pub fn flat(spans: Spans, decay_seconds: f32) -> Self {
        const SMOOTH_T60S_TO_GRIP: f32 = 10.0;
        let mut facets = Facets([Chunk::SILENCE + 1.0; _]);
        facets[Facet::Grip] = Chunk::SILENCE + SMOOTH_T60S_TO_GRIP * decay_seconds;
        Self {
            facets,
            spans,
            stretch: 1.0,
            density: 1.0,
            decay_seconds,
        }
    }

    /// Multiplies every level.
    #[inline(always)]
    pub fn scale(&mut self, gain: Chunk) {
        for facet in Facet::LEVELS {
            self.facets[facet] = self.facets[facet] * gain;
        }
    }

    /// The energy that the ear gathers from it at first.
    #[inline(always)]
    pub fn loudness(&self) -> f32 {
        let facets = &self.facets;
        let gathered = |now: Facet, later: Facet, t60: Facet| {
            let seconds =
                facets[t60].map(|t60| (POWER_FALLS_PER_T60 / t60 + HEARD_SECONDS.recip()).recip());
            ((facets[now] + facets[later]) * seconds).sum()
        };
        let contact_seconds = (facets[Facet::Contour] * TABLES.knot_spans).sum() * self.stretch;
        gathered(Facet::Quick, Facet::QuickBloom, Facet::QuickT60)
            + gathered(Facet::Ring, Facet::RingBloom, Facet::RingT60)
            + facets[Facet::Contact].sum() * contact_seconds
    }
}
