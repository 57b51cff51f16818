//! The state of the heads and the air.

use arrayvec::ArrayVec;

use super::bank::Bank;
use super::layout::MAX_ROWS;
use super::oscillator::Swing;
use crate::parts::lanes::Lanes;

/// A head's state below this is zeroed before its square can be denormal.
const NEGLIGIBLE_M: f32 = 1e-15;
/// The air's state is a volume times the square of a step, and so is far smaller.
const NEGLIGIBLE_AIR: f32 = 1e-30;

#[derive(Debug, Default)]
pub struct Motion {
    /// A head may have fewer rows than its bank: the rest have died, and cost nothing.
    pub heads: [ArrayVec<Swing, MAX_ROWS>; 2],
    pub air: Swing,
    /// The work that sticks have done since this was last read.
    pub work_j: f32,
}

impl Motion {
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        for (head, other) in self.heads.iter_mut().zip(&other.heads) {
            head.clear();
            // Both have the same capacity.
            let _ = head.try_extend_from_slice(other);
        }
        (self.air, self.work_j) = (other.air, other.work_j);
    }

    /// Gives each head exactly its bank's rows.
    pub fn fit(&mut self, bank: &Bank) {
        for (swings, head) in self.heads.iter_mut().zip(&bank.heads) {
            swings.truncate(head.rows.len());
            swings.extend(std::iter::repeat_n(
                Swing::default(),
                head.rows.len() - swings.len(),
            ));
        }
    }

    pub fn scale(&mut self, factor: f32) {
        for swing in self.heads.iter_mut().flatten().chain([&mut self.air]) {
            change(swing, |value| value * factor);
        }
    }

    /// Zeroes what would soon be denormal.
    #[inline(always)]
    pub fn flush(&mut self) {
        let under = |least: f32| move |value: f32| if value.abs() < least { 0.0 } else { value };
        for swing in self.heads.iter_mut().flatten() {
            change(swing, under(NEGLIGIBLE_M));
        }
        change(&mut self.air, under(NEGLIGIBLE_AIR));
    }

    /// The heads' energy at their resting tension.
    #[inline(always)]
    pub fn linear_energy_j(&self, bank: &Bank) -> f32 {
        let mut energy = Lanes::ZERO;
        for (swings, head) in self.heads.iter().zip(&bank.heads) {
            for (swing, row) in swings.iter().zip(&head.rows) {
                energy = energy + row.poles.energy(*swing);
            }
        }
        energy.sum()
    }
}

#[inline(always)]
fn change(swing: &mut Swing, change: impl Fn(f32) -> f32 + Copy) {
    *swing = Swing {
        position: swing.position.map(change),
        step: swing.step.map(change),
    };
}
