//! Finds the midpoint rule's own forces for a step, by iteration.
//!
//! A plain step takes its forces from where the modes are, which is a close guess at their
//! midpoint. A head that is stretched far beyond its tension is chaotic, and magnifies the
//! difference, so while that lasts each step is settled first.

use fearless_simd::{f32x8, prelude::*};

use super::bank::{AirBank, HeadBank};
use super::coupler::Coupler;
use super::layout::MAX_ROWS;
use super::oscillator::Swing;
use crate::parts::elementary::{TANH_TOP, tanh_of_positive};
use crate::parts::lanes::{Lanes, swapped};
use crate::physical::exact::MAX_SOLVES;
use crate::physical::tension::Berger;

/// The relative change in the forces at which the iteration stops. What is left is smaller still.
const TOLERANCE: f32 = 1e-3;

/// The energy in the heads' stretching.
pub struct Stored<S: Simd> {
    pub rises_n_per_m: [f32; 2],
    pub tension_j: f32,
    pub coupling_j: f32x8<S>,
}

impl<S: Simd> Stored<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self {
            rises_n_per_m: [0.0; 2],
            tension_j: 0.0,
            coupling_j: f32x8::splat(simd, 0.0),
        }
    }

    /// The true potential is between a quarter and a half of tension times strain.
    #[inline(always)]
    pub fn add_tension(&mut self, head: usize, rise_n_per_m: f32, strain_m2: f32) {
        self.rises_n_per_m[head] = rise_n_per_m;
        self.tension_j += rise_n_per_m * strain_m2 * (1.0 / 3.0);
    }
}

/// What a step starts from.
pub struct Start<'a, S: Simd> {
    pub heads: [(&'a HeadBank, &'a [Swing]); 2],
    pub air: &'a AirBank,
    /// What the air's spring and drag take from its change.
    pub air_held: f32x8<S>,
    pub stick_n: f32,
}

/// The best guess at a step so far. It carries over to the next.
pub struct Guess<S: Simd> {
    /// The whole force on each row, but for the stick's.
    pub forces: [[Lanes; MAX_ROWS]; 2],
    pub air_change: f32x8<S>,
}

/// Room for the iteration.
pub struct Settler {
    converges_quickly: bool,
    /// Each row's displacement at the midpoint, and half of its travel.
    middles: [[Lanes; MAX_ROWS]; 2],
    halves: [Lanes; MAX_ROWS],
    /// The coupling's part of the forces.
    pushes: [[Lanes; MAX_ROWS]; 2],
}

