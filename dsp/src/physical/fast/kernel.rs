//! The steps themselves. One safe kernel serves every instruction set.

use fearless_simd::{f32x8, prelude::*};

use super::bank::{Bank, HeadBank, Row};
use super::lanes::{Lanes, swapped};
use super::layout::MAX_ROWS;
use super::motion::Motion;
use super::oscillator::Swing;
use crate::physical::contact::{Contact, Mallet};
use crate::physical::stick::Surface;

/// Sticks on the batter head, during steps at the host's rate.
pub struct Sticks<'a> {
    pub contact: &'a mut Contact,
    pub mallet: &'a Mallet,
    pub sample_rate_hz: f64,
    /// Receives the force of each sample.
    pub forces_n: &'a mut [f32],
}

/// What the next step needs to know of one head, gathered while its rows are in registers.
#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    strain: f32x8<S>,
    volume: [f32x8<S>; 2],
    touch: [f32x8<S>; 2],
    radiated: f32x8<S>,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self {
            strain: zero,
            volume: [zero; 2],
            touch: [zero; 2],
            radiated: zero,
        }
    }

    #[inline(always)]
    fn add<const AIR: bool, const STRUCK: bool>(
        &mut self,
        simd: S,
        row: &Row,
        position: f32x8<S>,
        step: f32x8<S>,
    ) {
        self.strain = position.mul_add(position, self.strain);
        if AIR {
            self.volume[0] = row.air[0].load(simd).mul_add(position, self.volume[0]);
            self.volume[1] = row.air[1].load(simd).mul_add(position, self.volume[1]);
        }
        if STRUCK {
            self.touch[0] = row.touch.load(simd).mul_add(position, self.touch[0]);
            self.touch[1] = row.touch.load(simd).mul_add(step, self.touch[1]);
        }
    }

    #[inline(always)]
    fn of(simd: S, head: &HeadBank, swings: &[Swing]) -> Self {
        let mut sums = Self::zero(simd);
        for (row, swing) in head.rows.iter().zip(swings) {
            sums.add::<true, true>(simd, row, swing.position.load(simd), swing.step.load(simd));
        }
        sums
    }

    #[inline(always)]
    fn surface(&self, sample_rate_hz: f64) -> Surface {
        let (position, step) = (
            f64::from(self.touch[0].reduce_sum()),
            f64::from(self.touch[1].reduce_sum()),
        );
        Surface {
            displacement_m: position - step / 2.0,
            velocity_m_per_s: step * sample_rate_hz,
        }
    }
}

/// The forces on one head during a step.
#[derive(Clone, Copy)]
struct Loads<S: Simd> {
    /// Less the rise in tension.
    slack: f32x8<S>,
    /// Less the pressure in each lane, and less its partner's.
    suction: [f32x8<S>; 2],
    stick_n: f32x8<S>,
}

#[inline(always)]
fn step_rows<S: Simd, const AIR: bool, const STRUCK: bool>(
    simd: S,
    rows: &[Row],
    swings: &mut [Swing],
    pushes: &[Lanes],
    loads: Loads<S>,
    sums: &mut Sums<S>,
) {
    for ((row, swing), push) in rows.iter().zip(swings).zip(pushes) {
        let (position, step) = (swing.position.load(simd), swing.step.load(simd));
        let mut force = loads.slack.mul_add(position, push.load(simd));
        if AIR {
            force = row.air[0].load(simd).mul_add(loads.suction[0], force);
            force = row.air[1].load(simd).mul_add(loads.suction[1], force);
        }
        if STRUCK {
            force = row.strike.load(simd).mul_add(loads.stick_n, force);
        }
        let held = row
            .poles
            .spring
            .load(simd)
            .mul_add(position, row.poles.drag.load(simd) * step);
        let change = row.poles.gain.load(simd).mul_sub(force, held);
        let step = step + change;
        let position = position + step;
        *swing = Swing {
            position: Lanes::of(position),
            step: Lanes::of(step),
        };
        sums.radiated = row.poles.weight.load(simd).mul_add(change, sums.radiated);
        sums.add::<AIR, STRUCK>(simd, row, position, step);
    }
}

#[inline(always)]
fn step_head<S: Simd, const STRUCK: bool>(
    simd: S,
    head: &HeadBank,
    swings: &mut [Swing],
    pushes: &[Lanes; MAX_ROWS],
    loads: Loads<S>,
) -> Sums<S> {
    let mut sums = Sums::zero(simd);
    let split = head.air_rows.min(swings.len()).min(head.rows.len());
    let (near, far) = swings.split_at_mut(split);
    step_rows::<S, true, STRUCK>(simd, &head.rows, near, pushes, loads, &mut sums);
    step_rows::<S, false, STRUCK>(
        simd,
        &head.rows[split..],
        far,
        &pushes[split..],
        loads,
        &mut sums,
    );
    sums
}

