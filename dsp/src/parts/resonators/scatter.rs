//! What makes a dense bank irregular.

use std::sync::LazyLock;

use super::group::{GROUP_ROWS, MOST_GROUPS};
use crate::parts::lanes::{LANES, Lanes};
use crate::parts::noise::draw;

/// The fixed irregularities that a row of modes can draw on.
const SCATTERS: usize = 7;

pub(super) static SCATTER: LazyLock<Vec<[Lanes; SCATTERS]>> = LazyLock::new(|| {
    let uniform =
        |row: usize, index: usize| (draw(row as u64, index as u64) >> 40) as f32 / (1 << 24) as f32;
    let of_row = |row| {
        std::array::from_fn(|kind| {
            Lanes(std::array::from_fn(|lane| {
                uniform(row, kind * LANES + lane)
            }))
        })
    };
    (0..MOST_GROUPS * GROUP_ROWS).map(of_row).collect()
});

/// Unrelated numbers from 0 to 1, the same on every run.
#[inline(always)]
pub fn scatter(row: usize) -> &'static [Lanes; SCATTERS] {
    &SCATTER[row % SCATTER.len()]
}

/// The places of a row's modes among `rows` rows, rising unevenly from 0 to 1.
#[inline(always)]
pub fn spread(row: usize, rows: usize, jitter: Lanes) -> Lanes {
    (Lanes(std::array::from_fn(|lane| lane as f32)) + jitter + (row * LANES) as f32)
        / (rows * LANES) as f32
}
