//! The modes as they ring: how each band's power is shared among frequencies.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};

use super::bands::BANDS;
use super::energy::LEAST_POWER;
use super::layout::{self, MOST_ROWS};
use super::prepared::{Excitation, PreparedBody};
use crate::parts::chunk::Chunk;
use crate::parts::lanes::{LANES, Lanes, one_row_at_a_time};
use crate::parts::noise::draw;
use crate::parts::spectral::{Frames, Lobes, Spectrum, Tones, white};

/// Added to every mode in every hop, so that one which its neighbours have left behind never turns
/// denormal. A group with no more than that is taken to have this much, and so stays silent.
const LEAST_AMPLITUDE: f32 = 1e-17;
const LEAST_SQUARES: f32 = 1e-26;

/// The standard deviation by which a move of the stick from end to end changes each mode's power,
/// in octaves, as nodes pass under it.
const NODE_OCTAVES: f32 = 5.0;

/// The crowd has no levels of its own to keep to, and so varies up to this much from hit to hit.
const CROWD_SCATTER_OCTAVES: f32 = 1.2;

/// No partial falls behind its neighbours by more than this many octaves in a hop.
const MOST_LAG_OCTAVES: f32 = 2.0;

/// A mean square for each band's partials, and for its crowd.
#[derive(Clone, Copy, Debug)]
pub(super) struct Powers {
    pub partials: Chunk,
    pub crowd: Chunk,
}

#[derive(Clone, Copy, Debug, Default)]
struct Row {
    /// What a hop multiplies each mode by.
    turn: Tones,
    is_partial: Lanes,
}

/// Only [`Self::new`] allocates.
pub(super) struct Modes {
    tones: Vec<Tones>,
    rows: Vec<Row>,
    lobes: Vec<Lobes>,
    /// Only a stroke reads these, so they are kept out of the cache lines that every hop does.
    turns_per_hop: Vec<Lanes>,
    /// Where each band's rows end.
    ends: [usize; BANDS],
    /// Of the layout that rings, if one does.
    fingerprint: Option<u64>,
}

#[inline(always)]
fn lanes_of(numbers: &[f32], row: usize) -> Lanes {
    Lanes(numbers.as_chunks::<LANES>().0[row])
}

impl Modes {
    pub fn new() -> Self {
        Self {
            tones: Vec::with_capacity(MOST_ROWS),
            rows: Vec::with_capacity(MOST_ROWS),
            lobes: Vec::with_capacity(MOST_ROWS),
            turns_per_hop: Vec::with_capacity(MOST_ROWS),
            ends: [0; BANDS],
            fingerprint: None,
        }
    }

    pub fn silence(&mut self) {
        self.fingerprint = None;
    }

    /// Turns what rings back by so many hops, and then retunes it and adds a stroke. That has the
    /// share `new` of each band. Returns 1 for the bands that have partials, and 0 for the others.
    #[inline(always)]
    pub fn strike<S: Simd>(
        &mut self,
        simd: S,
        body: &PreparedBody,
        stroke: &Excitation,
        frames: &Frames,
        Arrival {
            hops_back,
            new,
            seed,
        }: Arrival,
    ) -> Chunk {
        let (layout, spans) = (&body.layout, &stroke.shape.spans);
        let is_ringing = self.fingerprint.replace(layout.fingerprint) == Some(layout.fingerprint);
        let count = layout.rows.len();
        self.tones.resize(count, Tones::default());
        self.rows.resize(count, Row::default());
        self.lobes.resize(count, Lobes::default());
        self.turns_per_hop.resize(count, Lanes::ZERO);
        let mut shares = [Lanes::ZERO; MOST_ROWS];
        body.share_out(stroke, &mut shares);
        if is_ringing {
            let old = new.map(|new| 0.5 * (1.0 - new).max(0.0));
            self.level::<S, false>(
                simd,
                Powers {
                    partials: old,
                    crowd: old,
                },
                0..BANDS,
            );
        }

        let (sizes, phases, nodes) = (white(draw(seed, 1)), white(draw(seed, 2)), white(0));
        let (hop_seconds, top_hz, bins_per_hz) = (
            frames.hop_seconds(),
            frames.top_hz(),
            frames.bin_hz().recip(),
        );
        let lag = -LOG2_E * hop_seconds * stroke.quickening;
        let hz_of = |modes: &layout::Row| {
            let band = modes.band % BANDS;
            modes.place * spans.width_hz.0[band] + spans.lower_hz.0[band]
        };
        // Each pass is a short chain of arithmetic, so the processor overlaps the rows.
        if is_ringing {
            let rows = self.turns_per_hop.iter().zip(&layout.rows);
            for (tones, (&turns, modes)) in self.tones.iter_mut().zip(rows) {
                one_row_at_a_time();
                let fits = hz_of(modes).map(|hz| f32::from(hz < top_hz));
                *tones = tones.times(Tones::polar(fits, turns * -hops_back));
            }
        }
        for (index, modes) in layout.rows.iter().enumerate() {
            one_row_at_a_time();
            let hz = hz_of(modes);
            let fits = hz.map(|hz| f32::from(hz < top_hz));
            let kept = (modes.loss_per_second * lag)
                .map(|it| it.max(-MOST_LAG_OCTAVES))
                .exp2();
            self.rows[index] = Row {
                turn: Tones::polar(kept * fits, hz * hop_seconds),
                is_partial: modes.is_partial,
            };
            self.turns_per_hop[index] = hz * hop_seconds;
            shares[index] = shares[index] * fits;
            self.lobes[index] = Lobes::at(hz.map(|hz| hz.min(top_hz)) * bins_per_hz);
            self.ends[modes.band % BANDS] = index + 1;
        }
        let mut partials = Chunk::SILENCE;
        for (index, (modes, share)) in layout.rows.iter().zip(&mut shares).enumerate() {
            let band = modes.band % BANDS;
            let of_crowd = CROWD_SCATTER_OCTAVES * stroke.chance.0[band];
            let scatter = modes.is_partial * (stroke.partial_scatter - of_crowd) + of_crowd;
            let octaves = lanes_of(sizes, index) * scatter
                + lanes_of(nodes, index) * (NODE_OCTAVES * stroke.displacement);
            partials.0[band] += (*share * modes.is_partial).sum();
            *share = *share * octaves.exp2() * new.0[band];
        }
        for (index, (modes, tones)) in layout.rows.iter().zip(&mut self.tones).enumerate() {
            one_row_at_a_time();
            // The numbers span √12, and so this spans a turn.
            let chance = 0.289 * stroke.chance.0[modes.band % BANDS];
            let struck = Tones::polar(
                shares[index].sqrt(),
                modes.phase + lanes_of(phases, index) * chance,
            );
            *tones = if is_ringing {
                in_power(*tones, struck)
            } else {
                struck
            };
        }
        partials.map(|power| f32::from(power > 0.0))
    }

