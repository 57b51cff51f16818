//! The format's ranges for the numbers that knobs move. A document outside one is refused, and a
//! knob stops at its end.

use std::ops::RangeInclusive;

type Limits = RangeInclusive<f64>;

/// Every number whose key ends in `01`.
pub const SHARE: Limits = 0.0..=1.0;
pub const RADIUS_M: Limits = 0.02..=1.0;
pub const TENSION_N_PER_M: Limits = 1.0..=1e5;
pub const SPLIT_RATIO: Limits = 0.0..=0.02;
pub const LOSS_PER_SECOND: Limits = 0.0..=1e4;
pub const LOSS1_M_PER_SECOND: Limits = 0.0..=1000.0;
pub const LOSS2_M2_PER_SECOND: Limits = 0.0..=10.0;
pub const CORRECTION_PER_SECOND: Limits = -1e4..=1e4;
pub const DEPTH_M: Limits = 0.01..=2.0;
pub const TENSION_COEFFICIENT_N_PER_M3: Limits = 0.0..=1e9;
pub const COUPLING_N_PER_M: Limits = 0.0..=1e8;
pub const ATTACK_LEVEL: Limits = 0.0..=0.15;
pub const SHELL_DECAY_PER_SECOND: Limits = 0.5..=1000.0;

pub fn contact_radius_m(head_radius_m: f64) -> Limits {
    1e-4..=head_radius_m / 2.0
}

pub fn attack_centre_hz(voiced_rate_hz: f64) -> Limits {
    20.0..=voiced_rate_hz / 2.0
}

/// The nearest value within the limits.
pub fn held(value: f64, limits: Limits) -> f64 {
    value.max(*limits.start()).min(*limits.end())
}
