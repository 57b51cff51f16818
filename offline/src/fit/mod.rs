//! Turns recordings of a drum into a sound that can be retuned, struck anywhere and played at any
//! strength.
//!
//! `start` solves what can be read off the recording, `drum` and `machine` lay out the rest as
//! `dials`, and `search` turns those until the `target`'s residuals are least. The same
//! recordings always give the same sound.

mod dials;
mod drum;
mod machine;
mod pitch;
mod search;
mod start;
mod target;
mod tune;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use batterhead_dsp::kit::Sound;
use batterhead_dsp::model::Model;

use self::target::Target;
use crate::recording::Recording;

/// The most strengths that one fit takes.
pub const MOST_TAKES: usize = 8;
/// The diameters and depths that can be pinned, in metres.
pub const DIAMETERS_M: std::ops::RangeInclusive<f64> = 0.1..=0.7;
/// See [`DIAMETERS_M`].
pub const DEPTHS_M: std::ops::RangeInclusive<f64> = 0.05..=0.6;

/// The physical drum has ten times a machine's freedom, so a machine that comes this close wins.
const MACHINE_ALLOWANCE: f64 = 1.3;

/// What to fit, and what is known beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// `None` tries every model, and keeps the best.
    pub model: Option<Model>,
    /// The physical drum's diameter.
    pub diameter_m: Option<f64>,
    /// The physical drum's depth.
    pub depth_m: Option<f64>,
    /// Whether the physical drum has snare wires. `None` listens for them.
    pub wires: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: Some(Model::Physical),
            diameter_m: None,
            depth_m: None,
            wires: None,
        }
    }
}

/// Lets another thread watch a fit, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    planned: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        let [done, planned] =
            [&self.done, &self.planned].map(|count| count.load(Ordering::Relaxed));
        (done as f32 / planned.max(1) as f32).min(1.0)
    }

    /// Makes the fit return within a few renders.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    fn advance(&self, renders: usize) {
        self.done.fetch_add(renders, Ordering::Relaxed);
    }
}

/// The outcome of a fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Fitted {
    /// The sound.
    pub sound: Sound,
    /// Where the search began.
    pub start: Sound,
    /// The velocity that matches each recording. The hardest has 1.
    pub velocities: Vec<f64>,
}

/// Why a fit gave nothing.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum FitError {
    #[error("a fit takes from 1 to {MOST_TAKES} recordings of one drum, not {0}")]
    Takes(usize),
    #[error("the fit was cancelled")]
    Cancelled,
    #[error("no threads could be started: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// A fitted sound, and how far it is from the recordings.
struct Candidate {
    fitted: Fitted,
    cost: f64,
}

/// Fits one drum to one hit, or to several strengths of it, on all cores. Its threads have ended
/// when it returns.
pub fn fit(
    takes: &[Recording],
    options: &Options,
    progress: &Progress,
) -> Result<Fitted, FitError> {
    if !(1..=MOST_TAKES).contains(&takes.len()) {
        return Err(FitError::Takes(takes.len()));
    }
    let targets = Vec::from_iter(takes.iter().map(Target::new));
    let models = options
        .model
        .map_or_else(|| Model::all().collect(), |model| vec![model]);
    let renders = |model: &Model| match model {
        Model::Physical => drum::tries(takes.len()),
        _ => machine::RENDERS,
    };
    progress
        .planned
        .store(models.iter().map(renders).sum(), Ordering::Relaxed);
    let fit_model = |model| match model {
        Model::Physical => {
            let drum = drum::fit(&targets, options, progress);
            Candidate {
                cost: drum.cost * MACHINE_ALLOWANCE,
                ..drum
            }
        }
        _ => machine::fit(model, &targets, progress),
    };
    let search = || {
        models
            .into_iter()
            .take_while(|_| !progress.is_cancelled())
            .map(fit_model)
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
    };
    let best = rayon::ThreadPoolBuilder::new()
        .build_scoped(|thread| thread.run(), |pool| pool.install(search))?;
    best.filter(|_| !progress.is_cancelled())
        .map(|best| best.fitted)
        .ok_or(FitError::Cancelled)
}
