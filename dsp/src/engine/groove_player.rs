//! Loops the built-in groove.

use crate::groove::{self, GrooveNote};

pub(super) struct GroovePlayer {
    notes: Vec<GrooveNote>,
    length: u64,
    /// Samples since the start of this pass.
    position: u64,
    /// The first note that has not been played in this pass.
    next: usize,
}

impl GroovePlayer {
    pub fn new(sample_rate_hz: f64) -> Self {
        Self {
            notes: groove::notes(sample_rate_hz).collect(),
            length: groove::length(sample_rate_hz),
            position: 0,
            next: 0,
        }
    }

    pub fn rewind(&mut self) {
        (self.position, self.next) = (0, 0);
    }

    /// Plays the notes that are due, and moves on by up to `most` samples, stopping at the next
    /// note. Returns how far it moved.
    pub fn advance(&mut self, most: usize, mut play: impl FnMut(GrooveNote)) -> usize {
        if self.position == self.length {
            self.rewind();
        }
        while let Some(&note) = self
            .notes
            .get(self.next)
            .filter(|note| note.sample == self.position)
        {
            play(note);
            self.next += 1;
        }
        let stop = self
            .notes
            .get(self.next)
            .map_or(self.length, |note| note.sample);
        let moved = (stop - self.position).min(most as u64);
        self.position += moved;
        moved as usize
    }
}
