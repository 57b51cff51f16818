//! The physical-drum JSON document, version 11. Units are SI.
//!
//! [`Document::default`] is a new drum. Reading never fills in from it: an absent field is zero or
//! false, as the sections' own `Default` gives them, and is then validated like any other value.

mod additions;
mod default;
mod migrate;
mod ranges;
mod rules;
mod sections;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use additions::*;
pub use ranges::{Field, Range};
pub use sections::*;

use crate::json;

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

impl Document {
    /// Reads a file of any version from 1 to 11.
    pub fn from_json(bytes: &[u8]) -> Result<Self, json::Error> {
        Self::from_value(&json::parse(bytes)?)
    }

    /// Migrates and validates a parsed document.
    pub fn from_value(value: &Value) -> Result<Self, json::Error> {
        let document: Self = json::read(&migrate::to_current(value)?)?;
        document.validate()?;
        Ok(document)
    }

    /// Validates the document and writes every field of it.
    pub fn to_json(&self) -> Result<String, json::Error> {
        self.validate()?;
        json::write(self)
    }

    /// Checks every field's range, the rules between fields, and that each head has modes.
    pub fn validate(&self) -> Result<(), json::Error> {
        ranges::check(self)?;
        rules::check(self)
    }

    /// Changes as little as makes the document valid again after its fields were scaled. It does
    /// not allocate.
    pub fn repair(&mut self) {
        ranges::clamp(self);
        rules::repair(self);
    }

    /// Moves the drum to another rate. Whatever would alias there is left out, and the attack
    /// layer keeps its level: its envelopes add up the force, so they grow with the rate, while its
    /// bands catch less of the noise. The result plays, but need not validate.
    pub(super) fn set_playing_rate(&mut self, sample_rate_hz: f64) {
        self.attack.level_relative *= (self.sample_rate_hz / sample_rate_hz).sqrt();
        self.sample_rate_hz = sample_rate_hz;
        rules::avoid_aliasing(self);
    }

    /// Becomes equal to `source`, without allocating if it already has as many corrections.
    pub(super) fn copy_from(&mut self, source: &Self) {
        let copy_head = |head: &mut Head, source: &Head| {
            let mut mode_decay_corrections = std::mem::take(&mut head.mode_decay_corrections);
            mode_decay_corrections.clone_from(&source.mode_decay_corrections);
            Head {
                mode_decay_corrections,
                ..*source
            }
        };
        *self = Self {
            batter: copy_head(&mut self.batter, &source.batter),
            resonant: copy_head(&mut self.resonant, &source.resonant),
            batterhead: source.batterhead.clone(),
            ..*source
        };
    }

    /// The wide-band section, if the drum has one.
    pub fn wide_band(&self) -> Option<&WideBand> {
        self.batterhead.as_ref()?.wide_band.as_ref()
    }

    /// Whether heads and air drive each other.
    pub(super) fn air_couples(&self) -> bool {
        self.cavity.enabled && self.cavity.coupling01 > 0.0
    }

    /// Whether the batter head's modes exchange energy.
    pub(super) fn modes_couple(&self) -> bool {
        self.nonlinearity.enabled && self.nonlinearity.coupling.enabled
    }
}

impl Head {
    /// The speed of slow waves across the head.
    pub fn wave_speed_m_per_s(&self) -> f64 {
        (self.tension_n_per_m / self.surface_density_kg_per_m2).sqrt()
    }

    /// The decay rate at a wavenumber, before radiation and corrections.
    pub fn structural_decay_per_second(&self, wavenumber_per_m: f64) -> f64 {
        let k = wavenumber_per_m;
        self.loss0_per_second + self.loss1_m_per_second * k + self.loss2_m2_per_second * k * k
    }

    /// Sets the tension, and scales the losses that follow the wave speed, so that every mode
    /// keeps its Q.
    pub fn retune(&mut self, tension_n_per_m: f64) {
        if self.tension_n_per_m > 0.0 && tension_n_per_m > 0.0 {
            self.scale_tilted_losses((tension_n_per_m / self.tension_n_per_m).sqrt());
        }
        self.tension_n_per_m = tension_n_per_m;
    }

    /// Scales the losses that differ from mode to mode.
    pub(super) fn scale_tilted_losses(&mut self, factor: f64) {
        self.loss1_m_per_second *= factor;
        self.loss2_m2_per_second *= factor;
        for correction in &mut self.mode_decay_corrections {
            correction.decay_rate_per_second *= factor;
        }
    }
}
