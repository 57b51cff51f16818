//! The steps themselves. One safe kernel serves every instruction set.

use fearless_simd::{f32x8, prelude::*};

use super::bank::{Bank, HeadBank, Row};
use super::layout::MAX_ROWS;
use super::motion::Motion;
use super::oscillator::Swing;
use super::settle::{Guess, Settler, Start, Stored, share_of_cap};
use crate::parts::lanes::{Lanes, swapped};
use crate::parts::resonators::{Forecast, Point};
use crate::physical::contact::{Contact, Mallet};
use crate::physical::stick::Surface;

/// The heads' volume accelerations during a step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Radiated {
    /// The batter head's, as the microphone hears it.
    pub near: f32,
    pub far: f32,
}

/// What a run of steps ends with.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// An estimate of all the energy in the low modes and the air.
    pub energy_j: f32,
    /// Of the batter head's tension, over the run.
    pub mean_rise_n_per_m: f32,
}

/// Sticks on the batter head, during steps at the host's rate.
pub struct Sticks<'a> {
    pub contact: &'a mut Contact,
    pub mallet: &'a Mallet,
    pub sample_rate_hz: f64,
    /// The head's upper modes, which the sticks push too.
    pub upper: Forecast<'a>,
    /// Receives each sample's force.
    pub forces_n: &'a mut [f32],
}

/// The strain's sum starts here, so that the square of a faint mode never leaves it denormal.
const LEAST_STRAIN_M2: f32 = 1e-30;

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
            strain: f32x8::splat(simd, LEAST_STRAIN_M2),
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
            let touch = row.strike.load(simd) * row.to_sample.load(simd);
            self.touch[0] = touch.mul_add(position, self.touch[0]);
            self.touch[1] = touch.mul_add(step, self.touch[1]);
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
            upper: Point::default(),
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
        let change = row
            .poles
            .gain
            .load(simd)
            .mul_sub(force, row.poles.held(position, step));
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

/// Where the stick would meet the head.
#[inline(always)]
pub fn surface<S: Simd>(simd: S, bank: &Bank, motion: &Motion, sample_rate_hz: f64) -> Surface {
    Sums::of(simd, &bank.heads[0], &motion.heads[0]).surface(sample_rate_hz)
}

/// Takes a step for each of `radiated`.
#[inline(always)]
pub fn run<S: Simd, const SETTLED: bool>(
    simd: S,
    bank: &mut Bank,
    motion: &mut Motion,
    coupled: bool,
    mut sticks: Option<Sticks<'_>>,
    radiated: &mut [Radiated],
) -> Outcome {
    let Bank {
        heads: [batter, resonant],
        air,
        coupler,
        stride,
        ..
    } = bank;
    let Motion {
        heads: [near_swings, far_swings],
        air: air_swing,
        work_j,
    } = motion;
    let (near_swings, far_swings) = (near_swings.as_mut_slice(), far_swings.as_mut_slice());
    let laws = [&batter, &resonant].map(|head| {
        [
            head.tension.cap_n_per_m as f32,
            head.tension.rate_per_m2 as f32,
        ]
    });
    let zero = f32x8::splat(simd, 0.0);

    let mut near = Sums::of(simd, batter, near_swings);
    let mut far = Sums::of(simd, resonant, far_swings);
    let (mut air_position, mut air_step) =
        (air_swing.position.load(simd), air_swing.step.load(simd));
    let mut guess = Guess {
        forces: [[Lanes::ZERO; MAX_ROWS]; 2],
        air_change: zero,
    };
    let (mut settler, mut stored) = (SETTLED.then(Settler::new), Stored::none(simd));
    let mut surface = sticks
        .as_ref()
        .map(|sticks| near.surface(sticks.sample_rate_hz))
        .unwrap_or_default();
    let mut total_rise = 0.0;

    for (index, radiated) in radiated.iter_mut().enumerate() {
        let mut stick_n = 0.0;
        if let Some(sticks) = &mut sticks {
            stick_n = sticks.contact.next_force_n(
                sticks.mallet,
                Surface {
                    upper: sticks.upper.point(),
                    ..surface
                },
            ) as f32;
            sticks.forces_n[index] = stick_n;
            sticks.upper.push(stick_n);
        }
        let air_held = air.poles.held(air_position, air_step);
        let mut loads = [Loads {
            slack: zero,
            suction: [zero; 2],
            stick_n: f32x8::splat(simd, stick_n),
        }; 2];
        if let Some(settler) = settler.as_mut().filter(|_| SETTLED) {
            let start = Start {
                heads: [(batter, near_swings), (resonant, far_swings)],
                air,
                air_held,
                stick_n,
            };
            stored = settler.settle(simd, &start, &mut guess, coupler);
        } else {
            let volume = (near.volume[0] + far.volume[0]) + swapped(near.volume[1] + far.volume[1]);
            guess.air_change = air.solve(air.poles.gain.load(simd).mul_sub(volume, air_held));
            let suction = -air.poles.weight.load(simd) * guess.air_change;
            stored = Stored::none(simd);
            for (head, strain) in [near.strain.reduce_sum(), far.strain.reduce_sum()]
                .into_iter()
                .enumerate()
            {
                let [cap, rate] = laws[head];
                let rise = cap * share_of_cap(rate * strain);
                stored.add_tension(head, rise, strain);
                loads[head].slack = f32x8::splat(simd, -rise);
                loads[head].suction = [suction, swapped(suction)];
            }
            if coupled {
                let positions = near_swings.iter().map(|swing| &swing.position);
                stored.coupling_j = coupler.push::<S, false>(simd, positions, &mut guess.forces[0]);
            }
        }

        air_step += guess.air_change;
        air_position += air_step;
        far = step_head::<S, false>(simd, resonant, far_swings, &guess.forces[1], loads[1]);
        if let Some(sticks) = &sticks {
            near = step_head::<S, true>(simd, batter, near_swings, &guess.forces[0], loads[0]);
            let before = std::mem::replace(&mut surface, near.surface(sticks.sample_rate_hz));
            *work_j += stick_n * (surface.displacement_m - before.displacement_m) as f32;
        } else {
            near = step_head::<S, false>(simd, batter, near_swings, &guess.forces[0], loads[0]);
        }
        *radiated = Radiated {
            near: near.radiated.reduce_sum(),
            far: far.radiated.reduce_sum(),
        };
        total_rise += stored.rises_n_per_m[0];
    }

    *air_swing = Swing {
        position: Lanes::of(air_position),
        step: Lanes::of(air_step),
    };
    let pressure = air.poles.weight.load(simd) * guess.air_change;
    let flow = air_step * (1.0 / *stride as f32);
    let air_j = pressure * air.pressure_energy.load(simd) * pressure
        + flow * air.flow_energy.load(simd) * flow;
    Outcome {
        energy_j: stored.tension_j
            + (stored.coupling_j + air_j).reduce_sum()
            + motion.linear_energy_j(bank),
        mean_rise_n_per_m: total_rise / radiated.len().max(1) as f32,
    }
}
