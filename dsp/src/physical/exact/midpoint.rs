//! One step of the implicit midpoint rule. For trial tensions the step is linear; the tensions are
//! iterated to their discrete gradients, which makes the step conserve energy.

use super::system::{ModeState, State, System};
use crate::physical::blueprint::Side;
use crate::physical::cavity::{ORDERS, solve_pair};
use crate::physical::coupling::MAX_CHANNELS;
use crate::physical::tables::Tables;

/// A step that has not converged by now stands as it is.
pub const MAX_SOLVES: usize = 8;
/// The change in a tension, relative to its cap, at which the iteration has converged.
const TOLERANCE: f64 = 2e-12;
/// An iteration whose change grows by more than this is diverging.
const DIVERGENT_GROWTH: f64 = 4.0;

pub struct Outcome {
    pub solves: usize,
    pub diverged: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum ModeCoupling {
    Included,
    LeftOut,
}

/// One mode's part of a solve.
#[derive(Clone, Copy, Debug, Default)]
struct Work {
    coupling_force_n: f64,
    /// Midpoint velocity per force.
    mobility: f64,
    midpoint_velocity: f64,
}

/// Room for a step's intermediate values.
#[derive(Debug)]
pub struct Midpoint {
    work: [Vec<Work>; 2],
    next: State,
}

impl Midpoint {
    pub fn new(tables: &Tables) -> Self {
        let counts = Side::BOTH.map(|side| tables.modes(side).len());
        Self {
            work: counts.map(|count| vec![Work::default(); count]),
            next: State {
                heads: counts.map(|count| vec![ModeState::default(); count]),
                air: Default::default(),
            },
        }
    }

    pub(super) fn advance(&mut self, system: &System, state: &mut State, force_n: f64) -> Outcome {
        let coupled = self.iterate(system, state, force_n, ModeCoupling::Included);
        let solves =
            coupled.or_else(|| self.iterate(system, state, force_n, ModeCoupling::LeftOut));
        std::mem::swap(state, &mut self.next);
        Outcome {
            solves: solves
                .filter(|_| system.drum.nonlinearity.enabled)
                .unwrap_or(0),
            diverged: coupled.is_none(),
        }
    }

    /// Leaves the new state in `next` and returns the number of solves, unless the coupling diverges.
    fn iterate(
        &mut self,
        system: &System,
        state: &State,
        force_n: f64,
        coupling: ModeCoupling,
    ) -> Option<usize> {
        let stiffness = system.drum.nonlinearity.coupling.coefficient_n_per_m;
        let channel_tensions = |state: &State| match coupling {
            ModeCoupling::Included => system
                .channel_strains_m(state)
                .map(|strain| stiffness * strain),
            ModeCoupling::LeftOut => [0.0; MAX_CHANNELS],
        };
        let tolerances = system
            .tension
            .map(|law| TOLERANCE * law.cap_n_per_m.max(1.0));
        let strains = Side::BOTH.map(|side| system.strain_m2(state, side));
        let mut tensions = [0, 1].map(|head| system.tension[head].increase_n_per_m(strains[head]));
        let channels_before = channel_tensions(state);
        let mut channels = channels_before;
        let mut last_change = 0.0;
        self.work
            .iter_mut()
            .for_each(|head| head.fill(Work::default()));

        for solves in 1..=MAX_SOLVES {
            if coupling == ModeCoupling::Included {
                self.set_coupling_forces(system, state, &channels);
            }
            self.solve(system, state, force_n, tensions);

            let mut settled = true;
            for (head, side) in Side::BOTH.into_iter().enumerate() {
                let after = system.strain_m2(&self.next, side);
                let mean = system.tension[head].mean_increase_n_per_m(strains[head], after);
                settled &= (mean - tensions[head]).abs() <= tolerances[head];
                tensions[head] = mean;
            }
            let mut change = 0.0;
            for (channel, after) in channel_tensions(&self.next).into_iter().enumerate() {
                let mean = (channels_before[channel] + after) / 2.0;
                change = std::cmp::max_by(change, (mean - channels[channel]).abs(), f64::total_cmp);
                channels[channel] = mean;
            }
            let tolerance = tolerances[Side::Batter as usize];
            if change.is_nan()
                || (last_change > tolerance && change > DIVERGENT_GROWTH * last_change)
            {
                return None;
            }
            if settled && change <= tolerance {
                return Some(solves);
            }
            last_change = change;
        }
        Some(MAX_SOLVES)
    }

