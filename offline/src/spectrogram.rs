//! Level by time and pitch.

use std::f32::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

/// A row's window is about this many of its own cycles long: enough to part a drum's overtones,
/// while the top of the picture still shows a stick's click as a line.
const CYCLES_PER_WINDOW: f64 = 28.0;

/// Window lengths, as powers of two, lie between these.
const WINDOW_SECONDS: [f64; 2] = [0.005, 0.085];

/// Zeros lengthen a window this many times, so that low partials are not drawn as steps.
const PADDING: usize = 2;

/// Stands in for silence, which has no level.
pub const FLOOR_DB: f32 = -160.0;

/// The cells of a spectrogram.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// The time that the columns cover, from the first sample.
    pub seconds: f64,
    /// Steps in time.
    pub columns: usize,
    /// The band that the rows cover, in equal musical intervals. It starts above 0.
    pub band_hz: Range<f64>,
    /// Steps in pitch, from the lowest.
    pub rows: usize,
}

impl Grid {
    /// How far up the band a frequency lies, from 0 to 1.
    pub fn height_of(&self, hz: f64) -> f64 {
        (hz / self.band_hz.start).ln() / (self.band_hz.end / self.band_hz.start).ln()
    }

    /// The frequency at a height: the inverse of [`Self::height_of`].
    fn hz_at(&self, height: f64) -> f64 {
        self.band_hz.start * (self.band_hz.end / self.band_hz.start).powf(height)
    }
}

/// The level of each cell of a [`Grid`]. A steady sine at full scale reads 0 dB in any row.
#[derive(Clone, Debug)]
pub struct Spectrogram {
    /// Its cells.
    pub grid: Grid,
    /// Row after row.
    levels_db: Vec<f32>,
}

impl Spectrogram {
    /// Analyses samples, which count as silent before their start and after their end.
    pub fn new(samples: &[f32], sample_rate_hz: f64, grid: Grid) -> Self {
        let [shortest, longest] =
            WINDOW_SECONDS.map(|seconds| (seconds * sample_rate_hz).log2().round());
        let edge_hz = |row: f64| grid.hz_at(row / grid.rows as f64);
        let wanted_powers = Vec::from_iter((0..grid.rows).map(|row| {
            let length = CYCLES_PER_WINDOW * sample_rate_hz / edge_hz(row as f64 + 0.5);
            length.log2().clamp(shortest, longest)
        }));
        let mut levels_db = vec![0.0; grid.rows * grid.columns];
        let mut planner = RealFftPlanner::new();
        for power in shortest as u32..=longest as u32 {
            let mut frame = Frame::new(1 << power, &mut planner);
            let bins_per_hz = frame.input.len() as f64 / sample_rate_hz;
            // A row blends the two lengths on either side of its own, so that no seam shows.
            let shares = wanted_powers.iter().enumerate().map(|(row, wanted)| {
                let bins = [row, row + 1].map(|edge| edge_hz(edge as f64) * bins_per_hz);
                (row, bins, 1.0 - (wanted - f64::from(power)).abs() as f32)
            });
            let shares = Vec::from_iter(shares.filter(|&(_, _, share)| share > 0.0));
            for column in 0..grid.columns {
                let seconds = grid.seconds * (column as f64 + 0.5) / grid.columns as f64;
                frame.analyse(samples, (seconds * sample_rate_hz) as usize);
                for &(row, bins, share) in &shares {
                    let level_db = (10.0 * frame.power_within(bins).log10()).max(FLOOR_DB);
                    levels_db[row * grid.columns + column] += share * level_db;
                }
            }
        }
        Self { grid, levels_db }
    }

    /// The levels of each row, from the lowest row and the earliest column.
    pub fn rows_db(&self) -> impl DoubleEndedIterator<Item = &[f32]> {
        self.levels_db.chunks(self.grid.columns.max(1))
    }

    /// The level of the loudest cell.
    pub fn peak_db(&self) -> f32 {
        self.levels_db.iter().copied().fold(FLOOR_DB, f32::max)
    }
}

/// The spectrum of one stretch of samples, under a Hann window.
struct Frame {
    window: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
    input: Vec<f32>,
    scratch: Vec<Complex32>,
    bins: Vec<Complex32>,
}

impl Frame {
    fn new(length: usize, planner: &mut RealFftPlanner<f32>) -> Self {
        let transform = planner.plan_fft_forward(length * PADDING);
        let weight = |index: usize| {
            let phase = TAU * (index as f32 + 0.5) / length as f32;
            2.0 * (1.0 - phase.cos()) / length as f32
        };
        Self {
            window: (0..length).map(weight).collect(),
            input: transform.make_input_vec(),
            scratch: transform.make_scratch_vec(),
            bins: transform.make_output_vec(),
            transform,
        }
    }

    fn analyse(&mut self, samples: &[f32], centre: usize) {
        let half = self.window.len() / 2;
        let weights = &self.window[half.saturating_sub(centre)..];
        let stretch = samples.get(centre.saturating_sub(half)..).unwrap_or(&[]);
        self.input.fill(0.0);
        for ((slot, weight), sample) in self.input.iter_mut().zip(weights).zip(stretch) {
            *slot = weight * sample;
        }
        self.transform
            .process_with_scratch(&mut self.input, &mut self.bins, &mut self.scratch)
            .expect("the buffers are the transform's own");
    }

    /// The greatest power between two places, in bins, read between the bins where none lies there.
    fn power_within(&self, [low, high]: [f64; 2]) -> f32 {
        let power = |bin: usize| self.bins.get(bin).map_or(0.0, Complex32::norm_sqr);
        let middle = (low + high) / 2.0;
        let (below, share) = (middle as usize, middle.fract() as f32);
        let between = power(below) * (1.0 - share) + power(below + 1) * share;
        (low.ceil() as usize..=high as usize)
            .map(power)
            .fold(between, f32::max)
    }
}
