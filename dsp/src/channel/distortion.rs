//! Five kinds of distortion, at the loudness of what goes in.
//!
//! The drive is relative to the sound's own level, so a tail stays as dirty as its attack until it is
//! 12 dB down, and no input can push a curve further than twice the sample rate has room for. The
//! output is then given the input's energy, over the last 10 ms.

use std::f32::consts::TAU;

use fearless_simd::{f32x4, prelude::*};

use super::half_band::{DOWN, UP, all_pass, merged};
use super::stage::{Moment, STEP, Stage};
use crate::kit::{DistortionType, PadKnob, Values};
use crate::parts::elementary::{exp2, nearest, sine, tanh};
use crate::parts::ramp::Ramp;
use crate::parts::svf::{Frame, flush};

/// Long enough to hold a cycle of a kick, and short enough to follow its decay.
const ENERGY_SECONDS: f64 = 0.01;

/// The drive follows that energy this many times as fast again. Without that, sampling its ripple
/// once a step would put sidebands on a high note.
const SMOOTHING: f32 = 4.0;

/// Those energies lag a fast decay, which would leave a rim shot 4 dB louder. So an output that has
/// run this far ahead of its input is held back, by the cube of the excess. Both were found by trial
/// on rim shots, kicks, snares and hats, which then stay within 1.5 dB.
const MOST_LEAD: f32 = 1.27;

/// The amplitude below which a sound cleans up as it falls.
const CLEAN_LEVEL: f32 = 0.25;

/// The most that a full-scale sine is driven into each curve. At these, the harmonics of 1 kHz that
/// would fold back are 60 dB down.
const WARM_DRIVE: f32 = 15.0;
const CLIP_DRIVE: f32 = 7.5;
const FOLD_DRIVE: f32 = 11.0;

/// A drive at which every curve is a straight line, to the ear.
const LEAST_DRIVE: f32 = 0.02;

/// How far off centre the warm curve is entered, which gives even harmonics.
const WARM_BIAS: f32 = 0.55;

/// The steps from zero to full scale halve from 1,024 to one and a half.
const BITS: [f32; 2] = [10.0, 0.6];

/// The held rate halves this often from the highest, which ends at 750 Hz.
const HIGHEST_HELD_HZ: f32 = 48_000.0;
const RATE_HALVINGS: f32 = 6.0;

/// Takes out the offset that a lopsided curve leaves.
const DC_HZ: f32 = 5.0;

/// The most that the output is raised: beyond what any curve takes, but short of making a roar of
/// the last steps of a crushed tail.
const MOST_GAIN: f32 = 30.0;
const MOST_CRUSHED_GAIN: f32 = 2.0;

/// It fades in and out over this long, since its output lags its input.
const FADE_SECONDS: f64 = 0.005;

/// The sample's place in the step, for each number of each frame.
static PLACES: [f32; 4 * STEP] = {
    let mut places = [0.0; 4 * STEP];
    let mut index = 0;
    while index < places.len() {
        places[index] = (index / 4) as f32;
        index += 1;
    }
    places
};

#[derive(Default)]
pub struct Distortion {
    amount: Ramp,
    wanted: Option<DistortionType>,
    /// It becomes what is wanted once it has faded out.
    kind: Option<DistortionType>,
    /// The share of distorted sound, across this step.
    wet: Line,
    /// The gain into the curve, across this step.
    scale: Line,
    /// The share of each sample that the energies and the offset take up.
    energy_rate: f32,
    dc_rate: f32,
    /// Held samples in each of ours.
    hold_rate: f32,
    memory: Memory,
}

#[derive(Clone, Copy, Default)]
struct Line {
    from: f32,
    to: f32,
}

impl Line {
    fn continue_to(&mut self, to: f32) {
        *self = Self { from: self.to, to };
    }

    #[inline(always)]
    fn at(self, place: f32) -> f32 {
        self.from + (self.to - self.from) * (1.0 / STEP as f32) * place
    }
}

#[derive(Default)]
struct Memory {
    up: [Frame; UP.len() + 1],
    down: [Frame; DOWN.len() + 1],
    /// The output's offset; the energies that go in and come out; the first again, smoothed; and
    /// the second again, once it has been levelled.
    levels: [Frame; 5],
    /// The input, delayed about as much as the two rate changes delay the output.
    late: [Frame; 2],
    held: Frame,
    /// How far the next held sample is off, in held samples.
    hold_wait: f32,
}

