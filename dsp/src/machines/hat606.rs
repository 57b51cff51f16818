//! The 606 hi-hat: six square oscillators, a band-pass, a high-pass and a fast amplifier.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, exponential, linear};
use crate::knob::{Knob, Role};
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::metal::{Band, CYMBAL_OSCILLATORS_HZ, Metal, Squares};

const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "The T60, from a closed 40 ms to an open 800 ms.",
);
const TONE: Knob = dial(
    "tone",
    "Tone",
    Role::Tone,
    "Tunes the oscillators, and slides the band-pass from 7 to 10 kHz.",
);

const T60_SECONDS: [f64; 2] = [0.04, 0.8];
const TUNING: [f64; 2] = [0.85, 1.15];
const BAND_HZ: [f64; 2] = [7_000.0, 10_000.0];
const BAND_Q: f64 = 2.6;
const HIGH_PASS_HZ: f64 = 6_000.0;
/// Turns a third of the power at 8 kHz into hiss.
const JITTER_SECONDS: f64 = 22e-6;
const LEVEL: f64 = 0.82;

#[derive(Clone, Debug)]
pub(super) struct Hat606(Metal<6>);

impl Hat606 {
    pub(super) fn band(stroke: &Stroke) -> Band<6> {
        let [decay, tone] = stroke.knobs.first();
        let band_hz = linear(tone, BAND_HZ) * stroke.brightness().sqrt();
        Band {
            squares: cymbal_squares(stroke, tone, JITTER_SECONDS),
            filters: [
                Section::band_pass(band_hz * stroke.colour(), BAND_Q),
                Section::high_pass(HIGH_PASS_HZ * stroke.colour()),
            ],
            level: LEVEL * stroke.force(),
            t60_seconds: exponential(decay, T60_SECONDS),
            spike: 0.0,
        }
    }
}

/// The oscillators that the hat shares with the cymbal, tuned by either's tone knob.
pub(super) fn cymbal_squares(stroke: &Stroke, tone: f64, jitter_seconds: f64) -> Squares<6> {
    Squares {
        hz: CYMBAL_OSCILLATORS_HZ.map(|hz| hz * linear(tone, TUNING) * stroke.colour()),
        jitter_seconds: jitter_seconds / stroke.colour(),
        seed: stroke.seed,
    }
}

impl Circuit for Hat606 {
    const ID: &str = "hat606";
    const SUMMARY: &str = "TR-606 hi-hat, closed to open: six filtered square waves";
    const KNOBS: &[Knob] = &[DECAY, TONE];

    fn struck(stroke: &Stroke) -> Self {
        Self(Metal::struck(Self::band(stroke), stroke.rate_hz))
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.0.next(simd)
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.0.level()
    }
}
