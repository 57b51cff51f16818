//! Knob tables whose rows have names in the code: a pad's, a kit's and the macros.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::knob::{self, Curve, Group, Knob, KnobValues, Unit};

/// An enum with a variant for each row of a knob table.
pub trait Table: Copy + 'static {
    /// Every row, in order.
    const ROWS: &[Self];
    /// Their knobs.
    const KNOBS: &[Knob];

    /// Its place in the table.
    fn index(self) -> usize;

    /// The row with this id, in any letter case.
    fn named(id: &str) -> Option<Self> {
        knob::find(Self::KNOBS, id.trim()).map(|index| Self::ROWS[index])
    }
}

/// Makes a [`Table`] from rows of a variant, an id, a label, a range and a help text.
macro_rules! knob_table {
    ($(#[$about:meta])* $table:ident { $($row:ident $id:literal $label:literal $range:expr, $help:literal;)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $table { $(#[doc = $help] $row),* }

        impl $table {
            /// Every row, in the order that hosts list them.
            pub const ALL: [Self; [$($id),*].len()] = [$(Self::$row),*];

            /// Its id, label, range and help.
            pub const fn knob(self) -> &'static $crate::knob::Knob {
                &<Self as $crate::kit::table::Table>::KNOBS[self as usize]
            }
        }

        impl $crate::kit::table::Table for $table {
            const ROWS: &[Self] = &Self::ALL;
            const KNOBS: &[$crate::knob::Knob] =
                &[$($crate::knob::Knob { id: $id, label: $label, help: $help, ..$range }),*];

            fn index(self) -> usize {
                self as usize
            }
        }
    };
}
pub(super) use knob_table;

/// A value for each row of a table, in its knob's unit.
#[derive(Clone, Copy, PartialEq)]
pub struct Values<T>(KnobValues, PhantomData<T>);

impl<T: Table> Values<T> {
    /// Each row with its knob and its value.
    pub fn rows(&self) -> impl Iterator<Item = (&'static Knob, f64)> {
        (T::KNOBS.iter().enumerate()).map(|(index, knob)| (knob, self.0[index]))
    }

    /// These values, with one replaced.
    pub fn with(mut self, row: T, value: f64) -> Self {
        self[row] = value;
        self
    }
}

impl<T: Table> Default for Values<T> {
    fn default() -> Self {
        Self(KnobValues::defaults(T::KNOBS), PhantomData)
    }
}

impl<T: Table> Index<T> for Values<T> {
    type Output = f64;

    fn index(&self, row: T) -> &f64 {
        &self.0[row.index()]
    }
}

impl<T: Table> IndexMut<T> for Values<T> {
    fn index_mut(&mut self, row: T) -> &mut f64 {
        &mut self.0[row.index()]
    }
}

impl<T: Table> fmt::Debug for Values<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moved = self.rows().filter(|(knob, value)| knob.default != *value);
        let entries = moved.map(|(knob, value)| (knob.id, value));
        formatter.debug_map().entries(entries).finish()
    }
}

/// A level, from silence to four times the amplitude.
pub(super) const FADER: Knob = linear(Unit::Decibels, -60.0, 12.0, 0.0);

/// A control that changes nothing at its centre.
pub(super) const BIPOLAR: Knob = linear(Unit::Percent, -100.0, 100.0, 0.0);

/// A control that changes nothing at its bottom.
pub(super) const AMOUNT: Knob = linear(Unit::Percent, 0.0, 100.0, 0.0);

pub(super) const fn linear(unit: Unit, min: f64, max: f64, default: f64) -> Knob {
    Knob {
        id: "",
        label: "",
        unit,
        min,
        max,
        default,
        curve: Curve::Linear,
        help: "",
        role: None,
        group: Group::Voice,
        beyond: None,
    }
}

pub(super) const fn exponential(unit: Unit, min: f64, max: f64, default: f64) -> Knob {
    Knob {
        curve: Curve::Exponential,
        ..linear(unit, min, max, default)
    }
}

pub(super) const fn switch(names: &'static [&'static str], default: usize) -> Knob {
    Knob {
        curve: Curve::Steps(names),
        ..linear(Unit::None, 0.0, (names.len() - 1) as f64, default as f64)
    }
}
