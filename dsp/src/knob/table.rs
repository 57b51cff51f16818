//! What belongs to a whole table of knobs.

use std::ops::{Index, IndexMut};

use super::row::Knob;

/// The most knobs that one model may have.
const MAX_KNOBS: usize = 32;

/// The place in `table` of the knob with this id, in any letter case.
pub fn find(table: &[Knob], id: &str) -> Option<usize> {
    table
        .iter()
        .position(|knob| knob.id.eq_ignore_ascii_case(id))
}

/// A value for each knob of one model, in real units and in the order of its table.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KnobValues([f64; MAX_KNOBS]);

impl KnobValues {
    /// Every knob of `table` at its default.
    pub fn defaults(table: &[Knob]) -> Self {
        let mut values = Self::default();
        for (value, knob) in values.0.iter_mut().zip(table) {
            *value = knob.default;
        }
        values
    }

    /// The first `N` values, so that a voice can name its knobs in one pattern.
    pub fn first<const N: usize>(&self) -> [f64; N] {
        const { assert!(N <= MAX_KNOBS) };
        std::array::from_fn(|index| self.0[index])
    }
}

impl Index<usize> for KnobValues {
    type Output = f64;

    fn index(&self, index: usize) -> &f64 {
        &self.0[index]
    }
}

impl IndexMut<usize> for KnobValues {
    fn index_mut(&mut self, index: usize) -> &mut f64 {
        &mut self.0[index]
    }
}
