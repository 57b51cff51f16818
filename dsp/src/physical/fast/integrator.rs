//! The low modes and the air in motion, and how much work they are worth at each moment.

use fearless_simd::{Level, dispatch};

use super::bank::Bank;
use super::carry::Carried;
use super::kernel::{self, Outcome, Radiated, Sticks};
use super::motion::Motion;
use super::oscillator::Poles;
use crate::parts::lanes::Lanes;
use crate::physical::blueprint::Blueprint;
use crate::physical::stick::Surface;
use crate::physical::tables::Tables;

/// The most that the fastest mode may turn in one step.
const MOST_RADIANS: f32 = 1.0;
/// Steps are settled while the coupling's pull is above this share of the head's tension.
const VIOLENT_PULL: f32 = 0.5;
/// A long step gets the nonlinear shift in pitch wrong by about its squared angle, and the error in
/// phase adds up while the drum rings. This bounds pull × ring × angle², and keeps the error near
/// −55 dB.
const MOST_DRIFT: f32 = 10.0;
/// A wide-band drum's upper modes follow no reference in phase, so only its pitch has to hold.
const MOST_WIDE_DRIFT: f32 = 300.0;
/// The coupling stops once the phase that it could still add, weighted by the level that is left,
/// is below this many radians.
const COUPLING_FLOOR: f32 = 0.01;
/// A row of modes stops at this share of the hit's peak energy: −110 dB.
const SILENT_ROW: f32 = 1e-11;

/// How the nonlinear forces are found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Tension only.
    Uncoupled,
    Coupled,
    /// Coupled, and iterated to the midpoint rule. Only at the host's rate.
    Settled,
}

#[derive(Debug)]
pub struct Integrator {
    level: Level,
    bank: Bank,
    pub motion: Motion,
    pub method: Method,
    most_drift: f32,
    /// Room for steps that are taken back.
    trials: [Motion; 2],
}

