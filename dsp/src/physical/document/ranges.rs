//! The allowed range of every number in a document, listed once for validation, for clamping and
//! for editors.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::ops::RangeInclusive;

use super::fields::{Document, Head, VERSION};
use crate::hit::SAMPLE_RATES_HZ;
use crate::json::Error;
use crate::physical::blueprint::{ADDITIONS_VERSION, Additions, Coupling, Octaves, limits};
use crate::physical::coupling::MAX_PUMPS;
use crate::physical::modes::MAX_HEAD_MODES;

/// The highest order, of either kind, that a decay correction may name.
const MAX_CORRECTED_ORDER: f64 = 28.0;
const MAX_FILTER_HZ: f64 = 192_000.0;
const LEVELS_DB: RangeInclusive<f64> = -80.0..=40.0;
const DECAY_SCALES: RangeInclusive<f64> = 0.02..=50.0;

/// The keys of a curve's values.
macro_rules! octave_keys {
    ($key:literal) => { octave_keys!($key: 0 1 2 3 4 5 6 7 8 9) };
    ($key:literal: $($index:literal)*) => { [$(concat!($key, "[", $index, "]")),*] };
}

/// The values that a field may take, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The least value. [`f64::MIN_POSITIVE`] stands for "above 0".
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// Whether the value is an integer.
    pub whole: bool,
}

impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.min {
            f64::MIN_POSITIVE => write!(formatter, "above 0 to {}", self.max),
            min => write!(formatter, "{min} to {}", self.max),
        }
    }
}

/// One number of a document.
#[derive(Debug)]
pub struct Field<'a> {
    /// The path of the object that holds it, such as `batter`. Empty at the top.
    pub section: &'static str,
    /// Its place in the section's list of corrections, if it belongs to one.
    pub correction: Option<usize>,
    /// Its key, or its path below the section.
    pub key: &'static str,
    /// What it may be, given the fields before it.
    pub range: Range,
    /// The number, which may be changed.
    pub value: &'a mut f64,
}

impl Field<'_> {
    /// The whole path, as error messages give it.
    pub fn path(&self) -> String {
        let Self { section, key, .. } = self;
        match self.correction {
            Some(index) if section.starts_with("batterhead") => {
                format!("{section}.modeCorrections[{index}].{key}")
            }
            Some(index) => format!("{section}.modeDecayCorrections[{index}].{key}"),
            None if section.is_empty() => key.to_string(),
            None => format!("{section}.{key}"),
        }
    }
}

/// Hands the numbers of one section after another to a visitor.
struct Walk<V> {
    section: &'static str,
    correction: Option<usize>,
    visit: V,
}

