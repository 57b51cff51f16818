//! What a tone adds to the bins around it.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, f32x16, f64x8, prelude::*};
use nalgebra::{SMatrix, SVector};

use super::spectrum::{BINS, Bins, Spectrum};
use crate::parts::chunk::WIDE;
use crate::parts::elementary::whole;
use crate::parts::lanes::{LANES, Lanes, one_row_at_a_time};

/// A lobe is a vector of bins that starts at a multiple of this, so neighbours share their sums.
const RUN_BINS: usize = LANES / 2;

/// The first starts a vector below 0 Hz, as a spectrum does.
const RUNS: usize = (LANES + BINS) / RUN_BINS;

/// A run has a vector of bins for each half.
const RUN_NUMBERS: usize = 2 * WIDE;

/// Lobes are tabulated at this many places in a run. What that leaves out of a frequency cancels
/// between overlapping frames, to −80 dB.
const PLACES: usize = 128;

/// The lowest place that a run serves, which centres its tones on its bins.
const FIRST_PLACE_BINS: f32 = 1.5;

/// The gain that a tone has at a time from a frame's centre, as a share of the frame. It is 3 dB
/// down half way to the next centre. So the window that undoes it and leaves a triangle, whose
/// overlaps add up in amplitude, also adds up in power, and noise can share the frame.
pub(super) fn taper(time: f64) -> f64 {
    (-32.0 * time * time).exp2()
}

/// The bins that come nearest to a tapered tone, by least squares over the part that is heard. Each
/// stands twice, for the real and the imaginary part.
static TABLE: LazyLock<[Bins; PLACES]> = LazyLock::new(|| {
    const POINTS: u32 = 32;
    let overlap = |bins_apart: f64, tapers: i32| -> f64 {
        let times = (0..POINTS).map(|point| (f64::from(point) + 0.5) / f64::from(4 * POINTS));
        let term = |time: f64| {
            let window = (1.0 - 4.0 * time) / taper(time);
            window * window * taper(time).powi(tapers) * (TAU * bins_apart * time).cos()
        };
        times.map(term).sum()
    };
    let normal = SMatrix::<f64, LANES, LANES>::from_fn(|a, b| overlap(a as f64 - b as f64, 0));
    let normal = normal.cholesky().expect("the bins are independent");
    std::array::from_fn(|place| {
        let bins = f64::from(FIRST_PLACE_BINS) + (place as f64 + 0.5) / (PLACES / RUN_BINS) as f64;
        let lobe = normal.solve(&SVector::<f64, LANES>::from_fn(|bin, _| {
            overlap(bins - bin as f64, 1)
        }));
        Bins(std::array::from_fn(|part| lobe[part / 2] as f32))
    })
});

pub(super) fn make_table() {
    LazyLock::force(&TABLE);
}

/// Eight tones at a frame's centre, as complex amplitudes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tones {
    pub real: Lanes,
    pub imaginary: Lanes,
}

impl Tones {
    /// Tones of these sizes and phases.
    #[inline(always)]
    pub fn polar(size: Lanes, turns: Lanes) -> Self {
        Self {
            real: size * turns.cos_turns(),
            imaginary: size * (turns - 0.25).cos_turns(),
        }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self {
            real: self.real + other.real,
            imaginary: self.imaginary + other.imaginary,
        }
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self {
            real: self.real * other.real - self.imaginary * other.imaginary,
            imaginary: self.real * other.imaginary + self.imaginary * other.real,
        }
    }

