//! The 606 cymbal: the hat's six oscillators in two bands, a long wash and a short sizzle.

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
    "The wash's T60, from a choked 300 ms to 3 s. The sizzle lasts 22 % as long.",
);
const TONE: Knob = dial(
    "tone",
    "Tone",
    Role::Tone,
    "Tunes the oscillators, slides both bands, and tilts the balance towards the sizzle.",
);

const T60_SECONDS: [f64; 2] = [0.3, 3.0];
const TUNING: [f64; 2] = [0.85, 1.15];
/// The factor on both bands across the tone knob.
const SLIDE: [f64; 2] = [0.75, 1.25];
const WASH_HZ: f64 = 3_400.0;
const WASH_Q: f64 = 0.9;
/// Without this the oscillators' own chord would be heard under the wash.
const WASH_HIGH_PASS_HZ: f64 = 3_000.0;
const WASH_LEVEL: [f64; 2] = [0.13, 0.08];
const SIZZLE_HZ: f64 = 7_500.0;
const SIZZLE_Q: f64 = 1.1;
const SIZZLE_HIGH_PASS_HZ: f64 = 5_000.0;
const SIZZLE_LEVEL: [f64; 2] = [0.2, 0.32];
const SIZZLE_T60_SHARE: f64 = 0.22;
const ATTACK_SECONDS: f64 = 0.000_5;
/// The sizzle is dropped once it is 60 dB below the wash.
const MASKED: f32 = 1e-3;

#[derive(Clone, Debug)]
pub(super) struct Cymbal606 {
    wash: SquareBank,
    wash_envelope: Envelope,
    sizzle: SquareBank,
    sizzle_envelope: Envelope,
}

impl Circuit for Cymbal606 {
    const ID: &str = "cymbal606";
    const SUMMARY: &str = "TR-606 cymbal, from crash to ride: a wash and a sizzle";
    const KNOBS: &[Knob] = &[DECAY, TONE];

    fn struck(stroke: &Stroke) -> Self {
        let [decay, tone] = stroke.knobs.first();
        let squares = free_running(
            CYMBAL_OSCILLATORS_HZ.map(|hz| hz * linear(tone, TUNING)),
            stroke.seed,
        );
        let band = |hz: f64, q, high_pass_hz| {
            let band = Section::band_pass(hz * linear(tone, SLIDE), q);
            let high_pass = Section::high_pass(high_pass_hz);
            let response = |hz| band.response(hz) * high_pass.response(hz);
            SquareBank::new(&squares, response, stroke.transposition, stroke.rate_hz)
        };
        let envelope = |level: f64, share: f64| {
            Envelope::new(
                level * stroke.force(),
                ATTACK_SECONDS,
                share * exponential(decay, T60_SECONDS),
                stroke.rate_hz,
            )
        };
        Self {
            wash: band(WASH_HZ, WASH_Q, WASH_HIGH_PASS_HZ),
            wash_envelope: envelope(linear(tone, WASH_LEVEL), 1.0),
            sizzle: band(SIZZLE_HZ, SIZZLE_Q, SIZZLE_HIGH_PASS_HZ),
            sizzle_envelope: envelope(
                linear(tone, SIZZLE_LEVEL) * stroke.brightness(),
                SIZZLE_T60_SHARE,
            ),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        let wash = self.wash.next(simd) * self.wash_envelope.next();
        let sizzle_gain = self.sizzle_envelope.next();
        if self.sizzle_envelope.level() < MASKED * self.wash_envelope.level() {
            return wash;
        }
        wash + self.sizzle.next(simd) * sizzle_gain
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.wash_envelope.level()
    }
}
