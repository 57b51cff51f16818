//! What the models share: how a stroke is described, and the knobs that all of them have.

use crate::body::bands::{Spans, TABLES, below};
use crate::body::facet::Facet;
use crate::body::shape::Shape;
use crate::knob::{Knob, KnobValues, Role, Taper, Unit, exponential, linear};
use crate::machines::dial::dial;
use crate::parts::chunk::Chunk;
use crate::parts::portable::Portable;

const TUNING: [f64; 2] = [0.5, 2.0];

/// The softest hit is this much quieter than its velocity alone would make it.
const SOFTEST_FORCE: f64 = 0.55;

/// The loudness of a full stroke on anything but a cymbal, which then peaks near −4 dBFS.
const FULL_LOUDNESS: f32 = 6e-4;

/// What Tone does to the power far above its corner. Far below, it does the reverse.
const TONE_POWER: [f64; 2] = [0.25, 4.0];

pub(super) const fn tune(help: &'static str) -> Knob {
    dial("tune", "Tune", Role::Tune, help).marked(Unit::Semitones, Taper::Linear, [-12.0, 12.0])
}

pub(super) const TONE: Knob = dial(
    "tone",
    "Tone",
    Role::Tone,
    "From dark to bright, by 12 dB either way at the top.",
);

pub(super) const WIDTH: Knob = dial(
    "width",
    "Width",
    Role::MicAngle,
    "From mono, through the width that it has in the middle, to sides that have nothing in common.",
);

/// Tune's factor on every frequency.
pub(super) fn tuning(position: f64) -> f64 {
    exponential(position, TUNING)
}

/// The amplitude of a stroke, beside the hardest.
pub fn gain_at(velocity: f64) -> f64 {
    velocity * linear(velocity, [SOFTEST_FORCE, 1.0])
}

/// The reverse of [`gain_at`].
pub fn velocity_for(gain: f64) -> f64 {
    let growth = 1.0 - SOFTEST_FORCE;
    ((SOFTEST_FORCE.powi(2) + 4.0 * growth * gain).sqrt() - SOFTEST_FORCE) / (2.0 * growth)
}

/// The factors on a body's frequencies.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// On all of them.
    pub thickness: f64,
    /// On all but the top.
    pub size: f64,
}

/// A stroke whose every number is within range.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    pub knobs: KnobValues,
    pub velocity: f64,
    /// The velocity of one stroke that would leave the body moving as this one does, with what
    /// already rings.
    pub agitation: f64,
    pub tuning: Tuning,
    pub spans: Spans,
}

impl Manner {
    /// Tone's factor on power, about a corner that follows the tuning.
    #[inline(always)]
    pub(super) fn tilt(&self, tone: f64, corner_hz: f32) -> Chunk {
        let (top, corner_hz) = (
            exponential(tone, TONE_POWER) as f32,
            corner_hz * self.tuning.thickness as f32,
        );
        (self
            .spans
            .centre_hz()
            .map(|hz| 1.0 - 2.0 * below(hz / corner_hz, 2))
            * top.via_f64(f64::log2))
        .exp2()
    }

    /// Brings a shape to the loudness that this stroke's velocity gives.
    #[inline(always)]
    pub(super) fn level(&self, mut shape: Shape) -> Shape {
        let loudness = FULL_LOUDNESS * gain_at(self.velocity).powi(2) as f32;
        shape.scale(Chunk::SILENCE + loudness / shape.loudness());
        shape
    }
}

/// Gives a shape a contour that falls with this time constant.
#[inline(always)]
pub(super) fn fade_contact(shape: &mut Shape, seconds: f32) {
    /// −100 dB, the least that a file holds.
    const LEAST_OCTAVES: f32 = -33.0;
    let octaves = TABLES.knot_seconds * (-std::f32::consts::LOG2_E / seconds);
    shape.facets[Facet::Contour] = octaves.map(|it| it.max(LEAST_OCTAVES)).exp2();
}

/// What is usual for a model's instruments.
#[derive(Clone, Copy, Debug)]
pub(in crate::body) struct Habits {
    /// Whether modes crowd every band. On anything smaller than a plate, noise stands for them.
    pub is_dense: bool,
    /// Of left and right, as a curve.
    pub correlation: &'static [f64],
    /// Two strokes are alike in their slowest motions, and have nothing in common from here up.
    pub chance_hz: f32,
    /// The standard deviations from hit to hit, in octaves: of a band's power, of a partial's, of
    /// every decay, and of the contact's length.
    pub colour_scatter: f32,
    pub partial_scatter: f32,
    pub decay_scatter: f32,
    pub contact_scatter: f32,
}
