//! Attack and sustain: a gain that follows the time since the hit.
//!
//! The hit's sample is known, so it needs no detector, works alike at any level, and puts no ripple
//! on a low note.

use std::f32::consts::LOG2_10;

use fearless_simd::Simd;

use super::stage::{Moment, STEP, Stage};
use crate::kit::{PadKnob, Values};
use crate::parts::elementary::exp2;
use crate::parts::ramp::Ramp;
use crate::parts::svf::Frame;

/// What each knob's bottom takes away, and its top adds.
const ATTACK_DB: [f32; 2] = [18.0, 9.0];
const SUSTAIN_DB: [f32; 2] = [42.0, 12.0];

/// The times at which each has gone half of its way. Both start level, as a Gaussian does.
const ATTACK_SECONDS: f32 = 0.012;
const SUSTAIN_SECONDS: f32 = 0.13;

#[derive(Default)]
pub struct Shaper {
    attack_db: Ramp,
    sustain_db: Ramp,
    /// The gain's excess over 1 at the last sample, at this step's start, and at its end.
    excess: f32,
    from: f32,
    to: f32,
}

impl Shaper {
    fn excess_at(&self, seconds: f32) -> f32 {
        let attack = exp2(-(seconds / ATTACK_SECONDS).powi(2));
        // It sets in late, and then slowly, so that it never takes from the attack or swells.
        let late = (seconds / SUSTAIN_SECONDS).powi(2);
        let db = self.attack_db.value() * attack + self.sustain_db.value() * late / (1.0 + late);
        exp2(db * LOG2_10 / 20.0) - 1.0
    }

    fn is_flat(&self) -> bool {
        self.from == 0.0 && self.to == 0.0
    }
}

impl Stage for Shaper {
    fn follow(&mut self, knobs: &Values<PadKnob>, steps: u32) {
        let db = |knob, ends: [f32; 2]| {
            let share = knobs[knob] as f32 / 100.0;
            share * ends[usize::from(share > 0.0)]
        };
        (self.attack_db).glide_to(db(PadKnob::ShapeAttack, ATTACK_DB), steps);
        (self.sustain_db).glide_to(db(PadKnob::ShapeSustain, SUSTAIN_DB), steps);
    }

    fn is_idle(&self) -> bool {
        self.is_flat() && self.attack_db.is_settled_at(0.0) && self.sustain_db.is_settled_at(0.0)
    }

    fn begin_step(&mut self, moment: Moment) {
        self.from = match moment.age {
            0 if moment.began_at_rest => self.excess_at(0.0),
            0 => self.excess,
            _ => self.to,
        };
        self.attack_db.advance();
        self.sustain_db.advance();
        (self.excess, self.to) = (self.from, self.excess_at(moment.seconds_after(STEP)));
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, _: S, frames: &mut [Frame], offset: usize) {
        if self.is_flat() {
            return;
        }
        let slope = (self.to - self.from) / STEP as f32;
        let (start, mut count) = (1.0 + self.from, offset as f32);
        for frame in frames {
            let gain = start + slope * count;
            frame.iter_mut().for_each(|sample| *sample *= gain);
            count += 1.0;
        }
        self.excess = self.from + slope * count;
    }
}
