//! Sorts recordings into strengths, each with its repeats.

use batterhead_dsp::body::{MOST_STRENGTHS, VELOCITIES, velocity_for};

use crate::analysis::{Distance, Features};
use crate::recording::Recording;
use crate::signal::level::{amplitude_of, energy};
use crate::signal::units::samples_in;

/// Takes that are this near in level and in spectrum are repeats of one strength. Any others are
/// set at least as far apart in level.
const REPEAT_DB: f64 = 2.0;
const REPEAT_BANDS_DB: f64 = 2.5;

/// No strength is set further below the hardest than this, unless another is there.
const SOFTEST_DB: f64 = -30.0;

/// Takes are brought to their levels by the energy of this much.
const HEARD_SAMPLES: usize = samples_in(0.12);

pub struct Group {
    /// All equally long, and as loud as its gain says.
    pub takes: Vec<Vec<f32>>,
    /// Its amplitude, beside the hardest's.
    pub gain: f64,
    /// Where its takes are among the recordings.
    pub members: Vec<usize>,
}

impl Group {
    pub fn velocity(&self) -> f64 {
        ((1e3 * velocity_for(self.gain)).round() / 1e3).clamp(*VELOCITIES.start(), 1.0)
    }
}

/// From the hardest to the softest.
pub fn group(recordings: &[Recording], features: &[&Features], strengths_db: &[f64]) -> Vec<Group> {
    let mut order = Vec::from_iter(0..recordings.len());
    order.sort_by(|a, b| strengths_db[*b].total_cmp(&strengths_db[*a]));
    let mut sets = Vec::from_iter(order.into_iter().map(|index| vec![index]));
    let mean_db =
        |set: &[usize]| set.iter().map(|it| strengths_db[*it]).sum::<f64>() / set.len() as f64;
    // The nearest neighbours join, for as long as they are repeats or there are too many.
    let unlikeness = |harder: &[usize], softer: &[usize]| {
        let apart_db = Distance::between(features[harder[0]], features[softer[0]]).bands_db;
        ((mean_db(harder) - mean_db(softer)) / REPEAT_DB).max(apart_db / REPEAT_BANDS_DB)
    };
    while let Some((unlikeness, place)) = (1..sets.len())
        .map(|place| (unlikeness(&sets[place - 1], &sets[place]), place))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        && (unlikeness < 1.0 || sets.len() > MOST_STRENGTHS)
    {
        let softer = sets.remove(place);
        sets[place - 1].extend(softer);
    }
    let (hardest_db, mut above_db) = (mean_db(&sets[0]), REPEAT_DB);
    let make = |members: Vec<usize>| {
        above_db = (mean_db(&members) - hardest_db)
            .max(SOFTEST_DB)
            .min(above_db - REPEAT_DB);
        let gain = amplitude_of(above_db);
        let length = members
            .iter()
            .map(|it| recordings[*it].samples.len())
            .min()
            .unwrap_or(0);
        let levelled = |index: &usize| {
            let samples = &recordings[*index].samples[..length];
            let scale = (gain / energy(&samples[..length.min(HEARD_SAMPLES)]).sqrt()) as f32;
            samples.iter().map(|sample| sample * scale).collect()
        };
        Group {
            takes: members.iter().map(levelled).collect(),
            gain,
            members,
        }
    };
    sets.into_iter().map(make).collect()
}

/// The velocity of each recording.
pub fn velocities(groups: &[Group]) -> Vec<f64> {
    let mut all = Vec::from_iter(
        groups
            .iter()
            .flat_map(|group| group.members.iter().map(|it| (*it, group.velocity()))),
    );
    all.sort_by_key(|(index, _)| *index);
    all.into_iter().map(|(_, velocity)| velocity).collect()
}
