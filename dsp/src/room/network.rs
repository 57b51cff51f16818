//! The late sound of a room or a plate: a feedback delay network (Jot and Chaigne, 1991) of 16
//! lines, mixed by a Hadamard matrix, with a loss for each of three bands.

use fearless_simd::prelude::*;

use super::change::{Crossfade, across_chunk, change_chunks};
use super::line::{DelayLine, Tap, Vigil};
use super::space::{Kind, LARGEST_LINE_SCALE, Space};
use crate::parts::TIME_CONSTANTS_PER_T60;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::filter::{Biquad, Section};
use crate::parts::ramp::Ramp;

const LINES: usize = 16;

/// In a studio. They are unevenly spaced, so that few echoes coincide.
const DELAYS_MS: [f64; LINES] = [
    7.13, 8.87, 10.31, 12.43, 14.09, 16.67, 18.53, 21.37, 23.71, 26.93, 29.27, 32.51, 35.03, 38.69,
    41.41, 44.87,
];

/// The sign with which each line is fed. It is like no row of the matrix, so that every output
/// gets a share of the first pass.
const FEED_SIGNS: [f32; LINES] = [
    1.0, 1.0, 1.0, -1.0, 1.0, -1.0, -1.0, -1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -1.0, 1.0,
];

/// The rows of the matrix that are heard.
const OUTPUT_ROWS: [usize; 4] = [5, 10, 3, 12];

/// One over the square root of [`LINES`], which makes the matrix lossless.
const MIXING_GAIN: f64 = 0.25;

/// Only the longest lines are filtered. A sound spends this share of its time in them, so they do
/// that much more, for half of the cost.
const FILTERED_LINES: usize = 8;
const FILTERED_SHARE: f64 = 0.714;

/// Where the lows' and the highs' decay take over from the middle's.
const LOW_HZ: f64 = 300.0;
const HIGH_HZ: f64 = 6_000.0;

pub struct Network {
    rate_hz: f64,
    lines: [DelayLine; LINES],
    /// Room for what comes out of them during a chunk.
    ends: [Chunk; LINES],
    /// Each line's length, with its loss in the middle band.
    taps: Crossfade<[Tap; LINES]>,
    /// What the other bands lose or keep beyond that.
    losses: Crossfade<[Biquad; FILTERED_LINES]>,
    feed: Ramp,
    /// Whether the room has changed since it was built.
    pub is_outdated: bool,
    vigil: Vigil,
}

impl Network {
    pub fn new(rate_hz: f64) -> Self {
        Self {
            rate_hz,
            lines: DELAYS_MS.map(|ms| DelayLine::new(ms / 1e3 * LARGEST_LINE_SCALE, rate_hz)),
            ends: [Chunk::SILENCE; LINES],
            taps: Crossfade::new([Tap::default(); LINES]),
            losses: Default::default(),
            feed: Ramp::default(),
            is_outdated: true,
            vigil: Vigil::default(),
        }
    }

    pub fn is_awake(&self) -> bool {
        self.vigil.is_awake()
    }

    /// Returns four unrelated versions of the tail, unless it is asleep.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        feed: &[Chunk; 2],
        space: &Space,
        glide_chunks: u32,
    ) -> Option<[Chunk; 4]> {
        if self.is_outdated {
            self.build(space, glide_chunks);
        }
        let (gain, reach_samples) = (
            across_chunk(&mut self.feed),
            self.taps.now[LINES - 1].delay_samples,
        );
        let feed = [feed[0] * gain, feed[1] * gain];
        self.vigil.hear(&feed[0], reach_samples);
        self.vigil.hear(&feed[1], reach_samples);
        if !self.is_awake() {
            return None;
        }
        let ends = &mut self.ends;
        for (index, end) in ends.iter_mut().enumerate() {
            *end = self.lines[index].past().read(self.taps.now[index]);
        }
        if let Some((old, share)) = self.taps.fading() {
            for (index, end) in ends.iter_mut().enumerate() {
                *end = *end + (self.lines[index].past().read(old[index]) - *end) * share;
            }
        }
        if let Some(longest) = ends.last_chunk_mut() {
            self.losses.filter(simd, longest);
        }
        mix(simd, ends);
        for (index, line) in self.lines.iter_mut().enumerate() {
            line.push(ends[index] + feed[index % 2] * FEED_SIGNS[index]);
        }
        self.vigil.hear(&ends[OUTPUT_ROWS[0]], reach_samples);
        if self.vigil.runs_out() {
            self.clear();
        }
        let [a, b, c, d] = OUTPUT_ROWS;
        Some([self.ends[a], self.ends[b], self.ends[c], self.ends[d]])
    }

    pub fn scale(&mut self, gain: f32) {
        if self.is_awake() {
            self.lines.iter_mut().for_each(|line| line.scale(gain));
            self.losses.scale(gain);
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
        self.losses.clear();
        self.taps.finish();
    }

    /// Even if this is asleep, its feed may be in the middle of a sound, and so glides.
    fn build(&mut self, space: &Space, glide_chunks: u32) {
        let chunks = change_chunks(self.is_awake(), self.rate_hz);
        if !self.taps.is_free(chunks) {
            return;
        }
        self.is_outdated = false;
        if space.kind == Kind::Gated {
            return self.feed.glide_to(0.0, glide_chunks);
        }
        let kept = |line: usize, ratio: f64| {
            let seconds = DELAYS_MS[line] / 1e3 * space.line_scale;
            (-TIME_CONSTANTS_PER_T60 * seconds / (space.decay_seconds * ratio)).exp()
        };
        let taps = std::array::from_fn(|line| {
            let seconds = DELAYS_MS[line] / 1e3 * space.line_scale;
            Tap::new(seconds, kept(line, 1.0) * MIXING_GAIN, self.rate_hz)
        });
        let shelves = std::array::from_fn(|place| {
            let line = LINES - FILTERED_LINES + place;
            let beyond = |ratio| (kept(line, ratio) / kept(line, 1.0)).powf(FILTERED_SHARE.recip());
            Section::shelves(
                LOW_HZ,
                beyond(space.low_ratio),
                HIGH_HZ,
                beyond(space.high_ratio),
            )
        });
        let kept_power = (0..LINES).map(|line| kept(line, 1.0).powi(2)).sum::<f64>() / LINES as f64;
        self.losses.retune(shelves, self.rate_hz, chunks);
        self.taps.change_to(taps, chunks);
        // An output's energy is the sum of a geometric series, with a term for each pass.
        let feed = space.tail_gain * ((1.0 - kept_power) / kept_power).sqrt();
        self.feed.glide_to(feed as f32, glide_chunks);
    }
}

/// The fast Walsh–Hadamard transform, across the lines. It takes the processor's own width, since
/// sixteen of anything wider do not fit its registers.
#[inline(always)]
fn mix<S: Simd>(simd: S, chunks: &mut [Chunk; LINES]) {
    let width = S::f32s::LEN;
    for at in 0..CHUNK / width {
        let mut rows = [S::f32s::splat(simd, 0.0); LINES];
        for (row, chunk) in rows.iter_mut().zip(&*chunks) {
            *row = S::f32s::from_slice(simd, &chunk.0[at * width..][..width]);
        }
        for _ in 0..LINES.ilog2() {
            let before = rows;
            for pair in 0..LINES / 2 {
                rows[pair] = before[2 * pair] + before[2 * pair + 1];
                rows[pair + LINES / 2] = before[2 * pair] - before[2 * pair + 1];
            }
        }
        for (row, chunk) in rows.iter().zip(&mut *chunks) {
            row.store_slice(&mut chunk.0[at * width..][..width]);
        }
    }
}
