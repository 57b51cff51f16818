//! The last word on a fitted drum's pitch. The search trades pitch against everything else, and a
//! drummer would not.

use batterhead_dsp::kit::Sound;
use batterhead_dsp::physical::Document;
use itertools::iproduct;
use rayon::prelude::*;

use super::dials::Stage;
use super::target::Target;

/// A gliding partial has several peaks. Its glide and decay decide which is highest, so these
/// factors on them are tried too.
const STRETCHES: [f64; 7] = [1.0, 0.88, 1.14, 0.76, 1.32, 0.62, 1.6];
const LOSSES: [f64; 3] = [1.0, 0.8, 1.25];
const PASSES: usize = 4;
const IN_TUNE_CENTS: f64 = 1.5;
/// No result is made worse than this for the sake of its pitch: a note, and a thud.
const MOST_COST_RATIO: f64 = 2.0;
const MOST_THUD_COST_RATIO: f64 = 1.25;

/// Moves both heads' tension until a full stroke has the take's pitch, if that works.
fn pull_to_pitch(mut drum: Document, target: &Target) -> Option<Sound> {
    for _ in 0..PASSES {
        let sound = Sound::imported(drum.clone());
        let cents = target.pitch.cents_off(&target.render(&sound, 1.0))?;
        if cents.abs() < IN_TUNE_CENTS {
            return Some(sound);
        }
        for head in [&mut drum.batter, &mut drum.resonant] {
            head.tension_n_per_m *= (-cents / 600.0).exp2();
        }
        drum.repair();
    }
    None
}

/// The nearest drum that is in tune.
pub fn tuned(sound: &Sound, target: &Target) -> Option<Sound> {
    let cost = |sound: &Sound| target.cost(sound, 1.0, Stage::Detail);
    let ratio = target
        .pitch
        .settled_hz()
        .map_or(MOST_THUD_COST_RATIO, |_| MOST_COST_RATIO);
    let (drum, most_cost) = (sound.exported()?, ratio * cost(sound));
    let nearby = |(stretch, loss): (f64, f64)| {
        let mut drum = drum.clone();
        drum.nonlinearity.batter_tension_coefficient_n_per_m3 *= stretch;
        drum.batter.loss0_per_second *= loss;
        drum.repair();
        let tuned = pull_to_pitch(drum, target)?;
        Some((cost(&tuned), tuned)).filter(|(cost, _)| *cost < most_cost)
    };
    let grid = Vec::from_iter(iproduct!(STRETCHES, LOSSES));
    let best = grid
        .into_par_iter()
        .filter_map(nearby)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, tuned)| tuned)
}
