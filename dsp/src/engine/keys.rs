//! The keys that are down, for pads that are gated or that glide, and for a brush that stirs.

use arrayvec::ArrayVec;

use crate::kit::PAD_COUNT;

/// More than ten fingers and a few layers can hold. Beyond it the oldest is forgotten.
const MOST_HELD: usize = 64;

/// A key on a MIDI channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub number: u8,
    pub channel: u8,
}

/// Notes on one key may overlap, and it is up only when the last has ended.
#[derive(Clone, Copy)]
pub(super) struct KeyDown {
    pub pad: usize,
    pub key: Key,
    /// The sample at which it went down.
    pub since: u64,
}

/// In the order in which they went down.
#[derive(Default)]
pub(super) struct Keys(ArrayVec<KeyDown, MOST_HELD>);

impl Keys {
    pub fn press(&mut self, held: KeyDown) {
        if self.0.is_full() {
            self.0.remove(0);
        }
        self.0.push(held);
    }

    /// Ends each pad's latest note of a key. One whose release got lost thus stays old.
    pub fn lift(&mut self, key: Key) {
        let mut is_lifted = [false; PAD_COUNT];
        for place in (0..self.0.len()).rev() {
            let held = self.0[place];
            if held.key == key && !std::mem::replace(&mut is_lifted[held.pad], true) {
                self.0.remove(place);
            }
        }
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
    pub fn forget(&mut self, is_stale: impl Fn(&KeyDown) -> bool) {
        self.0.retain(|held| !is_stale(held));
    }
}
