//! What every machine has in common: how it is struck, and how it is asked for sound.

use fearless_simd::Simd;

use crate::hit::Hit;
use crate::knob::{Curve, Group, Knob, KnobValues, Role, Unit};
use crate::parts::bridged_t::Ring;
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::noise::{Burst, Noise};

/// The furthest that a key may transpose a voice: the whole span of MIDI.
const MOST_SEMITONES: f64 = 127.0;

/// The furthest that a key may move a filter: two octaves.
const MOST_COLOUR: f64 = 4.0;

/// How hard the softest hit strikes a circuit, beside the hardest.
const SOFTEST_FORCE: f64 = 0.55;

/// The width of the trigger pulse, from the softest hit to the hardest, which matches recordings.
const TRIGGER_SECONDS: [f64; 2] = [0.002_5, 0.000_7];

/// Where the softest hit puts the cutoff of a filter that follows velocity.
const SOFTEST_BRIGHTNESS: f64 = 0.6;

/// One hit of one machine, from the strike to silence.
pub(super) trait Circuit {
    const ID: &str;
    const SUMMARY: &str;
    const KNOBS: &[Knob];

    /// The pitch on which it settles, given knobs that are within their ranges.
    fn pitch_hz(_knobs: &KnobValues) -> Option<f64> {
        None
    }

    fn struck(stroke: &Stroke) -> Self;

    /// The next samples, before the gain that velocity gives.
    fn next<S: Simd>(&mut self, simd: S) -> Chunk;

    /// The side signal that goes with the last samples. A circuit gives one always, or never.
    #[inline(always)]
    fn side(&self) -> Option<Chunk> {
        None
    }

    /// About the size of the largest sample still to come.
    fn level(&self) -> f32;
}

/// A [`Hit`] whose every number is within range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub knobs: KnobValues,
    pub velocity: f64,
    /// The factor on every frequency.
    pub transposition: f64,
    pub seed: u64,
    pub rate_hz: f64,
}

impl Stroke {
    pub fn new(table: &[Knob], hit: &Hit, rate_hz: f64) -> Self {
        let or_zero = |value: f64| if value.is_nan() { 0.0 } else { value };
        let semitones =
            or_zero(hit.semitones + hit.pitch_semitones).clamp(-MOST_SEMITONES, MOST_SEMITONES);
        Self {
            knobs: clamped(table, hit.knobs),
            velocity: or_zero(hit.velocity).clamp(0.0, 1.0),
            transposition: (semitones / 12.0).exp2(),
            seed: hit.seed,
            rate_hz,
        }
    }

    /// The height of the trigger. Through it, velocity sets the pitch dip and the saturation.
    pub fn force(&self) -> f64 {
        linear(self.velocity, [SOFTEST_FORCE, 1.0])
    }

    /// The factor on cutoffs that open with velocity.
    pub fn brightness(&self) -> f64 {
        exponential(self.velocity, [SOFTEST_BRIGHTNESS, 1.0])
    }

    /// The transposition of filters and of unpitched metal, which go only so far.
    pub fn colour(&self) -> f64 {
        self.transposition.clamp(MOST_COLOUR.recip(), MOST_COLOUR)
    }

    /// A bridged-T network at this stroke's pitch, on its trigger.
    pub fn ring(&self, hz: f64, t60_seconds: f64, strike: f64, dip: f64) -> Ring {
        Ring {
            hz: hz * self.transposition,
            t60_seconds,
            strike: strike * self.force(),
            pulse_seconds: exponential(self.velocity, TRIGGER_SECONDS),
            dip,
            punch: 1.0,
        }
    }

    pub fn noise<const N: usize>(&self, filters: [Section; N]) -> Noise<N> {
        Noise::new(self.seed, filters, self.rate_hz)
    }

    pub fn burst<const N: usize>(
        &self,
        filters: [Section; N],
        level: f64,
        t60_seconds: f64,
    ) -> Burst<N> {
        Burst::new(self.noise(filters), level, t60_seconds, self.rate_hz)
    }
}

pub(super) fn clamped(table: &[Knob], knobs: &KnobValues) -> KnobValues {
    let mut clamped = *knobs;
    for (index, knob) in table.iter().enumerate() {
        clamped[index] = knob.clamp(knobs[index]);
    }
    clamped
}

/// A knob that runs from 0 to 1, as on the machines' panels, and starts in the middle.
pub(crate) const fn dial(
    id: &'static str,
    label: &'static str,
    role: Role,
    help: &'static str,
) -> Knob {
    Knob {
        id,
        label,
        unit: Unit::None,
        min: 0.0,
        max: 1.0,
        default: 0.5,
        curve: Curve::Linear,
        help,
        role: Some(role),
        group: Group::Voice,
        beyond: None,
    }
}

/// The value that is `position` of the way across a range, in equal steps.
pub(super) fn linear(position: f64, [from, to]: [f64; 2]) -> f64 {
    from + (to - from) * position
}

/// The value that is `position` of the way across a range, in equal ratios.
pub(crate) fn exponential(position: f64, [from, to]: [f64; 2]) -> f64 {
    from * (to / from).powf(position)
}
