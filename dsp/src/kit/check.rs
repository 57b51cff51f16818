//! The rules that every kit and pad keeps, whether it came from a file or from the editor.

use std::ops::RangeInclusive;

use super::control::OUTPUT_COUNT;
use super::macros::{MacroTarget, Target};
use super::note::{HIGHEST_KEY, Note};
use super::pad::{KeyRange, Pad, Trigger};
use super::pad_knobs::PadKnob;
use super::pattern::Sweep;
use super::sound::{Sound, Source};
use super::table::{Table, Values};
use super::whole::Kit;
use crate::json::{self, check_range};
use crate::knob::Knob;
use crate::model::Model;

/// Choke groups are numbered like the outputs.
const BUS_NUMBERS: RangeInclusive<u8> = 1..=OUTPUT_COUNT as u8;

/// Controllers above these are MIDI's channel-mode messages.
const CONTROLLER_NUMBERS: RangeInclusive<u8> = 0..=119;

/// Each of them is built whenever the kit is.
const MOST_OWN_DRUMS: usize = 8;

/// With the rest of a kit, a file of this many can still be read back.
const MOST_BODY_NUMBERS: usize = json::MAX_VALUES * 3 / 5;

const SWEEP_VALUES: RangeInclusive<usize> = 1..=1024;

impl Kit {
    /// Whether everything is in range. The error has the path that the field has in a kit file.
    pub fn check(&self) -> Result<(), json::Error> {
        check_values(&self.knobs)?;
        check_values(&self.macros).map_err(|error| error.within("macros"))?;
        check_number(self.echo_output, BUS_NUMBERS, "echoOutput")?;
        check_number(self.overheads_output, BUS_NUMBERS, "overheadsOutput")?;
        check_number(self.room_output, BUS_NUMBERS, "roomOutput")?;
        for (index, pad) in self.pads.iter().enumerate() {
            pad.check()
                .map_err(|error| error.within(format!("pads[{index}]")))?;
        }
        let numbers = self
            .pads
            .iter()
            .flat_map(Pad::sources)
            .map(|source| match source {
                Source::Body(body) => body.size(),
                Source::Physical(drum) => drum.measured().map_or(0, |it| it.size()),
                Source::Machine(_) => 0,
            });
        let numbers: usize = numbers.sum();
        if numbers > MOST_BODY_NUMBERS {
            let cause = format!(
                "their fitted sounds hold {numbers} numbers, and a kit has room for {MOST_BODY_NUMBERS}; remove a pad, or a note that has its own sound"
            );
            return Err(json::Error::field("pads", cause));
        }
        let Some(pattern) = &self.pattern else {
            return Ok(());
        };
        pattern.check().map_err(|error| error.within("pattern"))?;
        let mut sweeps = pattern.sweeps.iter().enumerate();
        sweeps.try_for_each(|(index, sweep)| {
            check_sweep(sweep).map_err(|error| error.within(format!("pattern.sweeps[{index}]")))
        })
    }
}

impl Pad {
    /// Whether everything is in range. The error has the path that the field has in a pad file.
    pub fn check(&self) -> Result<(), json::Error> {
        check_values(&self.knobs)?;
        check_number(self.output, BUS_NUMBERS, "output")?;
        check_number(self.choke_group, BUS_NUMBERS, "chokeGroup")?;
        check_number(self.position_cc, CONTROLLER_NUMBERS, "positionCc")?;
        self.sound.as_ref().map_or(Ok(()), Sound::check)?;
        let model = self.sound.as_ref().map(Sound::model);
        for (place, trigger) in self.notes.iter().enumerate() {
            check_trigger(trigger, &self.notes[..place], model)
                .map_err(|error| error.within(format!("notes[{place}]")))?;
        }
        let own_drums = self.notes.iter().filter(|it| it.source.is_some()).count();
        check_range(
            own_drums,
            0..=MOST_OWN_DRUMS,
            "notes: the number with a drum or a body",
        )?;
        self.keys.map_or(Ok(()), check_keys)?;
        check_motion(self)?;
        check_targets(&self.macro_targets, model)
    }
}

impl Sound {
    /// Whether its drum is valid, and each knob is within its reach.
    pub fn check(&self) -> Result<(), json::Error> {
        check_source(&self.source)?;
        (0..self.model().knobs().len()).try_for_each(|index| {
            let knob = self.knob(index);
            check_knob(&knob, self.knobs[index], knob.id).map_err(|error| error.within("knobs"))
        })
    }
}

fn check_source(source: &Source) -> Result<(), json::Error> {
    match source {
        Source::Physical(base) => base.validate().map_err(|error| error.within("drum")),
        Source::Body(body) => body.check().map_err(|error| error.within("body")),
        Source::Machine(_) => Ok(()),
    }
}

