//! The physical drum that has a recording's pitch, decay and glide. The knobs act through it.

use std::f64::consts::TAU;

use batterhead_dsp::physical::Document;
use batterhead_dsp::physical::document::{Additions, Quality, Wires};

use super::glide::Glide;
use crate::analysis::{Features, bands};
use crate::fit::body::significant;
use crate::fit::options::Options;
use crate::signal::level::{power_db, power_of};

/// A two-ply head with the air that it drags along. One that would be too tight for the tuning knob
/// is made lighter instead.
const DENSITY_KG_PER_M2: f64 = 0.5;
const MOST_TENSION_N_PER_M: f64 = 2_800.0;
const FIRST_ZERO: f64 = 2.404_825_557_695_773;

/// An 8-inch tom. Lower drums are both bigger and slacker: size goes as pitch to this power.
const SMALL_TOM_HZ: f64 = 240.0;
const SMALL_TOM_M: f64 = 0.2;
const SIZE_EXPONENT: f64 = -0.55;
const USUAL_DIAMETERS_M: [f64; 2] = [0.1, 0.66];
const DEPTH_SHARE: f64 = 0.8;
const SNARE_M: [f64; 2] = [0.356, 0.14];

/// The air stiffens the batter head's lowest mode by this share.
const AIR_SHARE: f64 = 0.15;

/// The far head beside the batter head. It is tuned higher, so that the lowest partial stays the
/// batter head's, and a snare's is thin and tight.
struct FarHead {
    pitch_ratio: f64,
    mass_ratio: f64,
}
const TOM_SIDE: FarHead = FarHead {
    pitch_ratio: 1.4,
    mass_ratio: 0.5,
};
const SNARE_SIDE: FarHead = FarHead {
    pitch_ratio: 2.2,
    mass_ratio: 0.2,
};

/// The share of the lowest mode's loss that rises with frequency.
const RISING_SHARE: f64 = 0.4;
const DECAYS_PER_SECOND: [f64; 2] = [0.5, 60.0];

/// About what a full stroke leaves in the head, and the least rise in tension that it is said to give.
const STROKE_J: f64 = 0.03;
const LEAST_STRETCH: f64 = 0.02;
/// These let the tension rise by five semitones.
const MOST_STRETCH: f64 = 0.9;
const FREQUENCY_LIMIT: f64 = 0.36;

/// Enough to hold a cent, and the passes that reach it.
const DIGITS: usize = 5;
const TUNING_PASSES: usize = 4;

/// What was heard of the head's lowest mode.
pub struct Lowest {
    pub pitch_hz: f64,
    pub decay_per_second: f64,
    /// Of the hardest stroke.
    pub glide: Glide,
}

/// A stick's click is over in 20 ms, while wires keep the top octaves up for as long again.
pub fn has_wires(features: &Features) -> bool {
    const WIRES_HZ: f64 = 4500.0;
    const LEAST_FALL_DB: f64 = 6.5;
    const FAINTEST_DB: f64 = -35.0;
    let [click, after] = [0, 1].map(|window| {
        let levels = bands::CENTRES_HZ
            .iter()
            .zip(features.timbre.bands_db[window]);
        let high = levels.filter(|(hz, _)| **hz > WIRES_HZ);
        power_db(high.map(|(_, level)| power_of(level)).sum())
    });
    click - after < LEAST_FALL_DB && after > FAINTEST_DB
}

pub fn drum(lowest: &Lowest, has_wires: bool, options: &Options) -> Document {
    let usual_m = (SMALL_TOM_M * (lowest.pitch_hz / SMALL_TOM_HZ).powf(SIZE_EXPONENT))
        .clamp(USUAL_DIAMETERS_M[0], USUAL_DIAMETERS_M[1]);
    let ([diameter_m, depth_m], far) = match has_wires {
        true => (SNARE_M, SNARE_SIDE),
        false => ([usual_m, DEPTH_SHARE * usual_m], TOM_SIDE),
    };
    let radius_m = options.diameter_m.unwrap_or(diameter_m) / 2.0;
    let depth_m = options.depth_m.unwrap_or(depth_m);
    let (radians, wavenumber) = (TAU * lowest.pitch_hz, FIRST_ZERO / radius_m);
    let squared_speed = (radians / wavenumber).powi(2);
    let density = DENSITY_KG_PER_M2.min(MOST_TENSION_N_PER_M / squared_speed);
    let decay = lowest
        .decay_per_second
        .clamp(DECAYS_PER_SECOND[0], DECAYS_PER_SECOND[1]);

    let mut drum = Document {
        quality: Quality::Draft,
        ..Document::default()
    };
    let near = FarHead {
        pitch_ratio: 1.0,
        mass_ratio: 1.0,
    };
    for (head, own) in [(&mut drum.batter, near), (&mut drum.resonant, far)] {
        (head.radius_m, head.frequency_limit_fraction) = (radius_m, FREQUENCY_LIMIT);
        head.surface_density_kg_per_m2 = density * own.mass_ratio;
        head.tension_n_per_m = density * own.mass_ratio * squared_speed * own.pitch_ratio.powi(2);
        head.loss0_per_second = (1.0 - RISING_SHARE) * decay;
        head.loss1_m_per_second = RISING_SHARE * decay / wavenumber;
        (head.loss2_m2_per_second, head.radiation_loss_per_second) = (0.0, 0.0);
        head.mode_decay_corrections.clear();
    }
    let (cavity, swept_share) = (&mut drum.cavity, 4.0 / (FIRST_ZERO * FIRST_ZERO));
    let rigid = cavity.air_density_kg_per_m3 * cavity.sound_speed_m_per_s.powi(2) * swept_share
        / (depth_m * density);
    (cavity.depth_m, cavity.stiffness_scale) = (depth_m, AIR_SHARE * radians * radians / rigid);

    // The head's mean strain is its energy over its tension.
    let stretch =
        ((1.0 + lowest.glide.shares.iter().sum::<f64>()).powi(2) - 1.0).max(LEAST_STRETCH);
    let coefficient = stretch * drum.batter.tension_n_per_m.powi(2) / STROKE_J;
    let nonlinearity = &mut drum.nonlinearity;
    nonlinearity.batter_tension_coefficient_n_per_m3 = coefficient;
    nonlinearity.resonant_tension_coefficient_n_per_m3 = coefficient;
    (
        nonlinearity.maximum_tension_ratio,
        nonlinearity.coupling.enabled,
    ) = (MOST_STRETCH, false);
    drum.batterhead = Some(Additions {
        wires: has_wires.then(|| Wires {
            amount01: 0.5,
            ..Wires::default()
        }),
        ..Additions::default()
    });
    drum.repair();
    for _ in 0..TUNING_PASSES {
        let tightening = (lowest.pitch_hz / drum.stance().pitch_hz).powi(2);
        drum.batter.tension_n_per_m *= tightening;
        drum.resonant.tension_n_per_m *= tightening;
        drum.for_each_field(|field| *field.value = significant(*field.value, DIGITS));
        drum.repair();
    }
    drum
}
