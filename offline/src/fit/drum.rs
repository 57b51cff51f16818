//! Fits the physical drum: the dials around its start, and the order in which they are turned.

use batterhead_dsp::kit::Sound;
use batterhead_dsp::physical::document::{Additions, Octaves};
use batterhead_dsp::physical::{Document, Side, Tables};

use super::dials::{Dial, Dials, Stage};
use super::fitted::Candidate;
use super::options::Options;
use super::progress::Progress;
use super::search::Search;
use super::target::{self, Target};
use super::{start, tune};
use crate::signal::level::peak;

/// How many settings are tried: for each guess's outline and colour, for the best one's detail, and
/// for softer takes.
const OUTLINE_TRIES: usize = 300;
const COLOUR_TRIES: usize = 450;
const DETAIL_TRIES: usize = 1650;
const STRENGTHS_TRIES: usize = 1500;
/// A full stroke peaks here.
const PEAK: f64 = 0.8;
/// Enough to hold a cent.
const DIGITS: usize = 5;

const fn dial(stage: Stage, step: f64, reach: f64, pull: f64) -> Dial {
    Dial {
        stage,
        step,
        reach,
        pull,
    }
}

/// Ratios, in octaves.
const TENSION: Dial = dial(Stage::Outline, 0.012, 60.0, 0.1);
const FAR_TENSION: Dial = dial(Stage::Colour, 0.04, 30.0, 0.15);
const AIR: Dial = dial(Stage::Colour, 0.15, 14.0, 0.3);
const LOSS: Dial = dial(Stage::Outline, 0.15, 30.0, 0.1);
const STRETCH: Dial = dial(Stage::Outline, 0.15, 30.0, 0.1);
const TIP: Dial = dial(Stage::Outline, 0.6, 14.0, 0.4);
const MALLET: Dial = dial(Stage::Outline, 0.15, 14.0, 0.3);
const HIGHPASS: Dial = dial(Stage::Colour, 0.2, 6.0, 0.3);
const DECAYS: Dial = dial(Stage::Colour, 0.15, 22.0, 0.2);
const MODE_PITCH: Dial = dial(Stage::Detail, 0.008, 25.0, 0.2);
const MODE_DECAY: Dial = dial(Stage::Detail, 0.15, 20.0, 0.25);
/// Offsets, in decibels or in the field's own unit.
const LEVEL: Dial = dial(Stage::Outline, 1.5, 25.0, 0.05);
const EDGE_LEVEL: Dial = dial(Stage::Outline, 1.5, 6.0, 0.3);
const LEVELS: Dial = dial(Stage::Colour, 1.5, 14.0, 0.2);
const MODE_LEVEL: Dial = dial(Stage::Colour, 1.5, 14.0, 0.25);
const FAR_LEVEL: Dial = dial(Stage::Colour, 0.1, 8.0, 0.3);
const STRIKE_RADIUS: Dial = dial(Stage::Outline, 0.03, 6.0, 0.4);
const TIP_EXPONENT: Dial = dial(Stage::Strength, 0.15, 9.0, 0.3);
const WIRE_TENSION: Dial = dial(Stage::Colour, 0.1, 3.0, 0.5);
/// The shelf by which the outline sets the upper modes against the low ones.
const BRIGHTNESS: [f64; Octaves::COUNT] = [0.0, 0.0, 0.0, 0.0, 0.3, 0.7, 1.0, 1.0, 1.0, 1.0];
const OUTLINE_MODES: usize = 3;
/// The tip keeps its depth under this force as its exponent changes.
const STROKE_N: f64 = 100.0;
/// How strongly a curve is kept straight.
const SMOOTHNESS: f64 = 0.45;
/// The residual of a mode that rings twice as long as anything in the recording.
const LINGERING_WEIGHT: f64 = 12.0;

fn add(curve: &mut Octaves, offsets_db: [f64; Octaves::COUNT]) {
    curve
        .0
        .iter_mut()
        .zip(offsets_db)
        .for_each(|(level, offset)| *level += offset);
}

fn scale(curve: &mut Octaves, octaves: [f64; Octaves::COUNT]) {
    curve
        .0
        .iter_mut()
        .zip(octaves)
        .for_each(|(value, octaves)| *value *= octaves.exp2());
}