impl Integrator {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            bank: Bank::new(),
            motion: Motion::default(),
            method: Method::Uncoupled,
            most_drift: MOST_DRIFT,
            trials: Default::default(),
        }
    }

    /// Samples in a step.
    pub fn stride(&self) -> usize {
        self.bank.stride
    }

    /// Swaps in a drum's coefficients, at the host's rate. Each mode keeps its energy, unless the
    /// ring would then be more than `headroom` times as loud.
    pub fn retune(&mut self, drum: &Blueprint, tables: &Tables, headroom: f32) {
        let power = self.radiated_power();
        let Self { bank, motion, .. } = self;
        let heads = [0, 1].map(|head| Carried::lift(&bank.heads[head].seats, &motion.heads[head]));
        let air = Carried::lift(&bank.air.seats, &[motion.air]);
        bank.load(drum, tables);
        self.most_drift = drum.wide_band().map_or(MOST_DRIFT, |_| MOST_WIDE_DRIFT);
        self.wake();
        for (head, carried) in heads.iter().enumerate() {
            carried.set_down(&self.bank.heads[head].seats, &mut self.motion.heads[head]);
        }
        air.set_down(
            &self.bank.air.seats,
            std::slice::from_mut(&mut self.motion.air),
        );
        let kept = headroom * (power / self.radiated_power()).sqrt();
        if kept < 1.0 {
            self.motion.scale(kept);
        }
    }

    /// The sum of the squared amplitudes with which the batter head's modes are heard.
    pub fn radiated_power(&self) -> f32 {
        let mut power = Lanes::ZERO;
        for (swing, row) in self.motion.heads[0].iter().zip(&self.bank.heads[0].rows) {
            let Poles { spring, weight, .. } = row.poles;
            let [step, position] = [swing.step * weight, swing.position * weight];
            power = power + spring * (step * step + spring * position * position);
        }
        power.sum()
    }

    /// Brings back everything that was left out.
    pub fn wake(&mut self) {
        self.motion.fit(&self.bank);
        self.method = if self.bank.coupler.rows() > 0 {
            Method::Coupled
        } else {
            Method::Uncoupled
        };
    }

    /// Where a stick would meet the low modes.
    pub fn surface(&self, sample_rate_hz: f64) -> Surface {
        dispatch!(self.level, simd => kernel::surface(simd, &self.bank, &self.motion, sample_rate_hz))
    }

    /// Takes a step for each of `radiated`.
    pub fn run(&mut self, sticks: Option<Sticks<'_>>, radiated: &mut [Radiated]) -> Outcome {
        run(
            self.level,
            &mut self.bank,
            &mut self.motion,
            self.method,
            sticks,
            radiated,
        )
    }

    /// Steps a copy of the motion, with no stick.
    pub fn look_ahead(&mut self, radiated: &mut [Radiated]) -> Outcome {
        self.try_steps(0, radiated)
    }

    fn try_steps(&mut self, trial: usize, radiated: &mut [Radiated]) -> Outcome {
        let trial = &mut self.trials[trial];
        trial.copy_from(&self.motion);
        run(
            self.level,
            &mut self.bank,
            trial,
            self.method,
            None,
            radiated,
        )
    }

    /// Continues the same motion with steps of another length.
    pub fn change_stride(&mut self, stride: usize) {
        let old = self.bank.stride;
        if stride == old {
            return;
        }
        self.try_steps(0, &mut [Radiated::default(); 1]);
        self.try_steps(1, &mut [Radiated::default(); 2]);
        let Self {
            bank,
            motion,
            trials: [next, after],
            ..
        } = self;
        for (index, (head, swings)) in bank.heads.iter().zip(&mut motion.heads).enumerate() {
            for (row, swing) in swings.iter_mut().enumerate() {
                let path = [*swing, next.heads[index][row], after.heads[index][row]];
                let new = head.host_rate[row].at_stride(stride);
                *swing = head.rows[row].poles.hand_over(&new, path, old);
            }
        }
        let new = bank.air.host_rate.at_stride(stride);
        motion.air = bank
            .air
            .poles
            .hand_over(&new, [motion.air, next.air, after.air], old);
        bank.set_stride(stride);
    }

    /// The mode coupling's pull at this energy, beside the head's own tension.
    pub fn coupling_pull(&self, energy_j: f32) -> f32 {
        f32::from(self.bank.coupler.rows() > 0) * self.bank.coupling_per_j * energy_j
    }

    /// Settles the steps for as long as the energy calls for it.
    pub fn choose_method(&mut self, energy_j: f32) {
        if self.method != Method::Uncoupled {
            let violent = self.bank.stride == 1 && self.coupling_pull(energy_j) > VIOLENT_PULL;
            self.method = if violent {
                Method::Settled
            } else {
                Method::Coupled
            };
        }
    }

    /// Drops what a freely ringing drum no longer needs, and lengthens the steps up to `longest`.
    pub fn ease_off(&mut self, energy_j: f32, peak_energy_j: f32, longest: usize) {
        let mut pull = self.bank.coupling_per_j * energy_j;
        if self.method == Method::Uncoupled {
            // The tension alone has a cap.
            pull = pull.min(self.bank.greatest_stretch);
        }
        let drift = pull * self.bank.longest_ring;
        if drift * (energy_j / peak_energy_j).sqrt() < COUPLING_FLOOR {
            self.method = Method::Uncoupled;
        }

        let (batter, swings) = (&self.bank.heads[0], &mut self.motion.heads[0]);
        let coupled_rows = if self.method == Method::Uncoupled {
            0
        } else {
            self.bank.coupler.rows()
        };
        if let Some(last) = swings.len().checked_sub(1)
            && last >= batter.air_rows.max(coupled_rows)
            && batter.rows[last].poles.energy(swings[last]).sum() < SILENT_ROW * peak_energy_j
        {
            swings.pop();
        }
        self.motion.flush();

        let radians = MOST_RADIANS.min((self.most_drift / drift).sqrt());
        let stride = 1
            << ((radians / self.bank.fastest) as usize)
                .min(longest)
                .max(1)
                .ilog2();
        if stride > self.bank.stride && self.method != Method::Settled {
            self.change_stride(stride);
        }
    }
}

fn run(
    level: Level,
    bank: &mut Bank,
    motion: &mut Motion,
    method: Method,
    sticks: Option<Sticks<'_>>,
    radiated: &mut [Radiated],
) -> Outcome {
    let coupled = method != Method::Uncoupled;
    if method == Method::Settled {
        dispatch!(level, simd => kernel::run::<_, true>(simd, bank, motion, coupled, sticks, radiated))
    } else {
        dispatch!(level, simd => kernel::run::<_, false>(simd, bank, motion, coupled, sticks, radiated))
    }
}