impl Distortion {
    fn drive(&self, kind: DistortionType) -> f32 {
        let amount = self.amount.value();
        let curve = |most: f32| LEAST_DRIVE + most * amount * (0.3 + 0.7 * amount);
        match kind {
            DistortionType::Warm => curve(WARM_DRIVE),
            DistortionType::Clip => curve(CLIP_DRIVE),
            DistortionType::Fold => curve(FOLD_DRIVE),
            DistortionType::Bits => exp2(BITS[0] + (BITS[1] - BITS[0]) * amount.sqrt()),
            DistortionType::Rate => 1.0,
        }
    }

    fn input_energy(&self) -> f32 {
        self.memory.levels[3].into_iter().fold(0.0, f32::max)
    }

    /// Every curve has a slope of 1 at zero, and the scale is undone after it.
    #[inline(always)]
    fn bend(&self, frames: &mut [Frame], offset: usize, curve: impl Fn(f32) -> f32) {
        let scale = self.scale;
        for (sample, &place) in frames
            .as_flattened_mut()
            .iter_mut()
            .zip(&PLACES[4 * offset..])
        {
            let scale = scale.at(place);
            *sample = curve(*sample * scale) / scale;
        }
    }

    fn hold(&mut self, frames: &mut [Frame]) {
        let Memory {
            held, hold_wait, ..
        } = &mut self.memory;
        for frame in frames {
            *hold_wait -= self.hold_rate;
            // The change falls between two samples, and this one has its share of each side. That
            // dulls the top, so it is done less as the two rates meet.
            let old_share = (1.0 + *hold_wait / self.hold_rate) * (1.0 - self.hold_rate);
            let old = *held;
            if *hold_wait < 0.0 {
                (*held, *hold_wait) = (*frame, *hold_wait + 1.0);
            }
            *frame = std::array::from_fn(|at| held[at] + (old[at] - held[at]) * old_share);
        }
    }

    /// Brings `bent` back to the outer rate if it is at twice that, and gives it the energy of `clean`.
    #[inline(always)]
    fn level<S: Simd>(&mut self, simd: S, clean: &[Frame], bent: &mut [Frame], is_doubled: bool) {
        let most_gain = if is_doubled {
            MOST_GAIN
        } else {
            MOST_CRUSHED_GAIN
        };
        let splat = |value: f32| f32x4::splat(simd, value);
        let (rate, keep) = (splat(self.energy_rate), splat(1.0 - self.energy_rate));
        let (dc_rate, dc_keep) = (splat(self.dc_rate), splat(1.0 - self.dc_rate));
        let smooth_rate = rate * SMOOTHING;
        let smooth_keep = splat(1.0) - smooth_rate;
        let least_share = splat(most_gain.powi(-2));
        let [mut dc, mut went_in, mut came_out, mut smooth, mut matched] =
            load(simd, &self.memory.levels);
        let mut down = load(simd, &self.memory.down);
        let mut late = load(simd, &self.memory.late);
        for (clean, frame) in clean.iter().zip(bent) {
            let (mut clean, mut bent) = (
                f32x4::load_array(simd, *clean),
                f32x4::load_array(simd, *frame),
            );
            if is_doubled {
                bent = merged(simd, all_pass(simd, &DOWN, &mut down, bent));
                (clean, late) = (late[0], [late[1], clean]);
            }
            dc = dc.mul_add(dc_keep, bent * dc_rate);
            let bent = bent - dc;
            went_in = went_in.mul_add(keep, clean * clean * rate);
            came_out = came_out.mul_add(keep, bent * bent * rate);
            smooth = smooth.mul_add(smooth_keep, went_in * smooth_rate);
            let floor = went_in.mul_add(least_share, splat(f32::MIN_POSITIVE));
            let lift = went_in / came_out.max(floor);
            matched = matched.mul_add(keep, bent * bent * rate * lift);
            let allowed = went_in * splat(MOST_LEAD);
            let held = allowed / matched.max(allowed + splat(f32::MIN_POSITIVE));
            *frame = (bent * held * (lift * held).sqrt()).to_array();
        }
        self.memory.levels = store([dc, went_in, came_out, smooth, matched]);
        (self.memory.down, self.memory.late) = (store(down), store(late));
    }
}

