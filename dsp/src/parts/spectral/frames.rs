//! From spectra to samples.

use std::f64::consts::TAU;
use std::sync::{Arc, LazyLock, Mutex};

use fearless_simd::{f32x16, f64x8, prelude::*};
use num_complex::{Complex32, Complex64};
use rustfft::{Fft, FftPlanner};

use super::lobes::taper;
use super::sides::Sides;
use super::spectrum::{BINS, Bins, Profile, Spectrum};
use crate::hit::Width;
use crate::parts::aligned::Aligned;
use crate::parts::chunk::{Chunk, LANES, WIDE};

/// Frames come about this often at every rate.
const HOP_SECONDS: f64 = 256.0 / 48_000.0;

/// A hop is one of these times a power of two, which transforms quickly.
const HOP_FACTORS: [usize; 4] = [10, 12, 15, 16];

const HOPS_PER_FRAME: usize = 4;

/// A tone reaches this many bins above its own.
const LOBE_BINS: usize = 6;

/// Nothing is made above this.
const TOP_HZ: f64 = 20_000.0;

/// Sides that are more alike than this are one.
const MONO_CORRELATION: f32 = 0.9999;

/// Voices share their plans. It is locked only while one is built.
static PLANNER: LazyLock<Mutex<FftPlanner<f32>>> = LazyLock::new(|| FftPlanner::new().into());

/// How alike left and right are at each frequency.
#[derive(Clone, Debug)]
pub struct Correlation {
    /// What each half of a spectrum gives to frequencies of its own sign, and of the other.
    own: Profile,
    other: Profile,
    pub width: Width,
}

impl Correlation {
    pub const SILENCE: Self = Self {
        own: Profile::ZERO,
        other: Profile::ZERO,
        width: Width::Mono,
    };

    /// Takes these correlations, from 0 to 1, at these frequencies in bins. Once it is in stereo, it
    /// stays so.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, bins: Chunk, correlation: Chunk) {
        if correlation.0.iter().any(|it| *it < MONO_CORRELATION) {
            self.width = Width::Stereo;
        }
        let mid = correlation.map(|it| (0.125 * (1.0 + it)).sqrt());
        let side = correlation.map(|it| (0.125 * (1.0 - it)).max(0.0).sqrt());
        self.own.draw(simd, &bins.0, &(mid + side).0);
        self.other.draw(simd, &bins.0, &(mid - side).0);
    }
}

/// The transform for one sample rate. Only [`Self::new`] allocates.
pub struct Frames {
    rate_hz: f64,
    /// For mono, which needs half the length, and for stereo.
    transforms: [Arc<dyn Fft<f32>>; 2],
    /// Half the cosine and the sine of the turn that each of a spectrum's first bins makes in a sample,
    /// and the turn from there to the next vector of bins.
    first_turns: [Bins; 2],
    next_turn: Complex32,
    length: usize,
    /// A frame, and one more bin: the mirror image of 0 Hz.
    buffer: Aligned<Complex32>,
    scratch: Aligned<Complex32>,
    /// Over the hop before a frame's centre, and the hop after.
    window: Aligned<f32>,
}

impl Frames {
    pub fn new(rate_hz: f64) -> Self {
        let hops = (0..u16::BITS).flat_map(|power| HOP_FACTORS.map(|factor| factor << power));
        let misfit = |hop: &usize| (*hop as f64 - HOP_SECONDS * rate_hz).abs() as usize;
        let hop = hops
            .filter(|hop| hop % LANES == 0)
            .min_by_key(misfit)
            .unwrap_or(1);
        let length = HOPS_PER_FRAME * hop;
        let mut planner = PLANNER.lock().unwrap_or_else(|held| held.into_inner());
        let transforms = [length / 2, length].map(|length| planner.plan_fft_inverse(length));
        let scratch = transforms.iter().map(|it| it.get_inplace_scratch_len());
        let turn = |bins: f64| Complex64::cis(TAU * bins / length as f64);
        let first = |part: usize| turn((part / 2) as f64 - LANES as f64) * 0.5;
        let first_turns = [
            Bins(std::array::from_fn(|part| first(part).re as f32)),
            Bins(std::array::from_fn(|part| first(part).im as f32)),
        ];
        let next_turn = turn(LANES as f64);
        let window = (0..2 * hop).map(|index| {
            let hops = index as f64 / hop as f64 - 1.0;
            ((1.0 - hops.abs()) / taper(hops / HOPS_PER_FRAME as f64)) as f32
        });
        Self {
            rate_hz,
            first_turns,
            next_turn: Complex32::new(next_turn.re as f32, next_turn.im as f32),
            length,
            buffer: Aligned::zeros(length + 1),
            scratch: Aligned::zeros(scratch.max().unwrap_or(0)),
            window: window.collect(),
            transforms,
        }
    }