    #[inline(always)]
    pub fn scaled(self, gain: Lanes) -> Self {
        Self {
            real: self.real * gain,
            imaginary: self.imaginary * gain,
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> [f32x8<S>; 2] {
        [self.real.load(simd), self.imaginary.load(simd)]
    }

    #[inline(always)]
    pub fn of<S: Simd>([real, imaginary]: [f32x8<S>; 2]) -> Self {
        Self {
            real: Lanes::of(real),
            imaginary: Lanes::of(imaginary),
        }
    }

    /// Their squared amplitudes.
    #[inline(always)]
    pub fn squares(self) -> Lanes {
        self.real * self.real + self.imaginary * self.imaginary
    }
}

/// Where eight tones fall among the bins. Even lanes go to one half of a spectrum, and odd lanes to
/// the other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lobes {
    /// Where each one's lobe starts among the table's numbers, and its run among those of the runs.
    lobes: [u16; LANES],
    runs: [u16; LANES],
}

impl Lobes {
    /// For frequencies in bins.
    #[inline(always)]
    pub fn at(bins: Lanes) -> Self {
        const LAST: f32 = ((RUNS - 2) * PLACES - 1) as f32;
        let places = (bins + (LANES as f32 - FIRST_PLACE_BINS)) * (PLACES / RUN_BINS) as f32;
        let mut own = Self::default();
        for lane in 0..LANES {
            let place = whole((places.0[lane] - 0.5).clamp(0.0, LAST));
            own.lobes[lane] = place % PLACES as u16 * WIDE as u16;
            own.runs[lane] = place / PLACES as u16 * RUN_NUMBERS as u16;
        }
        own
    }
}

impl Spectrum {
    /// Fills a silent spectrum with rows of tones, which must rise.
    ///
    /// Each half has one running total of all the lobes so far, which is stored at the run of every
    /// tone. A run's own sum is then the step from the run before, to within −120 dB of the whole.
    /// So no branch depends on where tones lie, and each waits only for one addition.
    #[inline(always)]
    pub fn set_tones<S: Simd>(&mut self, simd: S, tones: &[Tones], lobes: &[Lobes]) {
        const BATCH_ROWS: usize = 16;
        const NO_TONE: Bins = Bins([f32::NAN; _]);
        let Some(last) = lobes.last() else { return };
        let count = (usize::from(last.runs[LANES - 1]) / RUN_NUMBERS + 2).next_multiple_of(2);
        let mut runs = ArrayVec::<[Bins; 2], RUNS>::new();
        runs.extend(std::iter::repeat_n([NO_TONE; 2], count));
        let table: &[f32] = bytemuck::must_cast_slice(&*TABLE);
        let stored: &mut [f32] = bytemuck::must_cast_slice_mut(&mut runs);
        let zero = f32x16::splat(simd, 0.0);
        let mut totals = [zero; 2];
        let mut amplitudes = [[0.0; LANES]; BATCH_ROWS];
        for (tones, lobes) in tones.chunks(BATCH_ROWS).zip(lobes.chunks(BATCH_ROWS)) {
            // From memory, a number is spread over a vector for nothing, once it has got there.
            for (amplitudes, tones) in amplitudes.iter_mut().zip(tones) {
                one_row_at_a_time();
                let [real, imaginary] = tones.load(simd);
                let (early, late) = real.interleave(imaginary);
                *amplitudes = early.combine(late).bitcast::<f64x8<S>>().to_array();
            }
            for (amplitudes, lobes) in amplitudes.iter().zip(lobes) {
                for lane in 0..LANES {
                    let amplitude: f32x16<S> = f64x8::splat(simd, amplitudes[lane]).bitcast();
                    let place = usize::from(lobes.lobes[lane]) & ((PLACES - 1) * WIDE);
                    let (lobe, total) = (&table[place..][..WIDE], &mut totals[lane % 2]);
                    *total = f32x16::from_slice(simd, lobe).mul_add(amplitude, *total);
                    let start = usize::from(lobes.runs[lane]) + lane % 2 * WIDE;
                    if let Some(run) = stored.get_mut(start..start + WIDE) {
                        total.store_slice(run);
                    }
                }
            }
        }
        let (mut totals, mut below) = ([zero; 2], [zero; 2]);
        for [level, across] in runs.as_chunks::<2>().0 {
            let mut halves = [Bins::ZERO; 2];
            for half in 0..2 {
                let level = step_to(level[half].load(simd), &mut totals[half]);
                // Every other run lies across two of the spectrum's vectors.
                let above = step_to(across[half].load(simd), &mut totals[half]);
                let both = std::mem::replace(&mut below[half], above).slide::<LANES>(above);
                halves[half].0 = (level + both).to_array();
            }
            self.0.push(halves);
        }
    }
}

/// Brings a total to what a run has stored, if it has any tone, and returns the difference.
#[inline(always)]
fn step_to<S: Simd>(stored: f32x16<S>, total: &mut f32x16<S>) -> f32x16<S> {
    let before = *total;
    *total = stored.is_nan().select(before, stored);
    *total - before
}