/// For x ≥ 0, from Lambert's continued fraction. It is within 1e-5 of the true value.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    /// Where the fraction reaches 1.
    const TOP: f32 = 6.3;
    let x = if x < TOP { x } else { TOP };
    let x2 = x * x;
    let x4 = x2 * x2;
    let above = (34_459_425.0 + 4_729_725.0 * x2) + x4 * ((135_135.0 + 990.0 * x2) + x4);
    let below = (34_459_425.0 + 16_216_200.0 * x2) + x4 * ((945_945.0 + 13_860.0 * x2) + 45.0 * x4);
    x * above / below
}

/// Where the stick would meet the head.
#[inline(always)]
pub fn surface<S: Simd>(simd: S, bank: &Bank, motion: &Motion, sample_rate_hz: f64) -> Surface {
    Sums::of(simd, &bank.heads[0], &motion.heads[0]).surface(sample_rate_hz)
}

/// Takes a step for each value of `radiated`. Returns the energy that the last one found outside
/// the heads' linear motion: in their tension, in the coupling and in the air.
#[inline(always)]
pub fn run<S: Simd>(
    simd: S,
    bank: &mut Bank,
    motion: &mut Motion,
    coupled: bool,
    mut sticks: Option<Sticks<'_>>,
    radiated: &mut [f32],
) -> f32 {
    static UNPUSHED: [Lanes; MAX_ROWS] = [Lanes::ZERO; MAX_ROWS];
    let Bank {
        heads: [batter, resonant],
        air,
        coupler,
        stride,
        ..
    } = bank;
    let Motion {
        heads: [batter_swings, resonant_swings],
        air: air_swing,
        work_j,
    } = motion;
    let (batter_swings, resonant_swings) =
        (batter_swings.as_mut_slice(), resonant_swings.as_mut_slice());
    let law = |head: &HeadBank| {
        (
            head.tension.cap_n_per_m as f32,
            head.tension.rate_per_m2 as f32,
        )
    };
    let ((near_cap, near_rate), (far_cap, far_rate)) = (law(batter), law(resonant));
    let zero = f32x8::splat(simd, 0.0);

    let mut near = Sums::of(simd, batter, batter_swings);
    let mut far = Sums::of(simd, resonant, resonant_swings);
    let (mut air_position, mut air_step) =
        (air_swing.position.load(simd), air_swing.step.load(simd));
    let mut pushes = UNPUSHED;
    let (mut pressure, mut coupling_j, mut tension_j) = (zero, zero, 0.0);

    for (index, radiated) in radiated.iter_mut().enumerate() {
        let (near_strain, far_strain) = (near.strain.reduce_sum(), far.strain.reduce_sum());
        let near_rise = near_cap * tanh(near_rate * near_strain);
        let far_rise = far_cap * tanh(far_rate * far_strain);
        // The true potential is between a quarter and a half of tension times strain.
        tension_j = (near_rise * near_strain + far_rise * far_strain) / 3.0;

        let volume = (near.volume[0] + far.volume[0]) + swapped(near.volume[1] + far.volume[1]);
        let held = air
            .poles
            .spring
            .load(simd)
            .mul_add(air_position, air.poles.drag.load(simd) * air_step);
        let drive = air.poles.gain.load(simd).mul_sub(volume, held);
        let change = air.solver[0]
            .load(simd)
            .mul_add(drive, air.solver[1].load(simd) * swapped(drive));
        air_step += change;
        air_position += air_step;
        pressure = air.poles.weight.load(simd) * change;

        let mut loads = Loads {
            slack: f32x8::splat(simd, -far_rise),
            suction: [-pressure, swapped(-pressure)],
            stick_n: zero,
        };
        far = step_head::<S, false>(simd, resonant, resonant_swings, &UNPUSHED, loads);

        if coupled {
            coupling_j = coupler.push(simd, batter_swings, &mut pushes);
        }
        loads.slack = f32x8::splat(simd, -near_rise);
        if let Some(sticks) = &mut sticks {
            let before = near.surface(sticks.sample_rate_hz);
            let force_n = sticks.contact.next_force_n(sticks.mallet, before) as f32;
            sticks.forces_n[index] = force_n;
            loads.stick_n = f32x8::splat(simd, force_n);
            near = step_head::<S, true>(simd, batter, batter_swings, &pushes, loads);
            *work_j += force_n
                * (near.surface(sticks.sample_rate_hz).displacement_m - before.displacement_m)
                    as f32;
        } else {
            near = step_head::<S, false>(simd, batter, batter_swings, &pushes, loads);
        }
        *radiated = near.radiated.reduce_sum();
    }

    *air_swing = Swing {
        position: Lanes::of(air_position),
        step: Lanes::of(air_step),
    };
    let flow = air_step * (1.0 / *stride as f32);
    let air_j = pressure * air.pressure_energy.load(simd) * pressure
        + flow * air.flow_energy.load(simd) * flow;
    tension_j + (coupling_j + air_j).reduce_sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_is_within_its_stated_error() {
        for x in (0..2000).map(|step| step as f32 / 100.0) {
            assert!((super::tanh(x) - x.tanh()).abs() < 1e-5, "at {x}");
        }
    }
}