    /// Samples from one frame to the next.
    pub fn hop(&self) -> usize {
        self.length / HOPS_PER_FRAME
    }

    pub fn hop_seconds(&self) -> f32 {
        (self.hop() as f64 / self.rate_hz) as f32
    }

    pub fn bin_hz(&self) -> f32 {
        (self.rate_hz / self.length as f64) as f32
    }

    /// The width of a bin, beside one at 48 kHz.
    pub fn stride(&self) -> f32 {
        HOP_SECONDS as f32 / self.hop_seconds()
    }

    /// The highest frequency that it makes.
    pub fn top_hz(&self) -> f32 {
        let bins = ((self.length / 2 - 1) / LANES * LANES).min(BINS - 2 * LANES) - LOBE_BINS;
        (TOP_HZ as f32).min((bins as f32 - 0.5) * self.bin_hz())
    }

    /// Fills `out` with a frame from its centre on, which wraps round after four hops. Noise is as
    /// loud all through it.
    #[inline(always)]
    pub fn whole<S: Simd>(
        &mut self,
        simd: S,
        spectrum: &Spectrum,
        stereo: &Correlation,
        out: &mut Sides,
    ) {
        self.transform(simd, spectrum, stereo);
        out.unpack(simd, &self.buffer, 0, stereo.width);
    }

    /// Completes the hop before a frame's centre, from what the last frame left in `pending`, and
    /// leaves there what this one gives to the hop after.
    #[inline(always)]
    pub fn overlap<S: Simd>(
        &mut self,
        simd: S,
        spectrum: &Spectrum,
        stereo: &Correlation,
        [ready, pending]: [&mut Sides; 2],
    ) {
        self.transform(simd, spectrum, stereo);
        let (hop, width) = (self.hop(), stereo.width);
        let (rising, falling) = self.window.split_at(hop);
        ready.unpack(simd, &self.buffer, self.length - hop, width);
        for (ready, pending) in ready.of(width).iter_mut().zip(pending.of(width)) {
            for ((ready, pending), gain) in ready.iter_mut().zip(&**pending).zip(rising) {
                *ready = *ready * gain + pending;
            }
        }
        pending.unpack(simd, &self.buffer, 0, width);
        for pending in pending.of(width) {
            pending
                .iter_mut()
                .zip(falling)
                .for_each(|(sample, gain)| *sample *= gain);
        }
    }

    /// Leaves the frame in the buffer, as [`Sides::unpack`] takes it.
    #[inline(always)]
    fn transform<S: Simd>(&mut self, simd: S, spectrum: &Spectrum, stereo: &Correlation) {
        let top = (self.top_hz() / self.bin_hz()) as usize + LOBE_BINS;
        let transform = &self.transforms[stereo.width as usize];
        let length = transform.len();
        let buffer = &mut self.buffer[..=length];
        buffer.fill(Complex32::ZERO);
        let vectors = spectrum.0.iter().take(1 + top.div_ceil(LANES)).enumerate();
        let signs = f32x16::load_array(simd, std::array::from_fn(|it| [1.0, -1.0][it % 2]));
        match stereo.width {
            // Even samples come out as real parts, and odd ones as imaginary parts.
            Width::Mono => {
                let [cosine, sine] = &self.first_turns;
                let (mut cosine, mut sine, step) =
                    (cosine.load(simd), sine.load(simd), self.next_turn);
                for (index, [a, b]) in vectors {
                    let sum = a.load(simd) + b.load(simd);
                    let (real, imaginary) = sum.deinterleave(sum);
                    let turned = (imaginary.zip_low(real) * signs).mul_add(cosine, sum * sine);
                    let half = sum * 0.5;
                    lay_out(buffer, index, half - turned, (half + turned) * signs);
                    (cosine, sine) = (
                        cosine.mul_sub(step.re, sine * step.im),
                        sine.mul_add(step.re, cosine * step.im),
                    );
                }
            }
            // The mid comes out as real parts, and the side as imaginary parts.
            Width::Stereo => {
                for (index, [a, b]) in vectors {
                    let (a, b, start) =
                        (a.load(simd), b.load(simd), index.saturating_sub(1) * LANES);
                    let own = for_both_parts(simd, &stereo.own, start);
                    let other = for_both_parts(simd, &stereo.other, start);
                    let mirrored = other.mul_add(a, own * b) * signs;
                    lay_out(buffer, index, own.mul_add(a, other * b), mirrored);
                }
            }
        }
        buffer[0] += buffer[length];
        transform.process_with_scratch(&mut buffer[..length], &mut self.scratch);
    }
}

