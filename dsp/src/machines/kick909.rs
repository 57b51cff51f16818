//! The 909 bass drum: an oscillator under a steep pitch envelope, and a click of bright noise.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, exponential, linear};
use crate::knob::{Knob, KnobValues, Role};
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::noise::Burst;
use crate::parts::oscillator::{Oscillator, Sweep, Wave};
use crate::parts::rails::Rails;

const TUNE: Knob = dial(
    "tune",
    "Tune",
    Role::Tune,
    "The settled pitch, from 40 to 110 Hz.",
);
const DECAY: Knob = dial("decay", "Decay", Role::Decay, "The T60, from 60 to 720 ms.");
const CLICK: Knob = dial(
    "click",
    "Click",
    Role::Attack,
    "The level of the noise at the attack.",
);

const PITCH_HZ: [f64; 2] = [40.0, 110.0];
const T60_SECONDS: [f64; 2] = [0.06, 0.72];
/// The factor on the pitch at the start, from the softest hit to the hardest.
const SWEEP: [f64; 2] = [2.2, 3.5];
/// A third of the 45 ms that the sweep lasts.
const SWEEP_SECONDS: f64 = 0.015;
const CLICK_LEVEL: f64 = 1.5;
const CLICK_T60_SECONDS: f64 = 0.015;
const CLICK_BAND_HZ: [f64; 2] = [7_000.0, 12_000.0];
const SATURATION: f64 = 1.5;

#[derive(Clone, Debug)]
pub(super) struct Kick909 {
    body: Oscillator,
    click: Burst<1>,
    rails: Rails,
}

impl Circuit for Kick909 {
    const ID: &str = "kick909";
    const SUMMARY: &str = "TR-909 bass drum: a swept oscillator and a click";
    const KNOBS: &[Knob] = &[TUNE, DECAY, CLICK];

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        Some(linear(knobs[0], PITCH_HZ))
    }

    fn struck(stroke: &Stroke) -> Self {
        let [tune, decay, click] = stroke.knobs.first();
        let sweep = Sweep {
            hz: linear(tune, PITCH_HZ) * stroke.transposition,
            start: linear(stroke.velocity, SWEEP),
            fall_seconds: SWEEP_SECONDS,
            level: stroke.force(),
            t60_seconds: exponential(decay, T60_SECONDS),
            wave: Wave::Sine,
        };
        let band = Section::between(CLICK_BAND_HZ[0], CLICK_BAND_HZ[1]);
        let click_level = CLICK_LEVEL * click * stroke.velocity;
        Self {
            body: Oscillator::struck(sweep, stroke.rate_hz),
            click: stroke.burst([band], click_level, CLICK_T60_SECONDS),
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.rails
            .saturate(self.body.next() + self.click.next(simd))
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        (self.body.level() + self.click.level()) * self.rails.gain()
    }
}
