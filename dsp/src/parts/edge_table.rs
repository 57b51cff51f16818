//! What one edge of a square wave leaves at the output of an analogue filter, band-limited.
//!
//! A filtered square wave is the sum of these, one for each edge. The table is worked out at the
//! hit on a grid far finer than the samples, so the filter has its analogue gain and phase at
//! every sample rate, and an edge may fall anywhere between two samples.

use std::f64::consts::TAU;

use fearless_simd::{f32x16, prelude::*};
use num_complex::Complex64;

use super::chunk::{CHUNK, WIDE};
use super::filter::Section;
use super::{LOWEST_FULL_RATE_HZ, TIME_CONSTANTS_PER_T60};

/// The band limit is flat to 18 kHz and shut from 23 kHz. It is the same at every rate from
/// [`LOWEST_FULL_RATE_HZ`] up, and shrinks in proportion below.
const CUTOFF_HZ: f64 = 20_500.0;

/// The cycles of the cutoff that the band limit's windowed sinc spans on each side.
const HALF_WIDTH_CYCLES: f64 = 9.0;

/// Grid points to a cycle of the cutoff. Reading between them errs by −60 dB at 10 kHz.
const POINTS_PER_CYCLE: f64 = 34.0;

/// Room for the cowbell's 6 ms at 384 kHz. A long response gets a coarser grid, which suits it,
/// being low in pitch.
const CAPACITY: usize = 2_560;

/// A band-limited step response, as rows of samples that each start a little later in it.
#[derive(Clone, Debug)]
pub struct EdgeTable {
    /// The rows, each between two chunks of zeros.
    cells: [f32; CAPACITY],
    rows: usize,
    row_samples: usize,
    /// How long before an edge its response begins.
    lead_samples: f64,
}

/// One edge on its way through a table.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Where the next chunk starts in the rows on either side of the edge's time.
    cells: [usize; 2],
    weights: [f32; 2],
    chunks_left: usize,
}

impl EdgeTable {
    /// `filters` are in series, and must block a steady level.
    pub fn new(filters: [Section; 2], rate_hz: f64) -> Self {
        let cutoff_cycles = CUTOFF_HZ / rate_hz.max(LOWEST_FULL_RATE_HZ);
        let half_width_samples = HALF_WIDTH_CYCLES / cutoff_cycles;
        let slowest = filters.map(|filter| filter.time_constant_seconds());
        let ring_samples = TIME_CONSTANTS_PER_T60 * slowest[0].max(slowest[1]) * rate_hz;
        let row_samples =
            ((2.0 * half_width_samples + ring_samples) as usize).min(CAPACITY - 3 * CHUNK);
        let rows = ((POINTS_PER_CYCLE * cutoff_cycles).ceil() as usize)
            .min((CAPACITY - 2 * CHUNK) / (row_samples + CHUNK));

        let half_width = (half_width_samples * rows as f64).round();
        let radians = TAU * cutoff_cycles / rows as f64;
        let (mut phasor, turn) = (
            Complex64::cis(radians * (0.5 - half_width)),
            Complex64::cis(radians),
        );
        let mut filters = filters.map(|filter| filter.digital(rate_hz * rows as f64));
        let mut cells = [0.0; CAPACITY];
        // Each point adds the sinc at the middle of the interval before it, so none is at 0 / 0.
        let (mut place, mut step) = (0.5 - half_width, 0.0);
        for sample in 0..row_samples {
            for row in 0..rows {
                let output = filters
                    .iter_mut()
                    .fold(step, |input, filter| filter.next(input));
                cells[CHUNK + row * (row_samples + CHUNK) + sample] = output as f32;
                if place < half_width {
                    let window = (1.0 - (place / half_width).powi(2)).powi(3);
                    step += window * phasor.im / (0.5 * TAU * place);
                    (place, phasor) = (place + 1.0, phasor * turn);
                }
            }
        }
        Self {
            cells,
            rows,
            row_samples,
            lead_samples: half_width / rows as f64,
        }
    }

    /// The earliest and latest times, in samples from the start of a chunk, of an edge that is
    /// heard in that chunk.
    pub fn reach(&self) -> [f64; 2] {
        [1.0 - self.row_samples as f64, (CHUNK - 1) as f64].map(|time| time + self.lead_samples)
    }

    /// A step of `height` at a time within [`Self::reach`] of the next chunk.
    #[inline(always)]
    pub fn edge(&self, time_samples: f64, height: f32) -> Edge {
        let age = self.lead_samples - time_samples + CHUNK as f64;
        // Through u32, which converts in one instruction.
        let sample = age as u32;
        let between = (age - f64::from(sample)) as f32 * self.rows as u32 as f32;
        let row = (between as u32).min(self.rows as u32 - 1);
        let late = between - row as f32;
        let (sample, row) = (sample as usize, row as usize);
        let stride = self.row_samples + CHUNK;
        let next_row = if row + 1 == self.rows {
            1
        } else {
            (row + 1) * stride
        };
        Edge {
            cells: [row * stride + sample, next_row + sample],
            weights: [height - height * late, height * late],
            chunks_left: stride.saturating_sub(sample).div_ceil(CHUNK).max(1),
        }
    }

    /// Adds an edge's next chunk to `sums`, and says whether it has more to give.
    #[inline(always)]
    pub fn play<S: Simd>(&self, edge: &mut Edge, sums: &mut [f32x16<S>; CHUNK / WIDE]) -> bool {
        let row = |cell: usize| {
            self.cells[cell.min(CAPACITY - CHUNK)..][..CHUNK]
                .as_chunks()
                .0
        };
        let rows = row(edge.cells[0]).iter().zip(row(edge.cells[1]));
        for (sum, (early, late)) in sums.iter_mut().zip(rows) {
            let early = f32x16::load_array_ref(sum.simd, early) * edge.weights[0];
            *sum += f32x16::load_array_ref(sum.simd, late).mul_add(edge.weights[1], early);
        }
        edge.cells = [edge.cells[0] + CHUNK, edge.cells[1] + CHUNK];
        edge.chunks_left -= 1;
        edge.chunks_left > 0
    }
}