/// Adds one vector of a spectrum to its own bins, and another to their mirror images.
#[inline(always)]
fn lay_out<S: Simd>(buffer: &mut [Complex32], index: usize, own: f32x16<S>, mirrored: f32x16<S>) {
    let last = buffer.len() - 1 - LANES;
    let start = index.checked_sub(1).map_or(last, |index| index * LANES);
    let mirrored = mirrored.bitcast::<f64x8<S>>().reverse().bitcast();
    for (start, more) in [(start, own), (last + 1 - start, mirrored)] {
        let bins: &mut [f32] = bytemuck::cast_slice_mut(&mut buffer[start..][..LANES]);
        (f32x16::from_slice(own.simd, bins) + more).store_slice(bins);
    }
}

#[inline(always)]
fn for_both_parts<S: Simd>(simd: S, profile: &Profile, start: usize) -> f32x16<S> {
    let values = f32x16::from_slice(simd, &profile.0[start..][..WIDE]);
    values.zip_low(values)
}

#[cfg(test)]
mod tests {
    use batterhead_measure::level::{energy, residual_db};
    use fearless_simd::{Level, dispatch};

    use super::super::{Lobes, Tones};
    use super::*;
    use crate::parts::lanes::Lanes;
    use crate::parts::noise::scramble;

    /// Left and right.
    fn play(
        rate_hz: f64,
        correlation: f32,
        at: impl Fn(&Frames, usize) -> Spectrum,
    ) -> [Vec<f32>; 2] {
        let mut frames = Frames::new(rate_hz);
        let mut stereo = Correlation::SILENCE;
        dispatch!(Level::new(), simd => stereo.set(simd, Chunk::RAMP, Chunk::SILENCE + correlation));
        let [mut ready, mut pending] = [(); 2].map(|()| Sides::new(frames.hop()));
        let mut samples = Vec::new();
        for frame in 0..400 {
            let spectrum = at(&frames, frame);
            dispatch!(Level::new(), simd => frames.overlap(simd, &spectrum, &stereo, [&mut ready, &mut pending]));
            let [mid, side] = &ready.0;
            samples.extend(
                mid.iter()
                    .zip(&**side)
                    .filter(|_| frame > 0)
                    .map(|(mid, side)| [*mid, *side]),
            );
        }
        [1.0, -1.0].map(|sign| Vec::from_iter(samples.iter().map(|[mid, side]| mid + sign * side)))
    }

    #[test]
    fn tones_are_within_60_db_of_their_direct_sum_at_any_pitch_and_rate() {
        for rate_hz in [8_000.0, 44_100.0, 48_000.0, 70_001.5, 384_000.0] {
            let top = Frames::new(rate_hz).top_hz() - 1.0;
            let hz = Lanes([9.0, 31.0, 58.7, 163.0, 440.0, 441.0, 3_301.3, top]);
            for lane in 0..hz.0.len() {
                let size = Lanes(std::array::from_fn(|it| f32::from(it == lane)));
                let turns = |seconds: f64| f64::from(hz.0[lane]) * seconds;
                let [left, _] = play(rate_hz, 1.0, |frames, frame| {
                    let turns = turns((frame * frames.hop()) as f64 / rate_hz).fract();
                    let tones = [Tones::polar(size, Lanes::splat(turns as f32))];
                    let lobes = [Lobes::at(hz / frames.bin_hz())];
                    let mut spectrum = Spectrum::default();
                    dispatch!(Level::new(), simd => spectrum.set_tones(simd, &tones, &lobes));
                    spectrum
                });
                let exact =
                    (0..left.len()).map(|at| (TAU * turns(at as f64 / rate_hz)).cos() as f32);
                let error_db = residual_db(&Vec::from_iter(exact), &left);
                assert!(
                    error_db < -60.0,
                    "{} Hz at {rate_hz}: {error_db}",
                    hz.0[lane]
                );
            }
        }
    }

    #[test]
    fn noise_has_its_level_and_correlation_all_through_a_hop() {
        let size = Profile([0.1; _]);
        let [left, right] = play(48_000.0, 0.3, |_, frame| {
            let mut spectrum = Spectrum::default();
            dispatch!(Level::new(), simd => spectrum.add_noise(simd, [&size; 2], (TOP_HZ / 46.875) as f32, 1.0, scramble(frame as u64)));
            spectrum
        });
        let product: f32 = left.iter().zip(&right).map(|(a, b)| a * b).sum();
        assert!((f64::from(product) / energy(&left) - 0.3).abs() < 0.02);
        let expected = 2.0 * 1e-4 * TOP_HZ / 46.875;
        for eighth in 0..8 {
            let part = Vec::from_iter(left.chunks(32).skip(eighth).step_by(8).flatten().copied());
            let error_db = 10.0 * (energy(&part) / part.len() as f64 / expected).log10();
            assert!(error_db.abs() < 0.3, "{eighth}: {error_db} dB");
        }
    }
}
