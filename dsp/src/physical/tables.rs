//! Everything that both integrators derive from a drum.

use arrayvec::ArrayVec;

use super::blueprint::{Blueprint, Side};
use super::cavity::{self, AirMode};
use super::coupling::CouplingTable;
use super::document::Document;
use super::modes::{self, MAX_HEAD_MODES, Mode, Voicing};
use crate::json;

/// A drum's modes, air modes and coupling table.
#[derive(Debug)]
pub struct Tables {
    pub(super) heads: [Vec<Mode>; 2],
    pub(super) air: ArrayVec<AirMode, { 2 * cavity::ORDERS }>,
    pub(super) coupling: CouplingTable,
}

impl Tables {
    /// Validates a document and derives its tables.
    pub fn new(document: &Document) -> Result<Self, json::Error> {
        document.validate()?;
        Ok(Self::of(&document.blueprint()))
    }

    pub(super) fn of(drum: &Blueprint) -> Self {
        let mut tables = Self {
            heads: Side::BOTH.map(|_| Vec::with_capacity(MAX_HEAD_MODES)),
            air: ArrayVec::new(),
            coupling: CouplingTable::with_room_for(drum),
        };
        tables.rebuild(drum);
        tables
    }

    /// Follows a drum with the same quality and pump count, without allocating.
    pub(super) fn rebuild(&mut self, drum: &Blueprint) {
        for (bank, side) in self.heads.iter_mut().zip(Side::BOTH) {
            let head = side.head(drum);
            let mut voicing = Voicing::new(drum, side);
            bank.clear();
            bank.extend(
                modes::select(drum, head)
                    .iter()
                    .map(|&member| voicing.mode(member)),
            );
            if drum.additions.is_some() {
                bank.iter_mut().for_each(|mode| voicing.amend(mode));
            }
        }
        self.air = cavity::modes(drum);
        self.coupling
            .rebuild(drum, &self.heads[Side::Batter as usize]);
    }

    /// A head's modes, by rising frequency before any correction.
    pub fn modes(&self, side: Side) -> &[Mode] {
        &self.heads[side as usize]
    }

    /// The modes of the enclosed air, by rising frequency.
    pub fn air_modes(&self) -> &[AirMode] {
        &self.air
    }

    /// How the batter head's modes exchange energy.
    pub fn coupling(&self) -> &CouplingTable {
        &self.coupling
    }

    /// The inverse of the mass that the stick feels at first.
    pub(super) fn inverse_head_mass_per_kg(&self) -> f64 {
        let batter = self.modes(Side::Batter).iter();
        batter
            .map(|mode| mode.strike_weight.powi(2) / mode.mass_kg)
            .sum()
    }
}
