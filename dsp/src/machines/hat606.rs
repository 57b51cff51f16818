//! The 606 hi-hat: six square oscillators, a band-pass, a high-pass and a fast amplifier.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, exponential, linear};
use crate::knob::{Knob, Role};
use crate::parts::chunk::Chunk;
use crate::parts::envelope::Envelope;
use crate::parts::filter::Section;
use crate::parts::square_bank::{CYMBAL_OSCILLATORS_HZ, SquareBank, free_running};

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
const BAND_Q: f64 = 1.5;
const HIGH_PASS_HZ: f64 = 6_000.0;
const ATTACK_SECONDS: f64 = 0.000_3;
const LEVEL: f64 = 0.6;

#[derive(Clone, Debug)]
pub(super) struct Hat606 {
    metal: SquareBank,
    envelope: Envelope,
}

impl Circuit for Hat606 {
    const ID: &str = "hat606";
    const SUMMARY: &str = "TR-606 hi-hat, closed to open: six filtered square waves";
    const KNOBS: &[Knob] = &[DECAY, TONE];

    fn struck(stroke: &Stroke) -> Self {
        let [decay, tone] = stroke.knobs.first();
        let squares = free_running(
            CYMBAL_OSCILLATORS_HZ.map(|hz| hz * linear(tone, TUNING)),
            stroke.seed,
        );
        let band = Section::band_pass(linear(tone, BAND_HZ) * stroke.brightness().sqrt(), BAND_Q);
        let high_pass = Section::high_pass(HIGH_PASS_HZ);
        let response = |hz| band.response(hz) * high_pass.response(hz);
        let level = LEVEL * stroke.force();
        Self {
            metal: SquareBank::new(&squares, response, stroke.transposition, stroke.rate_hz),
            envelope: Envelope::new(
                level,
                ATTACK_SECONDS,
                exponential(decay, T60_SECONDS),
                stroke.rate_hz,
            ),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.metal.next(simd) * self.envelope.next()
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.envelope.level()
    }
}
