//! What a voice is told when it is struck, and what it says of its sound.

use std::ops::RangeInclusive;

use crate::json;
use crate::knob::KnobValues;

/// The sample rates at which every voice plays.
pub const SAMPLE_RATES_HZ: RangeInclusive<f64> = 8_000.0..=384_000.0;

/// Refuses a rate at which the voices do not play.
pub(crate) fn check_sample_rate(sample_rate_hz: f64) -> Result<(), json::Error> {
    if SAMPLE_RATES_HZ.contains(&sample_rate_hz) {
        return Ok(());
    }
    let (lowest, highest) = SAMPLE_RATES_HZ.into_inner();
    Err(json::Error::field(
        "sample rate",
        format!("{sample_rate_hz} is not from {lowest} to {highest} Hz"),
    ))
}

/// Whether a sound has a side signal, which is added on the left and taken away on the right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Width {
    #[default]
    Mono,
    Stereo,
}

/// One stroke. Everything in it latches: a voice never looks at the knobs again.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    /// Strength, from 0 to 1.
    pub velocity: f64,
    /// The value of each knob at this sample, in the order of the model's table.
    pub knobs: &'a KnobValues,
    /// Distance from the pitch that the knobs give, for pads that are played from a keyboard.
    pub semitones: f64,
    /// A further distance, at a level that stays what it would be without it: the channel's Pitch.
    pub pitch_semitones: f64,
    /// Chooses the noise. A machine voice restarts its noise from this at every hit. A physical
    /// drum has one running stream, and when it starts from rest it reads this as its place in that
    /// stream: the hit's sample index gives the same noise as the exact integrator.
    pub seed: u64,
}

impl<'a> Hit<'a> {
    /// A stroke at the knobs' own pitch, with seed 0.
    pub fn new(velocity: f64, knobs: &'a KnobValues) -> Self {
        Self {
            velocity,
            knobs,
            semitones: 0.0,
            pitch_semitones: 0.0,
            seed: 0,
        }
    }
}

/// What rings keeps its pitch through a smaller change than this, which is more than Variation makes.
pub(crate) const HELD_OCTAVES: f64 = 0.35 / 12.0;
