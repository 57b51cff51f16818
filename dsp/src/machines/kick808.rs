//! The 808 bass drum: a bridged-T resonator whose pitch follows its own amplitude.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, exponential, linear};
use crate::knob::{Knob, KnobValues, Role};
use crate::parts::bridged_t::{BridgedT, Ring};
use crate::parts::chunk::Chunk;
use crate::parts::filter::Section;
use crate::parts::noise::Burst;
use crate::parts::rails::Rails;

const TUNE: Knob = dial(
    "tune",
    "Tune",
    Role::Tune,
    "The settled pitch, from 30 to 90 Hz.",
);
const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "The ring's T60, from 80 ms to 1.2 s.",
);
const DRIVE: Knob = Knob {
    default: 0.25,
    ..dial(
        "drive",
        "Drive",
        Role::Drive,
        "Strikes harder, for a deeper pitch dip, and saturates the output.",
    )
};
const SUSTAIN: Knob = Knob {
    default: 0.0,
    ..dial(
        "sustain",
        "Sustain",
        Role::Sustain,
        "Stretches the ring from what Decay gives to a T60 of 3.7 s, for bass lines.",
    )
};

const PITCH_HZ: [f64; 2] = [30.0, 90.0];
const T60_SECONDS: [f64; 2] = [0.08, 1.2];
/// A real machine with its decay knob fully up.
const SUSTAINED_T60_SECONDS: f64 = 3.7;
/// The ring's amplitude across the drive knob, which makes the dip grow 1.7 times.
const STRIKE: [f64; 2] = [0.58, 1.0];
const SATURATION: [f64; 2] = [1.0, 7.0];
/// With the softest drive this gives a real machine's 57 Hz at 30 ms, on the way to 50.
const DIP: f64 = 0.45;
/// A real machine's first half cycle is three times as high. A soft hit's is less so.
const PUNCH: [f64; 2] = [1.7, 3.0];
const CLICK_LEVEL: f64 = 0.5;
const CLICK_T60_SECONDS: f64 = 0.002;
const CLICK_BAND_HZ: [f64; 2] = [700.0, 3_500.0];

#[derive(Clone, Debug)]
pub(super) struct Kick808 {
    resonator: BridgedT,
    click: Burst<1>,
    rails: Rails,
}

impl Circuit for Kick808 {
    const ID: &str = "kick808";
    const SUMMARY: &str = "TR-808 bass drum: a resonator that starts sharp and booms";
    const KNOBS: &[Knob] = &[TUNE, DECAY, DRIVE, SUSTAIN];

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        Some(linear(knobs[0], PITCH_HZ))
    }

    fn struck(stroke: &Stroke) -> Self {
        let [tune, decay, drive, sustain] = stroke.knobs.first();
        let t60_seconds = exponential(decay, T60_SECONDS);
        let ring = Ring {
            punch: linear(stroke.velocity, PUNCH),
            ..stroke.ring(
                linear(tune, PITCH_HZ),
                exponential(sustain, [t60_seconds, SUSTAINED_T60_SECONDS]),
                linear(drive, STRIKE),
                DIP,
            )
        };
        let band = Section::between(CLICK_BAND_HZ[0], CLICK_BAND_HZ[1] * stroke.brightness());
        Self {
            resonator: BridgedT::struck(ring, stroke.rate_hz),
            click: stroke.burst([band], CLICK_LEVEL * stroke.velocity, CLICK_T60_SECONDS),
            rails: Rails::new(linear(drive, SATURATION)),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.rails
            .saturate(self.resonator.next() + self.click.next(simd))
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        (self.resonator.level() + self.click.level()) * self.rails.gain()
    }
}
