//! Carries a moving drum over to new coefficients, so that each mode keeps its energy and phase.

use super::layout::Place;
use super::oscillator::Swing;
use crate::physical::modes::MAX_HEAD_MODES;

/// Above any mode's identity. A last free place can go to an axisymmetric mode well past the rest.
const IDENTITIES: usize = 2 * MAX_HEAD_MODES;

/// Where a mode is kept, and what turns its state into the roots of twice its potential and
/// kinetic energy.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// The same for the same shape, whatever the drum.
    pub identity: usize,
    pub place: Place,
    pub position_scale: f32,
    pub step_scale: f32,
}

/// The motion of one head, or of the air, in units of energy.
pub struct Carried([[f32; 2]; IDENTITIES]);

impl Carried {
    pub fn lift(seats: &[Seat], swings: &[Swing]) -> Self {
        let mut carried = Self([[0.0; 2]; IDENTITIES]);
        for seat in seats {
            if let Some(swing) = swings.get(seat.place.row) {
                let (position, step) = (
                    swing.position.0[seat.place.lane],
                    swing.step.0[seat.place.lane],
                );
                carried.0[seat.identity] = [
                    (position - step / 2.0) * seat.position_scale,
                    step * seat.step_scale,
                ];
            }
        }
        carried
    }

    /// Modes that are new start from rest, and those that have gone take their energy with them.
    pub fn set_down(&self, seats: &[Seat], swings: &mut [Swing]) {
        let unscaled = |value: f32, scale: f32| {
            if scale > f32::EPSILON {
                value / scale
            } else {
                0.0
            }
        };
        swings.fill(Swing::default());
        for seat in seats {
            let [potential, kinetic] = self.0[seat.identity];
            let step = unscaled(kinetic, seat.step_scale);
            let swing = &mut swings[seat.place.row];
            swing.step.0[seat.place.lane] = step;
            swing.position.0[seat.place.lane] =
                unscaled(potential, seat.position_scale) + step / 2.0;
        }
    }
}
