//! The bank: its tuning, its state and its ring.

use std::f32::consts::LOG2_E;
use std::sync::LazyLock;

use fearless_simd::{f32x8, prelude::*};

use super::group::{GROUP_ROWS, MOST_GROUPS};
use super::scatter;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::lanes::{Lanes, one_row_at_a_time};

/// A mode that turns more than this in a sample is left out, and none is bent past the next.
const TOP_RADIANS: f32 = 2.7;
const TOP_BENT_RADIANS: f32 = 3.0;
/// Retuning divides by the frequency, so none is 0.
const LEAST_RADIANS: f32 = 1e-5;
/// A state below this is zeroed before it can become denormal.
const NEGLIGIBLE: f32 = 1e-18;

/// A chunk of silence, and then the struck point's steps after one sample of unit force.
pub(super) type ImpulseResponse = [f32; 2 * CHUNK];

/// Eight modes. One sample of unit force leaves each ringing with the amplitude `strike · weight`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Modes {
    /// Frequency, per sample.
    pub radians: Lanes,
    /// Amplitude decay rate, per sample.
    pub loss: Lanes,
    /// How the force drives it, and how far it moves the struck point.
    pub strike: Lanes,
    /// How it is heard.
    pub weight: Lanes,
    /// How much of its stiffness follows [`Resonators::bend`].
    pub give: Lanes,
}

/// The state of eight oscillators.
#[derive(Clone, Copy, Debug, Default)]
pub struct Swing {
    pub position: Lanes,
    /// How far the last step moved.
    pub step: Lanes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    spring: Lanes,
    kept: Lanes,
    gain: Lanes,
    weight: Lanes,
    pub(super) strike: Lanes,
    radians: Lanes,
    radius: Lanes,
    give: Lanes,
}

impl Row {
    /// The squared amplitudes with which its modes are heard.
    #[inline(always)]
    fn power(&self, swing: Swing) -> Lanes {
        let [step, position] = [swing.step * self.weight, swing.position * self.weight];
        step * step + self.spring * position * position
    }

    #[inline(always)]
    fn bend(&mut self, stiffening: f32) {
        let radians = self.radians * (self.give * stiffening + 1.0).sqrt();
        let radians = radians.map(|radians| radians.min(TOP_BENT_RADIANS));
        let (chord, leak) = (radians * (radians * 0.5).sinc(), Lanes::ONE - self.radius);
        self.spring = leak * leak + self.radius * chord * chord;
    }
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) swings: Vec<[Swing; GROUP_ROWS]>,
    /// The groups that ring, as bits. The others' swings are stale.
    pub(super) live: u32,
    stiffening: f32,
}

#[inline(always)]
pub(super) fn groups_in(set: u32) -> impl Iterator<Item = usize> {
    (0..(u32::BITS - set.leading_zeros()) as usize).filter(move |group| set >> group & 1 == 1)
}

impl State {
    fn copy_from(&mut self, other: &Self) {
        groups_in(other.live).for_each(|group| self.swings[group] = other.swings[group]);
        (self.live, self.stiffening) = (other.live, other.stiffening);
    }
}

/// Only [`Self::new`] allocates.
#[derive(Clone, Debug)]
pub struct Resonators {
    pub(super) rows: Vec<[Row; GROUP_ROWS]>,
    /// The groups with a mode that can be heard.
    pub(super) tuned: u32,
    compliance: f32,
    /// Worked out when a forecast first needs it, and kept until the coefficients change.
    pub(super) response: Option<ImpulseResponse>,
    pub(super) state: State,
    saved: State,
}

impl Resonators {
    /// A silent bank of up to 32 groups, each of 48 modes.
    pub fn new(groups: usize) -> Self {
        LazyLock::force(&scatter::SCATTER);
        let groups = groups.min(MOST_GROUPS);
        let at_rest = || State {
            swings: vec![Default::default(); groups],
            live: 0,
            stiffening: 0.0,
        };
        Self {
            rows: vec![Default::default(); groups],
            tuned: 0,
            compliance: 0.0,
            response: None,
            state: at_rest(),
            saved: at_rest(),
        }
    }

