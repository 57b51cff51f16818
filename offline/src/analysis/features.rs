//! Everything that is measured of one hit.

use serde::Serialize;

use super::line::{Line, Point};
use super::timbre::{self, Timbre};
use super::{
    Partial, cents, energy, envelope, glide, partials, peak, power_db, samples_in,
    strongest_partial_hz,
};
use crate::recording::{RATE_HZ, Recording};

/// The glide is read in the spans between these times, which widen as it slows.
const GLIDE_EDGES_SECONDS: [f64; 9] = [0.0, 0.03, 0.06, 0.1, 0.15, 0.22, 0.32, 0.46, 0.7];

/// The glide is followed while the hit is within 50 dB of its loudest.
const FAINTEST_GLIDE: f32 = 1e-5;

/// The whole hit's decay is timed over its first 40 dB.
const TIMED_FALL: f32 = 1e-4;

/// The step in which it is timed, unless the hit is so short that it would have too few.
const DECAY_FRAME_SAMPLES: usize = samples_in(0.02);
const FEWEST_DECAY_FRAMES: usize = 32;

/// The pitch at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GlidePoint {
    /// The middle of the span.
    pub seconds: f64,
    /// The strongest partial's frequency then.
    pub frequency_hz: f64,
    /// How far that is above where it settles.
    pub cents: f64,
}

/// What a listener would say of a hit, in numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Features {
    /// From the onset to the end.
    pub seconds: f64,
    /// Whether it ends before it has died away.
    pub is_cut_short: bool,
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
    /// That partial's pitch over time. It is empty for noise.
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
            peak_db: power_db(f64::from(recording.peak).powi(2)),
            loudness_db: power_db(energy(&first_second) / timbre::SAMPLES as f64),
            attack_seconds: samples.iter().position(is_peak).unwrap_or(0) as f64 / RATE_HZ,
            t60_seconds: t60_seconds(samples),
            pitch_hz,
            glide: settled_hz(pitch_hz, &partials).map_or(Vec::new(), |hz| glide(samples, hz)),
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

/// Where the partial that is heard at `pitch_hz` ends up.
fn settled_hz(pitch_hz: f64, partials: &[Partial]) -> Option<f64> {
    let reaches = |partial: &&Partial| glide::RANGE.contains(&(pitch_hz / partial.frequency_hz));
    let candidates = partials.iter().filter(reaches);
    let strongest = candidates.max_by(|a, b| a.energy_db().total_cmp(&b.energy_db()))?;
    Some(strongest.frequency_hz)
}

fn glide(samples: &[f32], settled_hz: f64) -> Vec<GlidePoint> {
    let edges = GLIDE_EDGES_SECONDS.map(samples_in);
    let spans = Vec::from_iter(edges.windows(2).map(|pair| pair[0]..pair[1]));
    let powers = Vec::from_iter(spans.iter().map(|span| {
        let stretch = samples.get(span.clone()).unwrap_or(&[]);
        (energy(stretch) / span.len() as f64) as f32
    }));
    let floor = FAINTEST_GLIDE * peak(&powers);
    let spans = &spans[..powers.iter().take_while(|&&power| power > floor).count()];
    let tracked = spans.iter().zip(glide::track(samples, settled_hz, spans));
    let points = tracked.filter_map(|(span, frequency_hz)| {
        frequency_hz.map(|frequency_hz| GlidePoint {
            seconds: span.start.midpoint(span.end) as f64 / RATE_HZ,
            frequency_hz,
            cents: cents(frequency_hz, settled_hz),
        })
    });
    points.collect()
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