impl Settler {
    #[inline(always)]
    pub fn new() -> Self {
        let rows = [Lanes::ZERO; MAX_ROWS];
        Self {
            converges_quickly: false,
            middles: [rows; 2],
            halves: rows,
            pushes: [rows; 2],
        }
    }

    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        start: &Start<'_, S>,
        guess: &mut Guess<S>,
        coupler: &mut Coupler,
    ) -> Stored<S> {
        // The last step's forces are the cheapest first guess. But an iteration that may be cut
        // short must start where the exact integrator's does, so that both end alike.
        let first = usize::from(self.converges_quickly);
        let mut stored = Stored::none(simd);
        for solve in first..MAX_SOLVES {
            stored = Stored::none(simd);
            let converged = self.improve(simd, start, guess, solve > 0, coupler, &mut stored);
            self.converges_quickly = solve < MAX_SOLVES / 2;
            if converged && solve > 0 {
                break;
            }
        }
        stored
    }

    /// Takes the forces at the midpoint that the guess leads to or, if not `moving`, at the step's
    /// start. Returns whether they have stopped changing.
    #[inline(always)]
    fn improve<S: Simd>(
        &mut self,
        simd: S,
        start: &Start<'_, S>,
        guess: &mut Guess<S>,
        moving: bool,
        coupler: &mut Coupler,
        stored: &mut Stored<S>,
    ) -> bool {
        let zero = f32x8::splat(simd, 0.0);
        let (mut volume, mut rises) = ([zero; 2], [0.0; 2]);
        // The batter head goes last, and leaves its halves for the coupler.
        for (index, stick_n) in [(1, 0.0), (0, start.stick_n)] {
            let (head, swings) = start.heads[index];
            let (mut strain, mut growth) = (zero, zero);
            let places = guess.forces[index]
                .iter()
                .zip(&mut self.middles[index])
                .zip(&mut self.halves);
            for ((row, swing), ((force, middle_out), half_out)) in
                head.rows.iter().zip(swings).zip(places)
            {
                let (position, step) = (swing.position.load(simd), swing.step.load(simd));
                let force = row.strike.load(simd).mul_add(stick_n, force.load(simd));
                let change = row
                    .poles
                    .gain
                    .load(simd)
                    .mul_sub(force, row.poles.held(position, step));
                let half = if moving {
                    change.mul_add(0.25, step * 0.5)
                } else {
                    zero
                };
                let middle = row.to_sample.load(simd) * (step.mul_add(-0.5, position) + half);
                let half = row.to_sample.load(simd) * half;
                strain = half.mul_add(half, middle.mul_add(middle, strain));
                growth = middle.mul_add(half, growth);
                volume[0] = row.air[0].load(simd).mul_add(middle, volume[0]);
                volume[1] = row.air[1].load(simd).mul_add(middle, volume[1]);
                (*middle_out, *half_out) = (Lanes::of(middle), Lanes::of(half));
            }
            let strain = strain.reduce_sum();
            rises[index] = mean_rise(&head.tension, strain, 2.0 * growth.reduce_sum().abs());
            stored.add_tension(index, rises[index], strain);
        }

        if moving {
            let drive = start
                .air
                .poles
                .gain
                .load(simd)
                .mul_sub(volume[0] + swapped(volume[1]), start.air_held);
            guess.air_change += start.air.solve(drive - guess.air_change);
        }
        let pressure = start.air.poles.weight.load(simd) * guess.air_change;

        coupler.note_travel(simd, self.halves.iter());
        stored.coupling_j =
            coupler.push::<S, true>(simd, self.middles[0].iter(), &mut self.pushes[0]);
        let (mut size, mut difference) = (zero, zero);
        for (index, (head, _)) in start.heads.into_iter().enumerate() {
            let places = self.middles[index]
                .iter()
                .zip(&self.pushes[index])
                .zip(&mut guess.forces[index]);
            for (row, ((middle, push), old)) in head.rows.iter().zip(places) {
                let air = row.air[0]
                    .load(simd)
                    .mul_add(pressure, row.air[1].load(simd) * swapped(pressure));
                let force = push.load(simd) - middle.load(simd).mul_add(rises[index], air);
                let change = force - std::mem::replace(old, Lanes::of(force)).load(simd);
                size = force.mul_add(force, size);
                difference = change.mul_add(change, difference);
            }
        }
        difference.reduce_sum() <= TOLERANCE * TOLERANCE * size.reduce_sum()
    }
}

/// The rise in tension, as a share of its cap, at a strain in the units of its law.
#[inline(always)]
pub fn share_of_cap(strain: f32) -> f32 {
    /// A smaller rise is lost in the rounding of the tension, and its products would be denormal.
    const NEGLIGIBLE: f32 = 1e-7;
    if strain < NEGLIGIBLE {
        0.0
    } else {
        tanh_of_positive(strain)
    }
}

/// The mean rise in tension while the strain crosses `strain ± swing`.
#[inline(always)]
fn mean_rise(law: &Berger, strain: f32, swing: f32) -> f32 {
    /// Across less of the law than this, its series is within 1e-5.
    const NARROW: f32 = 0.1;
    let rate = law.rate_per_m2 as f32;
    if rate * swing > NARROW && rate * (strain - swing) < TANH_TOP {
        return law.mean_increase_n_per_m((strain - swing).max(0.0).into(), (strain + swing).into())
            as f32;
    }
    let (centre, width) = (share_of_cap(rate * strain), (rate * swing).min(NARROW));
    law.cap_n_per_m as f32 * centre * (1.0 - width * width * (1.0 - centre * centre) / 3.0)
}
