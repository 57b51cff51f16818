//! How a signal unfolds in time: its decay, its clicks and its offset.

use std::ops::Range;

use crate::level::peak;

/// The stretch of a decay that is timed, in decibels down: past the attack, and short of the floor.
const TIMED_FALL_DB: Range<f64> = 15.0..45.0;

/// The samples between two times.
pub fn excerpt(samples: &[f32], rate_hz: f64, seconds: Range<f64>) -> &[f32] {
    let index = |seconds: f64| (seconds * rate_hz).round() as usize;
    &samples[index(seconds.start)..index(seconds.end)]
}

/// The time that a hit takes to fall 60 dB, from a line fitted to the energy still to come
/// (Schroeder's integral) between 15 and 45 dB down. The hit must have died away by its end.
pub fn t60_seconds(samples: &[f32], rate_hz: f64) -> f64 {
    let total = crate::level::energy(samples);
    let mut to_come = 0.0;
    let points: Vec<[f64; 2]> = (samples.iter().enumerate().rev())
        .filter_map(|(index, &sample)| {
            to_come += f64::from(sample).powi(2);
            let fall_db = 10.0 * (total / to_come).log10();
            (TIMED_FALL_DB.contains(&fall_db)).then_some([index as f64 / rate_hz, fall_db])
        })
        .collect();
    let mean = |value: &dyn Fn(f64, f64) -> f64| {
        let values = points.iter().map(|&[seconds, db]| value(seconds, db));
        values.sum::<f64>() / points.len() as f64
    };
    let middle = mean(&|seconds, _| seconds);
    60.0 * mean(&|seconds, _| (seconds - middle).powi(2))
        / mean(&|seconds, db| (seconds - middle) * db)
}

/// The time of the last sample that is within `fall_db` of the peak.
pub fn length_seconds(samples: &[f32], rate_hz: f64, fall_db: f64) -> f64 {
    let floor = peak(samples) * 10_f64.powf(-fall_db / 20.0) as f32;
    let last = samples.iter().rposition(|sample| sample.abs() > floor);
    last.map_or(0.0, |index| index as f64 / rate_hz)
}

/// The largest change from one sample to the next. A click is a step far above a sound's own.
pub fn largest_step(samples: &[f32]) -> f32 {
    let steps: Vec<f32> = samples.windows(2).map(|pair| pair[1] - pair[0]).collect();
    peak(&steps)
}

/// The mean of the samples.
pub fn dc_offset(samples: &[f32]) -> f64 {
    samples.iter().copied().map(f64::from).sum::<f64>() / samples.len() as f64
}
