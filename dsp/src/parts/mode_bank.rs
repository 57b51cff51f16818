//! A bank of two-pole resonators that one force drives and one factor retunes.
//!
//! Each keeps a displacement and its step, which holds low pitches exactly in f32. The output is
//! the sum of the steps, a velocity, and so has no offset.
//!
//! The mesh keeps this bank because [`super::resonators`] is built for other work. That one lives on
//! the heap, rings modes in groups of 48 and sums a whole chunk at once. The mesh is made afresh at
//! each hit, ticks only a few times a chunk, is retuned in every chunk of its glide, and drops its
//! modes eight at a time, so whole groups and whole chunks would cost it more than its modes do.

use std::f64::consts::{PI, TAU};

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, prelude::*};

use super::TIME_CONSTANTS_PER_T60;
use super::lanes::{LANES, Lanes};

/// The most modes in a bank.
pub const MOST_MODES: usize = 256;

/// Modes are dropped once their squared amplitude is below this (−90 dB).
const DEAD_POWER: f32 = 1e-9;

/// One mode, in the bank's own time.
#[derive(Clone, Copy, Debug)]
pub struct Resonance {
    pub cycles_per_tick: f64,
    pub t60_ticks: f64,
    /// The amplitude of its ring after a unit impulse.
    pub amplitude: f64,
    /// Its share of [`Energy::strain`] at the start, per unit of squared amplitude.
    pub strain: f64,
}

/// What is left in a bank.
#[derive(Clone, Copy, Debug)]
pub struct Energy {
    /// The sum of the modes' squared amplitudes.
    pub power: f32,
    /// The same sum, weighted by [`Resonance::strain`].
    pub strain: f32,
}

/// A vector's worth of modes.
#[derive(Clone, Copy, Debug, Default)]
struct Modes {
    displacement: Lanes,
    step: Lanes,
    stiffness: Lanes,
    radius_squared: Lanes,
    radius: Lanes,
    radians_squared: Lanes,
    force_gain: Lanes,
    power: Lanes,
    /// What is left of `power` after a batch of ticks.
    power_kept: Lanes,
    strain: Lanes,
}

#[derive(Clone, Debug)]
pub struct ModeBank {
    /// Those that die first come last.
    modes: ArrayVec<Modes, { MOST_MODES / LANES }>,
    /// The factor on every frequency for which the stiffnesses were worked out.
    tuning: f32,
}

impl ModeBank {
    /// A bank at rest, whose energy is read every `batch_ticks`. The longest rings come first.
    pub fn new(resonances: impl Iterator<Item = Resonance>, batch_ticks: usize) -> Self {
        let mut modes = ArrayVec::<Modes, _>::new();
        let alive = resonances.filter(|resonance| resonance.amplitude.powi(2) > DEAD_POWER.into());
        for (index, resonance) in alive.take(MOST_MODES).enumerate() {
            let lane = index % LANES;
            if lane == 0 {
                modes.push(Modes::default());
            }
            let vector = &mut modes[index / LANES];
            let radius = (-TIME_CONSTANTS_PER_T60 / resonance.t60_ticks).exp();
            let cycles = resonance.cycles_per_tick;
            vector.radius.0[lane] = radius as f32;
            vector.radius_squared.0[lane] = (radius * radius) as f32;
            vector.radians_squared.0[lane] = (TAU * cycles).powi(2) as f32;
            vector.force_gain.0[lane] = resonance.amplitude as f32 * ((PI * cycles) as f32).cos();
            vector.power.0[lane] = resonance.amplitude.powi(2) as f32;
            vector.power_kept.0[lane] = radius.powi(2 * batch_ticks as i32) as f32;
            vector.strain.0[lane] = resonance.strain as f32;
        }
        Self { modes, tuning: 0.0 }
    }

    /// Multiplies every frequency by `tuning`, which must leave them below half the tick rate.
    #[inline(always)]
    pub fn tune<S: Simd>(&mut self, simd: S, tuning: f32) {
        if std::mem::replace(&mut self.tuning, tuning) == tuning {
            return;
        }
        for modes in &mut self.modes {
            let x = modes.radians_squared.load(simd) * (tuning * tuning);
            // 2 − 2·cos θ, as a series in θ²
            let mut series = x * (1.0 / 1_814_400.0) - 1.0 / 20_160.0;
            for term in [1.0 / 360.0, -1.0 / 12.0, 1.0] {
                series = series.mul_add(x, term);
            }
            let radius = modes.radius.load(simd);
            let loss = radius - 1.0;
            modes.stiffness = Lanes::of((series * x).mul_add(radius, loss * loss));
        }
    }

    /// Adds an impulse to every mode.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, impulse: f32) {
        for modes in &mut self.modes {
            let gain = modes.force_gain.load(simd);
            modes.step = Lanes::of(gain.mul_add(impulse, modes.step.load(simd)));
        }
    }

    #[inline(always)]
    pub fn tick<S: Simd>(&mut self, simd: S) -> f32 {
        let mut sum = f32x8::splat(simd, 0.0);
        for modes in &mut self.modes {
            let displacement = modes.displacement.load(simd);
            let pull = displacement * modes.stiffness.load(simd);
            let step = modes
                .step
                .load(simd)
                .mul_sub(modes.radius_squared.load(simd), pull);
            (modes.step, modes.displacement) = (Lanes::of(step), Lanes::of(displacement + step));
            sum += step;
        }
        sum.reduce_sum()
    }

    /// Lets a batch of ticks pass for the modes' energies, and drops modes that have died.
    #[inline(always)]
    pub fn spend<S: Simd>(&mut self, simd: S) -> Energy {
        let [mut power, mut strain, mut last] = [f32x8::splat(simd, 0.0); 3];
        for modes in &mut self.modes {
            last = modes.power.load(simd) * modes.power_kept.load(simd);
            modes.power = Lanes::of(last);
            power += last;
            strain = last.mul_add(modes.strain.load(simd), strain);
        }
        let dead = last.simd_lt(DEAD_POWER);
        if dead.all_true() {
            self.modes.pop();
        } else if (dead & last.simd_gt(0.0)).any_true()
            && let Some(modes) = self.modes.last_mut()
        {
            // The quick modes among the last would otherwise turn denormal while the slow ones ring.
            let zero = f32x8::splat(simd, 0.0);
            for lanes in [&mut modes.displacement, &mut modes.step, &mut modes.power] {
                *lanes = Lanes::of(dead.select(zero, lanes.load(simd)));
            }
        }
        Energy {
            power: power.reduce_sum(),
            strain: strain.reduce_sum(),
        }
    }
}