    /// Leaves it silent, with no mode to wake.
    pub fn switch_off(&mut self) {
        self.untune();
        self.silence();
    }

    fn untune(&mut self) {
        (self.tuned, self.compliance, self.response) = (0, 0.0, None);
    }

    /// Sets every row. A mode that rings keeps its energy.
    ///
    /// A row's arithmetic is one long chain, so it is done in several short passes over all the
    /// rows, which the processor can overlap. Callers do well to work out `rows` likewise.
    #[inline(always)]
    pub fn tune(&mut self, rows: &[Modes]) {
        self.untune();
        for (index, modes) in rows.iter().enumerate() {
            self.tune_row(index, modes);
        }
        for row in self.rows.as_flattened_mut() {
            row.bend(self.state.stiffening);
            self.compliance += (row.strike * row.gain).sum() / 2.0;
        }
    }

    #[inline(always)]
    fn tune_row(&mut self, index: usize, modes: &Modes) {
        let (group, place) = (index / GROUP_ROWS, index % GROUP_ROWS);
        let fits = modes
            .radians
            .map(|radians| f32::from(radians < TOP_RADIANS));
        let radians = modes.radians.map(|radians| {
            if radians < TOP_RADIANS {
                radians.max(LEAST_RADIANS)
            } else {
                TOP_RADIANS
            }
        });
        let (row, swing) = (
            &mut self.rows[group][place],
            &mut self.state.swings[group][place],
        );
        if self.state.live >> group & 1 == 1 {
            let half_step = swing.step * 0.5;
            swing.position = (swing.position - half_step) * row.radians / radians + half_step;
        }
        let (radius, half_sinc) = ((modes.loss * -LOG2_E).exp2(), (radians * 0.5).sinc());
        let half_cos = (radians * (0.25 / std::f32::consts::PI)).cos_turns();
        let strike = modes.strike * fits;
        *row = Row {
            spring: Lanes::ZERO,
            kept: radius * radius,
            gain: strike * half_sinc * half_cos * radius,
            weight: modes.weight * fits / half_sinc,
            strike,
            radians,
            radius,
            give: modes.give,
        };
        self.tuned |= u32::from(fits.sum() > 0.0) << group;
    }

    /// How far one sample of unit force moves the struck point during that sample.
    pub fn compliance(&self) -> f32 {
        self.compliance
    }

    /// About the sum of the squared amplitudes that one sample of unit force leaves.
    pub fn power(&self) -> f32 {
        let rows = groups_in(self.tuned).flat_map(|group| &self.rows[group]);
        let amplitudes = rows.map(|row| row.strike * row.weight);
        amplitudes.map(|row| (row * row).sum()).sum()
    }

    pub fn is_ringing(&self) -> bool {
        self.state.live != 0
    }

    /// Returns it to rest, unbent, so that a later hit owes nothing to an earlier one.
    pub fn silence(&mut self) {
        self.state.live = 0;
        self.bend(0.0);
    }

    /// Makes every mode ready to be driven.
    pub fn wake(&mut self) {
        groups_in(self.tuned & !self.state.live)
            .for_each(|group| self.state.swings[group] = Default::default());
        self.state.live |= self.tuned;
    }

    /// Multiplies every mode's amplitude by `kept`.
    #[inline(always)]
    pub fn damp(&mut self, kept: f32) {
        for group in groups_in(self.state.live) {
            for swing in &mut self.state.swings[group] {
                (swing.position, swing.step) = (swing.position * kept, swing.step * kept);
            }
        }
    }

    /// Remembers the state, for [`Self::rewind`].
    pub fn save(&mut self) {
        self.saved.copy_from(&self.state);
    }

    #[inline(always)]
    pub fn rewind(&mut self) {
        self.bend(self.saved.stiffening);
        self.state.copy_from(&self.saved);
    }

