//! How far one hit is from another, term by term.

use std::fmt;

use itertools::iproduct;
use serde::Serialize;

use super::features::Features;
use super::line::mean;
use super::partials::Partial;
use super::timbre::{RANGE_DB, Timbre};
use crate::signal::bands;
use crate::signal::level::amplitude_of;
use crate::signal::units::cents;

/// Partials further apart than a semitone are different partials.
const MATCH_CENTS: f64 = 100.0;

/// In pairing partials, a decibel between their energies counts as this many cents, so that a
/// strong partial pairs with its like and not with a faint neighbour.
const CENTS_PER_DB: f64 = 3.0;

/// Fits to real drums come within 4.5 dB in bands and 3 dB in envelope. Past these, a listener hears
/// another sound.
const CLOSE_BANDS_DB: f64 = 4.5;
const FAR_BANDS_DB: f64 = 6.0;
const FAR_ENVELOPE_DB: f64 = 5.0;

/// The envelope is judged only this far down. A fit rightly leaves out the hiss that lies below.
const LOUD_RANGE_DB: f64 = 40.0;

/// A player's repeats of one stroke are about this far apart in bands.
const LIKE_A_REPEAT_DB: f64 = 3.0;

/// Between two hits that each have one clear partial to follow, this is another note.
const FAR_PITCH_CENTS: f64 = 100.0;

/// Each term is 0 for equal hits, and none depends on their loudness. Partials count by their
/// amplitude over time. A term is `None` when the hits have nothing to compare for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Distance {
    /// Between the strongest sustained partials.
    pub pitch_cents: f64,
    /// RMS over the paired partials.
    pub partial_frequency_cents: Option<f64>,
    /// RMS over the paired partials.
    pub partial_level_db: Option<f64>,
    /// How much the longer T60 of a pair exceeds the shorter, as an RMS of log ratios.
    pub partial_decay_percent: Option<f64>,
    /// The share of the reference's partials that the candidate lacks.
    pub missed_partials_percent: Option<f64>,
    /// The share of the candidate's partials that the reference lacks.
    pub invented_partials_percent: Option<f64>,
    /// RMS over the bands and windows in which either is heard.
    pub bands_db: f64,
    /// RMS over the frames in which either is heard.
    pub envelope_db: f64,
    /// The same, short of where a recording's hiss or room may have taken over.
    #[serde(skip)]
    pub loud_envelope_db: f64,
    /// RMS between the two glides, each from its own settled pitch.
    pub glide_cents: Option<f64>,
    /// Between the two attack balances.
    pub attack_balance_db: f64,
}

/// One figure with its name, ready to print.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// What it measures.
    pub name: &'static str,
    /// Its size, if it has one.
    pub value: Option<f64>,
    /// The unit of the value.
    pub unit: &'static str,
    /// Whether it means nothing for a sound with no pitch.
    pub is_of_pitch: bool,
}

impl Distance {
    /// Compares a candidate with a reference. If either was cut short, both end there.
    pub fn between(reference: &Features, candidate: &Features) -> Self {
        let both = [reference, candidate];
        let cut = both.iter().filter(|hit| hit.is_cut_short);
        let length = cut.map(|hit| hit.first_second.len()).min();
        let [a, b] = both.map(|hit| {
            let shortened = length.and_then(|length| hit.first_second.get(..length));
            shortened.map_or_else(|| hit.timbre.clone(), Timbre::of)
        });

        let bandwidth_hz = reference.bandwidth_hz.min(candidate.bandwidth_hz);
        let shared = bands::count_below(bandwidth_hz);
        let cells = |hit: &Timbre| {
            hit.bands_db
                .each_ref()
                .map(|bands| &bands[..shared])
                .concat()
        };

        let pairs = pair(reference, candidate);
        let over_pairs = |difference: &dyn Fn(&Partial, &Partial) -> f64| {
            rms(pairs.iter().map(|&[ours, theirs]| {
                let (ours, theirs) = (&reference.partials[ours], &candidate.partials[theirs]);
                (difference(ours, theirs), weight(ours))
            }))
        };
        let [missed, invented] = [0, 1].map(|side| {
            let partials = both[side].partials.iter().enumerate();
            mean(partials.map(|(index, partial)| {
                let is_paired = pairs.iter().any(|pair| pair[side] == index);
                (if is_paired { 0.0 } else { 100.0 }, weight(partial))
            }))
        });
        let louder_db = reference.loudness_db - candidate.loudness_db;
        let glides = iproduct!(&reference.glide, &candidate.glide)
            .filter(|(a, b)| a.seconds == b.seconds)
            .map(|(a, b)| (a.cents - b.cents, 1.0));
        Self {
            pitch_cents: cents(candidate.pitch_hz, reference.pitch_hz).abs(),
            partial_frequency_cents: over_pairs(&|a, b| cents(a.frequency_hz, b.frequency_hz)),
            partial_level_db: over_pairs(&|a, b| a.level_db - b.level_db - louder_db),
            partial_decay_percent: over_pairs(&|a, b| (a.t60_seconds / b.t60_seconds).ln())
                .map(|log_ratio| 100.0 * log_ratio.exp_m1()),
            missed_partials_percent: missed,
            invented_partials_percent: invented,
            bands_db: audible_db(&cells(&a), &cells(&b)),
            loud_envelope_db: within_db(LOUD_RANGE_DB, &a.envelope_db, &b.envelope_db),
            envelope_db: audible_db(&a.envelope_db, &b.envelope_db),
            glide_cents: rms(glides),
            attack_balance_db: (a.attack_balance_db - b.attack_balance_db).abs(),
        }
    }

