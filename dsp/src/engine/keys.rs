//! The keys that are down, for pads that are gated or that glide.

use arrayvec::ArrayVec;

/// More than ten fingers and a few layers can hold. Beyond it the oldest is forgotten.
const MOST_HELD: usize = 64;

/// A key on a MIDI channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub number: u8,
    pub channel: u8,
}

struct Held {
    pad: usize,
    key: Key,
    /// Notes on one key may overlap, and it is up only when the last has ended.
    notes: u8,
}

/// In the order in which they went down.
#[derive(Default)]
pub(super) struct Keys(ArrayVec<Held, MOST_HELD>);

impl Keys {
    pub fn press(&mut self, pad: usize, key: Key) {
        let place = self
            .0
            .iter()
            .position(|held| (held.pad, held.key) == (pad, key));
        let earlier = place.map_or(0, |place| self.0.remove(place).notes);
        if self.0.is_full() {
            self.0.remove(0);
        }
        let notes = earlier.saturating_add(1);
        self.0.push(Held { pad, key, notes });
    }

    /// Ends one note of a key.
    pub fn lift(&mut self, key: Key) {
        self.0.retain(|held| {
            held.notes -= u8::from(held.key == key);
            held.notes > 0
        });
    }

    pub fn lift_all(&mut self, channel: u8) {
        self.0.retain(|held| held.key.channel != channel);
    }

    pub fn is_down(&self, key: Key) -> bool {
        self.0.iter().any(|held| held.key == key)
    }

    /// The last of a pad's keys that is still down.
    pub fn latest(&self, pad: usize) -> Option<Key> {
        Some(self.0.iter().rfind(|held| held.pad == pad)?.key)
    }

    /// A key whose release got lost must not stay down for good.
    pub fn forget(&mut self, pad: usize) {
        self.0.retain(|held| held.pad != pad);
    }
}
