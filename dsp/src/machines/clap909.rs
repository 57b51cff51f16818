//! The 909 hand clap: band-passed noise, opened by three quick bursts and then a tail.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke, dial, linear};
use crate::knob::{Knob, Role};
use crate::parts::chunk::Chunk;
use crate::parts::envelope::Envelope;
use crate::parts::filter::Section;
use crate::parts::noise::Noise;
use crate::parts::rails::Rails;

const SPREAD: Knob = dial(
    "spread",
    "Spread",
    Role::Decay,
    "The time between bursts, from 6 to 20 ms. The tail's T60 grows with it, from 200 to 400 ms.",
);

const BURSTS: usize = 3;
const SPACING_SECONDS: [f64; 2] = [0.006, 0.02];
/// A time constant of 3.5 ms.
const BURST_T60_SECONDS: f64 = 0.024_2;
const TAIL_LEVEL: f64 = 0.55;
const TAIL_T60_SECONDS: [f64; 2] = [0.2, 0.4];
const ATTACK_SECONDS: f64 = 0.000_15;
const BAND_HZ: f64 = 1_100.0;
const BAND_Q: f64 = 2.0;
const HIGH_PASS_HZ: f64 = 400.0;
/// Makes up for how little of the noise the band lets through.
const LEVEL: f64 = 3.6;
/// Enough to give the bursts their crack, and to even out their peaks.
const SATURATION: f64 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Clap909 {
    noise: Noise<2>,
    bursts: [Envelope; BURSTS],
    tail: Envelope,
    rails: Rails,
}

impl Circuit for Clap909 {
    const ID: &str = "clap909";
    const SUMMARY: &str = "TR-909 hand clap: three bursts of noise and a tail";
    const KNOBS: &[Knob] = &[SPREAD];

    fn struck(stroke: &Stroke) -> Self {
        let [spread] = stroke.knobs.first();
        let segment = |index: usize, level: f64, t60_seconds: f64| {
            Envelope::new(
                LEVEL * level * stroke.force(),
                ATTACK_SECONDS,
                t60_seconds,
                stroke.rate_hz,
            )
            .after(
                index as f64 * linear(spread, SPACING_SECONDS),
                stroke.rate_hz,
            )
        };
        let band_hz = BAND_HZ * stroke.colour() * stroke.brightness().sqrt();
        Self {
            noise: stroke.noise([
                Section::band_pass(band_hz, BAND_Q),
                Section::high_pass(HIGH_PASS_HZ * stroke.colour()),
            ]),
            bursts: std::array::from_fn(|index| segment(index, 1.0, BURST_T60_SECONDS)),
            tail: segment(BURSTS, TAIL_LEVEL, linear(spread, TAIL_T60_SECONDS)),
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        let mut envelope = self.tail.next();
        for burst in &mut self.bursts {
            if burst.level() > 0.0 {
                envelope = envelope + burst.next();
            }
        }
        self.rails.saturate(self.noise.next(simd) * envelope)
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.tail.level()
    }
}
