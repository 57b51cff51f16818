//! The kit's echo: a stereo delay in time with the host, whose repeats thin out and darken.

use fearless_simd::{Level, Simd, dispatch};

use crate::kit::{ECHO_BEATS, KitKnob, Values};
use crate::parts::envelope::NEGLIGIBLE;
use crate::parts::filter::Section;
use crate::parts::ramp::Ramp;
use crate::parts::svf::{Frame, Svf};

/// A time that is longer than this at the host's tempo is halved until it fits.
const LONGEST_SECONDS: f64 = 2.0;

/// Feedback is held down so that repeats fall by 60 dB in no longer than this.
const LONGEST_T60_SECONDS: f64 = 12.0;

/// −100 dB, below which the repeats are over.
const ASLEEP_LEVEL: f32 = 1e-5;

/// The longest that the echo sounds after its input has ended: a fall from 24 dB over full scale to
/// silence, and the last repeat.
pub const ECHO_TAIL_SECONDS: f64 = 27.0;

/// Keeps a kick's repeats from muddying the next kick.
const LOW_CUT_HZ: f64 = 120.0;

/// A new time is crossfaded to, which bends no pitch.
const CHANGE_SECONDS: f64 = 0.04;

/// Far below hearing. Going into the filters as a buzz, it keeps their states out of denormals.
const TRACE: f32 = 1e-15;

/// Samples that are worked on at a time. No delay is shorter.
const BATCH: usize = 64;

pub struct Echo {
    simd: Level,
    rate_hz: f64,
    /// Left and right.
    line: Box<[[f32; 2]]>,
    /// Samples written since it woke. Nothing older is read, so the line is never cleared.
    written: usize,
    /// `written` just after the last audible sample.
    last_heard: usize,
    is_awake: bool,
    delay: usize,
    /// The delay that is being faded from, and its share.
    old_delay: usize,
    old_share: Ramp,
    feedback: Ramp,
    width: Ramp,
    tone_hz: f64,
    filters: [Svf; 2],
}

impl Echo {
    /// Only this allocates.
    pub fn new(simd: Level, rate_hz: f64) -> Self {
        let length = ((LONGEST_SECONDS * rate_hz) as usize + BATCH).next_power_of_two();
        Self {
            simd,
            rate_hz,
            line: vec![[0.0; 2]; length].into(),
            written: 0,
            last_heard: 0,
            is_awake: false,
            delay: BATCH,
            old_delay: BATCH,
            old_share: Ramp::default(),
            feedback: Ramp::default(),
            width: Ramp::default(),
            tone_hz: 0.0,
            filters: Default::default(),
        }
    }

    pub fn is_awake(&self) -> bool {
        self.is_awake
    }

    /// Follows the knobs and the tempo, and wakes if it was asleep.
    pub fn follow(&mut self, knobs: &Values<KitKnob>, tempo_bpm: f64) {
        let was_awake = std::mem::replace(&mut self.is_awake, true);
        let glide = if was_awake {
            (CHANGE_SECONDS * self.rate_hz) as u32
        } else {
            0
        };
        let mut seconds = ECHO_BEATS[knobs[KitKnob::EchoTime] as usize] * 60.0 / tempo_bpm;
        while seconds > LONGEST_SECONDS {
            seconds /= 2.0;
        }
        let delay = ((seconds * self.rate_hz).round() as usize).max(BATCH);
        if delay != self.delay && self.old_share.is_settled() {
            (self.old_delay, self.delay) = (self.delay, delay);
            self.old_share = Ramp::settled(1.0);
            self.old_share.glide_to(0.0, glide);
        }
        let most_feedback = 1e-3_f64.powf(seconds / LONGEST_T60_SECONDS);
        let feedback = (knobs[KitKnob::EchoFeedback] / 100.0).min(most_feedback);
        self.feedback.glide_to(feedback as f32, glide);
        (self.width).glide_to(knobs[KitKnob::EchoWidth] as f32 / 100.0, glide);
        if self.tone_hz != knobs[KitKnob::EchoTone] {
            self.tone_hz = knobs[KitKnob::EchoTone];
            self.filters[0].set(Section::high_pass(LOW_CUT_HZ), self.rate_hz);
            self.filters[1].set(Section::low_pass(self.tone_hz), self.rate_hz);
        }
    }

    /// Whether every repeat that is still to come is inaudible.
    pub fn is_spent(&self) -> bool {
        self.old_share.is_settled() && self.written - self.last_heard > self.delay
    }

    pub fn sleep(&mut self) {
        (self.is_awake, self.written, self.last_heard) = (false, 0, 0);
        self.old_share = Ramp::default();
        self.filters.iter_mut().for_each(Svf::forget);
    }

    /// Multiplies the repeats that are still to come.
    pub fn scale(&mut self, gain: f32) {
        self.filters
            .iter_mut()
            .for_each(|filter| filter.scale(gain));
        let mask = self.line.len() - 1;
        for place in self.written.saturating_sub(mask)..self.written {
            self.line[place & mask] = self.line[place & mask].map(|sample| sample * gain);
        }
    }

    /// Replaces what is sent to it with its repeats.
    pub fn process(&mut self, left: &mut [f32], right: &mut [f32]) {
        for (left, right) in left.chunks_mut(BATCH).zip(right.chunks_mut(BATCH)) {
            dispatch!(self.simd, simd => self.run(simd, left, right));
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, left: &mut [f32], right: &mut [f32]) {
        let mask = self.line.len() - 1;
        let mut frames = [Frame::default(); BATCH];
        let frames = &mut frames[..left.len()];
        for (index, frame) in frames.iter_mut().enumerate() {
            let read = |delay: usize| {
                let place = (self.written + index).checked_sub(delay);
                place.map_or([0.0; 2], |place| self.line[place & mask])
            };
            let mut repeat = read(self.delay);
            if !self.old_share.is_settled() {
                let (old, share) = (read(self.old_delay), self.old_share.next());
                repeat = [0, 1].map(|side| repeat[side] + (old[side] - repeat[side]) * share);
            }
            let (feedback, width) = (self.feedback.next(), self.width.next());
            // At full width the send enters on the left, and each repeat changes sides.
            let crossing = (repeat[1] - repeat[0]) * width;
            let moved = right[index] * width * 0.5;
            let into_left =
                left[index] * (1.0 - 0.5 * width) + moved + (repeat[0] + crossing) * feedback;
            let into_right = right[index] - 2.0 * moved + (repeat[1] - crossing) * feedback;
            let trace = if (self.written + index).is_multiple_of(2) {
                TRACE
            } else {
                -TRACE
            };
            *frame = [into_left, into_right, into_left, into_right].map(|it| it + trace);
            [left[index], right[index]] = repeat;
        }
        Svf::cascade(simd, &mut self.filters, frames);
        for &[left, right, ..] in &*frames {
            let size = left.abs() + right.abs();
            let is_sound = (NEGLIGIBLE..f32::INFINITY).contains(&size);
            self.line[self.written & mask] = if is_sound { [left, right] } else { [0.0; 2] };
            self.written += 1;
            if is_sound && size > ASLEEP_LEVEL {
                self.last_heard = self.written;
            }
        }
    }
}
