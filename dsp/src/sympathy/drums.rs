//! The drums of a kit, and the sound that passes between them.

use fearless_simd::{Level, dispatch};

use super::shaken::{LONGEST_T60_SECONDS, Shaken};
use crate::kit::PAD_COUNT;
use crate::parts::chunk::Run;
use crate::parts::level::{add, peak};
use crate::parts::places_of;
use crate::physical::Resonance;

/// The setting of the knob at which drums answer each other as those of a recorded kit do.
const NATURAL_PERCENT: f64 = 50.0;

/// Only [`Self::new`] allocates.
pub struct Sympathy {
    simd: Level,
    rate_hz: f64,
    /// One for each pad.
    drums: Box<[Shaken]>,
    /// The voices of every drum that shakes others, over this run.
    heard: Run,
    /// A bit for each pad that is in it.
    heard_pads: u64,
    is_sounding: bool,
    /// The gain on all that is shaken.
    level: f32,
    /// All sound has been stopped since the last hit.
    is_hushed: bool,
}

impl Sympathy {
    /// The longest that it sounds after the voices have ended.
    pub const TAIL_SECONDS: f64 = 2.0 * LONGEST_T60_SECONDS;

    pub fn new(simd: Level, rate_hz: f64) -> Self {
        Self {
            simd,
            rate_hz,
            drums: (0..PAD_COUNT).map(|_| Shaken::new()).collect(),
            heard: Run::SILENCE,
            heard_pads: 0,
            is_sounding: false,
            level: 0.0,
            is_hushed: false,
        }
    }

    pub fn set_amount(&mut self, percent: f64) {
        self.level = (percent / NATURAL_PERCENT).powi(2) as f32;
    }

    pub fn is_on(&self) -> bool {
        self.level > 0.0
    }

    pub fn is_awake(&self) -> bool {
        self.heard_pads != 0 || self.is_sounding
    }

    /// Makes a pad listen, as this drum.
    pub fn tune(&mut self, pad: usize, drum: &Resonance) {
        self.drums[pad].tune(drum, self.rate_hz);
    }

    /// Leaves a pad to ring out, since its drum has gone.
    pub fn dismiss(&mut self, pad: usize) {
        self.drums[pad].is_listening = false;
    }

    pub fn is_listening(&self, pad: usize) -> bool {
        self.drums[pad].is_listening
    }

    /// A pad has been struck, with this seed for its noise. Returns whether it shakes the others.
    pub fn strike(&mut self, pad: usize, seed: u64) -> bool {
        self.is_hushed = false;
        let shakes = self.is_on() && self.drums[pad].shakes_others();
        if shakes {
            for (place, drum) in (0..).zip(&mut self.drums) {
                drum.seed(seed.wrapping_add(place), self.rate_hz);
            }
        }
        shakes
    }

    /// Fades out over the next run, and hears nothing until the next hit.
    pub fn hush(&mut self) {
        self.is_hushed = true;
    }

    /// Takes in a pad's voices, which begin at `start` in the run.
    #[inline(always)]
    pub fn hear(&mut self, pad: usize, start: usize, voices: &[f32]) {
        let drum = &mut self.drums[pad];
        if self.level == 0.0 || self.is_hushed || !drum.shakes_others() || peak(voices) == 0.0 {
            return;
        }
        self.heard_pads |= 1 << pad;
        for sums in [&mut self.heard, &mut drum.own] {
            add(voices, &mut sums.0[start..]);
        }
    }

    /// Begins a run: works out every drum's sound from what was heard in the last.
    pub fn step(&mut self) {
        self.is_sounding = false;
        for drum in &mut self.drums {
            if drum.is_listening && self.heard_pads != 0 || drum.is_sounding {
                dispatch!(self.simd, simd => drum.step(simd, &self.heard, self.level));
                if self.is_hushed {
                    drum.fade_out();
                }
                self.is_sounding |= drum.is_sounding;
            }
        }
        self.forget_what_was_heard();
    }

    fn forget_what_was_heard(&mut self) {
        for pad in places_of(std::mem::take(&mut self.heard_pads)) {
            self.drums[pad].own = Run::SILENCE;
        }
        self.heard = Run::SILENCE;
    }

    /// What a pad gives over this run, if anything.
    pub fn sound(&self, pad: usize) -> Option<&Run> {
        let drum = &self.drums[pad];
        drum.is_sounding.then_some(&drum.sound)
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        self.drums.iter_mut().for_each(Shaken::rest);
        self.forget_what_was_heard();
        self.is_sounding = false;
    }
}
