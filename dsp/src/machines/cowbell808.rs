//! The 808 cowbell: two of the cymbal's square oscillators, a clank band-pass, and an amplifier
//! whose envelope has a spike on its front.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, exponential};
use crate::knob::{Knob, KnobValues, Role};
use crate::parts::chunk::Chunk;
use crate::parts::envelope::Envelope;
use crate::parts::filter::Section;
use crate::parts::square_bank::{SquareBank, free_running};

const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "The T60, from 120 to 600 ms.",
);

const OSCILLATORS_HZ: [f64; 2] = [540.0, 800.0];
const T60_SECONDS: [f64; 2] = [0.12, 0.6];
const CLANK_HZ: f64 = 2_640.0;
const CLANK_Q: f64 = 2.5;
const CLANK_LEVEL: f64 = 0.6;
/// The two tones bypass the clank through a high-pass. A real machine then favours the upper one.
const TONES_HIGH_PASS_HZ: f64 = 400.0;
const TONES_HZ: f64 = 850.0;
const TONES_Q: f64 = 2.0;
const ATTACK_SECONDS: f64 = 0.000_4;
const RING_LEVEL: f64 = 0.15;
const SPIKE_LEVEL: f64 = 0.42;
/// A time constant of 6 ms.
const SPIKE_T60_SECONDS: f64 = 0.041_4;

#[derive(Clone, Debug)]
pub(super) struct Cowbell808 {
    metal: SquareBank,
    ring: Envelope,
    spike: Envelope,
}

impl Circuit for Cowbell808 {
    const ID: &str = "cowbell808";
    const SUMMARY: &str = "TR-808 cowbell: two filtered square waves";
    const KNOBS: &[Knob] = &[DECAY];

    fn pitch_hz(_knobs: &KnobValues) -> Option<f64> {
        Some(OSCILLATORS_HZ[0])
    }

    fn struck(stroke: &Stroke) -> Self {
        let [decay] = stroke.knobs.first();
        let squares = free_running(OSCILLATORS_HZ, stroke.seed);
        let clank = Section::band_pass(CLANK_HZ, CLANK_Q);
        let clank_level = CLANK_LEVEL * stroke.brightness().powi(2);
        let tones = [
            Section::high_pass(TONES_HIGH_PASS_HZ),
            Section::band_pass(TONES_HZ, TONES_Q),
        ];
        let response =
            |hz| clank.response(hz) * clank_level + tones[0].response(hz) * tones[1].response(hz);
        let envelope = |level: f64, t60_seconds| {
            Envelope::new(
                level * stroke.force(),
                ATTACK_SECONDS,
                t60_seconds,
                stroke.rate_hz,
            )
        };
        Self {
            metal: SquareBank::new(&squares, response, stroke.transposition, stroke.rate_hz),
            ring: envelope(RING_LEVEL, exponential(decay, T60_SECONDS)),
            spike: envelope(SPIKE_LEVEL, SPIKE_T60_SECONDS),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.metal.next(simd) * (self.ring.next() + self.spike.next())
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.ring.level() + self.spike.level()
    }
}
