//! The 808 tom and conga: a pair of bridged-T resonators, and a puff of dull noise.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, exponential};
use crate::knob::{Knob, KnobValues, Role};
use crate::parts::bridged_t::BridgedT;
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::noise::Burst;
use crate::parts::rails::Rails;

const TUNE: Knob = dial(
    "tune",
    "Tune",
    Role::Tune,
    "The settled pitch, from a low tom at 55 Hz to a conga at 330 Hz.",
);
const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "The T60, from 100 to 900 ms.",
);
const NOISE: Knob = Knob {
    default: 0.3,
    ..dial(
        "noise",
        "Noise",
        Role::Snap,
        "The level of the puff of noise at the attack.",
    )
};

const PITCH_HZ: [f64; 2] = [55.0, 330.0];
const T60_SECONDS: [f64; 2] = [0.1, 0.9];
const STRIKE: f64 = 0.8;
const DIP: f64 = 0.08;
const OVERTONE_RATIO: f64 = 1.5;
const OVERTONE_T60_SHARE: f64 = 0.5;
const OVERTONE_LEVEL: f64 = 0.15;
const PUFF_LEVEL: f64 = 1.2;
const PUFF_T60_SECONDS: f64 = 0.06;
const PUFF_LOW_PASS_HZ: f64 = 1_800.0;
/// A coupling capacitor, which keeps the puff's slow drift out of the output.
const PUFF_HIGH_PASS_HZ: f64 = 120.0;
const SATURATION: f64 = 0.7;

#[derive(Clone, Debug)]
pub(super) struct Tom808 {
    fundamental: BridgedT,
    overtone: BridgedT,
    puff: Burst<2>,
    rails: Rails,
}

impl Circuit for Tom808 {
    const ID: &str = "tom808";
    const SUMMARY: &str = "TR-808 tom, or conga without its noise";
    const KNOBS: &[Knob] = &[TUNE, DECAY, NOISE];

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        Some(exponential(knobs[0], PITCH_HZ))
    }

    fn struck(stroke: &Stroke) -> Self {
        let [tune, decay, noise] = stroke.knobs.first();
        let ring = stroke.ring(
            exponential(tune, PITCH_HZ),
            exponential(decay, T60_SECONDS),
            STRIKE,
            DIP,
        );
        let overtone = ring.overtone(
            OVERTONE_RATIO,
            OVERTONE_T60_SHARE,
            OVERTONE_LEVEL * stroke.brightness(),
        );
        let filters = [
            Section::low_pass(PUFF_LOW_PASS_HZ * stroke.brightness()),
            Section::high_pass(PUFF_HIGH_PASS_HZ),
        ];
        Self {
            fundamental: BridgedT::struck(ring, stroke.rate_hz),
            overtone: BridgedT::struck(overtone, stroke.rate_hz),
            puff: stroke.burst(
                filters,
                PUFF_LEVEL * noise * stroke.velocity,
                PUFF_T60_SECONDS,
            ),
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.rails
            .saturate(self.fundamental.next() + self.overtone.next() + self.puff.next(simd))
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.fundamental.level() + self.overtone.level() + self.puff.level()
    }
}
