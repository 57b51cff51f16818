//! Projects that release 0.1.0 saved, beside its own figures for how they sound.
//!
//! Each fixture is a state from that build, and a line for each single hit that it then played:
//! once as saved, and once after automation, which names its parameters by number. Only
//! parameters that moved a knob in that release are automated.

use batterhead_host::{Action, ParameterId, State, Stereo};
use batterhead_measure::level::energy;
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::time::length_seconds;
use serde_json::Value;

use crate::rig::*;

// How far a later release may stray, as its models come to sound better.
const MOST_LEVEL_DB: f64 = 1.5;
const MOST_CENTS: f64 = 15.0;
const MOST_LENGTH_SHARE: f64 = 0.25;

const RENDER_SECONDS: f64 = 4.0;
/// A hit's length is the time that it takes to fall this far.
const FALL_DB: f64 = 40.0;
/// Its pitch is read from no more than this.
const PITCH_SECONDS: f64 = 0.25;
/// The automation and the note share a sample in the middle of a block.
const HIT_FRAME: usize = 100;

fn play(state: &State, hit: &Value) -> Stereo {
    let moves = hit["automation"].as_object().unwrap().iter();
    let set = |(id, value): (&String, &Value)| Action::Set {
        parameter: ParameterId::new(id.parse().unwrap()),
        value: value.as_f64().unwrap(),
    };
    let note = Action::note(hit["key"].as_u64().unwrap() as u8, 100);
    let events = Vec::from_iter(
        moves
            .map(set)
            .chain([note])
            .map(|action| action.at(HIT_FRAME)),
    );
    let buses = instance_with(state).bounce(RATE_HZ, BLOCK_FRAMES, &events, frames(RENDER_SECONDS));
    buses
        .unwrap()
        .swap_remove(0)
        .map(|side| side[HIT_FRAME..].to_vec())
}

fn level_db([left, right]: &Stereo) -> f64 {
    10.0 * (energy(left) + energy(right)).log10()
}

fn mono([left, right]: &Stereo) -> Vec<f32> {
    left.iter()
        .zip(right)
        .map(|(left, right)| left + right)
        .collect()
}

fn assert_sounds_the_same(state: &str, hits: &str) {
    let (state, mut faults) = (State(serde_json::from_str(state).unwrap()), Vec::new());
    for line in hits.lines() {
        let hit: Value = serde_json::from_str(line).unwrap();
        let (sound, figure) = (play(&state, &hit), |name: &str| hit[name].as_f64());
        let (mono, seconds) = (mono(&sound), figure("seconds").unwrap());
        let louder_db = level_db(&sound) - figure("levelDb").unwrap();
        let longer_share = length_seconds(&mono, RATE_HZ, FALL_DB) / seconds - 1.0;
        // A drum that is mostly noise has no pitch in the fixture.
        let sharp_cents = figure("pitchHz").map_or(0.0, |hz| {
            let excerpt = &mono[..frames(seconds.min(PITCH_SECONDS))];
            cents(pitch_hz(excerpt, RATE_HZ, 0.8 * hz..1.25 * hz), hz)
        });
        let is_close = louder_db.abs() <= MOST_LEVEL_DB
            && longer_share.abs() <= MOST_LENGTH_SHARE
            && sharp_cents.abs() <= MOST_CENTS;
        if !is_close {
            faults.push(format!(
                "{louder_db:+.2} dB, {longer_share:+.2} in length, {sharp_cents:+.1} cents: {line}"
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_default_kit_of_a_released_project_sounds_the_same() {
    assert_sounds_the_same(
        include_str!("../fixtures/released/studio.json"),
        include_str!("../fixtures/released/studio.jsonl"),
    );
}

#[test]
fn every_machine_of_a_released_project_sounds_the_same() {
    assert_sounds_the_same(
        include_str!("../fixtures/released/machines.json"),
        include_str!("../fixtures/released/machines.jsonl"),
    );
}
