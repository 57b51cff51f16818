//! What is not linear in a cymbal: the bloom, and the rattle of two plates.
//!
//! A plate that bends further than its thickness passes energy from its low modes to its high ones,
//! chaotically. Two loose plates do the same by colliding. Both are modelled by their flow of
//! energy: noise of that power drives the modes, and is heard between them, where chaos widens them.

use std::f32::consts::TAU;

use fearless_simd::Simd;

use super::plate::{DRIVEN_BAND_HZ, Plate};
use crate::knob::exponential;
use crate::machines::circuit::Stroke;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::filter::Section;
use crate::parts::noise::{CLOCK_HZ, Noise, scramble};

/// The energy of the fullest bloom, beside the stick's.
const BLOOM_ENERGY: f32 = 16.0;
const BLOOM_VELOCITY_POWER: f32 = 0.75;
/// The share of the edge's bloom that a hit on the bell has.
const BELL_BLOOM: f32 = 0.25;
/// The time constant of the flow, from a soft hit to a hard one.
const BLOOM_SECONDS: [f64; 2] = [0.15, 0.09];
/// How steeply a bloom in progress holds back the next, so that a roll is no louder than a crash.
const CROWDING_POWER: i32 = 4;
/// The nepers that the fullest bloom costs every mode, and that a hit on the bell does.
const BLOOM_DRAIN: f32 = 2.8;
const BELL_DRAIN: f32 = 2.3;
/// The drain lasts this many times as long as the flow.
const DRAIN_SPAN: f32 = 1.65;
/// A drain with fewer nepers than this to come is over.
const LEAST_DRAIN: f32 = 1e-3;

/// The energy of the loosest rattle, beside the stick's.
const RATTLE_ENERGY: f32 = 3.3;
/// How fast it dies, beside the plate.
const RATTLE_LOSS: f32 = 1.4;
/// Plates that are far apart soon stop meeting, however long they ring.
const PARTING_PER_SECOND: f32 = 3.0;
/// The share of the rattle that is sounding at the peak, for which the stick leaves room.
const RATTLE_AT_PEAK: f32 = 0.45;
/// The plates rock against each other at two unrelated rates, and clash when both bring them close.
const ROCKING_HZ: [f32; 2] = [17.0, 43.0];
const ROCKING_DEPTH: f32 = 0.55;
/// No faster rocking can be followed a chunk at a time.
const MOST_ROCKING_TUNING: f32 = 3.0;

const HIGH_PASS_HZ: f64 = 4_000.0;
const LOW_PASS_HZ: f64 = 7_400.0;
const LOW_PASS_BY_VELOCITY: [f64; 2] = [0.68, 1.0];
/// The low-pass follows this power of Tone's gain.
const LOW_PASS_BY_TONE: f64 = 0.15;
/// What is heard between the modes is the flow of this long.
const HEARD_SECONDS: f32 = 0.03;
/// The variance of the noise, before its filters.
const NOISE_VARIANCE: f32 = 1.0 / 3.0;

/// A quantity that dies away a chunk at a time.
#[derive(Clone, Copy, Debug, Default)]
struct Fading {
    value: f32,
    kept: f32,
}

impl Fading {
    /// Adds to it. The larger of the old and the new has more say in how fast the sum dies.
    fn add(&mut self, value: f32, loss_per_chunk: f32) {
        self.value += value;
        if value > 0.0 {
            self.kept += ((-loss_per_chunk).exp() - self.kept) * value / self.value;
        }
    }

    /// Raises it to `value`, if it is less.
    fn top_up(&mut self, value: f32, loss_per_chunk: f32) {
        self.add((value - self.value).max(0.0), loss_per_chunk);
    }

    #[inline(always)]
    fn next(&mut self) -> f32 {
        self.value *= self.kept;
        self.value
    }
}

/// Flows are in squared amplitude per second.
#[derive(Clone, Debug)]
pub struct Wash {
    noise: Noise<2>,
    rate_hz: f32,
    /// The bloom's flow is `bloom − delay`, which starts from nothing.
    bloom: Fading,
    delay: Fading,
    rattle: Fading,
    /// The nepers that the modes have yet to lose.
    drain: Fading,
    rocking_turns: [f32; 2],
    rocking_turns_per_chunk: [f32; 2],
    /// The gain on the noise at the start of the next chunk.
    gain: f32,
}

impl Wash {
    pub fn new(rate_hz: f64) -> Self {
        Self {
            noise: Noise::new(0, band(1.0, 1.0), rate_hz),
            rate_hz: rate_hz as f32,
            bloom: Fading::default(),
            delay: Fading::default(),
            rattle: Fading::default(),
            drain: Fading::default(),
            rocking_turns: [0.0; 2],
            rocking_turns_per_chunk: [0.0; 2],
            gain: 0.0,
        }
    }

