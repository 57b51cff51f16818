//! The first second of a hit as levels by band and time, whatever its loudness.

use std::array;

use serde::Serialize;

use crate::signal::bands;
use crate::signal::level::{energy, envelope, power_db};
use crate::signal::units::samples_in;

/// The windows of the band spectrum lie between these: the click, the attack, the body, the ring
/// and the tail.
pub const WINDOW_EDGES_SECONDS: [f64; 6] = [0.0, 0.02, 0.06, 0.15, 0.4, 1.0];

/// The step of the envelope, which is a cycle of the lowest drums.
pub const ENVELOPE_FRAME_SECONDS: f64 = 0.025;

/// Levels this far under the loudest are not heard.
pub const RANGE_DB: f64 = 60.0;

/// How much of a hit is described.
pub(super) const SAMPLES: usize = samples_in(1.0);

/// Every window is a whole number of these.
const FRAME_SAMPLES: usize = samples_in(0.01);

/// The attack is balanced between the bands from 1 kHz up, the stick's, and those below, the drum's.
const FIRST_STICK_BAND: usize = 13;

/// Levels relative to the mean power of the first second.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timbre {
    /// Each of [`bands::CENTRES_HZ`] in each window.
    pub bands_db: [[f64; bands::COUNT]; WINDOW_EDGES_SECONDS.len() - 1],
    /// The whole signal in each frame.
    pub envelope_db: Vec<f64>,
    /// In the first 20 ms, the bands from 1 kHz up over those below.
    pub attack_balance_db: f64,
    /// The mean frequency of the bands in octaves, weighted by energy.
    pub centroid_hz: f64,
}

impl Timbre {
    /// Describes a hit.
    pub fn of(samples: &[f32]) -> Self {
        let mut second = samples[..samples.len().min(SAMPLES)].to_vec();
        second.resize(SAMPLES, 0.0);
        let mean_power = energy(&second) / SAMPLES as f64;
        let level_db = |power: f64| power_db(power / mean_power);
        let frames = bands::frames(&second, FRAME_SAMPLES);
        let powers_in = |frames: &[[f32; bands::COUNT]]| -> [f64; bands::COUNT] {
            array::from_fn(|band| {
                let powers = frames.iter().map(|frame| f64::from(frame[band]));
                powers.sum::<f64>() / frames.len() as f64
            })
        };
        let edges = WINDOW_EDGES_SECONDS.map(|seconds| samples_in(seconds) / FRAME_SAMPLES);
        let cells = array::from_fn(|window| powers_in(&frames[edges[window]..edges[window + 1]]));
        let (drum, stick) = cells[0].split_at(FIRST_STICK_BAND);
        let octaves = bands::CENTRES_HZ.into_iter().map(f64::log2);
        let powers = envelope(&second, samples_in(ENVELOPE_FRAME_SECONDS));
        Self {
            attack_balance_db: power_db(stick.iter().sum::<f64>() / drum.iter().sum::<f64>()),
            centroid_hz: super::line::mean(octaves.zip(powers_in(&frames))).map_or(0.0, f64::exp2),
            bands_db: cells.map(|window| window.map(level_db)),
            envelope_db: powers.iter().map(|&power| level_db(power.into())).collect(),
        }
    }
}
