//! What every machine has in common: how it is struck, and how it is asked for sound.

use fearless_simd::Simd;

use crate::hit::Hit;
use crate::knob::{Knob, KnobValues, exponential, linear};
use crate::parts::bridged_t::{BIAS_SECONDS, Ring};
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::noise::{Burst, Noise, recoloured};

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

    /// What the first `N` knobs read: hertz and seconds where a dial is marked, or else its position.
    fn read<const N: usize>(knobs: &KnobValues) -> [f64; N] {
        std::array::from_fn(|index| Self::KNOBS[index].reading(knobs[index]))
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
    /// The factor on every pitch, from the key and the channel's Pitch.
    pub transposition: f64,
    /// The channel's part of it, which moves all noise too.
    retuning: f64,
    pub seed: u64,
    pub rate_hz: f64,
}

impl Stroke {
    pub fn new(table: &[Knob], hit: &Hit, rate_hz: f64) -> Self {
        let or_zero = |value: f64| if value.is_nan() { 0.0 } else { value };
        let factor =
            |semitones: f64| (semitones.clamp(-MOST_SEMITONES, MOST_SEMITONES) / 12.0).exp2();
        let [key, pitch] = [hit.semitones, hit.pitch_semitones].map(or_zero);
        Self {
            knobs: clamped(table, hit.knobs),
            velocity: or_zero(hit.velocity).clamp(0.0, 1.0),
            transposition: factor(or_zero(key + pitch)),
            retuning: factor(pitch),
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
        as_colour(self.transposition)
    }

    /// The key's part of [`Self::colour`], for a voice whose noise follows the keys.
    pub fn key_colour(&self) -> f64 {
        as_colour(self.transposition / self.retuning)
    }

    /// The same stroke with every pitch multiplied.
    pub fn tuned(&self, factor: f64) -> Self {
        Self {
            transposition: self.transposition * factor,
            ..*self
        }
    }

    /// A bridged-T network at this stroke's pitch, on its trigger.
    pub fn ring(&self, hz: f64, t60_seconds: f64, strike: f64, dip: f64) -> Ring {
        Ring {
            hz: hz * self.transposition,
            hold_seconds: 0.0,
            t60_seconds,
            strike: strike * self.force(),
            pulse_seconds: exponential(self.velocity, TRIGGER_SECONDS),
            dip,
            bias_seconds: BIAS_SECONDS,
            punch: 1.0,
        }
    }

    /// Noise whose colour follows the channel's Pitch at a steady level.
    pub fn noise<const N: usize>(&self, filters: [Section; N]) -> Noise<N> {
        let filters = recoloured(filters, as_colour(self.retuning));
        Noise::new(self.seed, filters, self.rate_hz)
    }

    /// Noise whose filters move by `factor`, and with the key and Pitch, all at a steady level.
    pub fn keyed_noise<const N: usize>(&self, filters: [Section; N], factor: f64) -> Noise<N> {
        let filters = recoloured(filters, factor * self.colour());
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

fn as_colour(factor: f64) -> f64 {
    factor.clamp(MOST_COLOUR.recip(), MOST_COLOUR)
}

pub(super) fn clamped(table: &[Knob], knobs: &KnobValues) -> KnobValues {
    let mut clamped = *knobs;
    for (index, knob) in table.iter().enumerate() {
        clamped[index] = knob.clamp(knobs[index]);
    }
    clamped
}