    /// Adds `stiffening · give` of each mode's stiffness to it.
    #[inline(always)]
    pub fn bend(&mut self, stiffening: f32) {
        if std::mem::replace(&mut self.state.stiffening, stiffening) != stiffening {
            self.response = None;
            for row in self.rows.as_flattened_mut() {
                row.bend(stiffening);
            }
        }
    }

    /// The sum of the squared amplitudes with which it rings.
    #[inline(always)]
    pub fn ringing_power(&self) -> f32 {
        let mut powers = [Lanes::ZERO; GROUP_ROWS];
        for group in groups_in(self.state.live) {
            let (rows, swings) = (&self.rows[group], &self.state.swings[group]);
            for place in 0..GROUP_ROWS {
                one_row_at_a_time();
                powers[place] = powers[place] + rows[place].power(swings[place]);
            }
        }
        powers
            .into_iter()
            .fold(Lanes::ZERO, |sum, row| sum + row)
            .sum()
    }

    /// Stops the groups whose squared amplitudes add up to less than `floor`. Returns that sum
    /// over the whole bank.
    #[inline(always)]
    pub fn drop_quiet(&mut self, floor: f32) -> f32 {
        let mut total = 0.0;
        for group in groups_in(self.state.live) {
            let mut power = Lanes::ZERO;
            for (row, swing) in self.rows[group].iter().zip(&mut self.state.swings[group]) {
                let flush = |value: f32| if value.abs() < NEGLIGIBLE { 0.0 } else { value };
                *swing = Swing {
                    position: swing.position.map(flush),
                    step: swing.step.map(flush),
                };
                power = power + row.power(*swing);
            }
            self.state.live &= !(u32::from(power.sum() <= floor) << group);
            total += power.sum();
        }
        total
    }

    /// The next `samples` samples, up to a chunk, under a force that is known beforehand.
    #[inline(always)]
    pub fn ring<S: Simd>(&mut self, simd: S, force: Option<&Chunk>, samples: usize) -> Chunk {
        if self.state.live == 0 {
            return Chunk::SILENCE;
        }
        let mut sums = [f32x8::splat(simd, 0.0); CHUNK];
        for group in groups_in(self.state.live) {
            let (rows, swings) = (&self.rows[group], &mut self.state.swings[group]);
            let (sums, heard) = (&mut sums[..samples], |row: &Row| row.weight);
            *swings = match force {
                Some(force) => ring_group::<S, true>(simd, rows, swings, force, heard, sums),
                None => ring_group::<S, false>(simd, rows, swings, &Chunk::SILENCE, heard, sums),
            };
        }
        Chunk::from_sums(&sums)
    }
}

/// Adds each sample's steps, times their `weight`, to `sums`. Returns the swings after the last.
#[inline(always)]
pub(super) fn ring_group<S: Simd, const DRIVEN: bool>(
    simd: S,
    rows: &[Row; GROUP_ROWS],
    swings: &[Swing; GROUP_ROWS],
    force: &Chunk,
    weight: impl Fn(&Row) -> Lanes,
    sums: &mut [f32x8<S>],
) -> [Swing; GROUP_ROWS] {
    let mut states = [[f32x8::splat(simd, 0.0); 2]; GROUP_ROWS];
    for (state, swing) in states.iter_mut().zip(swings) {
        *state = [swing.position.load(simd), swing.step.load(simd)];
    }
    for (sum, &force) in sums.iter_mut().zip(&force.0) {
        for ([position, step], row) in states.iter_mut().zip(rows) {
            *step = (-row.spring.load(simd)).mul_add(*position, row.kept.load(simd) * *step);
            if DRIVEN {
                *step = row.gain.load(simd).mul_add(force, *step);
            }
            *position += *step;
            *sum = weight(row).load(simd).mul_add(*step, *sum);
        }
    }
    let mut after = [Swing::default(); GROUP_ROWS];
    for ([position, step], swing) in states.into_iter().zip(&mut after) {
        (swing.position, swing.step) = (Lanes::of(position), Lanes::of(step));
    }
    after
}
