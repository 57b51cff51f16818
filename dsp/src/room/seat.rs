//! One pad in the room: its recent sound, and what the microphones and the tail get of it.

use fearless_simd::Simd;

use super::change::{Crossfade, change_chunks};
use super::line::{DelayLine, Vigil, is_audible};
use super::paths::{LONGEST_PATH_SECONDS, MICROPHONE_COUNT, Paths, Place};
use super::space::Space;
use crate::parts::chunk::Chunk;
use crate::parts::lanes::one_row_at_a_time;

/// What has arrived, over one chunk, along each kind of path.
#[derive(Clone, Copy)]
pub struct Arrivals {
    pub straight: [Chunk; MICROPHONE_COUNT],
    pub reflected: [Chunk; MICROPHONE_COUNT],
    /// What is sent to the tail, as mid and side.
    pub feed: [Chunk; 2],
}

impl Arrivals {
    pub const SILENCE: Self = Self {
        straight: [Chunk::SILENCE; MICROPHONE_COUNT],
        reflected: [Chunk::SILENCE; MICROPHONE_COUNT],
        feed: [Chunk::SILENCE; 2],
    };

    #[inline(always)]
    fn add(&mut self, more: &Self, share: Chunk) {
        for index in 0..MICROPHONE_COUNT {
            one_row_at_a_time();
            self.straight[index] = self.straight[index] + more.straight[index] * share;
            self.reflected[index] = self.reflected[index] + more.reflected[index] * share;
        }
    }
}

/// The mid or the side of a pad's sound.
struct Memory {
    line: DelayLine,
    vigil: Vigil,
}

impl Memory {
    #[inline(always)]
    fn take_in(&mut self, chunk: Chunk, reach_samples: u32) {
        self.vigil.hear(&chunk, reach_samples);
        if self.vigil.runs_out() {
            self.line.clear();
        } else if self.vigil.is_awake() {
            self.line.push(chunk);
        }
    }
}

pub struct Seat {
    rate_hz: f64,
    place: Place,
    /// Mid and side.
    memories: [Memory; 2],
    paths: Crossfade<Paths>,
    /// Whether its place or the room has changed since they were laid.
    pub is_outdated: bool,
}

impl Seat {
    pub fn new(rate_hz: f64) -> Self {
        Self {
            rate_hz,
            place: Place::default(),
            memories: std::array::from_fn(|_| Memory {
                line: DelayLine::new(LONGEST_PATH_SECONDS, rate_hz),
                vigil: Vigil::default(),
            }),
            paths: Crossfade::new(Paths::default()),
            is_outdated: true,
        }
    }

    pub fn move_to(&mut self, place: Place) {
        self.is_outdated |= std::mem::replace(&mut self.place, place) != place;
    }

    pub fn is_awake(&self) -> bool {
        self.memories.iter().any(|it| it.vigil.is_awake())
    }

    /// Takes in a chunk of the pad's sound, and adds what arrives during the next.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        mid: Chunk,
        side: Option<Chunk>,
        space: &Space,
        sums: &mut Arrivals,
    ) {
        if !self.is_awake() {
            if !is_audible(&mid) && !side.as_ref().is_some_and(is_audible) {
                return;
            }
            self.paths.finish();
        }
        if self.is_outdated {
            self.lay_paths(space);
        }
        let reach_samples = self.paths.now.reach_samples;
        sums.feed[0] = sums.feed[0] + mid;
        self.memories[0].take_in(mid, reach_samples);
        if side.is_some() || self.memories[1].vigil.is_awake() {
            let side = side.unwrap_or(Chunk::SILENCE);
            sums.feed[1] = sums.feed[1] + side;
            self.memories[1].take_in(side, reach_samples);
        }
        if let Some((old, share)) = self.paths.fading() {
            let [mut before, mut after] = [Arrivals::SILENCE; 2];
            gather(simd, &self.memories, old, &mut before);
            gather(simd, &self.memories, &self.paths.now, &mut after);
            sums.add(&before, share);
            sums.add(&after, share * -1.0 + 1.0);
        } else {
            gather(simd, &self.memories, &self.paths.now, sums);
        }
    }

    pub fn scale(&mut self, gain: f32) {
        (self.awake_memories()).for_each(|memory| memory.line.scale(gain));
    }

    pub fn sleep(&mut self) {
        for memory in self.awake_memories() {
            memory.line.clear();
            memory.vigil = Vigil::default();
        }
    }

    fn awake_memories(&mut self) -> impl Iterator<Item = &mut Memory> {
        self.memories.iter_mut().filter(|it| it.vigil.is_awake())
    }

    fn lay_paths(&mut self, space: &Space) {
        let chunks = change_chunks(self.is_awake(), self.rate_hz);
        if self.paths.is_free(chunks) {
            (self.paths).change_to(Paths::new(self.place, space, self.rate_hz), chunks);
            self.is_outdated = false;
        }
    }
}

/// The side of a stereo sound goes straight to each pair, and off no wall.
#[inline(always)]
fn gather<S: Simd>(simd: S, [mid, side]: &[Memory; 2], paths: &Paths, sums: &mut Arrivals) {
    let mid = mid.line.past();
    for index in 0..MICROPHONE_COUNT {
        mid.add_to(simd, &[paths.straight[index]], &mut sums.straight[index]);
        mid.add_to(simd, &paths.reflected[index], &mut sums.reflected[index]);
    }
    if side.vigil.is_awake() {
        let side = side.line.past();
        for (index, sign) in [1.0, -1.0, 1.0, -1.0].into_iter().enumerate() {
            let mut tap = paths.straight[index];
            tap.gain *= sign;
            side.add_to(simd, &[tap], &mut sums.straight[index]);
        }
    }
}
