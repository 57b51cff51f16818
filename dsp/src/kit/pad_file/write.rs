//! From a pad to its JSON.

use serde_json::{Map, Value};

use super::{ByKnob, PadFile, TriggerFile};
use crate::kit::{Note, Notes, Pad, Sound, Source, Trigger};
use crate::knob::{Curve, Knob};
use crate::physical::Document;

fn unless_zero(value: f64) -> Option<Value> {
    (value != 0.0).then(|| value.into())
}

impl From<&Pad> for PadFile {
    fn from(pad: &Pad) -> Self {
        let table = pad
            .sound
            .as_ref()
            .map_or(&[][..], |sound| sound.model().knobs());
        let mut macros = Map::new();
        for target in &pad.macro_targets {
            if let Some(knob) = table.get(target.knob) {
                macros.entry(target.source.knob().id).or_insert(Value::Null)[knob.id] =
                    target.depth_percent.into();
            }
        }
        let (notes, keys) = match &pad.notes {
            Notes::Single(triggers) => (
                triggers
                    .iter()
                    .map(|trigger| write_trigger(trigger, table))
                    .collect(),
                None,
            ),
            Notes::Pitches(range) => (Vec::new(), Some(*range)),
        };
        Self {
            name: (pad.sound.is_some() || !pad.name.is_empty()).then(|| pad.name.clone()),
            model: pad
                .sound
                .as_ref()
                .map(|sound| sound.model().id().to_owned()),
            knobs: pad.sound.as_ref().map(write_knobs).unwrap_or_default(),
            level: unless_zero(pad.level_db),
            pan: unless_zero(pad.pan_percent),
            variation: unless_zero(pad.variation_percent),
            velocity_curve: unless_zero(pad.velocity_curve_percent),
            output: pad.output,
            choke_group: pad.choke_group,
            retrigger: pad.retrigger,
            mute: pad.mute,
            solo: pad.solo,
            position_cc: pad.position_cc,
            notes,
            keys,
            macros,
            drum: match pad.sound.as_ref().map(|sound| &sound.source) {
                Some(Source::Physical(base)) if **base != Document::default() => {
                    Some(serde_json::json!(base))
                }
                _ => None,
            },
        }
    }
}

/// Every knob is written, so that a file sounds the same even if a default changes.
fn write_knobs(sound: &Sound) -> ByKnob {
    let entry = |(index, knob): (usize, &Knob)| {
        let value = match knob.curve {
            Curve::Steps(_) => knob.format(sound.knobs[index]).into(),
            _ => sound.knobs[index].into(),
        };
        (knob.id.to_owned(), value)
    };
    sound
        .model()
        .knobs()
        .iter()
        .enumerate()
        .map(entry)
        .collect()
}

fn write_trigger(trigger: &Trigger, table: &[Knob]) -> Value {
    let note = match trigger.note {
        Note::Key(key) => key.into(),
        Note::Articulation(articulation) => articulation.id().into(),
    };
    if *trigger == Trigger::new(trigger.note) {
        return note;
    }
    let offset = |(index, knob): (usize, &Knob)| {
        Some((knob.id.to_owned(), unless_zero(trigger.offsets[index])?))
    };
    serde_json::json!(TriggerFile {
        note,
        offsets: table.iter().enumerate().filter_map(offset).collect(),
        semitones: unless_zero(trigger.semitones),
        level: unless_zero(trigger.level_db),
        pedal: trigger.pedal,
    })
}
