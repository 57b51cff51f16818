//! Where partials may be. Long windows part close and lasting ones, and short windows show those
//! that die quickly.

use crate::analysis::glide;
use crate::analysis::spectrum::{LOWEST_HZ, Spectrum};
use crate::signal::level::peak;
use crate::signal::units::{RATE_HZ, samples_in};

/// Each starts at the onset. The longest comes first, since it sees partials where they settle.
const WINDOWS_SECONDS: [f64; 7] = [2.72, 1.36, 0.68, 0.34, 0.17, 0.085, 0.0425];

/// The top of hearing.
const HIGHEST_HZ: f64 = 20_000.0;

/// Half the width of a peak, in bins. A side lobe has a higher point this near to it.
const LOBE_BINS: f64 = 2.0;

/// The floor under a peak is the lower quartile of this many bins on either side: near ones,
/// which follow the spectrum's shape, and then enough of them not to lie low by chance.
const SURROUNDING_BINS: [f64; 2] = [24.0, 200.0];

/// Noise passes its lower quartile by this much, 17 dB, in one bin of a million.
const ABOVE_FLOOR: f32 = 50.0;

/// The spectrum falls to this share of a peak on both sides before it rises higher.
const DIP: f32 = 0.4;

/// Peaks 70 dB under the highest of their spectrum are passed over.
const FAINTEST_SHARE: f32 = 1e-7;

/// Following a partial takes time, so only the strongest go on.
const MOST_CANDIDATES: usize = 64;

/// A peak that may be a partial.
pub struct Candidate {
    pub frequency_hz: f64,
    /// The longest window in which it stood out.
    pub window_seconds: f64,
    /// The most energy that it showed in any window, unscaled.
    pub energy: f64,
    /// Where it lay in the shortest window so far, which is higher if it glides.
    early_hz: f64,
}

/// The peaks of all windows, each partial once, the strongest first.
pub fn candidates(samples: &[f32]) -> Vec<Candidate> {
    let mut known: Vec<Candidate> = Vec::new();
    let whole_seconds = samples.len() as f64 / RATE_HZ;
    for window_seconds in WINDOWS_SECONDS {
        // Only the first window that is longer than the hit is shortened to it and used.
        if window_seconds >= 2.0 * whole_seconds {
            continue;
        }
        let window_seconds = window_seconds.min(whole_seconds);
        let mut peaks = peaks(samples, window_seconds);
        let mut is_new = vec![true; peaks.len()];
        let lobe_hz = LOBE_BINS / window_seconds;
        for old in &mut known {
            let apart_hz = |index: usize| (peaks[index].frequency_hz - old.early_hz).abs();
            // With no peak of its own here, it has moved up to the next one.
            let reach_hz = old.early_hz - lobe_hz
                ..(old.early_hz + lobe_hz).max(old.frequency_hz * glide::RANGE.end);
            let same = (0..peaks.len())
                .filter(|&index| reach_hz.contains(&peaks[index].frequency_hz))
                .filter(|&index| apart_hz(index) < lobe_hz || has_glided(old, &peaks[index]))
                .min_by(|&a, &b| apart_hz(a).total_cmp(&apart_hz(b)));
            if let Some(index) = same {
                is_new[index] = false;
                old.early_hz = peaks[index].frequency_hz;
                old.energy = old.energy.max(peaks[index].energy);
            }
        }
        let mut is_new = is_new.into_iter();
        peaks.retain(|_| is_new.next() == Some(true));
        known.append(&mut peaks);
    }
    keep_strongest(&mut known);
    known
}

/// A partial that has only moved keeps about the energy that it had.
fn has_glided(old: &Candidate, peak: &Candidate) -> bool {
    const MOST_CHANGE: f64 = 10.0;
    (1.0 / MOST_CHANGE..MOST_CHANGE).contains(&(peak.energy / old.energy))
}

fn keep_strongest(candidates: &mut Vec<Candidate>) {
    candidates.sort_by(|a, b| b.energy.total_cmp(&a.energy));
    candidates.truncate(MOST_CANDIDATES);
}

fn peaks(samples: &[f32], window_seconds: f64) -> Vec<Candidate> {
    let spectrum = Spectrum::under_hann(samples, samples_in(window_seconds), RATE_HZ, 2);
    let powers = &spectrum.powers;
    let padded = |bins: f64| (bins / window_seconds / spectrum.bin_hz).round() as usize;
    let stands_out = |&bin: &usize| {
        let power = powers[bin];
        let around = |reach| &powers[bin.saturating_sub(reach)..powers.len().min(bin + reach + 1)];
        let ends_slope = |other: &&f32| !(DIP * power..=power).contains(*other);
        let is_dip = |end: Option<&f32>| end.is_some_and(|&other| other < power);
        let is_above_floor = |bins: f64| {
            let near = around(padded(bins));
            let floor = near.iter().filter(|&&other| other * ABOVE_FLOOR < power);
            4 * floor.count() >= near.len()
        };
        peak(around(padded(LOBE_BINS))) <= power
            && SURROUNDING_BINS.into_iter().all(is_above_floor)
            && is_dip(powers[..bin].iter().rev().find(ends_slope))
            && is_dip(powers[bin..].iter().find(ends_slope))
    };
    let band_hz = LOWEST_HZ.max(LOBE_BINS / window_seconds)..HIGHEST_HZ;
    let maxima = spectrum.maxima(&band_hz, FAINTEST_SHARE * peak(powers));
    let mut peaks = Vec::from_iter(maxima.filter(stands_out).map(|bin| {
        let peak = spectrum.peak_at(bin);
        Candidate {
            frequency_hz: peak.frequency_hz,
            window_seconds,
            energy: peak.power / window_seconds,
            early_hz: peak.frequency_hz,
        }
    }));
    keep_strongest(&mut peaks);
    peaks
}
