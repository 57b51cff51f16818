//! The drum that a fit starts from: what can be solved from the partials, the glide and the decay.

use std::f64::consts::{LN_10, PI, TAU};

use batterhead_dsp::kit::Sound;
use batterhead_dsp::physical::document::{
    Additions, ContactModel, ModeCorrection, Octaves, Quality, Shell, WideBand, Wires,
};
use batterhead_dsp::physical::{Document, Orientation, Side, Tables};

use super::options::Options;
use super::target::{self, Target};
use crate::analysis::timbre::Timbre;
use crate::analysis::{Features, Partial, bands};
use crate::signal::level::{energy, power_db};
use crate::signal::units::cents;

/// A two-ply head with the air that it drags along.
const DENSITY_KG_PER_M2: f64 = 0.5;
const BENDING_N_M: f64 = 0.003;
const FIRST_ZERO: f64 = 2.404_825_557_695_773;
/// An 8-inch tom. Lower drums are both bigger and slacker: size goes as pitch to this power.
const SMALL_TOM_HZ: f64 = 240.0;
const SMALL_TOM_M: f64 = 0.2;
const SIZE_EXPONENT: f64 = -0.55;
const SNARE_M: [f64; 2] = [0.356, 0.14];
/// Wires choke the head that they lie on, so that it has no note of its own.
const WIRES_LOSS_PER_SECOND: f64 = 90.0;
/// The air stiffens each head's lowest mode by this share, and the far head is tuned this much
/// higher. So the far head is well shaken, while the lowest partial stays the batter head's.
const AIR_SHARE: f64 = 0.15;
const RESONANT_RATIO: f64 = 1.4;
/// A snare's far head is thin and tight.
const SNARE_SIDE_RATIO: f64 = 2.3;
/// Lets the tension rise by five semitones.
const MOST_STRETCH: f64 = 0.9;
const FREQUENCY_LIMIT: f64 = 0.36;
/// About what a full stroke leaves in the head.
const STROKE_J: f64 = 0.03;
/// How fast a head's modes die at 8 kHz.
const HIGH_DECAY_PER_SECOND: f64 = 90.0;
/// Close microphones are chosen and placed for the stick's click, and have this much of it.
const USUAL_PATH_DB: [f64; Octaves::COUNT] = [0.0, 0.0, 0.0, 0.0, 2.0, 5.0, 9.0, 12.0, 12.0, 9.0];
/// A studio's decay, from a T60 of 0.7 s in the bass to 0.25 s at the top.
const ROOM_PER_SECOND: [f64; Octaves::COUNT] =
    [10.0, 10.0, 10.0, 10.5, 11.0, 12.0, 14.0, 17.0, 21.0, 28.0];
/// The modes that get their own pitch, level and decay, and how far a partial may lie from one.
const CORRECTED_MODES: usize = 9;
const NEAR_CENTS: f64 = 170.0;

/// The lowest partial that is nearly as loud as the loudest is the head's lowest mode.
fn fundamental(target: &Target) -> Partial {
    const NEARLY_DB: f64 = 18.0;
    const LOWEST_SHARE: f64 = 0.3;
    const DRUM_HZ: [f64; 2] = [35.0, 1200.0];
    let features = &target.features;
    let pitch_hz = target.pitch.settled_hz().unwrap_or(features.pitch_hz);
    let loudest_db = loudest_db(&features.partials);
    let is_lowest_mode = |partial: &&Partial| {
        let share = partial.frequency_hz / pitch_hz;
        // A partial just under the pitch is its own twin, split from it by the air or the lugs.
        (LOWEST_SHARE..0.75).contains(&share) && partial.energy_db() > loudest_db - NEARLY_DB
    };
    let own = Partial {
        frequency_hz: pitch_hz,
        level_db: 0.0,
        t60_seconds: features.t60_seconds.unwrap_or(2.0),
    };
    let lowest = features
        .partials
        .iter()
        .find(is_lowest_mode)
        .copied()
        .unwrap_or(own);
    Partial {
        frequency_hz: lowest.frequency_hz.clamp(DRUM_HZ[0], DRUM_HZ[1]),
        ..lowest
    }
}

