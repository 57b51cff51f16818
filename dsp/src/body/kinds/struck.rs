//! Bars, bells, boxes and hand drums.

use super::manner::{self, Habits, Manner, TONE, WIDTH, fade_contact};
use crate::body::bands::below;
use crate::body::facet::Facet;
use crate::body::shape::Shape;
use crate::knob::{Knob, Role, exponential};
use crate::machines::dial::dial;
use crate::parts::chunk::Chunk;

pub const KNOBS: &[Knob] = &[TUNE, DECAY, TONE, STRIKE, HARDNESS, KNOCK, WIDTH];

pub const HABITS: Habits = Habits {
    is_dense: false,
    correlation: &[1.0],
    chance_hz: 4_000.0,
    colour_scatter: 0.65,
    partial_scatter: 0.6,
    decay_scatter: 0.1,
    contact_scatter: 0.2,
};

const TUNE: Knob = manner::tune("From a large instrument to a small one: moves everything.");
const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "The length, from muted by a hand to ringing freely.",
)
.in_seconds([0.02, 12.0]);
const STRIKE: Knob = dial(
    "strike",
    "Strike",
    Role::HitRadius,
    "Where it is struck: from the middle, which is full, to the edge, which is thin.",
);
const HARDNESS: Knob = dial(
    "hardness",
    "Hardness",
    Role::Hardness,
    "From felt or a palm, through a stick, to a slap or a metal beater.",
);
const KNOCK: Knob = dial(
    "knock",
    "Knock",
    Role::Attack,
    "The level of the contact's own noise, by 18 dB either way.",
);

/// Where the beater's spectrum falls away, from soft to hard, and the factor of velocity on that.
const BEATER_HZ: [f64; 2] = [500.0, 32_000.0];
const BEATER_BY_VELOCITY: [f64; 2] = [0.45, 1.0];
/// The contact's length, from the softest beater to the hardest.
const CONTACT_STRETCH: [f64; 2] = [1.6, 0.625];
const KNOCK_POWER: [f64; 2] = [1.0 / 64.0, 64.0];
const CONTACT_SECONDS: f32 = 0.002;
const TONE_HZ: f32 = 1_000.0;

/// From the middle to the edge the modes below this lose so many octaves of power. Those above pass
/// through nodes, a few bands apart.
const BODY_HZ: f32 = 700.0;
const EDGE_LOSS_OCTAVES: f32 = 4.0;
const NODE_OCTAVES: f32 = 1.0;
const NODE_TURNS_PER_BAND: f32 = 0.27;

/// The quick part is over this much sooner than the ring, and both have this much noise.
const QUICKNESS: f32 = 0.25;
const NOISE: f32 = 0.1;
/// Nothing to speak of, beside the rest.
const TRACE: f32 = 1e-3;
const BLOOM_SECONDS: f32 = 0.01;

#[inline(always)]
pub fn ideal(manner: &Manner) -> Shape {
    let [_, decay, tone, strike, hardness, knock] = manner.knobs.first();
    let (decay_seconds, hz) = (DECAY.reading(decay) as f32, manner.spans.centre_hz());
    let (tuning, strike) = (manner.tuning.thickness as f32, strike as f32);
    let beater_hz =
        exponential(hardness, BEATER_HZ) * exponential(manner.velocity, BEATER_BY_VELOCITY);
    let beater = hz.map(|hz| below(hz / (beater_hz as f32 * tuning), 2));
    let body = hz.map(|hz| below(hz / (BODY_HZ * tuning), 2));
    let nodes = (Chunk::RAMP * NODE_TURNS_PER_BAND + strike).cosine() * (body * -1.0 + 1.0);
    let place = (nodes * NODE_OCTAVES - body * (EDGE_LOSS_OCTAVES * strike)).exp2();

    let mut shape = Shape::flat(manner.spans, decay_seconds);
    shape.stretch = exponential(hardness, CONTACT_STRETCH) as f32;
    fade_contact(&mut shape, CONTACT_SECONDS);
    let facets = &mut shape.facets;
    facets[Facet::Contact] = beater.map(f32::sqrt) * exponential(knock, KNOCK_POWER) as f32;
    (facets[Facet::Quick], facets[Facet::Ring]) = (place, place);
    (facets[Facet::QuickBloom], facets[Facet::RingBloom]) = (place * TRACE, place * TRACE);
    for (facet, value) in [
        (Facet::QuickT60, QUICKNESS * decay_seconds),
        (Facet::RingT60, decay_seconds),
        (Facet::BloomTime, BLOOM_SECONDS),
        (Facet::EarlyNoise, NOISE),
        (Facet::LateNoise, NOISE),
        (Facet::Crowd, TRACE),
        (Facet::Flutter, TRACE),
    ] {
        facets[facet] = Chunk::SILENCE + value;
    }
    shape.scale(beater * manner.tilt(tone, TONE_HZ));
    manner.level(shape)
}
