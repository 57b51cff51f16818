//! The whole room: what the pads send to it, its clock, and when it sleeps.

use fearless_simd::{Level, Simd, dispatch};

use super::change::{across_chunk, change_chunks};
use super::pairs::Pairs;
use super::paths::{MICROPHONE_COUNT, Place};
use super::seat::{Arrivals, Seat};
use super::space::Space;
use super::tail::Tail;
use crate::hit::Width;
use crate::kit::{KitKnob, PAD_COUNT, Values};
use crate::parts::chunk::{CHUNK, Chunk, Run};
use crate::parts::level::peak;
use crate::parts::places_of;
use crate::parts::ramp::Ramp;

/// How long a hush takes.
const HUSH_SECONDS: f64 = 0.004;

/// What has happened since the last hit.
#[derive(Clone, Copy, PartialEq)]
enum Since {
    Nothing,
    /// Another kit has come, so the old one's tails keep their room.
    Replacement,
    /// All sound has been stopped, so nothing is let in.
    Hush,
}

/// Only [`Self::new`] allocates.
pub struct Room {
    simd: Level,
    rate_hz: f64,
    knobs: Values<KitKnob>,
    /// Whether any of them has yet to be taken up.
    is_outdated: bool,
    space: Space,
    since: Since,
    /// Each pad's mid and side.
    sent: Box<[[Run; 2]]>,
    /// A bit for each pad that has sound in `sent`: in its mid or its side, and in its side.
    senders: u64,
    stereo_senders: u64,
    /// A bit for each pad whose seat is awake.
    seated: u64,
    seats: Box<[Seat]>,
    tail: Tail,
    pairs: Pairs,
    /// It falls from 1 to 0 during a hush.
    hush: Option<Ramp>,
    /// What each microphone gives during this chunk.
    heard: [Chunk; MICROPHONE_COUNT],
    is_running: bool,
}

impl Room {
    pub fn new(simd: Level, rate_hz: f64) -> Self {
        Self {
            simd,
            rate_hz,
            knobs: Values::default(),
            is_outdated: true,
            space: Space::of(&Values::default()),
            since: Since::Nothing,
            sent: vec![[Run::SILENCE; 2]; PAD_COUNT].into(),
            senders: 0,
            stereo_senders: 0,
            seated: 0,
            seats: (0..PAD_COUNT).map(|_| Seat::new(rate_hz)).collect(),
            tail: Tail::new(rate_hz),
            pairs: Pairs::new(rate_hz),
            hush: None,
            heard: [Chunk::SILENCE; MICROPHONE_COUNT],
            is_running: false,
        }
    }

    pub fn is_awake(&self) -> bool {
        self.is_running || self.senders != 0
    }

    /// Takes the kit's knobs, for the next chunk.
    pub fn follow(&mut self, knobs: &Values<KitKnob>) {
        (self.knobs, self.is_outdated) = (*knobs, true);
    }

    /// Stays as it is until the next hit, whatever the knobs say.
    pub fn hold(&mut self) {
        if self.since == Since::Nothing {
            self.since = Since::Replacement;
        }
    }

    /// Fades out, and lets nothing in until the next hit.
    pub fn hush(&mut self) {
        self.since = Since::Hush;
        if self.is_running && self.hush.is_none() {
            let chunks = (HUSH_SECONDS * self.rate_hz / CHUNK as f64).ceil() as u32;
            self.hush.insert(Ramp::settled(1.0)).glide_to(0.0, chunks);
        }
    }

    /// A pad has been struck. That hides the end of a hush, which would swallow its attack.
    pub fn strike(&mut self) {
        if self.hush.is_some() {
            self.sleep();
        }
        self.since = Since::Nothing;
    }

    pub fn move_pad(&mut self, pad: usize, place: Place) {
        self.seats[pad].move_to(place);
    }

    /// What a pad's mid is added to and, in stereo, its side.
    pub fn send(&mut self, pad: usize, width: Width) -> &mut [Run] {
        self.senders |= 1 << pad;
        self.stereo_senders |= u64::from(width == Width::Stereo) << pad;
        &mut self.sent[pad][..=width as usize]
    }

