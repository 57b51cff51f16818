//! Power in third-octave bands over time, from causal sixth-order Butterworth band-passes.

use std::array;
use std::f64::consts::PI;
use std::sync::LazyLock;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use realfft::num_complex::Complex64;

use super::units::RATE_HZ;

/// The number of bands.
pub const COUNT: usize = 25;

/// The ratio of a third of an octave.
const THIRD: f64 = 1.259_921_049_894_873_2;

/// The middle of each band, from 50 Hz to 12.5 kHz, in exact thirds of an octave about 1 kHz.
pub const CENTRES_HZ: [f64; COUNT] = {
    let mut centres = [62.5 / THIRD; COUNT];
    let mut band = 1;
    while band < COUNT {
        centres[band] = centres[band - 1] * THIRD;
        band += 1;
    }
    centres
};

/// Bands run side by side in groups of this many.
const LANES: usize = 16;

/// Each band is this many two-pole sections in a row.
const SECTIONS: usize = 3;

/// Noise of this size, over 200 dB down, keeps a silent tail out of the slow denormal numbers.
const DITHER: f32 = 1e-10;

static GROUPS: LazyLock<[Group; COUNT.div_ceil(LANES)]> =
    LazyLock::new(|| array::from_fn(|group| Group::new(&CENTRES_HZ[group * LANES..])));

/// A section is a mass on a spring, whose velocity is its output. Unlike the direct form, that
/// stays accurate in single precision at 50 Hz.
#[derive(Default)]
struct Group {
    /// The share of its velocity that a section keeps from one sample to the next.
    retention: [[f32; LANES]; SECTIONS],
    /// What its position adds to its velocity; negative.
    spring: [[f32; LANES]; SECTIONS],
    gain: [f32; LANES],
}

impl Group {
    fn new(centres_hz: &[f64]) -> Self {
        let mut group = Self::default();
        for lane in 0..LANES {
            // Spare lanes repeat the last band.
            let centre_hz = centres_hz[lane.min(centres_hz.len() - 1)];
            let [low, high] =
                [-0.5, 0.5].map(|side| (PI * centre_hz * THIRD.powf(side) / RATE_HZ).tan());
            let split = |angle: f64| {
                let middle = Complex64::from_polar((high - low) / 2.0, angle);
                let spread = (middle * middle - low * high).sqrt();
                [middle + spread, middle - spread]
            };
            // The low-pass prototype's real pole gives one conjugate pair, and its own pair two.
            let ([real, _], [upper, lower]) = (split(PI), split(2.0 * PI / 3.0));
            let mut gain = 1.0;
            for (section, analogue) in [real, upper, lower].into_iter().enumerate() {
                let pole = (1.0 + analogue) / (1.0 - analogue);
                group.retention[section][lane] = pole.norm_sqr() as f32;
                group.spring[section][lane] = -(1.0 - pole).norm_sqr() as f32;
                gain *= (high - low) / (1.0 - analogue).norm_sqr();
            }
            group.gain[lane] = gain as f32;
        }
        group
    }

    /// Writes the mean power of each frame of `drive`, from the band `first` up.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, drive: &[f32], first: usize, frames: &mut [[f32; COUNT]]) {
        let frame_samples = drive.len() / frames.len();
        let zero = f32x16::splat(simd, 0.0);
        let gain = f32x16::load_array_ref(simd, &self.gain);
        let (mut position, mut velocity) = ([zero; SECTIONS], [zero; SECTIONS]);
        for (samples, frame) in drive.chunks(frame_samples).zip(frames) {
            let mut sum = zero;
            for &sample in samples {
                let mut signal = gain * sample;
                for section in 0..SECTIONS {
                    let retention = f32x16::load_array_ref(simd, &self.retention[section]);
                    let spring = f32x16::load_array_ref(simd, &self.spring[section]);
                    signal = velocity[section].mul_add(retention, signal);
                    signal = position[section].mul_add(spring, signal);
                    velocity[section] = signal;
                    position[section] += signal;
                }
                sum = signal.mul_add(signal, sum);
            }
            for (power, sum) in frame[first..].iter_mut().zip(sum.to_array()) {
                *power = sum / frame_samples as f32;
            }
        }
    }
}

/// The number of bands whose middle is below a frequency.
pub fn count_below(frequency_hz: f64) -> usize {
    CENTRES_HZ.partition_point(|&hz| hz < frequency_hz)
}

/// The mean power of each band in consecutive frames. Silence fills out the last.
pub fn frames(samples: &[f32], frame_samples: usize) -> Vec<[f32; COUNT]> {
    let mut frames = vec![[0.0; COUNT]; samples.len().div_ceil(frame_samples)];
    if frames.is_empty() {
        return frames;
    }
    let mut padded = vec![0.0; SECTIONS + frames.len() * frame_samples];
    padded[SECTIONS..][..samples.len()].copy_from_slice(samples);
    // Every band has the same three zeros at half the rate, so they are applied once.
    let drive = padded
        .windows(SECTIONS + 1)
        .zip(0..u32::MAX)
        .map(|(x, index)| {
            let scrambled = index.wrapping_mul(index).wrapping_mul(0x9E37_79B9) as i32;
            x[0] + x[3] + 3.0 * (x[1] + x[2]) + scrambled as f32 * (DITHER / i32::MAX as f32)
        });
    let drive = Vec::from_iter(drive);
    for (index, group) in GROUPS.iter().enumerate() {
        dispatch!(Level::new(), simd => group.run(simd, &drive, index * LANES, &mut frames));
    }
    frames
}
