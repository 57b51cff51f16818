//! The mode coupling as two small dense products.
//!
//! Every entry has a pump on one side, so gₑ = Σₚ xₚ·yₑₚ, where y is linear in the positions. One
//! matrix gives all yₑₚ, four or eight pumps to a channel, and a last vector with the pumps' own
//! positions. The forces are its transpose times the channels' tensions.

use fearless_simd::{f32x8, f32x16, f64x8, prelude::*};

use super::layout::{Layout, Place};
use crate::parts::aligned::Aligned;
use crate::parts::chunk::WIDE;
use crate::parts::lanes::{LANES, Lanes, swapped};
use crate::physical::blueprint::Side;
use crate::physical::coupling::{MAX_CHANNELS, MAX_PUMPS};
use crate::physical::modes::MAX_HEAD_MODES;
use crate::physical::tables::Tables;

const MAX_VECTORS: usize = MAX_CHANNELS * MAX_PUMPS / LANES + 1;
/// The modes that it touches are placed first, and leave no gap that a later row could fill.
const MOST_COUPLED_ROWS: usize = MAX_HEAD_MODES.div_ceil(LANES);
/// Output vectors that are summed at once. Twice as many must fit in the registers.
const TILE: usize = 6;

/// The inputs are taken two lanes at a time.
const PAIRS: usize = LANES / 2;

/// Maps vectors to vectors. For each tile of outputs it holds, pair by pair, the weights of both
/// lanes in turn.
#[derive(Debug)]
struct Matrix {
    weights: Aligned<[f32; WIDE]>,
    inputs: usize,
    outputs: usize,
}

impl Matrix {
    fn new() -> Self {
        let mut matrix = Self {
            weights: Aligned::zeros(MOST_COUPLED_ROWS * MAX_VECTORS * PAIRS),
            inputs: 0,
            outputs: 0,
        };
        // Touches the pages that an ordinary drum uses, so that its first hit does not wait for them.
        matrix.clear(TILE, TILE);
        matrix
    }

    fn clear(&mut self, inputs: usize, outputs: usize) {
        (self.inputs, self.outputs) = (inputs, outputs);
        self.weights[..inputs * PAIRS * outputs].fill([0.0; WIDE]);
    }

    #[inline(always)]
    fn set(&mut self, input: Place, output: Place, weight: f32) {
        let first = if output.row < TILE {
            0
        } else {
            output.row - output.row % TILE
        };
        let width = (self.outputs - first).min(TILE);
        let at =
            first * self.inputs * PAIRS + (input.row * PAIRS + input.lane / 2) * width + output.row
                - first;
        self.weights[at][2 * output.lane + input.lane % 2] = weight;
    }

    #[inline(always)]
    fn apply<'a, S: Simd>(
        &self,
        simd: S,
        input: impl Iterator<Item = &'a Lanes> + Clone,
        output: &mut [Lanes],
    ) {
        let tiles =
            self.weights[..self.inputs * PAIRS * self.outputs].chunks(TILE * self.inputs * PAIRS);
        for (weights, output) in tiles.zip(output[..self.outputs].chunks_mut(TILE)) {
            match output.len() {
                1 => apply_tile::<S, 1>(simd, weights, input.clone(), output),
                2 => apply_tile::<S, 2>(simd, weights, input.clone(), output),
                3 => apply_tile::<S, 3>(simd, weights, input.clone(), output),
                4 => apply_tile::<S, 4>(simd, weights, input.clone(), output),
                5 => apply_tile::<S, 5>(simd, weights, input.clone(), output),
                _ => apply_tile::<S, TILE>(simd, weights, input.clone(), output),
            }
        }
    }
}

#[inline(always)]
fn apply_tile<'a, S: Simd, const WIDTH: usize>(
    simd: S,
    weights: &[[f32; WIDE]],
    input: impl Iterator<Item = &'a Lanes>,
    output: &mut [Lanes],
) {
    // A narrow tile has room for two sets of sums, so that an addition need not wait for the last.
    let sets = if 2 * WIDTH <= TILE { 2 } else { 1 };
    let mut sums = [[f32x16::splat(simd, 0.0); WIDTH]; 2];
    for (input, weights) in input.zip(weights.as_chunks::<WIDTH>().0.as_chunks::<PAIRS>().0) {
        let pairs: &[f64; PAIRS] = bytemuck::must_cast_ref(input);
        for pair in 0..PAIRS {
            let both: f32x16<S> = f64x8::splat(simd, pairs[pair]).bitcast();
            for (sum, weights) in sums[pair % sets].iter_mut().zip(&weights[pair]) {
                *sum = f32x16::load_array_ref(simd, weights).mul_add(both, *sum);
            }
        }
    }
    for (index, output) in output[..WIDTH].iter_mut().enumerate() {
        let sum = if sets == 2 {
            sums[0][index] + sums[1][index]
        } else {
            sums[0][index]
        };
        let (early, late) = sum.split();
        let (even, odd) = early.deinterleave(late);
        *output = Lanes::of(even + odd);
    }
}

