//! The new drum: a 12-inch tom.

use super::fields::{DecayCorrection, Document, Head, VERSION};
use crate::physical::blueprint::sections::*;

impl Default for Document {
    fn default() -> Self {
        let fundamental_loss = |decay_rate_per_second| {
            vec![DecayCorrection {
                azimuthal_order: 0,
                radial_order: 1,
                decay_rate_per_second,
            }]
        };
        let split = |split_ratio| TensionAsymmetry {
            split_ratio,
            principal_axis_angle_rad: 0.0,
        };
        let batter = Head {
            enabled: true,
            axisymmetric_only: false,
            radius_m: 0.1524,
            surface_density_kg_per_m2: 0.35,
            tension_n_per_m: 1250.0,
            tension_asymmetry: split(0.004),
            bending_stiffness_n_m: 0.001,
            loss0_per_second: 0.8,
            loss1_m_per_second: 0.4303,
            loss2_m2_per_second: 1.9e-5,
            radiation_loss_per_second: 1.5,
            mode_decay_corrections: fundamental_loss(24.6),
            frequency_limit_fraction: 0.45,
            inactive_energy_threshold_j: 1e-12,
        };
        let resonant = Head {
            axisymmetric_only: true,
            surface_density_kg_per_m2: 0.25,
            tension_n_per_m: 1040.0,
            tension_asymmetry: split(0.003),
            bending_stiffness_n_m: 0.0007,
            loss0_per_second: 1.0,
            loss1_m_per_second: 0.4644,
            mode_decay_corrections: fundamental_loss(26.4),
            ..batter
        };
        Self {
            version: VERSION,
            sample_rate_hz: 48_000.0,
            quality: Quality::Standard,
            resonant_mode_limit: 24,
            batter,
            resonant,
            strike: Strike {
                radius01: 0.3,
                angle_rad: 0.2,
                contact_radius_m: 0.01,
                mallet_mass_kg: 0.015,
                velocity_m_per_s: 3.0,
                hardness01: 0.7,
                contact: Contact {
                    model: ContactModel::Prescribed,
                    stiffness_n_per_m_alpha: 1e6,
                    exponent: 1.5,
                    hysteresis_s_per_m: 0.3,
                    max_duration_seconds: 0.02,
                },
            },
            cavity: Cavity {
                enabled: true,
                depth_m: 0.2,
                coupling01: 1.0,
                stiffness_scale: 0.083,
                air_density_kg_per_m3: 1.204,
                sound_speed_m_per_s: 343.0,
                loss_per_second: 5.0,
                mode_count: 6,
            },
            nonlinearity: Nonlinearity {
                enabled: true,
                batter_tension_coefficient_n_per_m3: 9.6e6,
                resonant_tension_coefficient_n_per_m3: 6.4e6,
                maximum_tension_ratio: 0.2,
                coupling: Coupling {
                    enabled: true,
                    coefficient_n_per_m: 7e5,
                    pump_count: 4,
                    pump_max_frequency_hz: 700.0,
                    max_coefficients: 256,
                    alias_fraction: 0.45,
                },
            },
            attack: Attack {
                enabled: true,
                level_relative: 0.05,
                centre_hz: 4000.0,
                quality_factor: 0.7,
                decay_scale: 1.0,
            },
            pickup: Pickup {
                radius01: 0.65,
                angle_rad: 0.6,
                distance_m: 0.03,
                near_field_scale: 1.0,
                highpass_hz: 35.0,
                lowpass_hz: 12_000.0,
                output_gain: 0.0048,
            },
            batterhead: None,
        }
    }
}