impl<V: FnMut(Field<'_>)> Walk<V> {
    fn field(
        &mut self,
        key: &'static str,
        value: &mut f64,
        limits: RangeInclusive<f64>,
        whole: bool,
    ) {
        let (min, max) = limits.into_inner();
        (self.visit)(Field {
            section: self.section,
            correction: self.correction,
            key,
            range: Range { min, max, whole },
            value,
        });
    }

    fn real(&mut self, key: &'static str, value: &mut f64, limits: RangeInclusive<f64>) {
        self.field(key, value, limits, false);
    }

    fn whole(&mut self, key: &'static str, value: &mut i64, limits: RangeInclusive<f64>) {
        let mut number = *value as f64;
        self.field(key, &mut number, limits, true);
        *value = number.round() as i64;
    }

    fn octaves(
        &mut self,
        keys: [&'static str; Octaves::COUNT],
        curve: &mut Octaves,
        limits: RangeInclusive<f64>,
    ) {
        for (key, value) in keys.into_iter().zip(&mut curve.0) {
            self.real(key, value, limits.clone());
        }
    }

    #[rustfmt::skip]
    fn additions(&mut self, additions: &mut Additions) {
        self.section = "batterhead";
        self.real("muffle01", &mut additions.muffle01, limits::SHARE);
        self.real("rim01", &mut additions.rim01, limits::SHARE);
        self.real("rimLevelDb", &mut additions.rim_level_db, LEVELS_DB);
        if let Some(wide) = &mut additions.wide_band {
            self.section = "batterhead.wideBand";
            self.real("edgeLevel", &mut wide.edge_level, 0.0..=10.0);
            self.real("resonantLevel", &mut wide.resonant_level, -10.0..=10.0);
            self.octaves(octave_keys!("levelDb"), &mut wide.level_db, LEVELS_DB);
            self.octaves(octave_keys!("decayScale"), &mut wide.decay_scale, DECAY_SCALES);
            for (index, correction) in wide.mode_corrections.iter_mut().enumerate() {
                self.correction = Some(index);
                self.whole("azimuthalOrder", &mut correction.azimuthal_order, 0.0..=MAX_CORRECTED_ORDER);
                self.whole("radialOrder", &mut correction.radial_order, 1.0..=MAX_CORRECTED_ORDER);
                self.real("frequencyRatio", &mut correction.frequency_ratio, 0.5..=1.5);
                self.real("levelDb", &mut correction.level_db, LEVELS_DB);
                self.real("decayScale", &mut correction.decay_scale, DECAY_SCALES);
            }
            self.correction = None;
        }
        if let Some(shell) = &mut additions.shell {
            self.section = "batterhead.shell";
            self.octaves(octave_keys!("levelDb"), &mut shell.level_db, LEVELS_DB);
            self.octaves(octave_keys!("decayPerSecond"), &mut shell.decay_per_second, limits::SHELL_DECAY_PER_SECOND);
        }
        if let Some(wires) = &mut additions.wires {
            self.section = "batterhead.wires";
            self.real("amount01", &mut wires.amount01, limits::SHARE);
            self.real("tension01", &mut wires.tension01, limits::SHARE);
            self.octaves(octave_keys!("levelDb"), &mut wires.level_db, LEVELS_DB);
        }
    }

    #[rustfmt::skip]
    fn head(&mut self, section: &'static str, head: &mut Head) {
        self.section = section;
        self.real("radiusM", &mut head.radius_m, limits::RADIUS_M);
        self.real("surfaceDensityKgPerM2", &mut head.surface_density_kg_per_m2, 0.01..=10.0);
        self.real("tensionNPerM", &mut head.tension_n_per_m, limits::TENSION_N_PER_M);
        let asymmetry = &mut head.tension_asymmetry;
        self.real("tensionAsymmetry.splitRatio", &mut asymmetry.split_ratio, limits::SPLIT_RATIO);
        self.real("tensionAsymmetry.principalAxisAngleRad", &mut asymmetry.principal_axis_angle_rad, -PI..=PI);
        self.real("bendingStiffnessNM", &mut head.bending_stiffness_n_m, 0.0..=100.0);
        self.real("loss0PerSecond", &mut head.loss0_per_second, limits::LOSS_PER_SECOND);
        self.real("loss1MPerSecond", &mut head.loss1_m_per_second, limits::LOSS1_M_PER_SECOND);
        self.real("loss2M2PerSecond", &mut head.loss2_m2_per_second, limits::LOSS2_M2_PER_SECOND);
        self.real("radiationLossPerSecond", &mut head.radiation_loss_per_second, limits::LOSS_PER_SECOND);
        for (index, correction) in head.mode_decay_corrections.iter_mut().enumerate() {
            self.correction = Some(index);
            self.whole("azimuthalOrder", &mut correction.azimuthal_order, 0.0..=MAX_CORRECTED_ORDER);
            self.whole("radialOrder", &mut correction.radial_order, 1.0..=MAX_CORRECTED_ORDER);
            self.real("decayRatePerSecond", &mut correction.decay_rate_per_second, limits::CORRECTION_PER_SECOND);
        }
        self.correction = None;
        self.real("frequencyLimitFraction", &mut head.frequency_limit_fraction, 0.05..=0.49);
        self.real("inactiveEnergyThresholdJ", &mut head.inactive_energy_threshold_j, 0.0..=1.0);
    }
}

impl Document {
    /// Shows `visit` every number of the document with its range, in the order of the file.
    #[rustfmt::skip]
    pub fn for_each_field(&mut self, visit: impl FnMut(Field<'_>)) {
        let Self { batter, resonant, strike, cavity, nonlinearity, attack, pickup, .. } = self;
        let mut at = Walk { section: "", correction: None, visit };
        at.real("sampleRateHz", &mut self.sample_rate_hz, SAMPLE_RATES_HZ);
        at.whole("resonantModeLimit", &mut self.resonant_mode_limit, 1.0..=MAX_HEAD_MODES as f64);
        at.head("batter", batter);
        at.head("resonant", resonant);

        at.section = "strike";
        at.real("radius01", &mut strike.radius01, limits::SHARE);
        at.real("angleRad", &mut strike.angle_rad, -TAU..=TAU);
        at.real("contactRadiusM", &mut strike.contact_radius_m, limits::contact_radius_m(batter.radius_m));
        at.real("malletMassKg", &mut strike.mallet_mass_kg, 1e-4..=1.0);
        at.real("velocityMPerS", &mut strike.velocity_m_per_s, 0.0..=20.0);
        at.real("hardness01", &mut strike.hardness01, limits::SHARE);
        at.real("contact.stiffnessNPerMAlpha", &mut strike.contact.stiffness_n_per_m_alpha, 1.0..=1e12);
        at.real("contact.exponent", &mut strike.contact.exponent, 1.0..=4.0);
        at.real("contact.hysteresisSPerM", &mut strike.contact.hysteresis_s_per_m, 0.0..=1.0);
        at.real("contact.maxDurationSeconds", &mut strike.contact.max_duration_seconds, 1e-4..=0.5);

        at.section = "cavity";
        at.real("depthM", &mut cavity.depth_m, limits::DEPTH_M);
        at.real("coupling01", &mut cavity.coupling01, limits::SHARE);
        at.real("stiffnessScale", &mut cavity.stiffness_scale, 0.0..=1.0);
        at.real("airDensityKgPerM3", &mut cavity.air_density_kg_per_m3, 0.5..=2.0);
        at.real("soundSpeedMPerS", &mut cavity.sound_speed_m_per_s, 250.0..=400.0);
        at.real("lossPerSecond", &mut cavity.loss_per_second, limits::LOSS_PER_SECOND);
        at.whole("modeCount", &mut cavity.mode_count, 1.0..=8.0);

        at.section = "nonlinearity";
        at.real("batterTensionCoefficientNPerM3", &mut nonlinearity.batter_tension_coefficient_n_per_m3, limits::TENSION_COEFFICIENT_N_PER_M3);
        at.real("resonantTensionCoefficientNPerM3", &mut nonlinearity.resonant_tension_coefficient_n_per_m3, limits::TENSION_COEFFICIENT_N_PER_M3);
        at.real("maximumTensionRatio", &mut nonlinearity.maximum_tension_ratio, 0.0..=1.0);
        let coupling = &mut nonlinearity.coupling;
        // A file with no coupling object is exempt.
        if *coupling != Coupling::default() {
            let top_hz = batter.frequency_limit_fraction * self.sample_rate_hz;
            at.real("coupling.coefficientNPerM", &mut coupling.coefficient_n_per_m, limits::COUPLING_N_PER_M);
            at.whole("coupling.pumpCount", &mut coupling.pump_count, 0.0..=MAX_PUMPS as f64);
            at.real("coupling.pumpMaxFrequencyHz", &mut coupling.pump_max_frequency_hz, f64::MIN_POSITIVE..=top_hz);
            at.whole("coupling.maxCoefficients", &mut coupling.max_coefficients, 0.0..=4096.0);
            at.real("coupling.aliasFraction", &mut coupling.alias_fraction, f64::MIN_POSITIVE..=0.5);
        }

        at.section = "attack";
        at.real("levelRelative", &mut attack.level_relative, limits::ATTACK_LEVEL);
        at.real("centreHz", &mut attack.centre_hz, limits::attack_centre_hz(self.sample_rate_hz));
        at.real("qualityFactor", &mut attack.quality_factor, 0.1..=20.0);
        at.real("decayScale", &mut attack.decay_scale, 0.0..=100.0);

        at.section = "pickup";
        at.real("radius01", &mut pickup.radius01, limits::SHARE);
        at.real("angleRad", &mut pickup.angle_rad, -TAU..=TAU);
        at.real("distanceM", &mut pickup.distance_m, 0.01..=10.0);
        at.real("nearFieldScale", &mut pickup.near_field_scale, 0.0..=10.0);
        at.real("highpassHz", &mut pickup.highpass_hz, 1.0..=MAX_FILTER_HZ);
        at.real("lowpassHz", &mut pickup.lowpass_hz, pickup.highpass_hz..=MAX_FILTER_HZ);
        at.real("outputGain", &mut pickup.output_gain, 0.0..=0.48);
        if let Some(additions) = &mut self.batterhead {
            at.additions(additions);
        }
    }
}

/// Reports the first number that is out of its range.
pub fn check(document: &Document) -> Result<(), Error> {
    let additions = document
        .batterhead
        .as_ref()
        .map_or(ADDITIONS_VERSION, |it| it.version);
    for (path, version, current) in [
        ("version", document.version, VERSION),
        ("batterhead.version", additions, ADDITIONS_VERSION),
    ] {
        if version != current {
            return Err(Error::field(
                path,
                format_args!("{version} is not the current version, {current}"),
            ));
        }
    }
    let mut outcome = Ok(());
    document.clone().for_each_field(|field| {
        let (value, range) = (*field.value, field.range);
        if outcome.is_ok() && !(range.min..=range.max).contains(&value) {
            let hint = if value == 0.0 {
                " (a missing field reads as 0)"
            } else {
                ""
            };
            let cause = format_args!("{value} is outside the allowed range, {range}{hint}");
            outcome = Err(Error::field(field.path(), cause));
        }
    });
    outcome
}

pub fn clamp(document: &mut Document) {
    document.for_each_field(|field| {
        *field.value = field.value.max(field.range.min).min(field.range.max);
    });
}
