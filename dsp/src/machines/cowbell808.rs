//! The 808 cowbell: two of the cymbal's square oscillators, a clank band-pass, and an amplifier
//! whose envelope has a spike on its front.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, exponential};
use crate::knob::{Knob, KnobValues, Role};
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::metal::{Band, Metal, Squares};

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
const CLANK_LEVEL: f64 = 0.065;
const HIGH_PASS_HZ: f64 = 400.0;
/// The two tones also bypass the clank. A real machine favours the upper one.
const TONES_HZ: f64 = 850.0;
const TONES_Q: f64 = 2.0;
const TONES_LEVEL: f64 = 0.125;
/// The accent's height above the ring, as in a recording.
const SPIKE: f64 = 3.2;

#[derive(Clone, Debug)]
pub(super) struct Cowbell808 {
    clank: Metal<2>,
    tones: Metal<2>,
}

impl Cowbell808 {
    pub(super) fn bands(stroke: &Stroke) -> [Band<2>; 2] {
        let [decay] = stroke.knobs.first();
        let band = |hz: f64, q: f64, level: f64| Band {
            squares: Squares {
                hz: OSCILLATORS_HZ.map(|hz| hz * stroke.transposition),
                jitter_seconds: 0.0,
                seed: stroke.seed,
            },
            filters: [
                Section::band_pass(hz * stroke.colour(), q),
                Section::high_pass(HIGH_PASS_HZ * stroke.colour()),
            ],
            level: level * stroke.force(),
            t60_seconds: exponential(decay, T60_SECONDS),
            spike: SPIKE,
        };
        [
            band(CLANK_HZ, CLANK_Q, CLANK_LEVEL * stroke.brightness().powi(2)),
            band(TONES_HZ, TONES_Q, TONES_LEVEL),
        ]
    }
}

impl Circuit for Cowbell808 {
    const ID: &str = "cowbell808";
    const SUMMARY: &str = "TR-808 cowbell: two filtered square waves";
    const KNOBS: &[Knob] = &[DECAY];

    fn pitch_hz(_knobs: &KnobValues) -> Option<f64> {
        Some(OSCILLATORS_HZ[0])
    }

    fn struck(stroke: &Stroke) -> Self {
        let [clank, tones] = Self::bands(stroke);
        Self {
            clank: Metal::struck(clank, stroke.rate_hz),
            tones: Metal::struck(tones, stroke.rate_hz),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.clank.next(simd) + self.tones.next(simd)
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.clank.level().max(self.tones.level())
    }
}
