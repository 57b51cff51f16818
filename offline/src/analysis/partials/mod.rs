//! The decaying tones in a hit: found as peaks in its spectrum, then each followed through time.

mod find;
mod follow;
mod partial;
mod straighten;

use std::cell::OnceCell;

pub use self::partial::Partial;
use self::straighten::Steady;
use crate::signal::fir::Decimated;
use crate::signal::level::{peak, power_db};
use crate::signal::units::samples_in;

/// By now every partial of a drum has shown its decay.
const MOST_SAMPLES: usize = samples_in(3.0);

/// Only the strongest are reported.
const MOST_PARTIALS: usize = 32;

/// A partial with this much less energy than the strongest is not heard beside it.
const RANGE_DB: f64 = 55.0;

/// No partial starts this far above the peak of the whole hit. Such a fit is to something else.
const HEADROOM_DB: f64 = 6.0;

/// Each partial is followed at the lowest rate that holds the first of these above it.
const TOPS_HZ: [f64; 4] = [375.0, 1500.0, 6000.0, 24_000.0];

/// The strongest partials, by rising frequency. Noise has few or none.
pub fn partials(samples: &[f32]) -> Vec<Partial> {
    let samples = &samples[..samples.len().min(MOST_SAMPLES)];
    let steady = straighten::without_glide(samples).unwrap_or_else(|| Steady::from(samples));
    let samples = &steady.samples;
    let candidates = find::candidates(samples);
    let ceiling_db = power_db(f64::from(peak(samples)).powi(2)) + HEADROOM_DB;
    let signals = TOPS_HZ.map(|top_hz| (top_hz, OnceCell::new()));
    let followed = candidates.iter().filter_map(|candidate| {
        let mut fitting = signals.iter();
        let (top_hz, signal) = fitting.find(|(top_hz, _)| candidate.frequency_hz < *top_hz)?;
        let signal = signal.get_or_init(|| Decimated::new(samples, *top_hz));
        follow::partial(signal, candidate, &candidates, &steady)
    });
    let mut partials = Vec::from_iter(followed.filter(|partial| partial.level_db < ceiling_db));
    partials.sort_by(|a, b| b.energy_db().total_cmp(&a.energy_db()));
    partials.truncate(MOST_PARTIALS);
    let floor_db = partials.first().map_or(0.0, Partial::energy_db) - RANGE_DB;
    partials.retain(|partial| partial.energy_db() > floor_db);
    partials.sort_by(|a, b| a.frequency_hz.total_cmp(&b.frequency_hz));
    partials
}
