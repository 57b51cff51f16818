//! The 808 rim shot: two short rings, driven hard into the rails.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, linear};
use crate::knob::{Knob, KnobValues, Role};
use crate::parts::bridged_t::BridgedT;
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::noise::Burst;
use crate::parts::rails::Rails;

const TONE: Knob = dial(
    "tone",
    "Tone",
    Role::Tone,
    "Tunes both rings by up to 20 % either way, from 505 and 1,720 Hz.",
);

const TUNING: [f64; 2] = [0.8, 1.2];
const BODY_HZ: f64 = 505.0;
const BODY_T60_SECONDS: f64 = 0.035;
const RIM_HZ: f64 = 1_720.0;
const RIM_T60_SECONDS: f64 = 0.02;
const BODY_STRIKE: f64 = 0.4;
const RIM_STRIKE: f64 = 0.9;
const CLICK_LEVEL: f64 = 0.5;
const CLICK_T60_SECONDS: f64 = 0.012;
const CLICK_BAND_HZ: [f64; 2] = [2_000.0, 9_000.0];
const SATURATION: f64 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Rim808 {
    body: BridgedT,
    rim: BridgedT,
    click: Burst<1>,
    rails: Rails,
}

impl Circuit for Rim808 {
    const ID: &str = "rim808";
    const SUMMARY: &str = "TR-808 rim shot: two short, clipped rings";
    const KNOBS: &[Knob] = &[TONE];

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        Some(BODY_HZ * linear(knobs[0], TUNING))
    }

    fn struck(stroke: &Stroke) -> Self {
        let [tone] = stroke.knobs.first();
        let body = stroke.ring(
            BODY_HZ * linear(tone, TUNING),
            BODY_T60_SECONDS,
            BODY_STRIKE,
            0.0,
        );
        let rim = body.overtone(
            RIM_HZ / BODY_HZ,
            RIM_T60_SECONDS / BODY_T60_SECONDS,
            RIM_STRIKE / BODY_STRIKE * stroke.brightness(),
        );
        let band = Section::between(CLICK_BAND_HZ[0], CLICK_BAND_HZ[1]);
        Self {
            body: BridgedT::struck(body, stroke.rate_hz),
            rim: BridgedT::struck(rim, stroke.rate_hz),
            click: stroke.burst([band], CLICK_LEVEL * stroke.velocity, CLICK_T60_SECONDS),
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.rails
            .saturate(self.body.next() + self.rim.next() + self.click.next(simd))
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        (self.body.level() + self.rim.level() + self.click.level()) * self.rails.gain()
    }
}
