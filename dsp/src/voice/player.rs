//! A voice of any family, with its last hit cut cleanly and its pitch free to bend.

use super::family::{Family, Felt, Prepared, Touch, Voice};
use super::varispeed::Varispeed;
use crate::hit::{Hit, SAMPLE_RATES_HZ, Width};
use crate::parts::envelope::smooth_step;

/// How long a new hit takes to cut the last one. The new attack hides it.
const CUT_SECONDS: f64 = 0.003;

/// Plays the sounds of one family. Only [`Self::new`] allocates.
pub struct Player {
    family: Family,
    voice: Box<dyn Voice>,
    varispeed: Varispeed,
    /// The faded end of the hit before, of which `cut_played` samples have been mixed in.
    cut: Ending,
    cut_played: usize,
    /// Where the next cut is rendered while this one is still being read.
    next_cut: Ending,
    /// The size that neither this hit nor the cut one exceeds alone.
    cut_ceiling: f32,
}

#[derive(Clone, Default)]
struct Ending {
    mid: Box<[f32]>,
    side: Box<[f32]>,
    width: Width,
}

impl Player {
    /// A silent player. A rate outside [`SAMPLE_RATES_HZ`] is moved into it.
    pub fn new(family: Family, sample_rate_hz: f64) -> Self {
        let rate_hz = sample_rate_hz
            .max(*SAMPLE_RATES_HZ.start())
            .min(*SAMPLE_RATES_HZ.end());
        let silence: Box<[f32]> = vec![0.0; (CUT_SECONDS * rate_hz) as usize].into();
        let cut = Ending {
            mid: silence.clone(),
            side: silence,
            width: Width::Mono,
        };
        Self {
            family,
            voice: family.new_voice(rate_hz),
            varispeed: Varispeed::default(),
            cut_played: cut.mid.len(),
            next_cut: cut.clone(),
            cut,
            cut_ceiling: 1.0,
        }
    }

    /// The sounds that it plays.
    pub fn family(&self) -> Family {
        self.family
    }

    /// Starts a hit at the next sample. A lasting body takes it on top of its ring, and any other
    /// voice is cut first.
    pub fn strike(&mut self, prepared: &mut Prepared, hit: &Hit<'_>) {
        if !self.family.is_lasting() || !self.voice.is_sounding() {
            self.cut();
        }
        self.cut_ceiling = self.cut_ceiling.max(hit.velocity.min(1.0) as f32);
        self.varispeed.straighten();
        self.voice.strike(prepared, hit);
    }

    /// Fades whatever is sounding in 3 ms, and leaves the voice at rest for a hit.
    pub fn cut(&mut self) {
        if self.voice.is_sounding() {
            let mut cut = std::mem::take(&mut self.next_cut);
            cut.width = self.render(&mut cut.mid, &mut cut.side);
            let sizes = cut.mid.iter().map(|sample| sample.abs());
            self.cut_ceiling = sizes.fold(f32::MIN_POSITIVE, f32::max);
            let step = (cut.mid.len() as f32).recip();
            for (index, (mid, side)) in cut.mid.iter_mut().zip(&mut cut.side).enumerate() {
                let gain = smooth_step(1.0 - index as f32 * step);
                (*mid, *side) = (*mid * gain, *side * gain);
            }
            self.next_cut = std::mem::replace(&mut self.cut, cut);
            self.cut_played = 0;
            self.voice.reset();
        }
        self.varispeed = Varispeed::default();
    }

    /// Passes on a pedal or a hand, for the hit that rings.
    pub fn touch(&mut self, touch: Touch) -> Felt {
        self.voice.touch(touch)
    }

    /// Whether the hit that rings goes on until its key comes up, even on a pad that is not gated.
    pub fn awaits_lift(&self) -> bool {
        self.voice.awaits_lift()
    }

    /// Slides the hit that rings to `semitones` from where it started, in a number of samples.
    pub fn glide(&mut self, semitones: f32, samples: u32) {
        self.varispeed.glide.glide_to(semitones, samples);
    }

    /// Like [`Self::glide`], and on top of it, for a wheel.
    pub fn bend(&mut self, semitones: f32, samples: u32) {
        self.varispeed.bend.glide_to(semitones, samples);
    }

    /// Whether the hit that rings has been bent, and so may last longer than its model allows.
    pub fn is_bent(&self) -> bool {
        self.varispeed.is_engaged()
    }

    /// Overwrites `mid` with the next samples, and `side`, which is as long, if they are in stereo.
    /// Left is their sum, and right their difference.
    pub fn render(&mut self, mid: &mut [f32], side: &mut [f32]) -> Width {
        let mut width = self.varispeed.render(&mut *self.voice, mid, side);
        let count = (self.cut.mid.len() - self.cut_played).min(mid.len());
        if count > 0 && self.cut.width > width {
            side.fill(0.0);
            width = self.cut.width;
        }
        for (index, played) in (self.cut_played..self.cut_played + count).enumerate() {
            // The old hit takes only the room that the new one leaves, so a roll is no louder.
            let room = (1.0 - mid[index].abs() / self.cut_ceiling).max(0.0);
            mid[index] += self.cut.mid[played] * room;
            if self.cut.width == Width::Stereo {
                side[index] += self.cut.side[played] * room;
            }
        }
        self.cut_played += count;
        width
    }

    /// False only once every later sample is exactly 0.
    pub fn is_sounding(&self) -> bool {
        self.voice.is_sounding()
            || self.cut_played < self.cut.mid.len()
            || self.varispeed.holds_sound()
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        self.voice.reset();
        self.varispeed = Varispeed::default();
        self.cut_played = self.cut.mid.len();
    }
}