    pub fn silence(&mut self) {
        self.stop_flow();
        self.drain = Fading::default();
    }

    fn stop_flow(&mut self) {
        [self.bloom, self.delay, self.rattle] = Default::default();
        self.gain = 0.0;
    }

    /// Adds the wash of a hit that may peak at `power`. Returns what that leaves for the stick.
    pub fn strike(&mut self, plate: &Plate, stroke: &Stroke, power: f32) -> f32 {
        let chunk_seconds = CHUNK as f32 / self.rate_hz;
        let looseness = 4.0 * plate.pressure * (1.0 - plate.pressure);
        let rattle = RATTLE_ENERGY * plate.second_plate * looseness;
        let power = power / (1.0 + RATTLE_AT_PEAK * rattle);
        let rattle_rate = 2.0 * RATTLE_LOSS * plate.loss_per_second + PARTING_PER_SECOND;
        let rattle_flow = power * rattle * rattle_rate;

        let bending = plate.bloom
            * (stroke.velocity as f32).powf(BLOOM_VELOCITY_POWER)
            * (BELL_BLOOM + (1.0 - BELL_BLOOM) * plate.position);
        let bloom_rate = exponential(stroke.velocity, BLOOM_SECONDS).recip() as f32
            + plate.loss_per_second / 2.0;
        let bloom_flow = power * BLOOM_ENERGY * bending * plate.bloom * 2.0 * bloom_rate;

        // A light tap does not recolour the wash of a crash.
        if bloom_flow + rattle_flow >= self.bloom.value + self.rattle.value {
            let brightness = exponential(stroke.velocity, LOW_PASS_BY_VELOCITY)
                * f64::from(plate.tone).powf(LOW_PASS_BY_TONE);
            self.noise = stroke.noise(band(plate.tuning.into(), brightness));
            let bits = scramble(!stroke.seed);
            self.rocking_turns =
                [bits, bits >> 16].map(|bits| f32::from(bits as u16) / f32::from(u16::MAX));
            let tuning = plate.body_tuning.min(MOST_ROCKING_TUNING);
            self.rocking_turns_per_chunk = ROCKING_HZ.map(|hz| hz * tuning * chunk_seconds);
        }
        // Plates that are already rattling cannot meet more often, nor can chaos deepen for ever.
        self.rattle.top_up(rattle_flow, rattle_rate * chunk_seconds);
        let calm = 1.0 - self.bloom.value / bloom_flow.max(f32::MIN_POSITIVE);
        let more_bloom = bloom_flow * calm.max(0.0).powi(CROWDING_POWER);
        self.bloom.add(more_bloom, bloom_rate * chunk_seconds);
        self.delay.add(more_bloom, 2.0 * bloom_rate * chunk_seconds);
        self.drain.top_up(
            BLOOM_DRAIN * bending + BELL_DRAIN * plate.on_bell * stroke.velocity as f32,
            bloom_rate / DRAIN_SPAN * chunk_seconds,
        );
        power
    }

    /// The nepers that every mode loses in the next chunk.
    #[inline(always)]
    pub fn drain(&mut self) -> f32 {
        let before = self.drain.value;
        if before < LEAST_DRAIN {
            0.0
        } else {
            before - self.drain.next()
        }
    }

    /// The factor from the wash as it is heard to its force on the modes.
    #[inline(always)]
    pub fn force_gain(&self) -> f32 {
        (4.0 * DRIVEN_BAND_HZ / HEARD_SECONDS).sqrt() / self.rate_hz
    }

    /// The wash as it is heard, until its squared amplitude has fallen to `floor`.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, floor: f32) -> Option<Chunk> {
        if (self.bloom.value + self.rattle.value) * HEARD_SECONDS <= floor {
            self.stop_flow();
            return None;
        }
        let mut rattle = self.rattle.next();
        for (turns, step) in (self.rocking_turns.iter_mut()).zip(self.rocking_turns_per_chunk) {
            *turns = (*turns + step).fract();
            rattle *= 1.0 + ROCKING_DEPTH * (TAU * *turns).sin();
        }
        let flow = (self.bloom.next() - self.delay.next()).max(0.0) + rattle;
        // Half a squared amplitude is a variance, and the noise spreads its own to half its clock.
        let variance_per_hz = flow * HEARD_SECONDS / (2.0 * DRIVEN_BAND_HZ);
        let gain = (variance_per_hz * CLOCK_HZ as f32 / (2.0 * NOISE_VARIANCE)).sqrt();
        let from = std::mem::replace(&mut self.gain, gain);
        Some(self.noise.next(simd) * (Chunk::RAMP * ((gain - from) / CHUNK as f32) + from))
    }
}

fn band(tuning: f64, brightness: f64) -> [Section; 2] {
    [
        Section::high_pass(HIGH_PASS_HZ * tuning),
        Section::low_pass(LOW_PASS_HZ * tuning * brightness),
    ]
}