/// A stick's click is over in 20 ms, while wires keep the top octaves up for as long again.
fn has_wires(features: &Features) -> bool {
    const WIRES_HZ: f64 = 4500.0;
    const LEAST_FALL_DB: f64 = 6.5;
    const FAINTEST_DB: f64 = -35.0;
    let [click, after] = [0, 1].map(|window| {
        let levels = bands::CENTRES_HZ
            .iter()
            .zip(features.timbre.bands_db[window]);
        power_db(
            levels
                .filter(|(hz, _)| **hz > WIRES_HZ)
                .map(|(_, level)| 10_f64.powf(level / 10.0))
                .sum(),
        )
    });
    click - after < LEAST_FALL_DB && after > FAINTEST_DB
}

fn decay_per_second(t60_seconds: f64) -> f64 {
    3.0 * LN_10 / t60_seconds
}

/// The decay of the longest ring in a take.
pub fn least_decay_per_second(target: &Target) -> f64 {
    /// A partial this far under the loudest may be the room or another drum.
    const FAINTEST_DB: f64 = 12.0;
    /// One that outlasts the whole hit by more than this only seems to, because it beats.
    const MOST_RATIO: f64 = 1.3;
    let Features {
        partials,
        t60_seconds,
        ..
    } = &target.features;
    let loud = partials
        .iter()
        .filter(|partial| partial.energy_db() > loudest_db(partials) - FAINTEST_DB);
    let whole = t60_seconds.unwrap_or(f64::INFINITY);
    let longest = loud
        .map(|partial| partial.t60_seconds)
        .fold(whole, f64::max);
    decay_per_second(longest.min(MOST_RATIO * whole))
}

fn loudest_db(partials: &[Partial]) -> f64 {
    partials
        .iter()
        .map(Partial::energy_db)
        .fold(f64::MIN, f64::max)
}

/// A guess at what the search cannot always turn back from.
#[derive(Clone, Copy)]
struct Guess {
    /// The corrections of the lowest mode.
    level_db: f64,
    decay_scale: f64,
    /// From 0, a heavy stick near the middle, to 1, a light one further out. That leaves the strain
    /// to the short-lived upper modes, so the pitch settles long before the ring ends.
    glancing: f64,
}

const fn guess(level_db: f64, decay_scale: f64, glancing: f64) -> Guess {
    Guess {
        level_db,
        decay_scale,
        glancing,
    }
}

/// How many drums a fit starts from.
pub const GUESSES: usize = 3;
const OPEN_GUESSES: [Guess; GUESSES] = [
    guess(3.0, 1.0, 0.0),
    guess(11.0, 1.0, 0.5),
    guess(18.0, 1.0, 1.0),
];
/// A snare's lowest mode is loud and short. What is read as its decay is mostly the room's.
const WIRED_GUESSES: [Guess; GUESSES] = [
    guess(6.0, 2.0, 0.0),
    guess(12.0, 4.0, 0.0),
    guess(18.0, 6.0, 0.0),
];

pub fn drums(target: &Target, options: &Options) -> [Document; GUESSES] {
    let wires = options.wires.unwrap_or_else(|| has_wires(&target.features));
    let guesses = if wires { WIRED_GUESSES } else { OPEN_GUESSES };
    guesses.map(|guess| {
        let mut drum = drum(target, options, wires, guess);
        if wires {
            add_shell(&mut drum, target);
        }
        drum
    })
}