    /// How near the two are, in a musician's words.
    pub fn closeness(&self) -> &'static str {
        match self.bands_db {
            _ if self.far_off().is_some() => "far off",
            ..=LIKE_A_REPEAT_DB => "like another take",
            ..=CLOSE_BANDS_DB => "close",
            _ => "similar",
        }
    }

    /// By how much, such as `7.1 dB in envelope`, if the two are too far apart to pass for one sound.
    pub fn far_off(&self) -> Option<String> {
        let Self {
            bands_db,
            loud_envelope_db: envelope_db,
            pitch_cents,
            ..
        } = *self;
        let is_out_of_tune = self.glide_cents.is_some() && pitch_cents > FAR_PITCH_CENTS;
        let misses = [
            (bands_db > FAR_BANDS_DB).then(|| format!("{bands_db:.1} dB in spectrum")),
            (envelope_db > FAR_ENVELOPE_DB).then(|| format!("{envelope_db:.1} dB in envelope")),
            is_out_of_tune.then(|| format!("{pitch_cents:.0} cents in pitch")),
        ];
        let misses = Vec::from_iter(misses.into_iter().flatten());
        (!misses.is_empty()).then(|| misses.join(" and "))
    }

    /// Every term, in the order in which it is printed.
    pub fn terms(&self) -> [Term; 10] {
        [
            ("Pitch", Some(self.pitch_cents), "cents"),
            ("Partial frequency", self.partial_frequency_cents, "cents"),
            ("Partial level", self.partial_level_db, "dB"),
            ("Partial decay", self.partial_decay_percent, "%"),
            ("Missed partials", self.missed_partials_percent, "%"),
            ("Invented partials", self.invented_partials_percent, "%"),
            ("Spectrum over time", Some(self.bands_db), "dB"),
            ("Envelope", Some(self.envelope_db), "dB"),
            ("Glide", self.glide_cents, "cents"),
            ("Attack balance", Some(self.attack_balance_db), "dB"),
        ]
        .map(|(name, value, unit)| Term {
            name,
            value,
            unit,
            is_of_pitch: unit == "cents",
        })
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Term {
            name, value, unit, ..
        } in self.terms()
        {
            match value {
                Some(value) => writeln!(out, "{name:<18} {value:>7.1} {unit}")?,
                None => writeln!(out, "{name:<18} {:>7}", "-")?,
            }
        }
        Ok(())
    }
}

/// As [`Distance::bands_db`], for two hits that are both whole.
pub fn timbre_distance_db(reference: &Timbre, candidate: &Timbre) -> f64 {
    audible_db(
        reference.bands_db.as_flattened(),
        candidate.bands_db.as_flattened(),
    )
}

/// Likewise for [`Distance::envelope_db`].
pub fn envelope_distance_db(reference: &Timbre, candidate: &Timbre) -> f64 {
    audible_db(&reference.envelope_db, &candidate.envelope_db)
}

fn weight(partial: &Partial) -> f64 {
    amplitude_of(partial.energy_db())
}

fn rms(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    mean(pairs.map(|(value, weight)| (value * value, weight))).map(f64::sqrt)
}

/// The indices of partials that are the same one in both hits, the most alike first.
fn pair(reference: &Features, candidate: &Features) -> Vec<[usize; 2]> {
    let indices = iproduct!(0..reference.partials.len(), 0..candidate.partials.len());
    let mut options = Vec::from_iter(indices.filter_map(|(ours, theirs)| {
        let (a, b) = (&reference.partials[ours], &candidate.partials[theirs]);
        let apart_cents = cents(a.frequency_hz, b.frequency_hz).abs();
        let apart_db =
            a.energy_db() - reference.loudness_db - b.energy_db() + candidate.loudness_db;
        (apart_cents < MATCH_CENTS)
            .then(|| (apart_cents + CENTS_PER_DB * apart_db.abs(), [ours, theirs]))
    }));
    options.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut pairs: Vec<[usize; 2]> = Vec::new();
    for (_, [ours, theirs]) in options {
        if pairs
            .iter()
            .all(|pair| pair[0] != ours && pair[1] != theirs)
        {
            pairs.push([ours, theirs]);
        }
    }
    pairs
}

/// The RMS difference between levels, where either is within range of the reference's loudest.
fn audible_db(reference: &[f64], candidate: &[f64]) -> f64 {
    within_db(RANGE_DB, reference, candidate)
}

fn within_db(range_db: f64, reference: &[f64], candidate: &[f64]) -> f64 {
    let floor = reference.iter().copied().fold(f64::MIN, f64::max) - range_db;
    let heard = (reference.iter().zip(candidate)).filter(|(a, b)| a.max(**b) > floor);
    rms(heard.map(|(a, b)| (a.max(floor) - b.max(floor), 1.0))).unwrap_or(0.0)
}