fn check_trigger(
    trigger: &Trigger,
    earlier: &[Trigger],
    model: Option<Model>,
) -> Result<(), json::Error> {
    if let Note::Key(key) = trigger.note {
        check_range(key, 0..=HIGHEST_KEY, "")?;
    }
    if earlier.iter().any(|earlier| earlier.note == trigger.note) {
        return Err(json::Error::field(
            "",
            format!("{} is listed twice", trigger.note),
        ));
    }
    if let Some(source) = &trigger.source {
        if Some(source.model()) != model {
            return Err(json::Error::field("drum", "it is not of the pad's model"));
        }
        check_source(source)?;
    }
    check_knob(&Trigger::SEMITONES, trigger.semitones, "semitones")?;
    check_knob(PadKnob::Level.knob(), trigger.level_db, "level")?;
    let table = model.map_or(&[][..], Model::knobs).iter().enumerate();
    for (index, knob) in table.filter(|&(index, _)| trigger.offsets[index] != 0.0) {
        let path = format!("offsets.{}", knob.id);
        if knob.role.is_none() {
            return Err(immovable(&path));
        }
        check_knob(&knob.for_offsets(), trigger.offsets[index], &path)?;
    }
    Ok(())
}

fn check_keys(KeyRange { low, high, root }: KeyRange) -> Result<(), json::Error> {
    check_range(low, 0..=HIGHEST_KEY, "keys.low")?;
    check_range(high, low..=HIGHEST_KEY, "keys.high")?;
    check_range(root, 0..=HIGHEST_KEY, "keys.root")
}

fn check_targets(targets: &[MacroTarget], model: Option<Model>) -> Result<(), json::Error> {
    for (place, target) in targets.iter().enumerate() {
        let path = format!("macros.{}", target.source.knob().id);
        let path = path_to(target.knob, model, &path)?;
        if targets[..place]
            .iter()
            .any(|earlier| (earlier.source, earlier.knob) == (target.source, target.knob))
        {
            return Err(json::Error::field(path, "is listed twice"));
        }
        check_knob(&MacroTarget::DEPTH, target.depth_percent, &path)?;
    }
    Ok(())
}

fn check_motion(Pad { motion, sound, .. }: &Pad) -> Result<(), json::Error> {
    check_values(&motion.lfo).map_err(|error| error.within("lfo"))?;
    let model = sound.as_ref().map(Sound::model);
    for (path, depths) in [
        ("velocity", &motion.velocity_depths),
        ("lfo.depths", &motion.lfo_depths),
    ] {
        for (&knob, &depth) in depths {
            check_knob(&MacroTarget::DEPTH, depth, &path_to(knob, model, path)?)?;
        }
    }
    for (&knob, &value) in &motion.morph_ends {
        let path = path_to(knob, model, "morph")?;
        match (knob, sound) {
            (Target::Voice(index), Some(sound)) => check_knob(&sound.knob(index), value, &path)?,
            (Target::Channel(knob), _) => check_knob(knob.knob(), value, &path)?,
            (Target::Voice(_), None) => {}
        }
    }
    Ok(())
}

/// The path of a knob's entry below `path`, if the pad has that knob and it can be turned.
fn path_to(knob: Target, model: Option<Model>, path: &str) -> Result<String, json::Error> {
    let Some((model, id)) = model.and_then(|it| Some((it, knob.id(it)?))) else {
        return Err(json::Error::field(
            path,
            "turns a knob that this pad does not have",
        ));
    };
    let path = format!("{path}.{id}");
    match knob.can_turn(model) {
        true => Ok(path),
        false => Err(immovable(&path)),
    }
}

/// A value beyond its knob's range is no fault, since a pad's model may change under a pattern.
fn check_sweep(sweep: &Sweep) -> Result<(), json::Error> {
    sweep.target()?;
    check_range(sweep.values.len(), SWEEP_VALUES, "values: their number")
}

fn immovable(path: &str) -> json::Error {
    json::Error::field(path, "this knob cannot change from hit to hit")
}

fn check_values<T: Table>(values: &Values<T>) -> Result<(), json::Error> {
    (values.rows()).try_for_each(|(knob, value)| check_knob(knob, value, knob.id))
}

fn check_knob(knob: &Knob, value: f64, path: &str) -> Result<(), json::Error> {
    knob.check(value)
        .map(drop)
        .map_err(|error| json::Error::field(path, error))
}

fn check_number(
    number: Option<u8>,
    range: RangeInclusive<u8>,
    path: &str,
) -> Result<(), json::Error> {
    number.map_or(Ok(()), |number| check_range(number, range, path))
}
