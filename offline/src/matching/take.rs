//! The hits in a file, heard once and then known without their samples.

use std::path::{Path, PathBuf};

use super::ear::{EAR, Hint, Traits};
use crate::error::Error;
use crate::recording::{Note, Recording};

/// One hit in a file.
#[derive(Clone, Debug)]
pub struct Take {
    /// The file.
    pub path: PathBuf,
    /// Which of its hits it is, if it has several.
    pub hit: Option<usize>,
    /// How it sounds.
    pub traits: Traits,
    /// What was left out of it, and what is wrong with it.
    pub notes: Vec<Note>,
    /// Larger for a harder stroke, if its name says.
    pub named_strength: Option<u32>,
}

/// What a file holds.
pub struct Heard {
    /// The strongest hit, and those that are of the same instrument.
    pub takes: Vec<Take>,
    /// How many more hits it has, of other instruments.
    pub others: usize,
}

impl Take {
    /// Listens to every hit in a file.
    pub fn all_in(path: &Path) -> Result<Heard, Error> {
        let hits = Recording::read_each(path)?;
        let count = hits.len();
        let mut takes =
            Vec::from_iter(hits.into_iter().enumerate().map(|(index, recording)| Self {
                path: path.to_owned(),
                hit: (count > 1).then_some(index),
                traits: Traits::of(&recording),
                notes: recording.notes().collect(),
                named_strength: None,
            }));
        let loudest = takes
            .iter()
            .max_by(|a, b| a.traits.loudness_db.total_cmp(&b.traits.loudness_db));
        if let Some(loudest) = loudest
            .filter(|_| count > 1)
            .map(|take| take.traits.clone())
        {
            let what = |traits: &Traits| EAR.guess(&[traits], Hint::default()).instrument;
            let instrument = what(&loudest);
            takes.retain(|take| {
                take.traits.kinship(&loudest) > KIN || what(&take.traits) == instrument
            });
        }
        let others = count - takes.len();
        for take in takes.iter_mut().filter(|_| others > 0) {
            take.notes.push(Note::OtherInstruments { hits: others });
        }
        Ok(Heard { others, takes })
    }

    /// Reads its samples again.
    pub fn recording(&self) -> Result<Recording, Error> {
        let mut hits = Recording::read_each(&self.path)?;
        Ok(hits.swap_remove(self.hit.unwrap_or(0).min(hits.len() - 1)))
    }

    /// Its file, and which hit.
    pub fn label(&self) -> String {
        let hit = self.hit.map(|hit| format!(", hit {}", hit + 1));
        format!("{}{}", self.path.display(), hit.unwrap_or_default())
    }
}

/// Hits whose rings agree this far are of one instrument.
pub(super) const KIN: f32 = 0.6;