    /// Multiplies all the sound that is still to come.
    pub fn scale(&mut self, gain: f32) {
        self.seats.iter_mut().for_each(|seat| seat.scale(gain));
        self.tail.scale(gain);
        self.pairs.scale(gain);
        self.heard = self.heard.map(|chunk| chunk * gain);
        for pad in places_of(self.senders) {
            (self.sent[pad].iter_mut().flat_map(|run| &mut run.0))
                .for_each(|sample| *sample *= gain);
        }
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        self.sleep();
        places_of(self.senders).for_each(|pad| self.sent[pad] = [Run::SILENCE; 2]);
        (self.senders, self.stereo_senders) = (0, 0);
    }

    /// Takes what has been sent over a part of the run, and overwrites that part of each pair's
    /// output.
    pub fn process(&mut self, part: std::ops::Range<usize>, outputs: &mut [[Run; 2]; 2]) {
        let mut start = part.start;
        while start < part.end {
            let (chunk, offset) = (start / CHUNK, start % CHUNK);
            let count = (CHUNK - offset).min(part.end - start);
            for (out, heard) in (outputs.iter_mut().flatten()).zip(&self.heard) {
                out.0[start..start + count].copy_from_slice(&heard.0[offset..offset + count]);
            }
            start += count;
            if offset + count == CHUNK {
                dispatch!(self.simd, simd => self.step(simd, chunk));
            }
        }
        // Silence that was sent must not keep it awake, since blocks decide how much of that comes.
        let waiting = start - start % CHUNK..start;
        if waiting.is_empty() {
            self.senders = 0;
        }
        for pad in places_of(self.senders) {
            if (self.sent[pad].iter()).all(|side| peak(&side.0[waiting.clone()]) == 0.0) {
                self.senders &= !(1 << pad);
            }
        }
        self.stereo_senders &= self.senders;
    }

    /// Takes in a chunk of the run, and works out the next.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, chunk: usize) {
        if self.is_outdated && self.since == Since::Nothing {
            self.take_up_knobs();
        }
        let mut arrivals = Arrivals::SILENCE;
        for pad in places_of(self.senders | self.seated) {
            let ([mid, side], seat) = (&mut self.sent[pad], &mut self.seats[pad]);
            let mut mid = take_chunk(mid, chunk);
            let mut side = (self.stereo_senders >> pad & 1 == 1).then(|| take_chunk(side, chunk));
            if self.since == Since::Hush {
                (mid, side) = (Chunk::SILENCE, None);
            }
            seat.step(simd, mid, side, &self.space, &mut arrivals);
            self.seated = self.seated & !(1 << pad) | u64::from(seat.is_awake()) << pad;
        }
        let glide_chunks = change_chunks(self.is_running, self.rate_hz);
        self.is_running |= self.seated != 0;
        if !self.is_running {
            return;
        }
        let [mid, side] = arrivals.feed;
        let late = self
            .tail
            .step(simd, [mid + side, mid - side], &self.space, glide_chunks);
        self.pairs.hear(simd, &arrivals, &late, &mut self.heard);
        let mut is_over = self.seated == 0 && !self.tail.is_awake() && !self.pairs.is_awake();
        if let Some(hush) = &mut self.hush {
            is_over |= hush.is_settled();
            let gain = across_chunk(hush);
            for chunk in &mut self.heard {
                *chunk = *chunk * gain;
            }
        }
        if is_over {
            self.sleep();
        }
    }

    fn take_up_knobs(&mut self) {
        let space = Space::of(&self.knobs);
        if std::mem::replace(&mut self.space, space) != space {
            (self.seats.iter_mut()).for_each(|seat| seat.is_outdated = true);
            self.tail.outdate();
        }
        let chunks = change_chunks(self.is_running, self.rate_hz);
        self.is_outdated = !self.pairs.follow(&self.knobs, &space, chunks);
    }

    fn sleep(&mut self) {
        if !std::mem::take(&mut self.is_running) {
            return;
        }
        self.seats.iter_mut().for_each(Seat::sleep);
        self.tail.sleep();
        self.pairs.sleep();
        (self.seated, self.hush) = (0, None);
        // Glides that were under way end before it wakes.
        (self.heard, self.is_outdated) = ([Chunk::SILENCE; MICROPHONE_COUNT], true);
    }
}

#[inline(always)]
fn take_chunk(run: &mut Run, place: usize) -> Chunk {
    Chunk(std::mem::take(&mut run.0.as_chunks_mut().0[place]))
}
