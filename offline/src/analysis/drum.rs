//! What a drum document shows that no microphone can, from the exact integrator.

use std::f64::consts::TAU;

use batterhead_dsp::json;
use batterhead_dsp::physical::{Document, ExactDrum, Mode, Orientation, Side};
use serde::Serialize;

use crate::signal::level::power_db;
use crate::signal::units::SIXTY_DB;

/// The energy is read at this step, this many times.
const ENERGY_STEP_SECONDS: f64 = 0.01;
const ENERGY_STEPS: usize = 50;

/// The response runs up from here over six octaves, in steps of a quarter of a semitone.
const LOWEST_RESPONSE_HZ: f64 = 31.25;
const RESPONSE_OCTAVES: usize = 6;

/// The number of points of [`Physics::response`] in an octave.
pub const RESPONSE_POINTS_PER_OCTAVE: usize = 48;

/// One mode of a head, at rest and without the air in the shell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HeadMode {
    /// The number of nodal diameters.
    pub azimuthal_order: usize,
    /// The number of nodal circles, with the rim.
    pub radial_order: usize,
    /// Whether it is the member of its pair with a nodal line on the head's axis.
    pub is_sine: bool,
    /// Its frequency.
    pub frequency_hz: f64,
    /// The time in which it falls by 60 dB; `None` if it has no loss.
    pub t60_seconds: Option<f64>,
    /// Its modal mass.
    pub mass_kg: f64,
    /// Its shape under the stick.
    pub strike_weight: f64,
    /// Volume acceleration at the microphone for each unit of its own acceleration.
    pub radiation_weight_m2: f64,
}

/// The force between stick and head, whichever contact model made it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Contact {
    /// The length of the first unbroken touch.
    pub first_touch_seconds: f64,
    /// From the first touch to the last release.
    pub dwell_seconds: f64,
    /// How often they met.
    pub touches: usize,
    /// The largest force.
    pub peak_force_n: f64,
    /// The momentum that the head received.
    pub impulse_n_s: f64,
}

/// Where the energy is at one moment. Batterhead's additions to a drum are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Energy {
    /// The time since the strike.
    pub seconds: f64,
    /// In the batter head's motion and stretch.
    pub batter_j: f64,
    /// In the resonant head's.
    pub resonant_j: f64,
    /// In the enclosed air.
    pub air_j: f64,
    /// In all of them, and in the coupling between modes.
    pub total_j: f64,
}

/// The response to a small steady force under the stick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Response {
    /// The force's frequency.
    pub frequency_hz: f64,
    /// The volume acceleration that the batter head radiates, relative to 1 m³/s² for a newton.
    pub level_db: f64,
    /// Its phase against the force.
    pub phase_rad: f64,
}

/// The inside of a drum during one hit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Physics {
    /// The modes of the head that is struck.
    pub batter_modes: Vec<HeadMode>,
    /// The modes of the far head.
    pub resonant_modes: Vec<HeadMode>,
    /// The resonances of the enclosed air.
    pub air_modes_hz: Vec<f64>,
    /// The stroke.
    pub contact: Contact,
    /// Over the first half second.
    pub energy: Vec<Energy>,
    /// From 31 Hz to 2 kHz.
    pub response: Vec<Response>,
}

impl Physics {
    /// Strikes a drum with a velocity from 0 to 1.
    pub fn of(document: &Document, velocity: f64) -> Result<Self, json::Error> {
        let mut drum = ExactDrum::new(document)?;
        drum.strike(velocity)
            .map_err(|error| json::Error::field("", error))?;
        let rate_hz = document.sample_rate_hz;
        let step = (ENERGY_STEP_SECONDS * rate_hz).round() as usize;
        let (mut forces_n, mut energy) = (Vec::new(), Vec::new());
        for sample in 1..=ENERGY_STEPS * step {
            let now = drum.tick();
            forces_n.push(now.contact_force_n);
            if sample % step == 0 {
                energy.push(Energy {
                    seconds: sample as f64 / rate_hz,
                    batter_j: now.batter.linear_energy_j + now.batter.tension_potential_j,
                    resonant_j: now.resonant.linear_energy_j + now.resonant.tension_potential_j,
                    air_j: now.cavity_energy_j,
                    total_j: now.total_energy_j(),
                });
            }
        }
        // A resonance with no loss has no level, and is left out.
        let response = (0..=RESPONSE_OCTAVES * RESPONSE_POINTS_PER_OCTAVE).filter_map(|point| {
            let octaves = point as f64 / RESPONSE_POINTS_PER_OCTAVE as f64;
            let frequency_hz = LOWEST_RESPONSE_HZ * octaves.exp2();
            let raw = drum.frequency_response(frequency_hz).ok()?.batter.raw;
            Some(Response {
                frequency_hz,
                level_db: power_db(raw.norm_sqr()),
                phase_rad: raw.arg(),
            })
        });
        let modes = |side| drum.tables().modes(side).iter().map(HeadMode::of).collect();
        let air_modes = drum.tables().air_modes().iter();
        let resonances =
            air_modes.filter(|air| air.angular_frequency * air.stiffness_pa_per_m3 > 0.0);
        Ok(Self {
            batter_modes: modes(Side::Batter),
            resonant_modes: modes(Side::Resonant),
            air_modes_hz: resonances.map(|air| air.angular_frequency / TAU).collect(),
            contact: Contact::of(&forces_n, rate_hz),
            energy,
            response: response.collect(),
        })
    }
}

impl HeadMode {
    fn of(mode: &Mode) -> Self {
        Self {
            azimuthal_order: mode.shape.azimuthal_order,
            radial_order: mode.shape.radial_order,
            is_sine: mode.orientation == Orientation::Sine,
            frequency_hz: mode.frequency_hz(),
            t60_seconds: (mode.decay_per_second > 0.0).then(|| SIXTY_DB / mode.decay_per_second),
            mass_kg: mode.mass_kg,
            strike_weight: mode.strike_weight,
            radiation_weight_m2: mode.radiation_weight_m2,
        }
    }
}

impl Contact {
    fn of(forces_n: &[f64], rate_hz: f64) -> Self {
        let presses = |force_n: &f64| *force_n > 0.0;
        let touches = forces_n.split(|force_n| !presses(force_n));
        let touches = Vec::from_iter(touches.filter(|touch| !touch.is_empty()));
        let ends = (forces_n.iter().position(presses)).zip(forces_n.iter().rposition(presses));
        ends.map_or_else(Self::default, |(first, last)| Self {
            first_touch_seconds: touches[0].len() as f64 / rate_hz,
            dwell_seconds: (last + 1 - first) as f64 / rate_hz,
            touches: touches.len(),
            peak_force_n: forces_n.iter().copied().fold(0.0, f64::max),
            impulse_n_s: forces_n.iter().sum::<f64>() / rate_hz,
        })
    }
}