    /// The rows of some bands.
    #[inline(always)]
    fn rows_of(&self, bands: Range<usize>) -> Range<usize> {
        let start_of = |band: usize| {
            band.checked_sub(1)
                .map_or(0, |last| self.ends[last % BANDS])
        };
        start_of(bands.start)..start_of(bands.end)
    }

    /// Brings these bands' partials and crowds to their powers, after a hop's turn if `TURNS`.
    #[inline(always)]
    pub fn level<S: Simd, const TURNS: bool>(
        &mut self,
        simd: S,
        wanted: Powers,
        bands: Range<usize>,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let mut sums = [[zero; BANDS]; 2];
        for band in bands.clone() {
            let (rows, mut partials, mut crowd) = (self.rows_of(band..band + 1), zero, zero);
            for (tones, row) in self.tones[rows.clone()].iter_mut().zip(&self.rows[rows]) {
                let [mut re, mut im] = tones.load(simd);
                if TURNS {
                    let [cosine, sine] = row.turn.load(simd);
                    (re, im) = (
                        re.mul_sub(cosine, im.mul_add(sine, LEAST_AMPLITUDE)),
                        re.mul_add(sine, im * cosine),
                    );
                    *tones = Tones::of([re, im]);
                }
                let squares = re.mul_add(re, im * im);
                let of_partials = squares * row.is_partial.load(simd);
                (partials, crowd) = (partials + of_partials, crowd + (squares - of_partials));
            }
            (sums[0][band], sums[1][band]) = (partials, crowd);
        }
        let partials = gains(wanted.partials, Chunk::from_sums(&sums[0]));
        let crowd = gains(wanted.crowd, Chunk::from_sums(&sums[1]));
        for band in bands {
            let rows = self.rows_of(band..band + 1);
            let (partials, crowd) = (
                f32x8::splat(simd, partials.0[band]),
                f32x8::splat(simd, crowd.0[band]),
            );
            for (tones, row) in self.tones[rows.clone()].iter_mut().zip(&self.rows[rows]) {
                let gain = row
                    .is_partial
                    .load(simd)
                    .simd_gt(0.0)
                    .select(partials, crowd);
                let [re, im] = tones.load(simd);
                *tones = Tones::of([re * gain, im * gain]);
            }
        }
    }

    /// Adds the modes of some bands to a silent spectrum.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, simd: S, spectrum: &mut Spectrum, bands: Range<usize>) {
        let rows = self.rows_of(bands);
        spectrum.set_tones(simd, &self.tones[rows.clone()], &self.lobes[rows]);
    }
}

/// The factors on amplitudes whose squares have these sums, for these mean squares.
#[inline(always)]
fn gains(wanted: Chunk, sums: Chunk) -> Chunk {
    ((wanted + LEAST_POWER) * 2.0 / (sums + LEAST_SQUARES)).map(f32::sqrt)
}

/// When a stroke comes, and onto what.
pub(super) struct Arrival {
    pub hops_back: f32,
    pub new: Chunk,
    pub seed: u64,
}

/// The sum of two, at the sum of their powers. A stick that meets a mode on its way up does not
/// stop it, since it never meets it at quite the same spot.
#[inline(always)]
fn in_power(old: Tones, new: Tones) -> Tones {
    let sum = old.plus(new);
    sum.scaled(((old.squares() + new.squares()) / (sum.squares() + LEAST_SQUARES)).sqrt())
}