    fn set_coupling_forces(
        &mut self,
        system: &System,
        state: &State,
        channels: &[f64; MAX_CHANNELS],
    ) {
        let half_step = 0.5 / system.drum.sample_rate_hz;
        let (work, batter) = (
            &mut self.work[Side::Batter as usize],
            &state.heads[Side::Batter as usize],
        );
        work.iter_mut().for_each(|mode| mode.coupling_force_n = 0.0);
        for entry in system.tables.coupling().entries() {
            let spring =
                channels[usize::from(entry.channel)] * entry.value_per_m * entry.copies() / 2.0;
            let [a, b] = entry.modes();
            for (on, from) in [(a, b), (b, a)] {
                let midpoint_m =
                    batter[from].displacement_m + half_step * work[from].midpoint_velocity;
                work[on].coupling_force_n -= spring * midpoint_m;
            }
        }
    }

    /// The linear step: each mode as if there were no air, then the pressures, then their push.
    fn solve(&mut self, system: &System, state: &State, force_n: f64, tensions: [f64; 2]) {
        let rate_hz = system.drum.sample_rate_hz;
        let h = 1.0 / rate_hz;
        let mut flows = [[0.0; 2]; ORDERS];
        let mut mobilities = [[[0.0; 2]; 2]; ORDERS];
        for (head, side) in Side::BOTH.into_iter().enumerate() {
            let force_n = if side == Side::Batter { force_n } else { 0.0 };
            for ((mode, now), work) in system.modes_with(state, side).zip(&mut self.work[head]) {
                let spring = mode.mass_kg * mode.angular_frequency.powi(2)
                    + tensions[head] * mode.strain_weight;
                work.mobility = 1.0
                    / (2.0 * mode.mass_kg * (rate_hz + mode.decay_per_second) + h * spring / 2.0);
                let inertia = 2.0 * mode.mass_kg * now.velocity_m_per_s * rate_hz;
                let push = mode.strike_weight * force_n + work.coupling_force_n
                    - spring * now.displacement_m;
                work.midpoint_velocity = (inertia + push) * work.mobility;
                if let Some(order) = mode.air_order() {
                    for (place, area) in mode.air_coupling_m2.into_iter().enumerate() {
                        flows[order][place] += area * work.midpoint_velocity;
                        for (other, other_area) in mode.air_coupling_m2.into_iter().enumerate() {
                            mobilities[order][place][other] += area * other_area * work.mobility;
                        }
                    }
                }
            }
        }

        let mut matrices = [[[1.0, 0.0], [0.0, 1.0]]; ORDERS];
        let mut drives = [[0.0; 2]; ORDERS];
        for air in system.tables.air_modes() {
            let (order, place) = (air.azimuthal_order, air.place());
            let (now, frequency) = (state.air[order][place], air.angular_frequency);
            let row = &mut matrices[order][place];
            *row = mobilities[order][place].map(|mobility| air.stiffness_pa_per_m3 * mobility);
            row[place] += 2.0 * rate_hz
                + system.drum.cavity.loss_per_second
                + h * frequency * frequency / 2.0;
            drives[order][place] = 2.0 * now.pressure_pa * rate_hz
                + frequency * now.conjugate_pa
                + air.stiffness_pa_per_m3 * flows[order][place];
        }
        let pressures: [[f64; 2]; ORDERS] =
            std::array::from_fn(|order| solve_pair(matrices[order], drives[order]));
        for air in system.tables.air_modes() {
            let (order, place) = (air.azimuthal_order, air.place());
            let (now, next) = (state.air[order][place], &mut self.next.air[order][place]);
            next.pressure_pa = 2.0 * pressures[order][place] - now.pressure_pa;
            next.conjugate_pa =
                now.conjugate_pa - h * air.angular_frequency * pressures[order][place];
        }

        for (head, side) in Side::BOTH.into_iter().enumerate() {
            let modes = system.modes_with(state, side).zip(&mut self.work[head]);
            for (((mode, now), work), next) in modes.zip(&mut self.next.heads[head]) {
                if let Some(order) = mode.air_order() {
                    let ([a, b], [p, q]) = (mode.air_coupling_m2, pressures[order]);
                    work.midpoint_velocity -= (a * p + b * q) * work.mobility;
                }
                next.displacement_m = now.displacement_m + h * work.midpoint_velocity;
                next.velocity_m_per_s = 2.0 * work.midpoint_velocity - now.velocity_m_per_s;
            }
        }
    }
}
