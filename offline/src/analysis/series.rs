//! How the takes of one drum relate: which features move with loudness.

use itertools::Itertools;
use serde::Serialize;

use super::features::Features;
use super::line::{Line, Point};

/// Two points always lie on a line, so a correlation needs three.
pub const FEWEST_TAKES: usize = 3;

/// Stereo files with equal peaks differ by up to this much once they are mixed to mono.
const NORMALISED_SPREAD_DB: f64 = 2.0;

/// How one feature moves with loudness.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trend {
    /// What is measured.
    pub feature: &'static str,
    /// Its unit.
    pub unit: &'static str,
    /// The number of takes that have it.
    pub takes: usize,
    /// Its change for each decibel of loudness.
    pub slope_per_db: f64,
    /// Spearman's: 1 if it rises with every louder take, and -1 if it falls.
    pub rank_correlation: f64,
    /// Pearson's: 1 or -1 if it does so in a straight line.
    pub linear_correlation: f64,
    /// Spearman's against the order of the takes, for sets whose levels were normalised.
    pub order_correlation: f64,
}

/// The trend of each feature that enough takes have, unless they are all equally loud.
pub fn trends(takes: &[&Features]) -> Vec<Trend> {
    let trend = |feature, unit, read: fn(&Features) -> Option<f64>| {
        let pairs = takes
            .iter()
            .filter_map(|take| Some((take.loudness_db, read(take)?)));
        let (loudnesses, values): (Vec<f64>, Vec<f64>) = pairs.unzip();
        let straight = line(&loudnesses, &values).filter(|_| values.len() >= FEWEST_TAKES)?;
        let order = Vec::from_iter((0..values.len()).map(|place| place as f64));
        Some(Trend {
            feature,
            unit,
            takes: values.len(),
            slope_per_db: straight.slope,
            rank_correlation: line(&ranks(&loudnesses), &ranks(&values))?.correlation,
            linear_correlation: straight.correlation,
            order_correlation: line(&order, &ranks(&values))?.correlation,
        })
    };
    let trends = [
        trend("peak", "dB", |take| Some(take.peak_db)),
        trend("pitch", "Hz", |take| Some(take.pitch_hz)),
        trend("glide", "cents", Features::glide_cents),
        trend("t60", "s", |take| take.t60_seconds),
        trend("attack", "ms", |take| Some(1000.0 * take.attack_seconds)),
        trend("attack balance", "dB", |take| {
            Some(take.timbre.attack_balance_db)
        }),
        trend("centroid", "Hz", |take| Some(take.timbre.centroid_hz)),
    ];
    trends.into_iter().flatten().collect()
}

/// Whether the takes all peak at about one level. Their loudness then says nothing of how hard they
/// were struck, and often the reverse, since a hard hit has the sharper peak.
pub fn look_normalised(takes: &[&Features]) -> bool {
    let peaks = takes.iter().map(|take| take.peak_db).minmax().into_option();
    takes.len() >= FEWEST_TAKES
        && peaks.is_some_and(|(low, high)| high - low < NORMALISED_SPREAD_DB)
}

fn line(xs: &[f64], ys: &[f64]) -> Option<Line> {
    let points = xs
        .iter()
        .zip(ys)
        .map(|(&x, &y)| Point { x, y, weight: 1.0 });
    Line::through(&Vec::from_iter(points))
}

/// The place of each value in order of size. Equal values share the mean of their places.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        let below = sorted.partition_point(|other| other < value);
        (below + sorted.partition_point(|other| other <= value)) as f64 / 2.0
    };
    values.iter().map(rank).collect()
}
