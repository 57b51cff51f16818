//! How the struck point of a bank will move during the next chunk, under a force that depends on it.
//!
//! The bank is linear, so the point's path is its free path plus the force convolved with its
//! impulse response. Both come from passes that keep the modes in registers, and the stick then
//! meets one short sum where it would otherwise meet hundreds of modes on every sample.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};

use super::bank::{ImpulseResponse, Resonators, Row, Swing, groups_in, ring_group};
use super::group::GROUP_ROWS;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::lanes::Lanes;

/// The struck point of a bank.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub displacement: f32,
    /// How far it will move during the next sample with no force.
    pub travel: f32,
}

/// The point's path. The bank itself stays where it is, until it is rung with the same forces.
pub struct Forecast<'a> {
    bank: &'a mut Resonators,
    level: Level,
    displacement: f32,
    last_step: f32,
    steps: Chunk,
    sample: usize,
}

impl Resonators {
    /// Looks `samples` ahead, up to a chunk.
    pub fn forecast(&mut self, level: Level, samples: usize) -> Forecast<'_> {
        let (mut position, mut step, mut steps) = (Lanes::ZERO, Lanes::ZERO, Chunk::SILENCE);
        if self.is_ringing() {
            dispatch!(level, simd => {
                let mut sums = [f32x8::splat(simd, 0.0); CHUNK];
                for group in groups_in(self.state.live) {
                    let (rows, swings) = (&self.rows[group], &self.state.swings[group]);
                    for (row, swing) in rows.iter().zip(swings) {
                        position = position + row.strike * swing.position;
                        step = step + row.strike * swing.step;
                    }
                    ring_group::<_, false>(simd, rows, swings, &Chunk::SILENCE, felt, &mut sums[..samples]);
                }
                steps = Chunk::from_sums(&sums);
            });
        }
        Forecast {
            bank: self,
            level,
            // A position is half a sample ahead of the samples.
            displacement: position.sum() - step.sum() / 2.0,
            last_step: step.sum(),
            steps,
            sample: 0,
        }
    }

    #[inline(never)]
    fn find_response(&self, level: Level) -> ImpulseResponse {
        let (mut response, mut unit) = ([0.0; 2 * CHUNK], Chunk::SILENCE);
        unit.0[0] = 1.0;
        dispatch!(level, simd => {
            let mut sums = [f32x8::splat(simd, 0.0); CHUNK];
            let rest = [Swing::default(); GROUP_ROWS];
            for group in groups_in(self.tuned) {
                ring_group::<_, true>(simd, &self.rows[group], &rest, &unit, felt, &mut sums);
            }
            response[CHUNK..].copy_from_slice(&Chunk::from_sums(&sums).0);
        });
        response
    }
}

#[inline(always)]
fn felt(row: &Row) -> Lanes {
    row.strike
}

impl Forecast<'_> {
    #[inline(always)]
    pub fn point(&self) -> Point {
        Point {
            displacement: self.displacement,
            travel: (self.last_step + self.steps.0[self.sample % CHUNK]) / 2.0,
        }
    }

    /// Moves on by one sample of `force`.
    #[inline(always)]
    pub fn push(&mut self, force: f32) {
        let sample = self.sample % CHUNK;
        if force != 0.0 && self.bank.is_ringing() {
            let response = match &self.bank.response {
                Some(response) => response,
                None => self
                    .bank
                    .response
                    .insert(self.bank.find_response(self.level)),
            };
            for (step, response) in self
                .steps
                .0
                .iter_mut()
                .zip(&response[CHUNK - sample..][..CHUNK])
            {
                *step += force * response;
            }
        }
        self.displacement += self.point().travel;
        (self.last_step, self.sample) = (self.steps.0[sample], sample + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parts::resonators::{GROUP_ROWS, Modes, scatter};

    #[test]
    fn the_point_arrives_where_the_bank_does() {
        let (level, mut bank) = (Level::new(), Resonators::new(2));
        bank.tune(&Vec::from_iter((0..2 * GROUP_ROWS).map(|row| {
            let [radians, loss, strike, give, ..] = *scatter(row);
            Modes {
                radians: radians * 2.0 + 0.01,
                loss: loss * 0.01,
                strike,
                weight: Lanes::ONE,
                give,
            }
        })));
        bank.wake();
        for (chunk, stiffening) in [0.0, 0.0, 0.2].into_iter().enumerate() {
            bank.bend(stiffening);
            let forces = Chunk(std::array::from_fn(|at| ((at + chunk) % 5) as f32));
            let mut forecast = bank.forecast(level, CHUNK);
            forces.0.iter().for_each(|&force| forecast.push(force));
            let foreseen = forecast.point().displacement;
            dispatch!(level, simd => bank.ring(simd, Some(&forces), CHUNK));
            let reached = bank.forecast(level, 1).point().displacement;
            assert!(
                (foreseen / reached - 1.0).abs() < 1e-4,
                "{foreseen} {reached}"
            );
        }
    }
}
