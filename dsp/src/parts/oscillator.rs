//! The 909's tone source: an oscillator that the trigger resets, with one envelope on its pitch
//! and another on its level.

use super::HIGHEST_CYCLES_PER_SAMPLE;
use super::chunk::{CHUNK, Chunk};
use super::envelope::{Decay, Envelope};

/// The level opens this quickly: a knock, with no step.
const ATTACK_SECONDS: f64 = 0.000_25;

/// A triangle's third harmonic, beside its fundamental. Rounding removes those above it.
const TRIANGLE_THIRD: f64 = 1.0 / 9.0;

/// The shape of a wave.
#[derive(Clone, Copy, Debug)]
pub enum Wave {
    Sine,
    RoundedTriangle,
}

/// How an oscillator is tuned and struck.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// The pitch on which it settles.
    pub hz: f64,
    /// The factor on the pitch at the hit.
    pub start: f64,
    /// The time constant of the fall from there.
    pub fall_seconds: f64,
    /// How far past its crest the wave starts.
    pub lead_cycles: f64,
    pub level: f64,
    /// How long the level stays up before it falls.
    pub hold_seconds: f64,
    pub t60_seconds: f64,
    pub wave: Wave,
}

impl Sweep {
    /// A second oscillator on the same envelopes, given by factors on this one's pitch and level.
    pub fn partial(self, pitch: f64, level: f64) -> Self {
        Self {
            hz: self.hz * pitch,
            level: self.level * level,
            ..self
        }
    }
}

/// A struck oscillator.
#[derive(Clone, Debug)]
pub struct Oscillator {
    /// The phase of the settled pitch, in cycles.
    phase: f64,
    cycles_per_sample: f64,
    /// The cycles that the sweep has still to gain on the settled pitch.
    sweep: Decay,
    third: f32,
    envelope: Envelope,
}

impl Oscillator {
    /// An oscillator at its trigger. Whatever of it would alias stays silent.
    pub fn struck(sweep: Sweep, rate_hz: f64) -> Self {
        let start_hz = sweep.hz * sweep.start;
        let fits = |harmonic: f64| harmonic * start_hz < HIGHEST_CYCLES_PER_SAMPLE * rate_hz;
        let level = if fits(1.0) { sweep.level } else { 0.0 };
        let gained_cycles = (start_hz - sweep.hz) * sweep.fall_seconds;
        Self {
            // The crest comes as the level opens, which leaves equal areas above and below zero.
            phase: (gained_cycles - start_hz * ATTACK_SECONDS + sweep.lead_cycles).fract(),
            cycles_per_sample: sweep.hz / rate_hz,
            sweep: Decay::with_time_constant(gained_cycles, sweep.fall_seconds, rate_hz),
            third: match sweep.wave {
                Wave::RoundedTriangle if fits(3.0) => TRIANGLE_THIRD as f32,
                Wave::RoundedTriangle | Wave::Sine => 0.0,
            },
            envelope: Envelope::new(level, ATTACK_SECONDS, sweep.t60_seconds, rate_hz)
                .held(sweep.hold_seconds, rate_hz),
        }
    }

    /// About the size of the largest later sample.
    pub fn level(&self) -> f32 {
        self.envelope.level()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Chunk {
        if self.level() == 0.0 {
            return Chunk::SILENCE;
        }
        let settled = Chunk::RAMP * self.cycles_per_sample as f32 + self.phase as f32;
        self.phase = (self.phase + self.cycles_per_sample * CHUNK as f64).fract();
        let wave = (settled - self.sweep.next()).cosine();
        // cos 3x = 4 cos³x − 3 cos x
        let shaped = wave * (wave * wave * (4.0 * self.third) + (1.0 - 3.0 * self.third));
        shaped * self.envelope.next()
    }
}
