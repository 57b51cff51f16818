//! The voice for everything else: a pair of oscillators beside filtered stereo noise.

mod hiss;
mod knobs;
mod tone;

use fearless_simd::Simd;

use self::hiss::Hiss;
use self::knobs::Panel;
use self::tone::Tone;
use super::circuit::{Circuit, Stroke};
use crate::knob::{Knob, KnobValues};
use crate::parts::chunk::Chunk;
use crate::parts::envelope::Envelope;

/// The peak that tone and noise share, so that no setting clips.
const LEVEL: f64 = 0.9;

/// The time constants in an attack, which leave it 5 % short of the top.
const ATTACK_TIME_CONSTANTS: f64 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Synth {
    tone: Tone,
    hiss: Hiss,
}

impl Circuit for Synth {
    const ID: &str = "synth";
    const SUMMARY: &str =
        "Two oscillators and stereo noise, for synth toms, zaps, metal and whistles";
    const KNOBS: &[Knob] = knobs::KNOBS;

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        let panel = Panel::read(knobs);
        (panel.noise < 1.0).then_some(panel.hz)
    }

    fn struck(stroke: &Stroke) -> Self {
        let panel = Panel::read(&stroke.knobs);
        let envelope = |hold_seconds: f64, t60_seconds: f64| {
            let opening_seconds = panel.attack_seconds / ATTACK_TIME_CONSTANTS;
            Envelope::new(1.0, opening_seconds, t60_seconds, stroke.rate_hz)
                .held(panel.attack_seconds + hold_seconds, stroke.rate_hz)
        };
        let [tone, hiss] =
            [1.0 - panel.noise, panel.noise].map(|share| share * LEVEL * stroke.force());
        Self {
            tone: Tone::struck(
                &panel,
                stroke,
                tone as f32,
                envelope(panel.hold_seconds, panel.t60_seconds),
            ),
            hiss: Hiss::struck(
                &panel,
                stroke,
                hiss as f32,
                envelope(panel.noise_hold_seconds, panel.noise_t60_seconds),
            ),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.tone.next(simd) + self.hiss.next(simd)
    }

    #[inline(always)]
    fn side(&self) -> Option<Chunk> {
        self.hiss.side()
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.tone.level() + self.hiss.level()
    }
}
