//! Fits a machine voice's knobs: a seeded scatter over the main ones, and a search from the best.

use batterhead_dsp::kit::Sound;
use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;
use rayon::prelude::*;

use super::dials::{Dial, Dials};
use super::fitted::Fitted;
use super::progress::Progress;
use super::search::Search;
use super::target::{self, Target};

const SCATTERED: usize = 64;
const SEARCHED: usize = 96;

/// The steps of Decay at which a full Hold is tried.
const GATED: usize = 16;
/// About how many settings a fit tries.
pub const RENDERS: usize = SCATTERED + SEARCHED;

/// A knob's position, from the middle of its travel. Pitch needs finer steps than the rest.
const POSITION: Dial = Dial {
    step: 0.02,
    reach: 25.0,
    pull: 0.0,
};
const TUNING: Dial = Dial {
    step: 0.002,
    reach: 250.0,
    ..POSITION
};

pub fn fit(model: Model, targets: &[Target], progress: &Progress) -> Fitted {
    let knobs = model.knobs();
    let dial = |index: usize| {
        if knobs[index].role == Some(Role::Tune) {
            TUNING
        } else {
            POSITION
        }
    };
    let build = |dials: &mut Dials<'_>| {
        let mut sound = Sound::new(model);
        for (index, knob) in knobs.iter().enumerate() {
            sound.knobs[index] = knob.value_at(dials.offset(0.5, dial(index)));
        }
        sound
    };
    let search = Search {
        build,
        targets,
        velocities: target::velocities(targets),
        progress,
    };
    let setting = |position: &mut dyn FnMut(usize) -> f64| {
        let mut turns = search.unturned();
        (0..knobs.len())
            .for_each(|index| turns[index] = (position(index) - 0.5) / dial(index).step);
        turns
    };
    let defaults = setting(&mut |index| knobs[index].position_of(knobs[index].default));

    // Where the voice can say what pitch it will have, its tuning is solved and not sought.
    let pitch_hz = targets[0]
        .pitch
        .settled_hz()
        .unwrap_or(targets[0].features.pitch_hz);
    let in_tune = |mut turns: Vec<f64>| {
        let Some(tune) = knobs.iter().position(|knob| knob.role == Some(Role::Tune)) else {
            return turns;
        };
        let error = |turn: f64| {
            turns[tune] = turn;
            Some(
                (build(&mut Dials::at(&turns)).pitch_hz()? / pitch_hz)
                    .ln()
                    .abs(),
            )
        };
        let all = (-TUNING.reach as i32..=TUNING.reach as i32).map(f64::from);
        let errors = Vec::from_iter(all.clone().map(error));
        let nearest = all
            .zip(errors)
            .filter_map(|(turn, error)| Some((turn, error?)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        turns[tune] = nearest.map_or(defaults[tune], |(turn, _)| turn);
        turns
    };
    let mut random = fastrand::Rng::with_seed(1);
    let scattered = Vec::from_iter((0..SCATTERED).map(|index| {
        let turns = if index < 2 {
            defaults.clone()
        } else {
            setting(&mut |index| match knobs[index].role {
                // These only shade a voice, and would thin out the scatter of the knobs that make it.
                Some(Role::Hold | Role::Sweep | Role::SweepTime) => {
                    knobs[index].position_of(knobs[index].default)
                }
                _ => random.f64(),
            })
        };
        if index % 2 == 0 {
            turns
        } else {
            in_tune(turns)
        }
    }));
    let costs = scattered
        .into_par_iter()
        .filter(|_| !progress.is_cancelled())
        .map(|turns| {
            progress.advance(1);
            (search.cost(&turns), turns)
        });
    let mut turns = costs
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(|| defaults.clone(), |(_, turns)| turns);
    search.improve(&mut turns, SEARCHED);

    // A gated hit cannot be reached by small steps from one that decays.
    if let Some((hold, decay)) = model
        .knob_with(Role::Hold)
        .zip(model.knob_with(Role::Decay))
    {
        let gated = (0..=GATED).into_par_iter().map(|step| {
            let mut gated = turns.clone();
            gated[hold] = 0.5 / POSITION.step;
            gated[decay] = (step as f64 / GATED as f64 - 0.5) / POSITION.step;
            (search.cost(&gated), gated)
        });
        let best = gated.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, gated)) = best.filter(|(cost, _)| *cost < search.cost(&turns)) {
            turns = gated;
            search.improve(&mut turns, SEARCHED);
        }
    }
    search.fitted(&turns)
}