fn turn(start: &Document, least_decay_per_second: f64, dials: &mut Dials<'_>) -> Document {
    let mut drum = start.clone();
    let [tension, flat_loss, rising_loss, stretch] =
        [TENSION, LOSS, LOSS, STRETCH].map(|dial| dials.ratio(1.0, dial));
    for head in [&mut drum.batter, &mut drum.resonant] {
        head.tension_n_per_m *= tension;
        head.loss0_per_second *= flat_loss;
        head.loss1_m_per_second *= rising_loss;
    }
    drum.nonlinearity.batter_tension_coefficient_n_per_m3 *= stretch;
    drum.nonlinearity.resonant_tension_coefficient_n_per_m3 *= stretch;
    // A heavier stick is swung more slowly, so that the stroke keeps its energy.
    let weight = dials.ratio(1.0, MALLET);
    drum.strike.mallet_mass_kg *= weight;
    drum.strike.velocity_m_per_s /= weight.sqrt();
    drum.strike.radius01 = dials.offset(drum.strike.radius01, STRIKE_RADIUS);
    for (field, dial) in [
        (&mut drum.resonant.tension_n_per_m, FAR_TENSION),
        (&mut drum.resonant.loss0_per_second, DECAYS),
        (&mut drum.cavity.stiffness_scale, AIR),
        (&mut drum.strike.contact.stiffness_n_per_m_alpha, TIP),
        (&mut drum.pickup.highpass_hz, HIGHPASS),
    ] {
        *field = dials.ratio(*field, dial);
    }
    let exponent = dials.offset(drum.strike.contact.exponent, TIP_EXPONENT);
    set_exponent(&mut drum, exponent);
    if let Some(additions) = &mut drum.batterhead {
        turn_additions(additions, dials);
    }
    drum.repair();
    dials
        .penalties
        .push(LINGERING_WEIGHT * lingering(&drum, least_decay_per_second));
    drum
}

fn set_exponent(drum: &mut Document, exponent: f64) {
    let tip = &mut drum.strike.contact;
    let depth_m = (STROKE_N / tip.stiffness_n_per_m_alpha).powf(tip.exponent.recip());
    tip.stiffness_n_per_m_alpha /= depth_m.powf(exponent - tip.exponent);
    tip.exponent = exponent;
}

/// By how many octaves the batter head's modes outlast a decay, all together. A mode with a node
/// under the stick is not in the recording, but would ring on once the stick moved.
fn lingering(drum: &Document, least_decay_per_second: f64) -> f64 {
    Tables::new(drum).map_or(0.0, |tables| {
        let modes = tables.modes(Side::Batter).iter();
        let octaves = modes.map(|mode| {
            (least_decay_per_second / mode.decay_per_second)
                .log2()
                .clamp(0.0, 8.0)
        });
        octaves.fold(0.0, f64::hypot)
    })
}

fn turn_additions(additions: &mut Additions, dials: &mut Dials<'_>) {
    if let Some(wide) = &mut additions.wide_band {
        wide.edge_level *= 10_f64.powf(dials.offset(0.0, EDGE_LEVEL) / 20.0);
        let brightness_db = dials.offset(0.0, LEVEL);
        add(
            &mut wide.level_db,
            BRIGHTNESS.map(|share| share * brightness_db),
        );
        wide.resonant_level = dials.offset(wide.resonant_level, FAR_LEVEL);
        add(&mut wide.level_db, dials.curve(LEVELS, SMOOTHNESS));
        scale(&mut wide.decay_scale, dials.curve(DECAYS, SMOOTHNESS));
        for (rank, mode) in wide.mode_corrections.iter_mut().enumerate() {
            // The balance of the lowest modes decides which partial is heard as the pitch.
            let early = |dial| {
                if rank < OUTLINE_MODES {
                    Dial {
                        stage: Stage::Outline,
                        ..dial
                    }
                } else {
                    dial
                }
            };
            mode.frequency_ratio = dials.ratio(mode.frequency_ratio, MODE_PITCH);
            mode.level_db = dials.offset(mode.level_db, early(MODE_LEVEL));
            mode.decay_scale = dials.ratio(mode.decay_scale, early(MODE_DECAY));
        }
    }
    if let Some(shell) = &mut additions.shell {
        add(&mut shell.level_db, dials.curve(LEVELS, SMOOTHNESS));
        scale(
            &mut shell.decay_per_second,
            dials.curve(
                Dial {
                    reach: 7.0,
                    ..DECAYS
                },
                SMOOTHNESS,
            ),
        );
    }
    if let Some(wires) = &mut additions.wires {
        wires.tension01 = dials.offset(wires.tension01, WIRE_TENSION);
        add(
            &mut wires.level_db,
            [dials.offset(0.0, LEVEL); Octaves::COUNT],
        );
        add(&mut wires.level_db, dials.curve(LEVELS, SMOOTHNESS));
    }
}

