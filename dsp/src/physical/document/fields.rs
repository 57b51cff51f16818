//! A document's fields, and the way between them and a [`Blueprint`].

use serde::{Deserialize, Serialize};

use crate::physical::blueprint::{
    Additions, Attack, Blueprint, Cavity, Membrane, Nonlinearity, Pickup, Quality, Strike,
    TensionAsymmetry,
};
use crate::physical::disc::{self, MAX_SHAPES, Shape};
use crate::physical::modes;

/// The version that is written.
pub const VERSION: i64 = 11;

/// Everything that describes a two-headed drum, its stick and its microphone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Document {
    /// Always [`VERSION`]; older documents are migrated as they are read.
    pub version: i64,
    /// The rate at which the drum was voiced. It plays at any other.
    #[serde(default)]
    pub sample_rate_hz: f64,
    /// How many modes a head may have.
    pub quality: Quality,
    /// How many modes an `axisymmetric_only` head keeps.
    #[serde(default)]
    pub resonant_mode_limit: i64,
    /// The head that is struck and heard.
    #[serde(default)]
    pub batter: Head,
    /// The far head, which only the enclosed air drives.
    #[serde(default)]
    pub resonant: Head,
    /// The stick, and where it lands.
    pub strike: Strike,
    /// The enclosed air.
    #[serde(default)]
    pub cavity: Cavity,
    /// What stretching does to the heads on hard hits.
    #[serde(default)]
    pub nonlinearity: Nonlinearity,
    /// Noise that stands in for the modes above the bank.
    #[serde(default)]
    pub attack: Attack,
    /// The microphone.
    #[serde(default)]
    pub pickup: Pickup,
    /// What Batterhead adds to the format.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batterhead: Option<Additions>,
}

/// One circular membrane. A mode of wavenumber k decays at loss0 + loss1·k + loss2·k², plus its
/// radiation loss and its correction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Head {
    /// Whether the head is on the drum.
    pub enabled: bool,
    /// Keeps only the modes that the enclosed air can reach.
    pub axisymmetric_only: bool,
    /// Radius of the free membrane.
    pub radius_m: f64,
    /// Mass per area.
    pub surface_density_kg_per_m2: f64,
    /// Tension at rest.
    pub tension_n_per_m: f64,
    /// Uneven tension around the rim.
    pub tension_asymmetry: TensionAsymmetry,
    /// Stiffness, which stretches the upper partials.
    pub bending_stiffness_n_m: f64,
    /// Loss that is equal for all modes.
    pub loss0_per_second: f64,
    /// Loss in proportion to frequency: constant Q.
    pub loss1_m_per_second: f64,
    /// Loss that grows with the square of frequency.
    pub loss2_m2_per_second: f64,
    /// Loss of a mode that radiates perfectly.
    pub radiation_loss_per_second: f64,
    /// Extra decay of single modes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mode_decay_corrections: Vec<DecayCorrection>,
    /// Modes above this fraction of the sample rate are left out.
    pub frequency_limit_fraction: f64,
    /// The energy below which the exact integrator reports the drum as inactive.
    pub inactive_energy_threshold_j: f64,
}

/// Extra decay of both members of one mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct DecayCorrection {
    /// The mode's number of nodal diameters.
    pub azimuthal_order: i64,
    /// Its number of nodal circles, the rim included.
    pub radial_order: i64,
    /// Added to its amplitude decay rate. It may be negative.
    pub decay_rate_per_second: f64,
}

impl DecayCorrection {
    /// `None` for a mode above any bank.
    pub(super) fn shape(&self) -> Option<&'static Shape> {
        let orders = [self.azimuthal_order, self.radial_order];
        disc::shapes().iter().find(|shape| shape.orders() == orders)
    }
}

impl Document {
    /// The drum that it describes, which plays if the document is valid.
    pub(in crate::physical) fn blueprint(&self) -> Blueprint {
        Blueprint {
            voiced_rate_hz: self.sample_rate_hz,
            sample_rate_hz: self.sample_rate_hz,
            quality: self.quality,
            resonant_mode_limit: self.resonant_mode_limit as usize,
            batter: self.batter.membrane(),
            resonant: self.resonant.membrane(),
            strike: self.strike,
            cavity: self.cavity,
            nonlinearity: self.nonlinearity,
            attack: self.attack,
            pickup: self.pickup,
            additions: self.batterhead.clone(),
        }
    }

    /// Takes over what knobs or a repair have changed in its blueprint.
    pub(in crate::physical) fn adopt(&mut self, drum: Blueprint) {
        let sound_speed = drum.cavity.sound_speed_m_per_s;
        self.batter.adopt(&drum.batter, sound_speed);
        self.resonant.adopt(&drum.resonant, sound_speed);
        (self.quality, self.strike, self.cavity) = (drum.quality, drum.strike, drum.cavity);
        (self.nonlinearity, self.attack) = (drum.nonlinearity, drum.attack);
        (self.pickup, self.batterhead) = (drum.pickup, drum.additions);
    }
}

impl Head {
    fn membrane(&self) -> Membrane {
        let mut corrections_per_second = [0.0; MAX_SHAPES];
        for correction in &self.mode_decay_corrections {
            if let Some(shape) = correction.shape() {
                corrections_per_second[shape.rank] = correction.decay_rate_per_second;
            }
        }
        Membrane {
            enabled: self.enabled,
            axisymmetric_only: self.axisymmetric_only,
            radius_m: self.radius_m,
            surface_density_kg_per_m2: self.surface_density_kg_per_m2,
            tension_n_per_m: self.tension_n_per_m,
            tension_asymmetry: self.tension_asymmetry,
            bending_stiffness_n_m: self.bending_stiffness_n_m,
            loss0_per_second: self.loss0_per_second,
            loss1_m_per_second: self.loss1_m_per_second,
            loss2_m2_per_second: self.loss2_m2_per_second,
            radiation_loss_per_second: self.radiation_loss_per_second,
            frequency_limit_fraction: self.frequency_limit_fraction,
            inactive_energy_threshold_j: self.inactive_energy_threshold_j,
            corrections_per_second,
        }
    }

    fn adopt(&mut self, head: &Membrane, sound_speed: f64) {
        self.radius_m = head.radius_m;
        self.tension_n_per_m = head.tension_n_per_m;
        self.tension_asymmetry = head.tension_asymmetry;
        self.bending_stiffness_n_m = head.bending_stiffness_n_m;
        self.loss0_per_second = head.loss0_per_second;
        self.loss1_m_per_second = head.loss1_m_per_second;
        self.loss2_m2_per_second = head.loss2_m2_per_second;
        self.radiation_loss_per_second = head.radiation_loss_per_second;
        for correction in &mut self.mode_decay_corrections {
            if let Some(shape) = correction.shape() {
                correction.decay_rate_per_second =
                    modes::correction_per_second(head, shape, sound_speed);
            }
        }
    }
}
