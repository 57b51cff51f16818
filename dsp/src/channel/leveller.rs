//! Gives a distorted sound the energy that it had before, over the last 10 ms.

use std::f32::consts::TAU;

use fearless_simd::{f32x4, prelude::*};

use super::half_band::Halver;
use super::stage::STEP;
use crate::parts::svf::{Frame, flush};

/// Long enough to hold a cycle of a kick, and short enough to follow its decay.
const ENERGY_SECONDS: f32 = 0.01;

/// The level that is reported follows that energy this many times as fast again. Without that,
/// sampling its ripple once a step would put sidebands on a high note.
const SMOOTHING: f32 = 4.0;

/// The energies lag a fast decay, which would leave a rim shot 4 dB louder. So an output that has run
/// this far ahead of its input is held back, by the cube of the excess. Both were found by trial on
/// rim shots, kicks, snares and hats, which then stay within 1.5 dB.
const MOST_LEAD: f32 = 1.285;

/// Takes out the offset that a lopsided curve leaves.
const DC_HZ: f32 = 5.0;

/// About as many samples as two changes of rate delay a sound.
const DELAY: usize = 2;

/// Its vectors hold the clean sound's left and right, then the distorted one's. Its energies are
/// leaky sums of both sides' squares.
#[derive(Default)]
pub struct Leveller {
    sample_seconds: f32,
    /// The offsets, the energies, and the energies again, smoothed.
    sums: [Frame; 3],
    /// The energy of the output, before it is held back.
    matched: f32,
    late: [Frame; DELAY],
    halver: Halver,
}

impl Leveller {
    pub fn new(sample_seconds: f32) -> Self {
        Self {
            sample_seconds,
            ..Self::default()
        }
    }

    /// The amplitude of a sine in both sides with the clean sound's energy.
    pub fn level(&self) -> f32 {
        (self.sums[2][0] * SMOOTHING).sqrt() * self.sample_seconds * (1.0 / ENERGY_SECONDS)
    }

    pub fn flush(&mut self) {
        [&mut self.sums[..], &mut self.halver.0]
            .into_iter()
            .for_each(flush);
        self.matched *= f32::from(self.sums[1][0] > 0.0);
    }

    /// Raises `bent` by no more than `most_gain`, after halving its rate if that has been doubled.
    /// Each sum is taken in a loop of its own, and the divisions between them in wide vectors.
    #[inline(always)]
    pub fn level_to<S: Simd>(
        &mut self,
        simd: S,
        clean: &[Frame],
        bent: &mut [Frame],
        is_doubled: bool,
        most_gain: f32,
    ) {
        let count = bent.len().min(STEP);
        let (clean, bent) = (&clean[..count], &mut bent[..count]);
        let keep = 1.0 - self.sample_seconds * (1.0 / ENERGY_SECONDS);
        let (smooth_keep, dc_rate) = (
            1.0 - SMOOTHING * (1.0 - keep),
            TAU * DC_HZ * self.sample_seconds,
        );
        let load = |frame| f32x4::load_array(simd, frame);
        let [mut offsets, mut energies, mut smooth] =
            [load(self.sums[0]), load(self.sums[1]), load(self.sums[2])];
        let mut late = [load(self.late[0]), load(self.late[1])];
        let [mut went_in, mut came_out, mut squares, mut left, mut right] = [[0.0; STEP]; 5];
        each_sample(
            simd,
            is_doubled.then_some(&mut self.halver),
            bent,
            #[inline(always)]
            |place: usize, distorted: f32x4<S>| {
                let mut input = load(clean[place]);
                if is_doubled {
                    (input, late) = (late[0], [late[1], input]);
                }
                let both = input.slide::<2>(distorted);
                let centred = both - offsets;
                offsets = offsets.mul_add(1.0 - dc_rate, both * dc_rate);
                let [a, b, c, d] = (centred * centred).to_array();
                let square = load([a, b, c, d]) + load([b, a, d, c]);
                energies = energies.mul_add(keep, square);
                smooth = smooth.mul_add(smooth_keep, energies);
                (went_in[place], came_out[place], squares[place]) =
                    (energies[0], energies[2], square[2]);
                (left[place], right[place]) = (centred[2], centred[3]);
            },
        );
        self.sums = [offsets.to_array(), energies.to_array(), smooth.to_array()];
        self.late = [late[0].to_array(), late[1].to_array()];

        let (lifts, matched) = (&mut came_out[..count], &mut squares[..count]);
        let least_share = (most_gain * most_gain).recip();
        for place in 0..count {
            let floor = went_in[place] * least_share + f32::MIN_POSITIVE;
            lifts[place] = went_in[place]
                / if lifts[place] > floor {
                    lifts[place]
                } else {
                    floor
                };
            matched[place] *= lifts[place];
        }
        let mut sum = f32x4::splat(simd, self.matched);
        for square in &mut *matched {
            sum = sum.mul_add(keep, *square);
            *square = sum[0];
        }
        self.matched = sum[0];
        for place in 0..count {
            let allowed = went_in[place] * MOST_LEAD + f32::MIN_POSITIVE;
            let held = allowed
                / if matched[place] > allowed {
                    matched[place]
                } else {
                    allowed
                };
            let gain = held * (lifts[place] * held).sqrt();
            let (left, right) = (left[place] * gain, right[place] * gain);
            bent[place] = [left, right, left, right];
        }
    }
}

#[inline(always)]
fn each_sample<S: Simd>(
    simd: S,
    halver: Option<&mut Halver>,
    frames: &[Frame],
    mut take: impl FnMut(usize, f32x4<S>),
) {
    if let Some(halver) = halver {
        return halver.halve(simd, frames, take);
    }
    for (place, frame) in frames.iter().enumerate() {
        take(place, f32x4::load_array(simd, *frame));
    }
}
