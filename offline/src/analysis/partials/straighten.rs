//! Taking the glide out of a hit. A head's tension lifts all its modes by one ratio, so playing
//! the hit slower by that ratio, moment by moment, leaves each at its settled pitch.

use crate::analysis::glide::{self, GlidePoint};
use crate::analysis::spectrum::{Spectrum, strongest_partial_hz};
use crate::signal::units::{RATE_HZ, cents, samples_in};

/// The sustain's pitch lies along the glide. Guessing that it settles this much lower centres the
/// search on it.
const FIRST_GUESS: f64 = 0.85;

/// A smaller glide does not smear a partial.
const LEAST_CENTS: f64 = 40.0;

/// A fall with this share of it in one step is one partial outlasting another, and no glide.
const LARGEST_STEP: f64 = 0.45;

/// The click can hide the pitch in the first spans, so the glide starts at the highest of these.
const ATTACK_POINTS: usize = 3;

/// The glide heads for this share of its last pitch, so that it gets there in a finite time.
const ASYMPTOTE: f64 = 0.9999;

/// The result is judged by the other modes, up to this many times the settled pitch.
const JUDGED_RATIO: f64 = 6.0;
const JUDGED_SAMPLES: usize = samples_in(0.68);

/// A hit that does not glide, or no longer does.
pub struct Steady {
    pub samples: Vec<f32>,
    /// How many samples late each one is, for as long as the hit was slowed.
    lags: Vec<f32>,
}

impl Steady {
    /// How much later a moment comes than it did in the hit itself, where decays are timed.
    pub fn lag_seconds(&self, seconds: f64) -> f64 {
        let lag = self.lags.get(samples_in(seconds)).or(self.lags.last());
        lag.map_or(0.0, |&lag| f64::from(lag) / RATE_HZ)
    }
}

impl From<&[f32]> for Steady {
    fn from(samples: &[f32]) -> Self {
        Self {
            samples: samples.to_vec(),
            lags: Vec::new(),
        }
    }
}

/// The hit at a steady pitch, if it glides and its other partials are the sharper for it.
pub fn without_glide(samples: &[f32]) -> Option<Steady> {
    let rough = falling(glide::contour(
        samples,
        FIRST_GUESS * strongest_partial_hz(samples),
    ));
    let points = falling(glide::contour(samples, rough.last()?.frequency_hz));
    let settled_hz = points.last()?.frequency_hz;
    let fall_cents = cents(points[0].frequency_hz, settled_hz);
    let is_gradual = |pair: &[GlidePoint]| {
        cents(pair[0].frequency_hz, pair[1].frequency_hz) < LARGEST_STEP * fall_cents
    };
    if fall_cents < LEAST_CENTS || !points.windows(2).all(is_gradual) {
        return None;
    }
    let steady = slowed(samples, &points, settled_hz);
    (sharpness(&steady.samples, settled_hz) > sharpness(samples, settled_hz)).then_some(steady)
}

/// From its highest point on, with every rise flattened.
fn falling(mut points: Vec<GlidePoint>) -> Vec<GlidePoint> {
    let attack = points.iter().take(ATTACK_POINTS).enumerate();
    let highest = attack.max_by(|a, b| a.1.frequency_hz.total_cmp(&b.1.frequency_hz));
    points.drain(..highest.map_or(0, |(index, _)| index));
    let mut lowest_hz = f64::INFINITY;
    for point in &mut points {
        lowest_hz = lowest_hz.min(point.frequency_hz);
        point.frequency_hz = lowest_hz;
    }
    points
}

fn slowed(samples: &[f32], mut points: &[GlidePoint], settled_hz: f64) -> Steady {
    let (mut steady, mut lags, mut place) = (Vec::new(), Vec::new(), 1.0);
    while let ([from, to, ..], Some(&[a, b, c, d])) =
        (points, samples.get(place as usize - 1..place as usize + 3))
    {
        // A Catmull-Rom spline.
        let t = (place - f64::from(place as u32)) as f32;
        let cubic = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
        lags.push((steady.len() as f64 - place) as f32);
        steady.push(b + 0.5 * t * (c - a + t * cubic));
        let along = (place / RATE_HZ - from.seconds) / (to.seconds - from.seconds);
        // A glide falls exponentially. Straight lines would leave a ripple, heard as side bands.
        let [high, low] = [from, to].map(|point| point.frequency_hz / settled_hz - ASYMPTOTE);
        place += 1.0 / (ASYMPTOTE + high * (low / high).powf(along));
        if along >= 1.0 {
            points = &points[1..];
        }
    }
    // Skipping the fraction of a sample here is far under a cent.
    steady.extend(&samples[place as usize..]);
    Steady {
        samples: steady,
        lags,
    }
}

/// The fewer bins that hold the energy of the higher modes, the greater.
fn sharpness(samples: &[f32], settled_hz: f64) -> f64 {
    let spectrum = Spectrum::under_hann(samples, JUDGED_SAMPLES, RATE_HZ, 1);
    let bins = spectrum.inner_bins(&(glide::RANGE.end * settled_hz..JUDGED_RATIO * settled_hz));
    let powers = spectrum.powers[bins].iter().map(|&power| f64::from(power));
    powers.clone().map(|power| power * power).sum::<f64>() / powers.sum::<f64>().powi(2)
}
