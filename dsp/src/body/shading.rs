//! A change to one stroke, from a model that has a body as one of its layers.

use super::document::Collisions;
use super::energy::{LEAST_POWER, towards};
use super::facet::Facet;
use super::prepared::Excitation;
use super::shape::POWER_FALLS_PER_T60;
use crate::parts::chunk::Chunk;

/// A buzz leaves its bands with at most this much noise over modes.
const MOST_NOISE: f32 = 1e4;
/// Friction takes this many of its T60s to tell.
const T60S_TO_GRIP: f32 = 4.0;

/// Unlike a knob, it changes the loudness too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shading {
    /// The factors on the power of the contact, and of the rest.
    pub contact: Chunk,
    pub ringing: Chunk,
    /// The factor on every loss, and the rate of fall in amplitude that is then added.
    pub loss: Chunk,
    pub added_loss_per_second: Chunk,
    /// The factor on the contact's length, and the collisions that it is made of.
    pub stretch: f32,
    pub collisions_hz: Option<f64>,
    pub buzz: Option<Buzz>,
    /// Whether the model ends the sound itself, so that a long one need not be let down.
    pub is_driven: bool,
}

/// Noise that the body does not have by itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Buzz {
    pub power: Chunk,
    pub rise_seconds: f32,
    pub t60_seconds: f32,
}

impl Shading {
    pub const NONE: Self = Self {
        contact: Chunk([1.0; _]),
        ringing: Chunk([1.0; _]),
        loss: Chunk([1.0; _]),
        added_loss_per_second: Chunk::SILENCE,
        stretch: 1.0,
        collisions_hz: None,
        buzz: None,
        is_driven: false,
    };

    #[inline(always)]
    pub(super) fn apply(&self, stroke: &mut Excitation) {
        use Facet::*;
        stroke.shape.stretch *= self.stretch;
        stroke.collisions = self
            .collisions_hz
            .map_or(stroke.collisions, |hz| Collisions {
                hz,
                regularity: 0.0,
            });
        let facets = &mut stroke.shape.facets;
        facets[Contact] = facets[Contact] * self.contact + LEAST_POWER;
        for facet in [Quick, Ring, QuickBloom, RingBloom] {
            facets[facet] = facets[facet] * self.ringing + LEAST_POWER;
        }
        let added = self.added_loss_per_second * (2.0 / POWER_FALLS_PER_T60);
        for facet in [QuickT60, RingT60] {
            facets[facet] = (self.loss / facets[facet] + added).map(f32::recip);
        }
        facets[Grip] = facets[Grip] / self.loss;

        let Some(buzz) = self.buzz else { return };
        let quick = (facets[Quick] + facets[QuickBloom]) * facets[QuickT60];
        let ring = (facets[Ring] + facets[RingBloom]) * facets[RingT60];
        let energy = buzz.power * buzz.t60_seconds;
        let share = energy / (energy + quick);
        for (facet, seconds) in [
            (QuickT60, buzz.t60_seconds),
            (Grip, T60S_TO_GRIP * buzz.t60_seconds),
            (BloomTime, buzz.rise_seconds),
        ] {
            facets[facet] = towards(facets[facet], Chunk::SILENCE + seconds, share);
        }
        facets[QuickBloom] = facets[QuickBloom] + buzz.power;
        for facet in [EarlyNoise, LateNoise] {
            facets[facet] = (facets[facet] + energy / (quick + ring)).map(|it| it.min(MOST_NOISE));
        }
    }
}
