//! From recordings as people have them to pads and kits.
//!
//! Each `take` is heard once. The `ear` says what it is of, `strengths` picks the few that are worth
//! fitting, and `pad` fits the model that suits them. `folder` does so for every instrument that it
//! finds, and lays them out as a kit.

mod channel;
pub mod ear;
pub mod folder;
mod instrument;
mod join;
mod pad;
mod strengths;
mod take;

use std::path::{Path, PathBuf};

use batterhead_dsp::json;
use batterhead_dsp::machines::Machine;
use itertools::Itertools;
use rayon::prelude::*;

use self::ear::{EAR, Guess, Hint, Traits};
use self::folder::Name;
pub use self::instrument::{Instrument, Origin};
pub use self::join::{add_way, own_note};
pub use self::pad::{FittedTake, Matched, play, rounded_level};
pub use self::take::{Heard, Take};
use crate::error::Error;
use crate::fit::{FitError, Options, Progress};

/// So many takes are enough to say what an instrument is.
const MOST_HEARD: usize = 5;

/// Why nothing was matched.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum MatchError {
    #[error(transparent)]
    File(#[from] Error),
    #[error(transparent)]
    Fit(#[from] FitError),
    #[error("the fitted sound cannot be played: {0}")]
    Unplayable(#[from] json::Error),
    #[error("there is no recording to fit")]
    NoTakes,
}

/// Matches a pad to files of one instrument, on all cores. It is named after them.
pub fn match_files(
    paths: &[PathBuf],
    options: &Options,
    progress: &Progress,
) -> Result<Matched, MatchError> {
    on_all_cores(|| {
        let names = Vec::from_iter(
            paths
                .iter()
                .map(|path| Name::of(Path::new(path.file_name().unwrap_or_default()))),
        );
        let heard = paths.par_iter().zip(&names).map(|(path, name)| {
            let mut takes = Take::all_in(path)?.takes;
            takes
                .iter_mut()
                .for_each(|take| take.named_strength = name.strength);
            Ok(takes)
        });
        let takes = Vec::from_par_iter(heard)
            .into_iter()
            .collect::<Result<Vec<_>, Error>>()?
            .concat();
        let takes = Vec::from_iter(&takes);
        let name = names.first().ok_or(MatchError::NoTakes)?;
        let guess = guess(&takes, name);
        let mut matched = pad::fit_pad(&takes, guess, options, progress)?;
        // A machine's hat may be gated, which no plate is.
        let is_far_off = |matched: &Matched| matched.distance().far_off().is_some();
        if guess.instrument.is_hat() && *options == Options::default() && is_far_off(&matched) {
            let options = Options {
                model: Some(Machine::Hat606.into()),
                ..Options::default()
            };
            let circuit = pad::fit_pad(&takes, guess, &options, progress)?;
            if !is_far_off(&circuit) {
                matched = circuit;
            }
        }
        matched.pad.name = shared_name(paths.iter().map(PathBuf::as_path));
        Ok(matched)
    })
}

/// Its threads have ended when it returns.
fn on_all_cores<T: Send>(
    work: impl FnOnce() -> Result<T, MatchError> + Send,
) -> Result<T, MatchError> {
    let pool = rayon::ThreadPoolBuilder::new()
        .build_scoped(|thread| thread.run(), |pool| pool.install(work));
    pool.map_err(FitError::from)?
}

/// By the loudest few takes, and their name.
fn guess(takes: &[&Take], name: &Name) -> Guess {
    let traits = takes.iter().map(|take| &take.traits);
    let loudest = traits.k_largest_by(MOST_HEARD, |a: &&Traits, b| {
        a.loudness_db.total_cmp(&b.loudness_db)
    });
    let hint = Hint {
        instruments: &name.instruments,
        is_weak: name.is_initials,
        origin: name.origin,
    };
    EAR.guess(&loudest.collect_vec(), hint)
}

/// What the files' names begin with, less the mark of a strength; or else the first's own.
fn shared_name<'a>(paths: impl Iterator<Item = &'a Path>) -> String {
    let stems = paths
        .map(|path| path.file_stem().unwrap_or_default().to_string_lossy())
        .dedup()
        .collect_vec();
    let Some(first) = stems.first() else {
        return String::new();
    };
    let is_parting = |letter: char| !letter.is_alphanumeric();
    let mut ends = first
        .match_indices(is_parting)
        .map(|(at, _)| at)
        .chain([first.len()]);
    let is_shared = |end: &usize| {
        (stems.iter()).all(|stem| {
            stem.strip_prefix(&first[..*end])
                .is_some_and(|rest| rest.chars().next().is_none_or(is_parting))
        })
    };
    let shared = ends
        .rfind(is_shared)
        .map(|end| first[..end].trim_matches(is_parting));
    shared
        .filter(|it| !it.is_empty())
        .unwrap_or(first)
        .to_owned()
}
