//! The drum's small-signal response to a sinusoidal force, in continuous time.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::system::System;
use crate::json::Error;
use crate::physical::blueprint::Side;
use crate::physical::cavity::{ORDERS, solve_pair};
use crate::physical::modes::Mode;

/// One head's response to one newton under the stick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeadResponse {
    /// Of the point under the microphone.
    pub velocity_m_per_s: Complex64,
    /// The volume acceleration that it radiates, before any filter or gain.
    pub raw: Complex64,
}

/// The drum's response to one newton under the stick.
#[derive(Clone, Debug, PartialEq)]
pub struct FrequencyResponse {
    /// The head that is heard.
    pub batter: HeadResponse,
    /// The far head.
    pub resonant: HeadResponse,
    /// The pressure of each air mode, the uniform one first.
    pub cavity_pressures_pa: Vec<Complex64>,
}

impl System {
    pub fn frequency_response(&self, frequency_hz: f64) -> Result<FrequencyResponse, Error> {
        let System { drum, tables, .. } = self;
        let refuse =
            |cause: &str| Error::field("", format_args!("the frequency {frequency_hz} Hz {cause}"));
        if !(frequency_hz > 0.0 && frequency_hz < drum.sample_rate_hz / 2.0) {
            return Err(refuse("is not between 0 and half the sample rate"));
        }
        let s = Complex64::new(0.0, TAU * frequency_hz);
        let compliance = |mode: &Mode| {
            1.0 / (mode.mass_kg
                * (s * s + 2.0 * mode.decay_per_second * s + mode.angular_frequency.powi(2)))
        };
        let drive = |side, mode: &Mode| {
            if side == Side::Batter {
                mode.strike_weight
            } else {
                0.0
            }
        };

        let (zero, one) = (Complex64::ZERO, Complex64::ONE);
        let mut matrices = [[[one, zero], [zero, one]]; ORDERS];
        let mut drives = [[zero; 2]; ORDERS];
        for air in tables.air_modes() {
            let (order, place) = (air.azimuthal_order, air.place());
            let resonance = s * s + drum.cavity.loss_per_second * s + air.angular_frequency.powi(2);
            let stiffness = air.stiffness_pa_per_m3 * s * s / resonance;
            for side in Side::BOTH {
                for mode in tables
                    .modes(side)
                    .iter()
                    .filter(|mode| mode.air_order() == Some(order))
                {
                    let pressure_per_n = stiffness * mode.air_coupling_m2[place] * compliance(mode);
                    drives[order][place] += pressure_per_n * drive(side, mode);
                    for (cell, area) in matrices[order][place].iter_mut().zip(mode.air_coupling_m2)
                    {
                        *cell += pressure_per_n * area;
                    }
                }
            }
        }
        let pressures: [_; ORDERS] =
            std::array::from_fn(|order| solve_pair(matrices[order], drives[order]));

        let [batter, resonant] = Side::BOTH.map(|side| {
            let mut response = HeadResponse::default();
            for mode in tables.modes(side) {
                let [a, b] = mode.air_coupling_m2;
                let load = mode.air_order().map_or(zero, |order| {
                    a * pressures[order][0] + b * pressures[order][1]
                });
                let displacement = (drive(side, mode) - load) * compliance(mode);
                response.velocity_m_per_s += s * mode.pickup_shape * displacement;
                response.raw += s * s * mode.radiation_weight_m2 * displacement;
            }
            response
        });
        if !(batter.raw.is_finite() && pressures[0][0].is_finite()) {
            return Err(refuse(
                "is a resonance with no loss, where the response is infinite",
            ));
        }
        let air_modes = tables.air_modes().iter();
        let cavity_pressures_pa = air_modes
            .map(|air| pressures[air.azimuthal_order][air.place()])
            .collect();
        Ok(FrequencyResponse {
            batter,
            resonant,
            cavity_pressures_pa,
        })
    }
}
