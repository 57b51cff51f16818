//! Gives each mode of a head a lane.
//!
//! The two air modes of order m live in lanes m and m + 4, and a head mode that meets them sits in
//! one of those lanes too, so the air needs no sums across a vector. Modes that the coupling
//! touches come first, so that it works on few rows. The others fill the gaps by rising frequency,
//! so that the last rows die first.

use arrayvec::ArrayVec;

use crate::parts::lanes::LANES;
use crate::physical::cavity::ORDERS;
use crate::physical::coupling::CouplingEntry;
use crate::physical::modes::{MAX_HEAD_MODES, Mode};

/// Modes that are tied to their lanes can leave gaps, but there are never more rows of them than a
/// head has radial orders.
const SPARE_ROWS: usize = MAX_HEAD_MODES.isqrt();
pub const MAX_ROWS: usize = MAX_HEAD_MODES.div_ceil(LANES) + SPARE_ROWS;

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub row: usize,
    pub lane: usize,
}

pub struct Layout {
    /// By the modes' index.
    pub places: ArrayVec<Place, MAX_HEAD_MODES>,
    pub rows: usize,
    /// The rows that hold every mode that meets the air.
    pub air_rows: usize,
    /// The rows that hold every mode that the coupling touches.
    pub coupled_rows: usize,
}

impl Layout {
    pub fn new(modes: &[Mode], coupling: &[CouplingEntry]) -> Self {
        let mut coupled = [false; MAX_HEAD_MODES];
        for index in coupling.iter().flat_map(CouplingEntry::modes) {
            coupled[index] = true;
        }
        let places = modes.iter().map(|_| Place::default()).collect();
        let mut layout = Self {
            places,
            rows: 0,
            air_rows: 0,
            coupled_rows: 0,
        };
        let mut heights = [0; LANES];
        // No lane before this one, counted along the rows, is free.
        let mut first_gap = 0;
        for (is_coupled, meets_air) in [(true, true), (true, false), (false, true), (false, false)]
        {
            for (index, mode) in modes.iter().enumerate() {
                let air_order = mode.air_order();
                if (coupled[index], air_order.is_some()) != (is_coupled, meets_air) {
                    continue;
                }
                let lane = match air_order {
                    Some(order) if heights[order] <= heights[order + ORDERS] => order,
                    Some(order) => order + ORDERS,
                    None => {
                        while heights[first_gap % LANES] > first_gap / LANES {
                            first_gap += 1;
                        }
                        first_gap % LANES
                    }
                };
                layout.places[index] = Place {
                    row: heights[lane],
                    lane,
                };
                heights[lane] += 1;
                layout.rows = layout.rows.max(heights[lane]);
                if meets_air {
                    layout.air_rows = layout.air_rows.max(heights[lane]);
                }
            }
            if is_coupled {
                layout.coupled_rows = layout.rows;
            }
        }
        layout
    }
}
