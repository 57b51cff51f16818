//! The 808 maracas: bright noise that swells, as the seeds cross the gourd, and stops short.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke};
use super::dial::{around, decay, tone};
use crate::knob::Knob;
use crate::parts::chunk::Chunk;
use crate::parts::envelope::{Clock, smooth_step};
use crate::parts::filter::Section;
use crate::parts::noise::Noise;
use crate::parts::rails::Rails;

const DECAY: Knob = decay("The length of the shake. The machine's is in the middle.")
    .in_seconds(around(0.031, 3.0));
const TONE: Knob = tone("The centre of the noise's band.").in_hertz([6_700.0, 15_000.0]);

/// A real machine's shake peaks at 19 of its 31 ms.
const SWELL_SHARE: f32 = 19.0 / 31.0;
const BAND_Q: f64 = 0.9;
/// The high-pass, beside the band's centre.
const HIGH_PASS_SHARE: f64 = 0.4;
const LEVEL: f64 = 0.55;
const SATURATION: f64 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Maracas808 {
    noise: Noise<2>,
    clock: Clock,
    length_seconds: f32,
    gain: f32,
    rails: Rails,
}

impl Circuit for Maracas808 {
    const ID: &str = "maracas808";
    const SUMMARY: &str = "TR-808 maracas, or a cabasa when lengthened";
    const KNOBS: &[Knob] = &[DECAY, TONE];

    fn struck(stroke: &Stroke) -> Self {
        let [length_seconds, band_hz] = Self::read(&stroke.knobs);
        let band_hz = band_hz * stroke.key_colour() * stroke.brightness().sqrt();
        Self {
            noise: stroke.noise([
                Section::band_pass(band_hz, BAND_Q),
                Section::high_pass(band_hz * HIGH_PASS_SHARE),
            ]),
            clock: Clock::new(stroke.rate_hz),
            length_seconds: length_seconds as f32,
            gain: (LEVEL * stroke.force()) as f32,
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        let progress = self.clock.next() * self.length_seconds.recip();
        let swell = (progress * SWELL_SHARE.recip()).map(|share| share.min(1.0));
        let stop = progress.map(|share| smooth_step((1.0 - share) * (1.0 - SWELL_SHARE).recip()));
        self.rails
            .saturate(self.noise.next(simd) * swell * stop * stop * self.gain)
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        if self.clock.seconds() < self.length_seconds {
            self.gain
        } else {
            0.0
        }
    }
}
