//! The exact integrator's state and constants.

use crate::physical::blueprint::Blueprint;
use crate::physical::cavity::ORDERS;
use crate::physical::tables::Tables;
use crate::physical::tension::Berger;

#[derive(Clone, Copy, Debug, Default)]
pub struct ModeState {
    pub displacement_m: f64,
    pub velocity_m_per_s: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct AirState {
    pub pressure_pa: f64,
    pub conjugate_pa: f64,
}

#[derive(Clone, Debug)]
pub struct State {
    pub heads: [Vec<ModeState>; 2],
    /// By azimuthal order, then by place in the pair.
    pub air: [[AirState; 2]; ORDERS],
}

/// The constants of the equations of motion.
#[derive(Debug)]
pub struct System {
    pub drum: Blueprint,
    pub tables: Tables,
    pub tension: [Berger; 2],
}