#[derive(Debug)]
pub struct Coupler {
    gather: Matrix,
    scatter: Matrix,
    lanes_per_channel: usize,
    coefficient_n_per_m: f32,
    /// Room for the vectors between the two products.
    between: [Lanes; MAX_VECTORS],
    /// What the motion within a step adds to each channel's mean strain.
    travel: [Lanes; MAX_VECTORS],
}

impl Coupler {
    pub fn new() -> Self {
        Self {
            gather: Matrix::new(),
            scatter: Matrix::new(),
            lanes_per_channel: LANES,
            coefficient_n_per_m: 0.0,
            between: [Lanes::ZERO; MAX_VECTORS],
            travel: [Lanes::ZERO; MAX_VECTORS],
        }
    }

    pub fn load(&mut self, tables: &Tables, layout: &Layout, coefficient_n_per_m: f64) {
        let (table, modes) = (tables.coupling(), tables.modes(Side::Batter));
        let pumps = table.pumps();
        let width = if pumps.len() <= LANES / 2 {
            LANES / 2
        } else {
            LANES
        };
        let pump_row = (table.channel_count() * width).div_ceil(LANES);
        self.lanes_per_channel = width;
        self.coefficient_n_per_m = coefficient_n_per_m as f32;
        self.gather.clear(layout.coupled_rows, pump_row + 1);
        self.scatter.clear(pump_row + 1, layout.coupled_rows);
        let (mut ranks, mut scales) = ([MAX_PUMPS; MAX_HEAD_MODES], [0.0; MAX_HEAD_MODES]);
        for (rank, &pump) in pumps.iter().enumerate() {
            ranks[pump] = rank;
        }
        for (scale, mode) in scales.iter_mut().zip(modes) {
            *scale = (mode.strain_weight as f32).sqrt().recip();
        }
        for entry in table.entries() {
            let [a, b] = entry.modes();
            let rank = ranks[a].min(ranks[b]);
            let weight = (entry.copies() * entry.value_per_m) as f32 * scales[a] * scales[b];
            self.join(
                layout.places[a + b - pumps[rank]],
                usize::from(entry.channel) * width + rank,
                weight,
            );
        }
        for lane in 0..LANES {
            // A pump whose entries were all cut has no part in this.
            let takes_part = |&&pump: &&usize| layout.places[pump].row < layout.coupled_rows;
            if let Some(&pump) = pumps.get(lane % width).filter(takes_part) {
                self.join(layout.places[pump], pump_row * LANES + lane, 1.0);
            }
        }
    }

    #[inline(always)]
    fn join(&mut self, mode: Place, term: usize, weight: f32) {
        let term = Place {
            row: term / LANES,
            lane: term % LANES,
        };
        self.gather.set(mode, term, weight);
        self.scatter.set(term, mode, weight);
    }

    /// The rows that it reads and pushes; 0 when the drum has no coupling.
    pub fn rows(&self) -> usize {
        self.gather.inputs
    }

    /// Takes half of each row's travel during a step, for a push with `TRAVEL` set.
    #[inline(always)]
    pub fn note_travel<'a, S: Simd>(
        &mut self,
        simd: S,
        halves: impl Iterator<Item = &'a Lanes> + Clone,
    ) {
        self.gather.apply(simd, halves, &mut self.travel);
        let (terms, rest) = self.travel.split_at_mut(self.gather.outputs - 1);
        for term in terms {
            *term = Lanes::of(term.load(simd) * rest[0].load(simd));
        }
    }

    /// Writes the force on each of its rows, and returns lanes that add up to its potential energy.
    #[inline(always)]
    pub fn push<'a, S: Simd, const TRAVEL: bool>(
        &mut self,
        simd: S,
        positions: impl Iterator<Item = &'a Lanes> + Clone,
        forces: &mut [Lanes],
    ) -> f32x8<S> {
        self.gather.apply(simd, positions, &mut self.between);
        let (terms, rest) = self.between.split_at_mut(self.gather.outputs - 1);
        let pumps = rest[0].load(simd);
        let (mut on_pumps, mut potential) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for (term, travel) in terms.iter_mut().zip(&self.travel) {
            let slope = term.load(simd);
            let mut strain = slope * pumps;
            if TRAVEL {
                strain += travel.load(simd);
            }
            strain += strain.slide_within_blocks::<2>(strain);
            strain += strain.slide_within_blocks::<1>(strain);
            if self.lanes_per_channel == LANES {
                strain += swapped(strain);
            }
            let pull = strain * (-0.5 * self.coefficient_n_per_m);
            on_pumps = pull.mul_add(slope, on_pumps);
            potential = pull.mul_add(strain, potential);
            *term = Lanes::of(pull * pumps);
        }
        rest[0] = Lanes::of(on_pumps);
        self.scatter.apply(simd, self.between.iter(), forces);
        potential * (-0.5 / self.lanes_per_channel as f32)
    }
}
