//! The noise of `synth`: filtered, in bursts, and as wide as is asked.

use std::f64::consts::FRAC_PI_4;

use fearless_simd::Simd;

use super::knobs::Panel;
use crate::machines::circuit::Stroke;
use crate::parts::SILENT_LEVEL;
use crate::parts::chunk::Chunk;
use crate::parts::envelope::Envelope;
use crate::parts::filter::Section;
use crate::parts::noise::{CLOCK_HZ, Noise, WHITE_POWER, scramble};
use crate::parts::stutter::Stutter;

/// The noise's RMS on each side through any filter, before its rare peaks are rounded off at 1.
const RMS: f64 = 0.36;

/// Noise this faint is left out, while the tone rings on.
const OVER_LEVEL: f32 = 0.1 * SILENT_LEVEL;

#[derive(Clone, Debug)]
pub struct Hiss {
    mid: Noise<1>,
    /// Its source and its latest chunk, unless the noise is in mono.
    side: Option<(Noise<1>, Chunk)>,
    bursts: Stutter,
    tail: Envelope,
    gain: f32,
}

impl Hiss {
    pub fn struck(panel: &Panel, stroke: &Stroke, gain: f32, envelope: Envelope) -> Self {
        let hz = panel.noise_hz * stroke.colour() * stroke.brightness().sqrt();
        let filter = Section::morphed(hz, panel.q, panel.slope);
        let make_up = RMS / (WHITE_POWER * Section::noise_power([filter], CLOCK_HZ)).sqrt();
        let noise = |seed: u64, share: f64| {
            Noise::new(seed, [filter.louder(make_up * share)], stroke.rate_hz)
        };
        let (side, mid) = (FRAC_PI_4 * panel.width).sin_cos();
        let is_stereo = side > 0.0 && gain > 0.0;
        let bursts = panel.bursts_seconds / panel.spacing_seconds;
        Self {
            mid: noise(stroke.seed, mid),
            side: is_stereo.then(|| (noise(scramble(stroke.seed), side), Chunk::SILENCE)),
            bursts: Stutter::new(1.0, bursts, panel.spacing_seconds, stroke.rate_hz),
            tail: envelope.after(panel.bursts_seconds, stroke.rate_hz),
            gain,
        }
    }

    /// No later sample is larger than this.
    #[inline(always)]
    pub fn level(&self) -> f32 {
        self.gain * self.tail.level()
    }

    /// The side signal that goes with the last chunk.
    #[inline(always)]
    pub fn side(&self) -> Option<Chunk> {
        self.side.as_ref().map(|&(_, chunk)| chunk)
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        if self.level() < OVER_LEVEL {
            if let Some((_, chunk)) = &mut self.side {
                *chunk = Chunk::SILENCE;
            }
            return Chunk::SILENCE;
        }
        let gain = (self.bursts.next() + self.tail.next()) * self.gain;
        let mid = self.mid.next(simd);
        let Some((noise, chunk)) = &mut self.side else {
            return mid.tanh() * gain;
        };
        let side = noise.next(simd);
        let (left, right) = ((mid + side).tanh(), (mid - side).tanh());
        *chunk = (left - right) * gain * 0.5;
        (left + right) * gain * 0.5
    }
}
