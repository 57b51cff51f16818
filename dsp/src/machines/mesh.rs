//! A pitched membrane in modal form: a mallet, a resonator for each mode, and a stick's click.
//!
//! The modes run on a slow clock that just clears the highest of them, so the cost follows the
//! pitch and not the host's rate. The strain in the head raises its tension, so a loose head
//! starts sharp and settles as its overtones die.

use fearless_simd::Simd;

use super::circuit::{Circuit, Stroke};
use super::membrane::{self, Membrane, Mode};
use crate::knob::{Knob, KnobValues, exponential, linear};
use crate::parts::TIME_CONSTANTS_PER_T60;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::filter::Section;
use crate::parts::mode_bank::{MOST_MODES, ModeBank, Resonance};
use crate::parts::noise::Burst;
use crate::parts::pulse::Pulse;
use crate::parts::rails::Rails;
use crate::parts::upsampler::{self, Upsampler};

/// The clock gives the highest mode at least four ticks a cycle, where it can.
const TOP_CYCLES_PER_TICK: f64 = 0.25;
/// Modes above this are left out: the deepest glide would carry them past half the clock.
const HIGHEST_CYCLES_PER_TICK: f64 = 0.33;
/// The mallet's time on the head, in periods of the fundamental, from a soft hit to a hard one.
const CONTACT_PERIODS: [f64; 2] = [0.42, 0.13];
/// The root of the sum of the modes' squared amplitudes.
const BODY_LEVEL: f64 = 0.5;
/// How sharp a hard hit leaves the loosest head (230 cents), and when.
const GLIDE: f64 = 0.142;
const GLIDE_SECONDS: f64 = 0.021;
/// The head stretches no further than this, however briefly it rings.
const DEEPEST_GLIDE: f32 = 0.3;
/// Keeps the glide finite on a head whose overtones are over at once.
const LEAST_STRAIN: f64 = 1e-4;
/// A glide below this (a fifth of a cent) is over.
const SETTLED_GLIDE: f32 = 1e-4;
const CLICK_LEVEL: f64 = 1.3;
const CLICK_T60_SECONDS: f64 = 0.002_5;
const CLICK_HIGH_PASS_HZ: f64 = 600.0;
const CLICK_LOW_PASS_HZ: [f64; 2] = [2_000.0, 8_000.0];
const SATURATION: f64 = 0.8;

#[derive(Clone, Debug)]
pub(super) struct Mesh {
    mallet: Pulse,
    modes: ModeBank,
    ticks_per_chunk: usize,
    glide_per_strain: f32,
    /// The share by which the next chunk is sharp.
    glide: f32,
    power: f32,
    upsampler: Upsampler,
    click: Burst<1>,
    rails: Rails,
}

impl Circuit for Mesh {
    const ID: &str = "mesh";
    const SUMMARY: &str = "A pitched membrane, from tom and tabla to timpani and gong";
    const KNOBS: &[Knob] = membrane::KNOBS;

    fn pitch_hz(knobs: &KnobValues) -> Option<f64> {
        Some(knobs[0])
    }

    fn struck(stroke: &Stroke) -> Self {
        let [freq, tension] = stroke.knobs.first();
        let fundamental_hz = freq * stroke.transposition;
        let membrane = Membrane::transposed(&stroke.knobs, stroke.transposition);
        let modes = membrane.modes();

        let top_hz = modes.last().map_or(0.0, |mode| mode.hz);
        let least_ticks = top_hz / TOP_CYCLES_PER_TICK * CHUNK as f64 / stroke.rate_hz;
        let ticks_per_chunk = (least_ticks.ceil().min(CHUNK as f64) as usize).next_power_of_two();
        let tick_hz = stroke.rate_hz * ticks_per_chunk as f64 / CHUNK as f64;

        let mut heard = [0.0; MOST_MODES];
        let (mut power, mut later_strain) = (0.0, 0.0);
        // The fundamental's own strain is left out, so that a long note is in tune while it rings.
        let strain = |mode: &Mode| (mode.hz / fundamental_hz).powi(2) - 1.0;
        for (heard, mode) in heard.iter_mut().zip(modes) {
            *heard = mode.amplitude * mode.shape(membrane.pickup);
            let lost = 2.0 * TIME_CONSTANTS_PER_T60 * GLIDE_SECONDS / mode.t60_seconds;
            power += heard.powi(2);
            later_strain += heard.powi(2) * strain(mode) * f64::from((-lost as f32).exp());
        }
        let scale = BODY_LEVEL * stroke.force() / power.sqrt();
        let glide = GLIDE * ((1.0 - tension) * stroke.velocity).powi(2);
        let resonances = (modes.iter().zip(heard))
            .take_while(|(mode, _)| mode.hz < HIGHEST_CYCLES_PER_TICK * tick_hz)
            .map(|(mode, heard)| {
                let droop = upsampler::gain(mode.hz / tick_hz);
                Resonance {
                    cycles_per_tick: mode.hz / tick_hz,
                    t60_ticks: mode.t60_seconds * tick_hz,
                    amplitude: scale * heard / droop,
                    strain: strain(mode) * droop * droop,
                }
            });

        let contact_seconds = linear(stroke.velocity, CONTACT_PERIODS) / fundamental_hz;
        let click_hz = exponential(tension, CLICK_LOW_PASS_HZ) * stroke.brightness();
        let click_band = Section::between(CLICK_HIGH_PASS_HZ, click_hz);
        Self {
            mallet: Pulse::new(contact_seconds * tick_hz),
            modes: ModeBank::new(resonances, ticks_per_chunk),
            ticks_per_chunk,
            glide_per_strain: (glide / (later_strain * scale * scale).max(LEAST_STRAIN)) as f32,
            glide: 0.0,
            power: 0.0,
            upsampler: Upsampler::new(CHUNK / ticks_per_chunk),
            click: stroke.burst(
                [click_band],
                CLICK_LEVEL * stroke.velocity,
                CLICK_T60_SECONDS,
            ),
            rails: Rails::new(SATURATION),
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        self.modes.tune(simd, 1.0 + self.glide);
        let mut ticks = [0.0; CHUNK];
        let ticks = &mut ticks[..self.ticks_per_chunk];
        for tick in &mut *ticks {
            if let Some(impulse) = self.mallet.next() {
                self.modes.push(simd, impulse);
            }
            *tick = self.modes.tick(simd);
        }
        let energy = self.modes.spend(simd);
        self.power = energy.power;
        self.glide =
            (energy.strain * self.glide_per_strain - SETTLED_GLIDE).clamp(0.0, DEEPEST_GLIDE);
        let body = self.upsampler.raise(simd, ticks);
        self.rails.saturate(body + self.click.next(simd))
    }

    #[inline(always)]
    fn level(&self) -> f32 {
        self.power.sqrt() + self.click.level()
    }
}
