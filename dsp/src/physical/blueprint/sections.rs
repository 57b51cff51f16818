//! The parts of a drum that are plain numbers. A blueprint holds them as a document does.

use serde::{Deserialize, Serialize};

/// The hardness at which the contact times and the tip's stiffness are quoted.
pub const REFERENCE_HARDNESS: f64 = 0.7;

/// A budget of modes for each head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// 48 modes.
    Draft,
    /// 96 modes.
    Standard,
    /// 160 modes.
    High,
}

impl Quality {
    /// Every tier, from the smallest.
    pub const ALL: [Self; 3] = [Self::Draft, Self::Standard, Self::High];

    /// The most modes that one head has.
    pub const fn mode_budget(self) -> usize {
        match self {
            Self::Draft => 48,
            Self::Standard => 96,
            Self::High => 160,
        }
    }
}

/// Splits each pair of modes in two, so that they beat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct TensionAsymmetry {
    /// The distance between the two members, relative to their frequency.
    pub split_ratio: f64,
    /// The direction in which the lower member has its crest.
    pub principal_axis_angle_rad: f64,
}

/// The stick, and where it lands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Strike {
    /// From the centre (0) to the rim (1).
    #[serde(default)]
    pub radius01: f64,
    /// Around the head.
    #[serde(default)]
    pub angle_rad: f64,
    /// Radius of the tip's footprint.
    #[serde(default)]
    pub contact_radius_m: f64,
    /// The stick's effective mass.
    #[serde(default)]
    pub mallet_mass_kg: f64,
    /// The stick's speed at full velocity.
    #[serde(default)]
    pub velocity_m_per_s: f64,
    /// From felt (0) to wood (1), which halves the contact time.
    #[serde(default)]
    pub hardness01: f64,
    /// How the force arises.
    pub contact: Contact,
}

/// The law of the tip. Only the Hertzian model reads the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Contact {
    /// Which law.
    pub model: ContactModel,
    /// Force per compression to the power `exponent`, at hardness 0.7.
    #[serde(default)]
    pub stiffness_n_per_m_alpha: f64,
    /// 1.5 for a sphere.
    #[serde(default)]
    pub exponent: f64,
    /// Hunt–Crossley loss in the tip.
    #[serde(default)]
    pub hysteresis_s_per_m: f64,
    /// How long the stick stays where the head can meet it again.
    #[serde(default)]
    pub max_duration_seconds: f64,
}

/// Where the strike's force comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ContactModel {
    /// A half sine, whatever the head does.
    Prescribed,
    /// A free stick with a springy tip, which the head pushes back.
    Hertzian,
}

/// The air in the shell: a rigid cylinder with the batter head's radius.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Cavity {
    /// Whether the air joins the heads.
    pub enabled: bool,
    /// Distance between the heads.
    pub depth_m: f64,
    /// How strongly heads and air drive each other.
    pub coupling01: f64,
    /// The air's stiffness relative to that in a sealed, rigid shell.
    pub stiffness_scale: f64,
    /// Density of the air.
    pub air_density_kg_per_m3: f64,
    /// Speed of sound, inside and outside the shell.
    pub sound_speed_m_per_s: f64,
    /// Rate at which pressure leaks away.
    pub loss_per_second: f64,
    /// How many pressure shapes the air has: 1, 3, 5, 6 or 8.
    pub mode_count: i64,
}

/// Berger tension: a moving head is stretched, so a hard hit starts sharp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Nonlinearity {
    /// Whether tension and mode coupling act at all.
    pub enabled: bool,
    /// The batter head's rise in tension per strain.
    pub batter_tension_coefficient_n_per_m3: f64,
    /// The resonant head's rise in tension per strain.
    pub resonant_tension_coefficient_n_per_m3: f64,
    /// The most that tension can rise, relative to its value at rest.
    pub maximum_tension_ratio: f64,
    /// Uneven stretching, which moves energy between modes.
    pub coupling: Coupling,
}

/// Energy transfer from the batter head's strongest modes, the pumps, to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Coupling {
    /// Whether modes exchange energy.
    pub enabled: bool,
    /// Strength of the quartic potential.
    pub coefficient_n_per_m: f64,
    /// How many modes are pumps.
    pub pump_count: i64,
    /// No pump lies above this.
    pub pump_max_frequency_hz: f64,
    /// How many entries the coupling table keeps.
    pub max_coefficients: i64,
    /// The coupling force must stay below this fraction of the sample rate.
    pub alias_fraction: f64,
}

/// Three bands of noise, driven by the stick's force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Attack {
    /// Whether the layer sounds.
    pub enabled: bool,
    /// Its level against the modes.
    pub level_relative: f64,
    /// Centre of the middle band.
    pub centre_hz: f64,
    /// Narrowness of each band.
    pub quality_factor: f64,
    /// Release time, relative to that of a mode at the band's frequency.
    pub decay_scale: f64,
}

/// The microphone above the batter head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Pickup {
    /// From above the centre (0) to above the rim (1).
    pub radius01: f64,
    /// Around the head.
    pub angle_rad: f64,
    /// Height above the head.
    pub distance_m: f64,
    /// How much it hears of the field that does not travel.
    pub near_field_scale: f64,
    /// Corner of its second-order high-pass.
    pub highpass_hz: f64,
    /// Corner of its second-order low-pass.
    pub lowpass_hz: f64,
    /// Full scale per volume acceleration.
    pub output_gain: f64,
}
