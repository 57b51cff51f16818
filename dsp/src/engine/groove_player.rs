//! The place in a kit's pattern, which loops.

use crate::event::Event;
use crate::groove::Groove;

#[derive(Default)]
pub(super) struct GroovePlayer {
    pub is_playing: bool,
    /// Samples since the start of this pass, at the pattern's own tempo.
    pub position: u64,
    /// The first event that has not been played in this pass.
    next: usize,
}

impl GroovePlayer {
    /// The samples since the start of the pass that the next one belongs to.
    pub fn position(&self, groove: &Groove) -> u64 {
        self.position % groove.length
    }

    /// Goes on from the same time in another groove.
    pub fn move_to(&mut self, groove: &Groove) {
        self.position = self.position.min(groove.length);
        self.next = (groove.events).partition_point(|timed| timed.sample < self.position);
    }

    /// The next of the events that are due on this sample.
    pub fn next_due(&mut self, groove: &Groove) -> Option<Event> {
        if self.position == groove.length && self.next == groove.events.len() {
            (self.position, self.next) = (0, 0);
        }
        let timed = groove.events.get(self.next)?;
        (timed.sample == self.position).then(|| {
            self.next += 1;
            timed.event
        })
    }

    /// Moves on by up to `most` samples, stopping at the next event. Returns how far it moved.
    pub fn advance(&mut self, groove: &Groove, most: usize) -> usize {
        let moved = self.until_next(groove).min(most as u64);
        self.position += moved;
        moved as usize
    }

    pub fn until_next(&self, groove: &Groove) -> u64 {
        (groove.events.get(self.next)).map_or(groove.length, |timed| timed.sample) - self.position
    }
}
