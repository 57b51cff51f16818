//! The tail of a gated room: echoes of nearly one level that stop together.
//!
//! It is a fixed response and no real gate, so every hit gets the same length whatever its strength
//! and whatever else is playing. The echoes are velvet noise (Järveläinen and Karjalainen, 2007):
//! one at a random time in each of many equal spans, with a random sign.

use fearless_simd::Simd;

use super::change::{Crossfade, across_chunk, change_chunks};
use super::line::{DelayLine, Tap, Vigil};
use super::space::{Kind, LONGEST_GATE_SECONDS, Space};
use crate::parts::chunk::Chunk;
use crate::parts::noise::draw;
use crate::parts::ramp::Ramp;

/// On each side. The diffusers before it fill the gaps between them.
const ECHOES: usize = 96;

/// The last echoes are this much weaker than the first, as in a room that is heavily compressed.
const DROOP: f64 = 0.45;

pub struct GatedTail {
    rate_hz: f64,
    lines: [DelayLine; 2],
    taps: Crossfade<[[Tap; ECHOES]; 2]>,
    feed: Ramp,
    /// Whether the room has changed since it was built.
    pub is_outdated: bool,
    vigil: Vigil,
}

impl GatedTail {
    pub fn new(rate_hz: f64) -> Self {
        Self {
            rate_hz,
            lines: std::array::from_fn(|_| DelayLine::new(LONGEST_GATE_SECONDS, rate_hz)),
            taps: Crossfade::new([[Tap::default(); ECHOES]; 2]),
            feed: Ramp::default(),
            is_outdated: true,
            vigil: Vigil::default(),
        }
    }

    pub fn is_awake(&self) -> bool {
        self.vigil.is_awake()
    }

    /// Returns two unrelated versions of the tail, unless it is asleep.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        feed: &[Chunk; 2],
        space: &Space,
        glide_chunks: u32,
    ) -> Option<[Chunk; 2]> {
        if self.is_outdated {
            self.build(space, glide_chunks);
        }
        if self.feed.is_settled_at(0.0) && !self.is_awake() {
            return None;
        }
        let gain = across_chunk(&mut self.feed);
        let feed = [feed[0] * gain, feed[1] * gain];
        for (chunk, taps) in feed.iter().zip(&self.taps.now) {
            self.vigil.hear(chunk, taps[ECHOES - 1].delay_samples);
        }
        if !self.is_awake() {
            return None;
        }
        let mut tails = [Chunk::SILENCE; 2];
        for (side, tail) in tails.iter_mut().enumerate() {
            self.lines[side]
                .past()
                .add_to(simd, &self.taps.now[side], tail);
        }
        if let Some((old, share)) = self.taps.fading() {
            for (side, tail) in tails.iter_mut().enumerate() {
                let mut before = Chunk::SILENCE;
                self.lines[side]
                    .past()
                    .add_to(simd, &old[side], &mut before);
                *tail = *tail + (before - *tail) * share;
            }
        }
        self.lines[0].push(feed[0]);
        self.lines[1].push(feed[1]);
        if self.vigil.runs_out() {
            self.clear();
        }
        Some(tails)
    }

    pub fn scale(&mut self, gain: f32) {
        if self.is_awake() {
            self.lines.iter_mut().for_each(|line| line.scale(gain));
        }
    }

    pub fn sleep(&mut self) {
        self.feed = Ramp::settled(self.feed.target());
        if std::mem::take(&mut self.vigil).is_awake() {
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.lines.iter_mut().for_each(DelayLine::clear);
        self.taps.finish();
    }

    /// Even if this is asleep, its feed may be in the middle of a sound, and so glides.
    fn build(&mut self, space: &Space, glide_chunks: u32) {
        let chunks = change_chunks(self.is_awake(), self.rate_hz);
        if !self.taps.is_free(chunks) {
            return;
        }
        self.is_outdated = false;
        if space.kind != Kind::Gated {
            return self.feed.glide_to(0.0, glide_chunks);
        }
        let echo = |side: u64, index: usize| {
            let bits = draw(side, index as u64);
            let share = (index as f64 + f64::from(bits as u16) / 65_536.0) / ECHOES as f64;
            let gain = (1.0 - DROOP * share).copysign(bits.cast_signed() as f64);
            Tap::new(share * space.decay_seconds, gain, self.rate_hz)
        };
        let taps = [0, 1].map(|side| std::array::from_fn(|index| echo(side, index)));
        let power: f32 = taps[0].iter().map(|tap: &Tap| tap.gain * tap.gain).sum();
        self.taps.change_to(taps, chunks);
        (self.feed).glide_to(space.tail_gain as f32 / power.sqrt(), glide_chunks);
    }
}