fn drum(target: &Target, options: &Options, wires: bool, guess: Guess) -> Document {
    let (features, lowest) = (&target.features, fundamental(target));
    let usual_m =
        (SMALL_TOM_M * (lowest.frequency_hz / SMALL_TOM_HZ).powf(SIZE_EXPONENT)).clamp(0.1, 0.66);
    let [diameter_m, depth_m] = if wires {
        SNARE_M
    } else {
        [usual_m, 0.8 * usual_m]
    };
    let (radius_m, depth_m) = (
        options.diameter_m.unwrap_or(diameter_m) / 2.0,
        options.depth_m.unwrap_or(depth_m),
    );

    // The upper modes take over where the low bank ends, so the smallest one serves.
    let mut drum = Document {
        quality: Quality::Draft,
        ..Document::default()
    };
    let (frequency, wavenumber) = (
        TAU * lowest.frequency_hz / (1.0 + AIR_SHARE).sqrt(),
        FIRST_ZERO / radius_m,
    );
    let speed = frequency / wavenumber;
    // A head too tight for the tuning knob is made lighter instead.
    let density = DENSITY_KG_PER_M2.min(2800.0 / (speed * speed));
    let decay = decay_per_second(lowest.t60_seconds).clamp(0.5, 60.0);
    let (far_ratio, far_mass) = if wires {
        (SNARE_SIDE_RATIO, 0.25)
    } else {
        (RESONANT_RATIO, 0.55)
    };
    for (head, ratio, mass) in [
        (&mut drum.batter, 1.0, 1.0),
        (&mut drum.resonant, far_ratio, far_mass),
    ] {
        (head.radius_m, head.surface_density_kg_per_m2) = (radius_m, density * mass);
        head.tension_n_per_m = density * mass * (speed * ratio).powi(2);
        (head.bending_stiffness_n_m, head.frequency_limit_fraction) = (
            BENDING_N_M * mass * density / DENSITY_KG_PER_M2,
            FREQUENCY_LIMIT,
        );
        head.loss1_m_per_second = HIGH_DECAY_PER_SECOND * speed / (TAU * 8000.0) * 1.5;
        head.loss0_per_second = (decay - head.loss1_m_per_second * wavenumber).max(0.3 * decay);
        (head.loss2_m2_per_second, head.radiation_loss_per_second) = (0.0, 0.0);
        head.mode_decay_corrections.clear();
    }
    if wires {
        drum.resonant.loss0_per_second += WIRES_LOSS_PER_SECOND;
    }
    let (cavity, swept_share) = (&mut drum.cavity, 4.0 / (FIRST_ZERO * FIRST_ZERO));
    let rigid = cavity.air_density_kg_per_m3 * cavity.sound_speed_m_per_s.powi(2) * swept_share
        / (depth_m * density);
    (cavity.depth_m, cavity.stiffness_scale) = (depth_m, AIR_SHARE * frequency * frequency / rigid);

    // The head's mean strain is its energy over its tension.
    let stretch = (features.glide_cents().unwrap_or(60.0).clamp(10.0, 450.0) / 600.0).exp2() - 1.0;
    let nonlinearity = &mut drum.nonlinearity;
    nonlinearity.batter_tension_coefficient_n_per_m3 =
        stretch * drum.batter.tension_n_per_m.powi(2) / STROKE_J;
    nonlinearity.resonant_tension_coefficient_n_per_m3 =
        0.6 * nonlinearity.batter_tension_coefficient_n_per_m3;
    (
        nonlinearity.maximum_tension_ratio,
        nonlinearity.coupling.enabled,
    ) = (MOST_STRETCH, false);

    // This tip stiffens steeply, so that harder strokes are brighter.
    let strike = &mut drum.strike;
    (
        strike.contact.model,
        strike.contact.stiffness_n_per_m_alpha,
        strike.contact.exponent,
    ) = (ContactModel::Hertzian, 2e8, 2.5);
    (strike.contact_radius_m, strike.radius01) = (0.001, 0.25 + 0.3 * guess.glancing);
    strike.mallet_mass_kg =
        0.4 * (-2.0 * guess.glancing).exp2() * PI * radius_m * radius_m * density;
    strike.velocity_m_per_s = (3.0 * STROKE_J / strike.mallet_mass_kg).sqrt();
    strike.contact.max_duration_seconds = (2.5 / lowest.frequency_hz).clamp(0.008, 0.04);
    (drum.attack.enabled, drum.attack.level_relative) = (false, 0.0);
    (
        drum.pickup.highpass_hz,
        drum.pickup.lowpass_hz,
        drum.pickup.distance_m,
    ) = (0.35 * lowest.frequency_hz, 20_000.0, 0.06);

    drum.batterhead = Some(Additions {
        wide_band: Some(WideBand {
            edge_level: 0.5,
            level_db: Octaves(USUAL_PATH_DB),
            ..WideBand::default()
        }),
        wires: wires.then(|| Wires {
            amount01: 0.5,
            tension01: 0.3,
            ..Wires::default()
        }),
        ..Additions::default()
    });
    drum.repair();
    let mut corrections = corrections(&drum, &features.partials, lowest.frequency_hz);
    if let Some(first) = corrections.first_mut() {
        (first.level_db, first.decay_scale) = (guess.level_db, guess.decay_scale);
    }
    if let Some(wide) = drum
        .batterhead
        .as_mut()
        .and_then(|additions| additions.wide_band.as_mut())
    {
        wide.mode_corrections.extend(corrections);
    }
    drum
}

