//! The 606 bass drum: two resonators, a short boom and a shorter knock above it.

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
    "The settled pitch, from 40 to 90 Hz. The machine's 60 Hz is in the middle.",
);
const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "The T60, from 104 to 650 ms. The machine's 260 ms is in the middle.",
);
const KNOCK: Knob = dial(
    "knock",
    "Knock",
    Role::Attack,
    "The level of the upper resonator, and of the trigger's tick.",
);

const PITCH_HZ: [f64; 2] = [40.0, 90.0];
const T60_SECONDS: [f64; 2] = [0.104, 0.65];
/// The upper resonator is at 130 Hz when the lower is at 60.
const KNOCK_RATIO: f64 = 130.0 / 60.0;
const KNOCK_T60_SHARE: f64 = 0.4;
const BOOM_STRIKE: f64 = 0.65;
const KNOCK_STRIKE: f64 = 0.9;
const DIP: f64 = 0.1;
const TICK_LEVEL: f64 = 0.8;
const TICK_T60_SECONDS: f64 = 0.004;
const TICK_BAND_HZ: [f64; 2] = [1_000.0, 4_000.0];
const SATURATION: f64 = 1.2;

#[derive(Clone, Debug)]
pub(super) struct Kick606 {
    boom: BridgedT,
    knock: BridgedT,
    tick: Burst<1>,
    rails: Rails,
}

impl Circuit for Kick606 {
    const ID: &str = "kick606";
    const SUMMARY: &str = "TR-606 bass drum: a short boom with a knock above it";
    const KNOBS: &[Knob] = &[TUNE, DECAY, KNOCK];

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        Some(exponential(knobs[0], PITCH_HZ))
    }

    fn struck(stroke: &Stroke) -> Self {
        let [tune, decay, knock] = stroke.knobs.first();
        let boom = stroke.ring(
            exponential(tune, PITCH_HZ),
            exponential(decay, T60_SECONDS),
            BOOM_STRIKE,
            DIP,
        );
        let upper = boom.overtone(
            KNOCK_RATIO,
            KNOCK_T60_SHARE,
            KNOCK_STRIKE / BOOM_STRIKE * knock * stroke.brightness(),
        );
        let band = Section::between(TICK_BAND_HZ[0], TICK_BAND_HZ[1]);
        Self {
            boom: BridgedT::struck(boom, stroke.rate_hz),
            knock: BridgedT::struck(upper, stroke.rate_hz),
            tick: stroke.burst(
                [band],
                TICK_LEVEL * knock * stroke.velocity,
                TICK_T60_SECONDS,
            ),
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.rails
            .saturate(self.boom.next() + self.knock.next() + self.tick.next(simd))
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        (self.boom.level() + self.knock.level() + self.tick.level()) * self.rails.gain()
    }
}
