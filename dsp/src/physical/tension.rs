//! Tension after Berger (1955): a head's strain raises its tension, up to a smooth cap.

use std::f64::consts::LN_2;

use super::blueprint::{Blueprint, Side};

/// Any steeper, and the law is a step to every digit, while products would overflow.
const STEEPEST_PER_M2: f64 = 1e30;

/// One head's law, ΔT = cap · tanh(rate · strain). A linear head has both at zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Berger {
    pub cap_n_per_m: f64,
    pub rate_per_m2: f64,
}

impl Berger {
    pub fn new(drum: &Blueprint, side: Side) -> Self {
        let (head, coefficient) = (side.head(drum), side.tension_coefficient(drum));
        if !(drum.nonlinearity.enabled && head.enabled && coefficient > 0.0) {
            return Self::default();
        }
        let cap_n_per_m = drum.nonlinearity.maximum_tension_ratio * head.tension_n_per_m;
        Self {
            cap_n_per_m,
            rate_per_m2: (coefficient / cap_n_per_m).min(STEEPEST_PER_M2),
        }
    }

    pub fn increase_n_per_m(&self, strain_m2: f64) -> f64 {
        self.cap_n_per_m * (self.rate_per_m2 * strain_m2).tanh()
    }

    pub fn potential_j(&self, strain_m2: f64) -> f64 {
        if self.rate_per_m2 == 0.0 {
            return 0.0;
        }
        self.cap_n_per_m * ln_cosh(self.rate_per_m2 * strain_m2) / (2.0 * self.rate_per_m2)
    }

    /// The tension whose work across a step is exactly the change in potential: its discrete gradient.
    pub fn mean_increase_n_per_m(&self, strain_before: f64, strain_after: f64) -> f64 {
        /// Below this change the difference quotient cancels, and its series serves.
        const SMALL_CHANGE: f64 = 1e-5;
        let (before, after) = (
            self.rate_per_m2 * strain_before,
            self.rate_per_m2 * strain_after,
        );
        let change = after - before;
        if change.abs() >= SMALL_CHANGE {
            return self.cap_n_per_m * (ln_cosh(after) - ln_cosh(before)) / change;
        }
        let middle = ((before + after) / 2.0).tanh();
        self.cap_n_per_m * (middle - change * change * middle * (1.0 - middle * middle) / 12.0)
    }
}

/// For x ≥ 0, without overflow at large x or loss of digits at small x.
fn ln_cosh(x: f64) -> f64 {
    /// From here the exponential is only a correction, of less than 1e-10.
    const LARGE: f64 = 12.0;
    if x >= LARGE {
        x + (-2.0 * x).exp().ln_1p() - LN_2
    } else {
        (2.0 * (x / 2.0).sinh().powi(2)).ln_1p()
    }
}
