//! What the exact integrator reports of each sample.

use super::system::{ModeState, State, System};
use crate::physical::blueprint::Side;
use crate::physical::coupling::MAX_CHANNELS;
use crate::physical::modes::Mode;

/// One head after a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeadDiagnostics {
    /// Of the point under the microphone.
    pub displacement_m: f64,
    /// Of the point under the microphone.
    pub velocity_m_per_s: f64,
    /// The volume acceleration that it radiates, in m³/s².
    pub raw: f64,
    /// The rise in its tension.
    pub tension_increase_n_per_m: f64,
    /// Kinetic energy, and potential energy at the resting tension.
    pub linear_energy_j: f64,
    /// The energy in the rise of its tension.
    pub tension_potential_j: f64,
}

/// The drum after a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Diagnostics {
    /// The microphone's signal: [`Self::raw`] after the filters, the gain and the release.
    pub audio: f64,
    /// The head that is heard.
    pub batter: HeadDiagnostics,
    /// The far head, which is only reported.
    pub resonant: HeadDiagnostics,
    /// The attack layer's part of the raw signal.
    pub attack_raw: f64,
    /// The part from Batterhead's additions. They run in `f32`, and the energies leave them out.
    pub added_raw: f64,
    /// The force of the sticks during the sample.
    pub contact_force_n: f64,
    /// The uniform pressure in the shell.
    pub cavity_pressure_pa: f64,
    /// The volume that both heads displace, times the air coupling.
    pub swept_volume_m3: f64,
    /// The energy in the mode coupling.
    pub coupling_potential_j: f64,
    /// The energy in the enclosed air.
    pub cavity_energy_j: f64,
    /// How many solves the step took; 0 with the nonlinearity disabled.
    pub nonlinear_solves: usize,
}

impl Diagnostics {
    /// What reaches the microphone.
    pub fn raw(&self) -> f64 {
        self.batter.raw + self.attack_raw + self.added_raw
    }

    /// The linear energy of both heads.
    pub fn linear_energy_j(&self) -> f64 {
        self.batter.linear_energy_j + self.resonant.linear_energy_j
    }

    /// The energy in both heads' tension and in the mode coupling.
    pub fn nonlinear_potential_j(&self) -> f64 {
        self.batter.tension_potential_j
            + self.resonant.tension_potential_j
            + self.coupling_potential_j
    }

    /// All the energy in the heads.
    pub fn head_energy_j(&self) -> f64 {
        self.linear_energy_j() + self.nonlinear_potential_j()
    }

    /// All the energy in the drum.
    pub fn total_energy_j(&self) -> f64 {
        self.head_energy_j() + self.cavity_energy_j
    }
}

impl System {
    pub(super) fn modes_with<'a>(
        &'a self,
        state: &'a State,
        side: Side,
    ) -> impl Iterator<Item = (&'a Mode, &'a ModeState)> {
        self.tables
            .modes(side)
            .iter()
            .zip(&state.heads[side as usize])
    }

    fn sum(&self, state: &State, side: Side, term: impl Fn(&Mode, &ModeState) -> f64) -> f64 {
        self.modes_with(state, side)
            .map(|(mode, state)| term(mode, state))
            .sum()
    }

    pub(super) fn volume_velocity(&self, state: &State, side: Side) -> f64 {
        self.sum(state, side, |mode, state| {
            mode.radiation_weight_m2 * state.velocity_m_per_s
        })
    }

    /// The rate at which the resonant head sweeps volume.
    pub(super) fn swept_velocity(&self, state: &State) -> f64 {
        self.sum(state, Side::Resonant, |mode, state| {
            mode.swept_area_m2 * state.velocity_m_per_s
        })
    }

    pub(super) fn strain_m2(&self, state: &State, side: Side) -> f64 {
        self.sum(state, side, |mode, state| {
            mode.strain_weight * state.displacement_m.powi(2)
        })
    }

    /// gₑ of each channel.
    pub(super) fn channel_strains_m(&self, state: &State) -> [f64; MAX_CHANNELS] {
        let batter = &state.heads[Side::Batter as usize];
        let mut strains = [0.0; MAX_CHANNELS];
        for entry in self.tables.coupling().entries() {
            let [a, b] = entry.modes().map(|index| batter[index].displacement_m);
            strains[usize::from(entry.channel)] += entry.copies() * entry.value_per_m * a * b;
        }
        strains
    }

    /// Everything that follows from the state, given the heads' volume velocities a sample ago.
    pub(super) fn diagnose(&self, state: &State, before: [f64; 2]) -> Diagnostics {
        let [batter, resonant] = Side::BOTH.map(|side| {
            let (tension, strain_m2) = (self.tension[side as usize], self.strain_m2(state, side));
            HeadDiagnostics {
                displacement_m: self.sum(state, side, |mode, now| {
                    mode.pickup_shape * now.displacement_m
                }),
                velocity_m_per_s: self.sum(state, side, |mode, now| {
                    mode.pickup_shape * now.velocity_m_per_s
                }),
                raw: (self.volume_velocity(state, side) - before[side as usize])
                    * self.drum.sample_rate_hz,
                tension_increase_n_per_m: tension.increase_n_per_m(strain_m2),
                linear_energy_j: self.sum(state, side, |mode, now| {
                    let swing = mode.angular_frequency * now.displacement_m;
                    mode.mass_kg * (now.velocity_m_per_s.powi(2) + swing * swing) / 2.0
                }),
                tension_potential_j: tension.potential_j(strain_m2),
            }
        });
        let swept = |side| {
            self.sum(state, side, |mode, now| {
                mode.swept_area_m2 * now.displacement_m
            })
        };
        let springy = self
            .tables
            .air_modes()
            .iter()
            .filter(|air| air.stiffness_pa_per_m3 > 0.0);
        let air_energies = springy.map(|air| {
            let now = state.air[air.azimuthal_order][air.place()];
            (now.pressure_pa.powi(2) + now.conjugate_pa.powi(2)) / (2.0 * air.stiffness_pa_per_m3)
        });
        let squared_strains: f64 = self.channel_strains_m(state).iter().map(|g| g * g).sum();
        Diagnostics {
            batter,
            resonant,
            cavity_pressure_pa: state.air[0][0].pressure_pa,
            swept_volume_m3: self.drum.cavity.coupling01
                * (swept(Side::Batter) + swept(Side::Resonant)),
            coupling_potential_j: self.drum.nonlinearity.coupling.coefficient_n_per_m
                * squared_strains
                / 4.0,
            cavity_energy_j: air_energies.sum(),
            ..Diagnostics::default()
        }
    }
}
