//! The time that a plugin takes to play some events.

use anyhow::{Result, ensure};
use batterhead_host::{Event, Player, Processor};
use batterhead_measure::speed::least_ns;

/// The least of several runs. It fails unless there is sound just when there are events.
pub fn playing_ns(
    player: &mut Player<impl Processor>,
    events: &[Event],
    frames: usize,
    runs: usize,
) -> Result<f64> {
    let mut has_sounded = false;
    let ns = least_ns(runs, || {
        player.reset();
        (player.play(events, frames, |buses, _| {
            has_sounded |= buses[0][0][0] != 0.0
        }))
        .unwrap();
    });
    ensure!(has_sounded != events.is_empty(), "the wrong work was timed");
    Ok(ns)
}
