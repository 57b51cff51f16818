//! A small host for the tests.

use batterhead_dsp::engine::{Bus, Change, Engine, Event, Remote};
use batterhead_dsp::kit::{AllPositions, Control, Heard, Kit, KitKnob, PadKnob, Stamped};
use batterhead_dsp::knob::Role;
use batterhead_measure::time::excerpt;
use serde_json::{Value, json};

pub const RATE_HZ: f64 = 48_000.0;

pub fn samples(seconds: f64) -> usize {
    (seconds * RATE_HZ).round() as usize
}

pub fn during(samples: &[f32], from_seconds: f64, to_seconds: f64) -> &[f32] {
    excerpt(samples, RATE_HZ, from_seconds..to_seconds)
}

pub fn kit_file(pads: Value) -> Value {
    json!({"format": "batterhead-kit", "version": 2, "pads": pads})
}

pub fn kit_of(pads: Value) -> Kit {
    Kit::from_value(&kit_file(pads)).unwrap()
}

/// What a click on a pad plays.
pub fn heard_pad(kit: &Kit, pad: usize) -> Heard {
    kit.heard(pad, &kit.pads[pad].own_trigger()).unwrap()
}

/// An object with some of its fields replaced.
pub fn merged(mut object: Value, fields: Value) -> Value {
    object
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    object
}

/// A kit of one pad that answers key 36, with some of its fields replaced.
pub fn pad(model: &str, fields: Value) -> Kit {
    kit_of(json!([merged(
        json!({"model": model, "notes": [36], "level": -12}),
        fields
    )]))
}

/// The pads as their own microphones hear them: with no room, sympathy or compressor.
pub fn close_miked(mut kit: Kit) -> Kit {
    let master = kit.knobs[KitKnob::Master];
    kit.knobs = Kit::default().knobs.with(KitKnob::Master, master);
    kit
}

pub fn hit(kit: &Kit, key: u8) -> Vec<f32> {
    play(kit, &[(0.0, note(key))], 0.6)
}

pub fn note(key: u8) -> Event {
    Event::note(9, key, 100)
}

pub fn controller(number: u8, value: u8) -> Event {
    Event::Controller {
        channel: 9,
        number,
        value,
    }
}

pub fn grab(key: u8, pressure: u8) -> Event {
    Event::Aftertouch {
        channel: 9,
        key,
        pressure,
    }
}

pub fn first_channel(knob: PadKnob) -> Control {
    Control::Channel { pad: 0, knob }
}

pub fn first_pad(role: Role) -> Control {
    Control::Pad { pad: 0, role }
}

pub struct Stage {
    pub remote: Remote,
    pub engine: Engine,
    pub table: AllPositions,
    /// The table as it was last played, and how often it has changed.
    pub played: AllPositions,
    pub changes: u32,
    pub block: usize,
    /// All that each bus has played, left and right.
    pub tape: Vec<[Vec<f32>; 2]>,
}

impl Stage {
    pub fn new(kit: &Kit) -> Self {
        Self::with_buses(kit, 1)
    }

    pub fn with_buses(kit: &Kit, buses: usize) -> Self {
        let remote = Remote::new(kit.clone()).unwrap();
        let engine = remote.engine(RATE_HZ).unwrap();
        Self {
            remote,
            engine,
            table: AllPositions::of(kit),
            played: AllPositions::default(),
            changes: 0,
            block: 256,
            tape: vec![Default::default(); buses],
        }
    }

    pub fn send(&mut self, event: Event) -> &mut Self {
        self.engine.handle(event);
        self
    }

    /// Automates a control, in its knob's unit.
    pub fn turn(&mut self, control: Control, value: f64) -> &mut Self {
        self.table.0[control.index()] =
            self.remote.kit().knob(control).unwrap().position_of(value) as f32;
        self
    }

    pub fn load(&mut self, kit: &Kit) -> &mut Self {
        self.load_as(kit, Change::Edit)
    }

    pub fn load_as(&mut self, kit: &Kit, change: Change) -> &mut Self {
        self.remote
            .load_ahead(kit.clone(), change, Vec::new())
            .unwrap();
        self.table = AllPositions::of(kit);
        self
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.render(samples(seconds))
    }

    /// Renders into buffers full of rubbish, in blocks that lie on a grid.
    pub fn render(&mut self, length: usize) -> &mut Self {
        let mut start = self.left().len();
        let end = start + length;
        self.tape
            .iter_mut()
            .flatten()
            .for_each(|side| side.resize(end, f32::NAN));
        let mut buses = Vec::from_iter(
            self.tape
                .iter_mut()
                .map(|[left, right]| Bus { left, right }),
        );
        if self.table != self.played {
            (self.played, self.changes) = (self.table.clone(), self.changes + 1);
        }
        let positions = Stamped {
            positions: &self.table,
            changes: self.changes,
        };
        while start < end {
            let stop = end.min((start + 1).next_multiple_of(self.block));
            self.engine.render(&positions, &mut buses, start..stop);
            start = stop;
        }
        self
    }

    pub fn left(&self) -> &[f32] {
        &self.tape[0][0]
    }
}

/// The left channel of some events, each at its time in seconds.
pub fn play(kit: &Kit, events: &[(f64, Event)], seconds: f64) -> Vec<f32> {
    let mut stage = Stage::new(kit);
    for &(at, event) in events {
        stage.render(samples(at) - stage.left().len()).send(event);
    }
    stage
        .render(samples(seconds) - stage.left().len())
        .left()
        .to_vec()
}

pub fn is_silent(samples: &[f32]) -> bool {
    samples.iter().all(|&sample| sample == 0.0)
}
