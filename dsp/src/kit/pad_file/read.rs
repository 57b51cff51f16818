//! From a pad's JSON to the pad. Ranges are checked afterwards, on the pad itself.

use serde_json::Value;

use super::{ByKnob, PadFile, TriggerFile};
use crate::json;
use crate::kit::{Macro, MacroTarget, Notes, Pad, Sound, Trigger};
use crate::knob::{Knob, KnobValues};
use crate::model::{Model, UnknownName};
use crate::physical::Document;

/// Reads a number, or text as it would be typed into the knob. Nothing reads as the default.
pub fn read_knob(knob: &Knob, value: Option<&Value>, path: &str) -> Result<f64, json::Error> {
    let Some(value) = value else {
        return Ok(knob.default);
    };
    let typed = || {
        knob.parse(&text_of(value))
            .map_err(|error| json::Error::field(path, error))
    };
    value.as_f64().map_or_else(typed, Ok)
}

fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn unknown(path: &str) -> impl Fn(UnknownName) -> json::Error {
    move |error| json::Error::field(path, error)
}

/// Reads each entry as its knob's place in the table and a value. `scale` picks the knob whose unit
/// that value is in.
fn read_by_knob(
    model: Model,
    entries: &ByKnob,
    path: &str,
    scale: impl Fn(&Knob) -> Knob,
) -> Result<Vec<(usize, f64)>, json::Error> {
    entries
        .iter()
        .map(|(id, value)| {
            let index = model.knob_named(id).map_err(unknown(path))?;
            Ok((
                index,
                read_knob(
                    &scale(&model.knobs()[index]),
                    Some(value),
                    &format!("{path}.{id}"),
                )?,
            ))
        })
        .collect()
}

fn read_over(
    mut values: KnobValues,
    model: Model,
    entries: &ByKnob,
    path: &str,
    scale: impl Fn(&Knob) -> Knob,
) -> Result<KnobValues, json::Error> {
    for (index, value) in read_by_knob(model, entries, path, scale)? {
        values[index] = value;
    }
    Ok(values)
}

impl PadFile {
    pub fn into_pad(self) -> Result<Pad, json::Error> {
        let sound = self.sound()?;
        let model = sound.as_ref().map(Sound::model);
        Ok(Pad {
            notes: self.notes(model)?,
            macro_targets: model
                .map(|model| self.macro_targets(model))
                .transpose()?
                .unwrap_or_default(),
            name: self
                .name
                .unwrap_or_else(|| model.map_or("", Model::id).to_owned()),
            sound,
            level_db: read_knob(&Pad::LEVEL, self.level.as_ref(), "level")?,
            pan_percent: read_knob(&Pad::PAN, self.pan.as_ref(), "pan")?,
            variation_percent: read_knob(&Pad::VARIATION, self.variation.as_ref(), "variation")?,
            velocity_curve_percent: read_knob(
                &Pad::VELOCITY_CURVE,
                self.velocity_curve.as_ref(),
                "velocityCurve",
            )?,
            output: self.output,
            choke_group: self.choke_group,
            retrigger: self.retrigger,
            mute: self.mute,
            solo: self.solo,
            position_cc: self.position_cc,
        })
    }

    fn sound(&self) -> Result<Option<Sound>, json::Error> {
        let Some(id) = &self.model else {
            let is_empty = self.knobs.is_empty() && self.macros.is_empty() && self.drum.is_none();
            return if is_empty {
                Ok(None)
            } else {
                Err(missing_model())
            };
        };
        let model: Model = id.parse().map_err(unknown("model"))?;
        let mut sound = match (model, &self.drum) {
            (_, None) => Sound::new(model),
            (Model::Physical, Some(drum)) => {
                Sound::imported(Document::from_value(drum).map_err(|error| error.within("drum"))?)
            }
            (_, Some(_)) => {
                return Err(json::Error::field(
                    "drum",
                    format!("only a physical pad has one, and this is {}", model.id()),
                ));
            }
        };
        sound.knobs = read_over(sound.knobs, model, &self.knobs, "knobs", |knob| *knob)?;
        Ok(Some(sound))
    }

    fn notes(&self, model: Option<Model>) -> Result<Notes, json::Error> {
        match self.keys {
            Some(range) if self.notes.is_empty() => Ok(Notes::Pitches(range)),
            Some(_) => Err(json::Error::field(
                "keys",
                "a pad has either notes or keys, and this has both",
            )),
            None => {
                let read = |(index, entry)| read_trigger(entry, model, &format!("notes[{index}]"));
                self.notes
                    .iter()
                    .enumerate()
                    .map(read)
                    .collect::<Result<_, _>>()
                    .map(Notes::Single)
            }
        }
    }

    fn macro_targets(&self, model: Model) -> Result<Vec<MacroTarget>, json::Error> {
        let mut targets = Vec::new();
        for (id, depths) in &self.macros {
            let source: Macro = id.parse().map_err(unknown("macros"))?;
            let path = format!("macros.{id}");
            let depths: ByKnob = json::read(depths).map_err(|error| error.within(&path))?;
            let depths = read_by_knob(model, &depths, &path, |_| MacroTarget::DEPTH)?;
            targets.extend(depths.into_iter().map(|(knob, depth_percent)| MacroTarget {
                source,
                knob,
                depth_percent,
            }));
        }
        // The order of a file's keys must not show in the kit.
        targets.sort_by_key(|target| (target.source as usize, target.knob));
        Ok(targets)
    }
}

fn missing_model() -> json::Error {
    json::Error::field(
        "model",
        "is missing, and knobs, offsets, macros and drums need one",
    )
}

fn read_trigger(entry: &Value, model: Option<Model>, path: &str) -> Result<Trigger, json::Error> {
    if !entry.is_object() {
        return text_of(entry)
            .parse()
            .map(Trigger::new)
            .map_err(unknown(path));
    }
    let file: TriggerFile = json::read(entry).map_err(|error| error.within(path))?;
    Ok(Trigger {
        note: text_of(&file.note)
            .parse()
            .map_err(unknown(&format!("{path}.note")))?,
        offsets: match model {
            Some(model) => read_over(
                KnobValues::default(),
                model,
                &file.offsets,
                &format!("{path}.offsets"),
                Knob::for_offsets,
            )?,
            None if file.offsets.is_empty() => KnobValues::default(),
            None => return Err(missing_model()),
        },
        semitones: read_knob(
            &Trigger::SEMITONES,
            file.semitones.as_ref(),
            &format!("{path}.semitones"),
        )?,
        level_db: read_knob(&Pad::LEVEL, file.level.as_ref(), &format!("{path}.level"))?,
        pedal: file.pedal,
    })
}
