//! Shakers, jingles, scrapers and claps: collisions at a rate and with an energy that follow the
//! hand, after Cook's PhISEM (1997).

use super::manner::{self, Habits, Manner, TONE, WIDTH, fade_contact};
use crate::body::bands::below;
use crate::body::facet::Facet;
use crate::body::shape::Shape;
use crate::knob::{Knob, Role, Taper, Unit, exponential};
use crate::machines::dial::dial;
use crate::parts::chunk::Chunk;

pub const KNOBS: &[Knob] = &[TUNE, DECAY, TONE, LENGTH, DENSITY, WIDTH];

pub const HABITS: Habits = Habits {
    is_dense: false,
    correlation: &[1.0],
    chance_hz: 2_500.0,
    colour_scatter: 0.42,
    partial_scatter: 0.9,
    decay_scatter: 0.1,
    contact_scatter: 0.15,
};

const TUNE: Knob = manner::tune("From large seeds or jingles to small ones: moves everything.");
const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "How long what the collisions strike rings on.",
)
.in_seconds([0.03, 6.0]);
const LENGTH: Knob = dial(
    "length",
    "Length",
    Role::Hold,
    "How long the shake or the scrape takes.",
)
.marked(Unit::Times, Taper::Exponential, [0.25, 4.0]);
const DENSITY: Knob = dial(
    "density",
    "Density",
    Role::Snap,
    "How often things collide, from a few beans to fine sand.",
)
.marked(Unit::Times, Taper::Exponential, [0.125, 8.0]);

/// Collisions are longer in a gentle shake, so their spectrum falls away sooner, and it is slower.
const COLLISION_HZ: [f64; 2] = [5_000.0, 14_000.0];
const STRETCH_BY_VELOCITY: [f64; 2] = [1.25, 1.0];
const SHAKE_SECONDS: f32 = 0.03;
const TONE_HZ: f32 = 6_000.0;

/// The quick part is over this much sooner than the ring.
const QUICKNESS: f32 = 0.4;
/// The power that rings, and that blooms, beside the collisions' own.
const RINGING: f32 = 0.1;
const FLUTTER: f32 = 0.1;
const CROWD: f32 = 1e-3;

#[inline(always)]
pub fn ideal(manner: &Manner) -> Shape {
    let [_, decay, tone, length, density] = manner.knobs.first();
    let decay_seconds = DECAY.reading(decay) as f32;
    let corner_hz = (exponential(manner.velocity, COLLISION_HZ) * manner.tuning.thickness) as f32;

    let mut shape = Shape::flat(manner.spans, decay_seconds);
    shape.stretch =
        (LENGTH.reading(length) * exponential(manner.velocity, STRETCH_BY_VELOCITY)) as f32;
    shape.density = DENSITY.reading(density) as f32;
    fade_contact(&mut shape, SHAKE_SECONDS);
    for (facet, value) in [
        (Facet::Quick, RINGING),
        (Facet::Ring, RINGING),
        (Facet::QuickBloom, RINGING),
        (Facet::RingBloom, RINGING),
        (Facet::QuickT60, QUICKNESS * decay_seconds),
        (Facet::RingT60, decay_seconds),
        (Facet::BloomTime, SHAKE_SECONDS * shape.stretch),
        (Facet::Crowd, CROWD),
        (Facet::Flutter, FLUTTER / shape.density),
    ] {
        shape.facets[facet] = Chunk::SILENCE + value;
    }
    let colour = manner.spans.centre_hz().map(|hz| below(hz / corner_hz, 2));
    shape.scale(colour * manner.tilt(tone, TONE_HZ));
    manner.level(shape)
}