#[inline(always)]
fn load<S: Simd, const N: usize>(simd: S, frames: &[Frame; N]) -> [f32x4<S>; N] {
    let mut vectors = [f32x4::splat(simd, 0.0); N];
    for (vector, frame) in vectors.iter_mut().zip(frames) {
        *vector = f32x4::load_array(simd, *frame);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd, const N: usize>(vectors: [f32x4<S>; N]) -> [Frame; N] {
    let mut frames = [Frame::default(); N];
    for (frame, vector) in frames.iter_mut().zip(vectors) {
        *frame = vector.to_array();
    }
    frames
}

impl Stage for Distortion {
    fn follow(&mut self, knobs: &Values<PadKnob>, steps: u32) {
        let amount = knobs[PadKnob::Distortion] as f32 / 100.0;
        self.amount.glide_to(amount, steps);
        self.wanted = (amount > 0.0).then(|| knobs.distortion_type());
    }

    fn is_idle(&self) -> bool {
        self.kind.is_none() && self.amount.is_settled_at(0.0)
    }

    fn begin_step(&mut self, moment: Moment) {
        self.amount.advance();
        let is_new = self.wet.to == 0.0;
        if is_new {
            self.kind = self.wanted;
            self.forget();
        }
        let Some(kind) = self.kind else { return };
        let Memory {
            up, down, levels, ..
        } = &mut self.memory;
        [&mut up[..], down, levels].into_iter().for_each(flush);
        let fade = (STEP as f64 / (FADE_SECONDS * moment.rate_hz)) as f32;
        let fade = if self.kind == self.wanted {
            fade
        } else {
            -fade
        };
        self.wet.continue_to((self.wet.to + fade).clamp(0.0, 1.0));

        let level = (2.0 * self.input_energy()).sqrt();
        let scale = self.drive(kind) * (1.0 + CLEAN_LEVEL) / (level + CLEAN_LEVEL);
        self.scale.continue_to(scale);
        if is_new {
            self.scale.continue_to(scale);
            self.energy_rate = (ENERGY_SECONDS * moment.rate_hz).recip() as f32;
            self.dc_rate = TAU * DC_HZ / moment.rate_hz as f32;
        }
        if moment.is_first() {
            self.wet = Line { from: 1.0, to: 1.0 };
        }
        let held_hz = HIGHEST_HELD_HZ * exp2(-RATE_HALVINGS * self.amount.value());
        self.hold_rate = (held_hz / moment.rate_hz as f32).min(1.0);
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, frames: &mut [Frame], offset: usize) {
        let Some(kind) = self.kind else { return };
        let bent = &mut [Frame::default(); STEP][..frames.len()];
        let is_doubled = !matches!(kind, DistortionType::Bits | DistortionType::Rate);
        if is_doubled {
            let mut up = load(simd, &self.memory.up);
            for (doubled, frame) in bent.iter_mut().zip(&*frames) {
                *doubled = all_pass(simd, &UP, &mut up, f32x4::load_array(simd, *frame)).to_array();
            }
            self.memory.up = store(up);
        } else {
            bent.copy_from_slice(frames);
        }
        let lean = tanh(WARM_BIAS);
        match kind {
            // This is tanh(x + bias) less its offset, over its slope at zero.
            DistortionType::Warm => self.bend(
                bent,
                offset,
                #[inline(always)]
                |x| {
                    let even = tanh(x);
                    even / (1.0 + lean * even)
                },
            ),
            // The cube cancels tanh's own, so it stays straight for longer and then stops short.
            DistortionType::Clip => self.bend(
                bent,
                offset,
                #[inline(always)]
                |x| tanh(x + x * x * x * (1.0 / 3.0)),
            ),
            DistortionType::Fold => self.bend(
                bent,
                offset,
                #[inline(always)]
                |x| sine(x * (1.0 / TAU)),
            ),
            DistortionType::Bits => self.bend(bent, offset, nearest),
            DistortionType::Rate => self.hold(bent),
        }
        if is_doubled {
            self.level(simd, frames, bent, true);
        } else {
            self.level(simd, frames, bent, false);
        }
        if self.wet.from == 1.0 && self.wet.to == 1.0 {
            return frames.copy_from_slice(bent);
        }
        let pairs = frames
            .as_flattened_mut()
            .iter_mut()
            .zip(bent.as_flattened());
        for ((dry, wet), &place) in pairs.zip(&PLACES[4 * offset..]) {
            *dry += (wet - *dry) * self.wet.at(place);
        }
    }

    fn residue(&self) -> f32 {
        self.input_energy().sqrt()
    }

    fn forget(&mut self) {
        self.memory = Memory::default();
    }
}
