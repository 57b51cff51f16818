//! Fixtures and renderers that the tests share.

use std::path::PathBuf;

use batterhead_dsp::hit::Hit;
use batterhead_dsp::knob::KnobValues;
use batterhead_dsp::physical::{Document, Drum, PhysicalVoice, TimedHit, knobs, render_exact};
use serde_json::Value;

pub const ONE_HIT: &[TimedHit] = &[TimedHit {
    sample: 0,
    velocity: 1.0,
}];

pub fn fixture_path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("tests/physical/reference")
        .join(name)
}

pub fn fixture_json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture_path(&format!("{name}.json"))).unwrap()).unwrap()
}

pub fn fixture_drum(name: &str) -> Document {
    Document::from_value(&fixture_json(name)).unwrap()
}

pub fn exact(document: &Document, rate_hz: f64, hits: &[TimedHit], samples: usize) -> Vec<f32> {
    let mut out = vec![0.0; samples];
    render_exact(document, rate_hz, hits, &mut out).unwrap();
    out
}

pub fn fast(document: &Document, rate_hz: f64, hits: &[TimedHit], samples: usize) -> Vec<f32> {
    let mut player = Player::new(document, knobs::imported(document), rate_hz);
    player.play(hits, samples, samples)
}

/// A voice with its drum.
pub struct Player {
    pub drum: Drum,
    pub voice: PhysicalVoice,
    pub knobs: KnobValues,
}

impl Player {
    pub fn new(base: &Document, knobs: KnobValues, rate_hz: f64) -> Self {
        Self {
            drum: Drum::new(base, &knobs, rate_hz).unwrap(),
            voice: PhysicalVoice::new(rate_hz),
            knobs,
        }
    }

    pub fn play(&mut self, hits: &[TimedHit], samples: usize, block: usize) -> Vec<f32> {
        let mut out = vec![f32::NAN; samples];
        let mut done = 0;
        for hit in hits.iter().map(Some).chain([None]) {
            let until = hit.map_or(samples, |hit| hit.sample);
            out[done..until]
                .chunks_mut(block)
                .for_each(|block| self.voice.render(block));
            done = until;
            if let Some(hit) = hit {
                let stroke = Hit {
                    seed: hit.sample as u64,
                    ..Hit::new(hit.velocity, &self.knobs)
                };
                self.voice.strike(&mut self.drum, &stroke);
            }
        }
        out
    }
}

/// Knob values from positions, in the order of the table.
pub fn knobs_at(positions: &[f64]) -> KnobValues {
    let mut values = KnobValues::default();
    for (index, (knob, &position)) in knobs::KNOBS.iter().zip(positions).enumerate() {
        values[index] = knob.value_at(position);
    }
    values
}