/// Gives each of the measured partials, the strongest first, to the nearest mode that is free.
fn corrections(drum: &Document, partials: &[Partial], lowest_hz: f64) -> Vec<ModeCorrection> {
    let Ok(tables) = Tables::new(drum) else {
        return Vec::new();
    };
    let cosines = tables
        .modes(Side::Batter)
        .iter()
        .filter(|mode| mode.orientation == Orientation::Cosine);
    let modes = Vec::from_iter(cosines.take(CORRECTED_MODES));
    let mut corrections = Vec::from_iter(modes.iter().map(|mode| ModeCorrection {
        azimuthal_order: mode.shape.azimuthal_order as i64,
        radial_order: mode.shape.radial_order as i64,
        frequency_ratio: 1.0,
        level_db: 0.0,
        decay_scale: 1.0,
    }));
    let mut partials = Vec::from_iter(
        partials
            .iter()
            .filter(|partial| partial.frequency_hz > 1.2 * lowest_hz),
    );
    partials.sort_by(|a, b| b.energy_db().total_cmp(&a.energy_db()));
    let mut free = Vec::from_iter(1..modes.len());
    for partial in partials {
        let off = |index: usize| cents(partial.frequency_hz, modes[index].frequency_hz()).abs();
        let nearest = free
            .iter()
            .copied()
            .min_by(|&a, &b| off(a).total_cmp(&off(b)));
        if let Some(index) = nearest.filter(|&index| off(index) < NEAR_CENTS) {
            free.retain(|&other| other != index);
            corrections[index].frequency_ratio = partial.frequency_hz / modes[index].frequency_hz();
            corrections[index].decay_scale = (decay_per_second(partial.t60_seconds)
                / modes[index].decay_per_second)
                .clamp(0.25, 4.0);
        }
    }
    corrections
}

/// Gives the drum a new shell whose level, in each octave, makes up what the drum's ring lacks.
pub fn add_shell(drum: &mut Document, target: &Target) {
    /// The window from 150 to 400 ms.
    const RING: usize = 3;
    /// It starts with at least this share of the recording's ring, so that the search can feel it.
    const LEAST_SHARE: f64 = 0.1;
    const TRIAL_DB: f64 = -20.0;
    let with_shell = |drum: &mut Document, level_db| {
        let shell = Shell {
            level_db,
            decay_per_second: Octaves(ROOM_PER_SECOND),
        };
        drum.batterhead.get_or_insert_default().shell = Some(shell);
    };
    let by_octave = |timbre: &Timbre| -> [f64; Octaves::COUNT] {
        std::array::from_fn(|octave| {
            let centre_hz = (Octaves::LOWEST_HZ * f64::from(1 << octave))
                .clamp(bands::CENTRES_HZ[1], bands::CENTRES_HZ[23]);
            let levels = bands::CENTRES_HZ.iter().zip(timbre.bands_db[RING]);
            let near = levels.filter(|(hz, _)| cents(**hz, centre_hz).abs() < 500.0);
            // The mean in decibels is the floor between the partials, which is what the shell fills.
            10_f64.powf(near.map(|(_, level_db)| level_db).sum::<f64>() / 30.0)
        })
    };
    drum.batterhead.get_or_insert_default().shell = None;
    let dry = target::render(&Sound::imported(drum.clone()), 1.0);
    with_shell(drum, Octaves::flat(TRIAL_DB));
    let wet = target::render(&Sound::imported(drum.clone()), 1.0);
    let alone = Vec::from_iter(wet.iter().zip(&dry).map(|(wet, dry)| wet - dry));
    let scale = energy(&alone) / energy(&dry);
    let [wanted, has, trial] = [
        &target.features.timbre,
        &Timbre::of(&dry),
        &Timbre::of(&alone),
    ]
    .map(by_octave);
    let level_db = |octave: usize| {
        let lacking = (wanted[octave] - has[octave]).max(LEAST_SHARE * wanted[octave]);
        TRIAL_DB + power_db(lacking / (scale * trial[octave])).clamp(-45.0, 35.0)
    };
    with_shell(drum, Octaves(std::array::from_fn(level_db)));
}
