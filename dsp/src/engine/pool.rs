//! A fixed set of voices, and who gets which.
//!
//! Every choice here rests on the order of hits and on each voice's state at the hit's own sample,
//! so none depends on where blocks end.

use super::owner::{DrumId, Owner};
use super::strip::{Fade, Strip};
use crate::voice::Player;

/// A voice at work.
pub(super) struct Playing {
    pub owner: Owner,
    pub strip: Strip,
    slot: usize,
}

struct Slot {
    voice: Player,
    /// The drum that it played last, whose coefficients it still holds.
    last_drum: Option<DrumId>,
    /// When that was, in hits on this pool.
    last_hit: u64,
    busy: bool,
}

/// How many voices a pool has, and how it shares them out.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// How many may ring at once before the quietest is faded.
    pub ringing: usize,
    /// How many more there are, in which fades can finish.
    pub spare: usize,
}

pub(super) struct Pool {
    limits: Limits,
    slots: Vec<Slot>,
    /// Oldest first, which fixes the order in which they are summed. It never outgrows `slots`.
    pub playing: Vec<Playing>,
    hits: u64,
}

impl Pool {
    pub fn new(limits: Limits, new_voice: impl Fn() -> Player) -> Self {
        let size = limits.ringing + limits.spare;
        let slot = |_| Slot {
            voice: new_voice(),
            last_drum: None,
            last_hit: 0,
            busy: false,
        };
        Self {
            limits,
            slots: (0..size).map(slot).collect(),
            playing: Vec::with_capacity(size),
            hits: 0,
        }
    }

    /// The voice for a hit, which the caller then strikes: the one at `place` in [`Self::playing`],
    /// or else one from rest.
    pub fn voice_for(&mut self, place: Option<usize>, owner: Owner, strip: Strip) -> &mut Player {
        let slot = if let Some(playing) = place.and_then(|place| self.playing.get_mut(place)) {
            playing.owner = owner;
            playing.strip = strip.continuing(&playing.strip);
            playing.slot
        } else {
            self.make_room(self.limits.ringing, |_| true);
            let slot = self.free_slot(owner.drum);
            self.playing.push(Playing { owner, strip, slot });
            slot
        };
        self.hits += 1;
        let slot = &mut self.slots[slot];
        (slot.last_drum, slot.last_hit, slot.busy) = (Some(owner.drum), self.hits, true);
        &mut slot.voice
    }

    /// The place in [`Self::playing`] of a voice that is not on its way out.
    pub fn find(&self, which: impl Fn(&Playing) -> bool) -> Option<usize> {
        self.playing
            .iter()
            .position(|playing| !playing.strip.is_fading() && which(playing))
    }

    /// Fades every voice that fits, but for the one at `spared`.
    pub fn fade(&mut self, fade: Fade, spared: Option<usize>, which: impl Fn(&Owner) -> bool) {
        for (place, playing) in self.playing.iter_mut().enumerate() {
            if Some(place) != spared && which(&playing.owner) {
                playing.strip.start_fade(fade);
            }
        }
    }

    /// Runs each voice for the length of `scratch`, shows `mix` the result, and lets go of those
    /// that have ended.
    pub fn render(&mut self, scratch: &mut [f32], mut mix: impl FnMut(&mut Playing, &mut [f32])) {
        self.playing.retain_mut(|playing| {
            let slot = &mut self.slots[playing.slot];
            slot.voice.render(scratch, &mut [0.0; 512][..scratch.len()]);
            mix(playing, scratch);
            if playing.strip.is_shut() {
                slot.voice.reset();
            }
            slot.busy = slot.voice.is_sounding();
            slot.busy
        });
    }

    /// Stops every voice dead.
    pub fn reset(&mut self) {
        for playing in self.playing.drain(..) {
            let slot = &mut self.slots[playing.slot];
            slot.voice.reset();
            slot.busy = false;
        }
    }

    /// Fades the quietest of some voices, if one more of them would be over `limit`.
    pub fn make_room(&mut self, limit: usize, among: impl Fn(&Playing) -> bool) {
        let counts = |playing: &Playing| !playing.strip.is_fading() && among(playing);
        if self
            .playing
            .iter()
            .filter(|playing| counts(playing))
            .count()
            >= limit
            && let Some(place) = self.quietest(counts)
        {
            self.playing[place].strip.start_fade(Fade::Choke);
        }
    }

    /// The oldest of equals.
    fn quietest(&self, among: impl Fn(&Playing) -> bool) -> Option<usize> {
        let candidates = self
            .playing
            .iter()
            .enumerate()
            .filter(|(_, playing)| among(playing));
        candidates
            .min_by(|(_, a), (_, b)| a.strip.loudness().total_cmp(&b.strip.loudness()))
            .map(|(place, _)| place)
    }

    /// A resting voice that last played `drum`, or else the one that has waited longest. If a burst
    /// of hits has filled even the spare ones, the faintest fade is cut short.
    fn free_slot(&mut self, drum: DrumId) -> usize {
        let resting = self.slots.iter().enumerate().filter(|(_, slot)| !slot.busy);
        if let Some((index, _)) =
            resting.min_by_key(|(_, slot)| (slot.last_drum != Some(drum), slot.last_hit))
        {
            return index;
        }
        let place = self
            .quietest(|playing| playing.strip.is_fading())
            .unwrap_or(0);
        let slot = self.playing.remove(place).slot;
        self.slots[slot].voice.reset();
        slot
    }
}