/// Sets the level, and rounds the numbers to what a person would want to read.
fn finish(sound: &mut Sound) {
    let Some(mut drum) = sound.exported() else {
        return;
    };
    let gain = PEAK / f64::from(peak(&target::render(sound, 1.0)));
    drum.pickup.output_gain *= gain;
    if let Some(additions) = &mut drum.batterhead {
        additions.rim_level_db = -20.0 * gain.log10();
    }
    drum.for_each_field(|field| {
        *field.value = format!("{:.*e}", DIGITS - 1, field.value)
            .parse()
            .unwrap_or(*field.value)
    });
    drum.repair();
    *sound = Sound::imported(drum);
}

/// How many settings a fit to so many takes tries.
pub fn tries(takes: usize) -> usize {
    let strengths = if takes > 1 { STRENGTHS_TRIES } else { 0 };
    start::GUESSES * (OUTLINE_TRIES + COLOUR_TRIES) + DETAIL_TRIES + strengths
}

/// A guess after its first stages: the drum that the dials turn, and where they stand.
struct Draft {
    drum: Document,
    turns: Vec<f64>,
    cost: f64,
}

pub fn fit(targets: &[Target], options: &Options, progress: &Progress) -> Candidate {
    let velocities = target::velocities(targets);
    let hardest = velocities.iter().position(|&velocity| velocity == 1.0);
    let target = &targets[hardest.unwrap_or(0)];
    let least_decay = start::least_decay_per_second(target);
    let search = |start: &Document, takes, velocities, turns: &mut Vec<f64>, stage, tries| {
        let search = Search {
            build: |dials: &mut Dials<'_>| Sound::imported(turn(start, least_decay, dials)),
            targets: takes,
            velocities,
            progress,
        };
        search.improve(turns, stage, tries);
        search.candidate(&[], turns, stage)
    };
    let alone = |start: &Document, turns: &mut Vec<f64>, stage, tries| {
        search(
            start,
            std::slice::from_ref(target),
            vec![1.0],
            turns,
            stage,
            tries,
        )
    };
    let draft = |start: &Document| {
        let outline = alone(start, &mut Vec::new(), Stage::Outline, OUTLINE_TRIES);
        let mut drum = outline.fitted.sound.exported().unwrap_or_default();
        start::add_shell(&mut drum, target);
        let mut turns = Vec::new();
        let cost = alone(&drum, &mut turns, Stage::Colour, COLOUR_TRIES).cost;
        Draft { drum, turns, cost }
    };
    let starts = start::drums(target, options);
    let [first, others @ ..] = starts.each_ref().map(draft);
    let nearer = |a: Draft, b: Draft| if b.cost < a.cost { b } else { a };
    let Draft {
        drum, mut turns, ..
    } = others.into_iter().fold(first, nearer);
    let mut candidate = alone(&drum, &mut turns, Stage::Detail, DETAIL_TRIES);
    // Softer takes would mislead the early stages, which cannot yet match them all.
    if targets.len() > 1 {
        let velocities = target::nearest_velocities(targets, &velocities, &candidate.fitted.sound);
        candidate = search(
            &drum,
            targets,
            velocities,
            &mut turns,
            Stage::Strength,
            STRENGTHS_TRIES,
        );
        // A tip is cheapest to play with an exponent that goes by halves.
        let mut drum = candidate.fitted.sound.exported().unwrap_or_default();
        let halves = (2.0 * drum.strike.contact.exponent).round();
        set_exponent(&mut drum, halves / 2.0);
        drum.repair();
        candidate.fitted.sound = Sound::imported(drum);
    }
    let [start, ..] = starts;
    candidate.fitted.start = Sound::imported(start);
    if !progress.is_cancelled()
        && let Some(tuned) = tune::tuned(&candidate.fitted.sound, target)
    {
        candidate.fitted.sound = tuned;
    }
    finish(&mut candidate.fitted.sound);
    candidate
}
