//! The rules that every kit and pad keeps, whether it came from a file or from the editor.

use std::ops::RangeInclusive;

use super::note::HIGHEST_KEY;
use super::{
    KeyRange, Kit, MASTER, Macro, MacroTarget, Note, Notes, PAD_COUNT, Pad, Sound, Source, Trigger,
};
use crate::json;
use crate::knob::Knob;

/// Outputs and choke groups are numbered like the pads.
const BUS_NUMBERS: RangeInclusive<u8> = 1..=PAD_COUNT as u8;

/// Controllers above these are MIDI's channel-mode messages.
const CONTROLLER_NUMBERS: RangeInclusive<u8> = 0..=119;

impl Kit {
    /// Whether everything is in range. The error has the path that the field has in a kit file.
    pub fn check(&self) -> Result<(), json::Error> {
        check_knob(&MASTER, self.master_db, "master")?;
        for (which, percent) in Macro::ALL.into_iter().zip(self.macros_percent) {
            check_knob(
                which.knob(),
                percent,
                &format!("macros.{}", which.knob().id),
            )?;
        }
        let check_pad = |(index, pad): (usize, &Pad)| {
            pad.check()
                .map_err(|error| error.within(format!("pads[{index}]")))
        };
        self.pads.iter().enumerate().try_for_each(check_pad)
    }
}

impl Pad {
    /// Whether everything is in range. The error has the path that the field has in a pad file.
    pub fn check(&self) -> Result<(), json::Error> {
        for (knob, value) in [
            (&Self::LEVEL, self.level_db),
            (&Self::PAN, self.pan_percent),
            (&Self::VARIATION, self.variation_percent),
            (&Self::VELOCITY_CURVE, self.velocity_curve_percent),
        ] {
            check_knob(knob, value, knob.id)?;
        }
        check_number(self.output, BUS_NUMBERS, "output")?;
        check_number(self.choke_group, BUS_NUMBERS, "chokeGroup")?;
        check_number(self.position_cc, CONTROLLER_NUMBERS, "positionCc")?;
        self.sound.as_ref().map_or(Ok(()), Sound::check)?;
        let table = self
            .sound
            .as_ref()
            .map_or(&[][..], |sound| sound.model().knobs());
        match &self.notes {
            Notes::Single(triggers) => check_triggers(triggers, table)?,
            Notes::Pitches(range) => check_range(*range)?,
        }
        check_targets(&self.macro_targets, table)
    }
}

impl Sound {
    /// Whether each knob is in range or where its drum put it, and whether that drum is valid.
    pub fn check(&self) -> Result<(), json::Error> {
        if let Source::Physical(base) = &self.source {
            base.validate().map_err(|error| error.within("drum"))?;
        }
        let untouched = self.source.untouched_knobs();
        let mut turned = self
            .model()
            .knobs()
            .iter()
            .enumerate()
            .filter(|&(index, _)| self.knobs[index] != untouched[index]);
        turned.try_for_each(|(index, knob)| {
            check_knob(knob, self.knobs[index], &format!("knobs.{}", knob.id))
        })
    }
}

fn check_triggers(triggers: &[Trigger], table: &[Knob]) -> Result<(), json::Error> {
    for (place, trigger) in triggers.iter().enumerate() {
        let path = format!("notes[{place}]");
        if let Note::Key(key) = trigger.note {
            check_number(Some(key), 0..=HIGHEST_KEY, &path)?;
        }
        if triggers[..place]
            .iter()
            .any(|earlier| earlier.note == trigger.note)
        {
            return Err(json::Error::field(
                path,
                format!("{} is listed twice", trigger.note),
            ));
        }
        check_knob(
            &Trigger::SEMITONES,
            trigger.semitones,
            &format!("{path}.semitones"),
        )?;
        check_knob(&Pad::LEVEL, trigger.level_db, &format!("{path}.level"))?;
        for (index, knob) in table
            .iter()
            .enumerate()
            .filter(|&(index, _)| trigger.offsets[index] != 0.0)
        {
            let path = format!("{path}.offsets.{}", knob.id);
            check_movable(knob, &path)?;
            check_knob(&knob.for_offsets(), trigger.offsets[index], &path)?;
        }
    }
    Ok(())
}

fn check_range(KeyRange { low, high, root }: KeyRange) -> Result<(), json::Error> {
    check_number(Some(low), 0..=HIGHEST_KEY, "keys.low")?;
    check_number(Some(high), low..=HIGHEST_KEY, "keys.high")?;
    check_number(Some(root), 0..=HIGHEST_KEY, "keys.root")
}

fn check_targets(targets: &[MacroTarget], table: &[Knob]) -> Result<(), json::Error> {
    for (place, target) in targets.iter().enumerate() {
        let path = format!("macros.{}", target.source.knob().id);
        let Some(knob) = table.get(target.knob) else {
            return Err(json::Error::field(
                path,
                "turns a knob that this pad does not have",
            ));
        };
        let path = format!("{path}.{}", knob.id);
        if targets[..place]
            .iter()
            .any(|earlier| (earlier.source, earlier.knob) == (target.source, target.knob))
        {
            return Err(json::Error::field(path, "is listed twice"));
        }
        check_movable(knob, &path)?;
        check_knob(&MacroTarget::DEPTH, target.depth_percent, &path)?;
    }
    Ok(())
}

fn check_movable(knob: &Knob, path: &str) -> Result<(), json::Error> {
    knob.role
        .map(drop)
        .ok_or_else(|| json::Error::field(path, "this knob cannot change from hit to hit"))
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
    match number.filter(|number| !range.contains(number)) {
        Some(number) => Err(json::Error::field(
            path,
            format!("{number} is not from {} to {}", range.start(), range.end()),
        )),
        None => Ok(()),
    }
}
