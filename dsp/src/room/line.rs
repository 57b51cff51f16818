//! A delay line that is written and read a chunk at a time, and the watch that puts it to sleep.

use fearless_simd::{f32x16, prelude::*};

use crate::parts::aligned::Aligned;
use crate::parts::chunk::{CHUNK, Chunk, WIDE};
use crate::parts::level::peak;

/// What a line keeps. Less would turn denormal, and more is no sound.
const KEPT: std::ops::Range<f32> = 1e-14..1e6;

/// −110 dB, below which a sound in the room is over.
const ASLEEP_LEVEL: f32 = 3e-6;

/// One delayed copy of a line's sound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tap {
    pub delay_samples: u32,
    pub gain: f32,
}

impl Tap {
    /// A delay is at least a chunk.
    pub fn new(seconds: f64, gain: f64, rate_hz: f64) -> Self {
        Self {
            delay_samples: ((seconds * rate_hz).round() as u32).max(CHUNK as u32),
            gain: gain as f32,
        }
    }
}

pub struct DelayLine {
    /// A ring, followed by a copy of its first chunk, so that no read has to wrap.
    samples: Aligned<f32>,
    mask: u32,
    next: u32,
}

impl DelayLine {
    /// Only this allocates.
    pub fn new(longest_seconds: f64, rate_hz: f64) -> Self {
        let length = ((longest_seconds * rate_hz) as usize + CHUNK).next_power_of_two();
        Self {
            samples: Aligned::zeros(length + CHUNK),
            mask: length as u32 - 1,
            next: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, chunk: Chunk) {
        let chunk = chunk.map(|it| if KEPT.contains(&it.abs()) { it } else { 0.0 });
        self.samples[self.next as usize..][..CHUNK].copy_from_slice(&chunk.0);
        if self.next == 0 {
            self.samples[self.mask as usize + 1..].copy_from_slice(&chunk.0);
        }
        self.next = (self.next + CHUNK as u32) & self.mask;
    }

    #[inline(always)]
    pub fn past(&self) -> Past<'_> {
        Past {
            samples: &self.samples[..self.mask as usize + CHUNK],
            mask: self.mask,
            next: self.next,
        }
    }

    pub fn scale(&mut self, gain: f32) {
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }
}

/// A line's sound, as taps give it during the chunk that will be pushed next. It stays in registers
/// through many of them, where the line's own fields would be fetched and checked for each.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    samples: &'a [f32],
    mask: u32,
    next: u32,
}

impl<'a> Past<'a> {
    #[inline(always)]
    pub fn read(self, tap: Tap) -> Chunk {
        let mut chunk = Chunk::SILENCE;
        chunk.0.copy_from_slice(self.delayed(tap));
        chunk * tap.gain
    }

    /// Adds what several give.
    #[inline(always)]
    pub fn add_to<S: Simd>(self, simd: S, taps: &[Tap], sum: &mut Chunk) {
        let (early, late) = sum.0.split_at_mut(WIDE);
        let mut sums = [
            f32x16::from_slice(simd, early),
            f32x16::from_slice(simd, late),
        ];
        for &tap in taps {
            for (sum, samples) in sums.iter_mut().zip(self.delayed(tap).as_chunks().0) {
                *sum = f32x16::load_array_ref(simd, samples).mul_add(tap.gain, *sum);
            }
        }
        sums[0].store_slice(early);
        sums[1].store_slice(late);
    }

    #[inline(always)]
    fn delayed(self, tap: Tap) -> &'a [f32] {
        let start = self.next.wrapping_sub(tap.delay_samples) as usize & self.mask as usize;
        &self.samples[start..start + CHUNK]
    }
}

/// Keeps something awake for as long as an audible sound may be on its way through it.
#[derive(Clone, Copy, Default)]
pub struct Vigil {
    samples_left: u32,
}

impl Vigil {
    pub fn is_awake(self) -> bool {
        self.samples_left > 0
    }

    /// If the chunk is audible, stays awake for at least `reach_samples` after it.
    #[inline(always)]
    pub fn hear(&mut self, chunk: &Chunk, reach_samples: u32) {
        if is_audible(chunk) {
            self.samples_left = self.samples_left.max(reach_samples + 2 * CHUNK as u32);
        }
    }

    /// Lets a chunk pass, and says whether that was the last.
    pub fn runs_out(&mut self) -> bool {
        let was_awake = self.is_awake();
        self.samples_left = self.samples_left.saturating_sub(CHUNK as u32);
        was_awake && !self.is_awake()
    }
}

#[inline(always)]
pub fn is_audible(chunk: &Chunk) -> bool {
    peak(&chunk.0) > ASLEEP_LEVEL
}
