//! The metal of hats, cymbals and bells: free-running square oscillators, an analogue filter and
//! an amplifier (Werner, Abel and Smith, "The TR-808 Cymbal", 2014).

use arrayvec::ArrayVec;
use fearless_simd::{f32x16, prelude::*};

use super::SILENT_LEVEL;
use super::chunk::{CHUNK, Chunk, WIDE};
use super::edge_table::{Edge, EdgeTable};
use super::envelope::{Decay, Envelope, Gate};
use super::filter::Section;
use super::noise::{draw, scramble};

/// An oscillator above this is left out: nothing of it would pass the band limit.
const HIGHEST_HZ: f64 = 20_000.0;

/// More edges than are ever heard at once.
const MOST_EDGES: usize = 256;

/// An amplifier that opens no quicker than this keeps its own sidebands from aliasing.
pub const ATTACK_SECONDS: f64 = 0.000_3;

/// The time constant of the accent on the front of an envelope.
pub const SPIKE_SECONDS: f64 = 0.006;

/// The share of its length over which a gated band shuts, as a real open hat does.
const CLOSING_SHARE: f64 = 0.25;

/// Square oscillators. They never stop, so a hit catches them at any phase.
#[derive(Clone, Copy, Debug)]
pub struct Squares<const N: usize> {
    pub hz: [f64; N],
    pub amplitudes: [f64; N],
    /// The share of a cycle for which each is high. Away from a half there are even harmonics.
    pub duty: f64,
    /// How early or late an edge may come. It turns part of the high harmonics into a hiss, which
    /// fills the gaps between them as a real machine's dirty amplifiers do.
    pub jitter_seconds: f64,
    /// Chooses the phases and the jitter.
    pub seed: u64,
}

impl<const N: usize> Squares<N> {
    /// The oscillators, on a clock of `rate_hz`.
    pub fn oscillators(&self, rate_hz: f64) -> [Square; N] {
        std::array::from_fn(|index| {
            let seed = draw(self.seed, index as u64);
            let half_period = 0.5 * rate_hz / self.hz[index];
            Square {
                first_edge: either_way(seed) * half_period,
                half_period,
                late_fall: (2.0 * self.duty - 1.0) * half_period,
                amplitude: self.amplitudes[index] as f32,
                jitter: self.jitter_seconds * rate_hz,
                seed,
            }
        })
    }
}

/// One oscillator. Its times are in samples after the hit.
#[derive(Clone, Copy, Debug)]
pub struct Square {
    first_edge: f64,
    half_period: f64,
    late_fall: f64,
    pub amplitude: f32,
    jitter: f64,
    seed: u64,
}

impl Square {
    /// When its `index`th edge comes. Even edges rise.
    #[inline(always)]
    pub fn edge_time(&self, index: i64) -> f64 {
        let jitter = self.jitter * either_way(scramble(self.seed.wrapping_add_signed(index)));
        self.first_edge
            + index as f64 * self.half_period
            + jitter
            + (index & 1) as f64 * self.late_fall
    }
}

/// Random bits as a number from −1 to 1.
#[inline(always)]
fn either_way(bits: u64) -> f64 {
    bits.cast_signed() as f64 / -(i64::MIN as f64)
}

/// One path from the oscillators to the output.
#[derive(Clone, Copy, Debug)]
pub struct Band<const N: usize> {
    pub squares: Squares<N>,
    /// In series.
    pub filters: [Section; 2],
    pub level: f64,
    /// The time constant with which the amplifier opens.
    pub attack_seconds: f64,
    pub t60_seconds: f64,
    /// When a gate has shut it off. Infinite if there is none.
    pub shut_seconds: f64,
    /// The height of the accent, beside `level`.
    pub spike: f64,
}

/// An oscillator's next edge.
#[derive(Clone, Copy, Debug)]
struct Upcoming {
    square: Square,
    index: i64,
    /// In samples after the hit.
    time: f64,
}

/// A sounding [`Band`].
#[derive(Clone, Debug)]
pub struct Metal<const N: usize> {
    /// The start of the next chunk, in samples after the hit.
    now: f64,
    upcoming: [Upcoming; N],
    edges: ArrayVec<Edge, MOST_EDGES>,
    table: EdgeTable,
    envelope: Envelope,
    spike: Decay,
    gate: Gate,
}

impl<const N: usize> Metal<N> {
    pub fn struck(band: Band<N>, rate_hz: f64) -> Self {
        let table = EdgeTable::new(band.filters, rate_hz);
        let [earliest, _] = table.reach();
        let upcoming = band.squares.oscillators(rate_hz).map(|square| {
            // The filter is already ringing with the edges before the hit.
            let mut index = (earliest / square.half_period) as i64 - 3;
            while square.edge_time(index) < earliest {
                index += 1;
            }
            let audible = square.half_period > (0.5 * rate_hz / HIGHEST_HZ).max(1.0);
            let time = if audible {
                square.edge_time(index)
            } else {
                f64::INFINITY
            };
            Upcoming {
                square,
                index,
                time,
            }
        });
        Self {
            now: 0.0,
            upcoming,
            edges: ArrayVec::new(),
            table,
            envelope: Envelope::new(band.level, band.attack_seconds, band.t60_seconds, rate_hz),
            spike: Decay::with_time_constant(band.spike, SPIKE_SECONDS, rate_hz),
            gate: Gate::new(band.shut_seconds, CLOSING_SHARE, rate_hz),
        }
    }

    /// About the size of the largest later sample.
    pub fn level(&self) -> f32 {
        self.envelope.level() * (1.0 + self.spike.level()) * self.gate.level()
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        if self.level() < SILENT_LEVEL {
            return Chunk::SILENCE;
        }
        let latest = self.now + self.table.reach()[1];
        for next in &mut self.upcoming {
            while next.time <= latest {
                let height = if next.index % 2 == 0 { 2.0 } else { -2.0 } * next.square.amplitude;
                // A full list could only lose an edge of a note far above hearing.
                let _ = self
                    .edges
                    .try_push(self.table.edge(next.time - self.now, height));
                next.index += 1;
                next.time = next.square.edge_time(next.index);
            }
        }
        self.now += CHUNK as f64;

        let mut sums = [f32x16::splat(simd, 0.0); CHUNK / WIDE];
        let mut kept = 0;
        for index in 0..self.edges.len() {
            let mut edge = self.edges[index];
            let more = self.table.play(&mut edge, &mut sums);
            self.edges[kept] = edge;
            kept += usize::from(more);
        }
        self.edges.truncate(kept);
        let open =
            Chunk::from_halves(sums[0], sums[1]) * self.envelope.next() * (self.spike.next() + 1.0);
        self.gate.pass(open)
    }
}
