//! Everything that is measured of one hit.

use serde::Serialize;

use super::glide::{self, GlidePoint};
use super::line::{Line, Point};
use super::partials::{Partial, partials};
use super::spectrum::strongest_partial_hz;
use super::timbre::{self, Timbre};
use crate::recording::Recording;
use crate::signal::level::{energy, envelope, peak, power_db};
use crate::signal::units::{RATE_HZ, samples_in};

/// The glide is reported up to here. Later it would only dilute a comparison.
const GLIDE_SECONDS: f64 = 0.8;

/// Once the attack is over, a pitch that jumps up by this much has hopped to another partial.
const HOP_CENTS: f64 = 50.0;
const ATTACK_SECONDS: f64 = 0.06;

/// A pitch that never comes this near to the partial's belongs to its neighbour.
const SETTLED_CENTS: f64 = 200.0;

/// The whole hit's decay is timed over its first 40 dB.
const TIMED_FALL: f32 = 1e-4;

/// The step in which it is timed, unless the hit is so short that it would have too few.
const DECAY_FRAME_SAMPLES: usize = samples_in(0.02);
const FEWEST_DECAY_FRAMES: usize = 32;

/// What a listener would say of a hit, in numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Features {
    /// From the onset to the end.
    pub seconds: f64,
    /// Whether it ends before it has died away.
    pub is_cut_short: bool,
    /// Above this, its sample rate left nothing to measure.
    pub bandwidth_hz: f64,
    /// The largest sample, relative to full scale.
    pub peak_db: f64,
    /// The mean power of the first second, relative to full scale.
    pub loudness_db: f64,
    /// The time from the onset to the largest sample.
    pub attack_seconds: f64,
    /// The time to fall by 60 dB at the rate of the first 40; `None` if it does not fall.
    pub t60_seconds: Option<f64>,
    /// The strongest partial of the sustain.
    pub pitch_hz: f64,
    /// The course of the partial with the most energy. It is empty for noise and dense metal.
    pub glide: Vec<GlidePoint>,
    /// By rising frequency.
    pub partials: Vec<Partial>,
    /// The band spectrum, envelope and attack balance.
    #[serde(flatten)]
    pub timbre: Timbre,
    /// Kept so that it can be cut to the length of a hit that it is compared with.
    #[serde(skip)]
    pub(super) first_second: Vec<f32>,
}

impl Features {
    /// Measures a hit.
    pub fn of(recording: &Recording) -> Self {
        let samples = &recording.samples;
        let first_second = samples[..samples.len().min(timbre::SAMPLES)].to_vec();
        let (pitch_hz, partials) = (strongest_partial_hz(samples), partials(samples));
        let is_peak = |sample: &f32| sample.abs() == recording.peak;
        Self {
            seconds: samples.len() as f64 / RATE_HZ,
            is_cut_short: recording.is_cut_short(),
            bandwidth_hz: recording.bandwidth_hz,
            peak_db: power_db(f64::from(recording.peak).powi(2)),
            loudness_db: power_db(energy(&first_second) / timbre::SAMPLES as f64),
            attack_seconds: samples.iter().position(is_peak).unwrap_or(0) as f64 / RATE_HZ,
            t60_seconds: t60_seconds(samples),
            pitch_hz,
            glide: clear_glide(samples, &partials).unwrap_or_default(),
            partials,
            timbre: Timbre::of(samples),
            first_second,
        }
    }

    /// How sharp the hit starts, in cents.
    pub fn glide_cents(&self) -> Option<f64> {
        self.glide.first().map(|point| point.cents)
    }
}

/// Nothing, unless there is one partial to follow.
fn clear_glide(samples: &[f32], partials: &[Partial]) -> Option<Vec<GlidePoint>> {
    let strongest = partials
        .iter()
        .max_by(|a, b| a.energy_db().total_cmp(&b.energy_db()))?;
    let mut points = glide::contour(samples, strongest.frequency_hz);
    points.retain(|point| point.seconds < GLIDE_SECONDS);
    let hops = |pair: &[GlidePoint]| {
        pair[0].seconds > ATTACK_SECONDS && pair[1].cents - pair[0].cents > HOP_CENTS
    };
    let settles = points.last()?.cents < SETTLED_CENTS;
    (settles && !points.windows(2).any(hops)).then_some(points)
}

/// From a line through the envelope, which unlike a backward integral needs no tail.
fn t60_seconds(samples: &[f32]) -> Option<f64> {
    let frame = (samples.len() / FEWEST_DECAY_FRAMES).clamp(1, DECAY_FRAME_SAMPLES);
    let powers = envelope(&samples[..samples.len() / frame * frame], frame);
    let top = peak(&powers);
    let first = powers.iter().position(|&power| power == top)?;
    let last = powers.iter().rposition(|&power| power > TIMED_FALL * top)?;
    let timed = powers.iter().enumerate().take(last.max(first + 1) + 1);
    let points = timed.skip(first).map(|(index, &power)| Point {
        x: (index * frame) as f64 / RATE_HZ,
        y: power_db(power.into()),
        weight: 1.0,
    });
    let slope = Line::through(&Vec::from_iter(points))?.slope;
    (slope < 0.0).then(|| -60.0 / slope)
}
