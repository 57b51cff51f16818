//! The machines of version 0.1.0 sound as they did, whatever knobs they have gained.

use std::collections::BTreeMap;

use batterhead_dsp::model::Model;
use serde::Deserialize;

use crate::take::{Take, render};

/// What rounding may leave: −94 dB.
const MOST_ERROR: f32 = 2e-5;

/// From `batterhead hit` of that version, at 48 kHz.
#[derive(Deserialize)]
struct Render {
    model: String,
    velocity: f64,
    knobs: BTreeMap<String, f64>,
    /// Those whose indices are the cubes: 1, 8, 27…
    samples: Vec<f32>,
}

#[test]
fn released_knobs_give_the_released_samples() {
    let renders: Vec<Render> = serde_json::from_str(include_str!("released.json")).unwrap();
    for released in renders {
        let plain = Take {
            velocity: released.velocity,
            ..Take::of(released.model.parse::<Model>().unwrap())
        };
        let take = (released.knobs.iter()).fold(plain, |take, (id, &value)| take.set(id, value));
        let samples = render(&mut take.struck(), released.samples.len().pow(3) + 1);
        for (root, expected) in (1_usize..).zip(released.samples) {
            let found = samples[root.pow(3)];
            assert!(
                (found - expected).abs() < MOST_ERROR,
                "{take:?}: {found}, not {expected}"
            );
        }
    }
}
