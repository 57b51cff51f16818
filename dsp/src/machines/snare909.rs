//! The 909 snare: two rounded triangle oscillators that bend down, under a long burst of noise.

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
    "The settled pitch of the shell, from 131 to 235 Hz.",
);
const TONE: Knob = dial(
    "tone",
    "Tone",
    Role::Decay,
    "The length of the noise, as on the machine: a T60 from 150 to 620 ms.",
);
const SNAPPY: Knob = dial("snappy", "Snappy", Role::Snap, "The level of the noise.");

const PITCH_HZ: [f64; 2] = [131.0, 235.0];
const SHELL_LEVEL: f64 = 0.38;
const SHELL_T60_SECONDS: f64 = 0.15;
/// The second oscillator, as recordings show it: 1.43 times as high, and 10 dB down.
const UPPER_RATIO: f64 = 1.43;
const UPPER_LEVEL: f64 = 0.316;
/// The factor on the pitch at the start, from the softest hit to the hardest.
const BEND: [f64; 2] = [1.25, 1.7];
/// A third of the 20 ms that the bend lasts.
const BEND_SECONDS: f64 = 0.006_7;
const NOISE_LEVEL: f64 = 1.1;
const NOISE_T60_SECONDS: [f64; 2] = [0.15, 0.62];
const NOISE_HIGH_PASS_HZ: f64 = 900.0;
const NOISE_LOW_PASS_HZ: f64 = 9_000.0;
const SATURATION: f64 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Snare909 {
    lower: Oscillator,
    upper: Oscillator,
    wires: Burst<2>,
    rails: Rails,
}

impl Circuit for Snare909 {
    const ID: &str = "snare909";
    const SUMMARY: &str = "TR-909 snare: two bent oscillators under bright noise";
    const KNOBS: &[Knob] = &[TUNE, TONE, SNAPPY];

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        Some(exponential(knobs[0], PITCH_HZ))
    }

    fn struck(stroke: &Stroke) -> Self {
        let [tune, tone, snappy] = stroke.knobs.first();
        let lower = Sweep {
            hz: exponential(tune, PITCH_HZ) * stroke.transposition,
            start: linear(stroke.velocity, BEND),
            fall_seconds: BEND_SECONDS,
            level: SHELL_LEVEL * stroke.force(),
            t60_seconds: SHELL_T60_SECONDS,
            wave: Wave::RoundedTriangle,
        };
        let upper = lower.partial(UPPER_RATIO, UPPER_LEVEL);
        let filters = [
            Section::high_pass(NOISE_HIGH_PASS_HZ),
            Section::low_pass(NOISE_LOW_PASS_HZ * stroke.brightness()),
        ];
        let noise_level = NOISE_LEVEL * snappy * stroke.force();
        Self {
            lower: Oscillator::struck(lower, stroke.rate_hz),
            upper: Oscillator::struck(upper, stroke.rate_hz),
            wires: stroke.burst(filters, noise_level, exponential(tone, NOISE_T60_SECONDS)),
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.rails
            .saturate(self.lower.next() + self.upper.next() + self.wires.next(simd))
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        (self.lower.level() + self.upper.level() + self.wires.level()) * self.rails.gain()
    }
}
