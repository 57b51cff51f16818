//! The one rule for the value that a knob has when a note plays: where the host has it, plus the
//! note's offset, plus the macros. The engine, previews and exports all ask here.

use super::control::{Control, Positions};
use super::macros::Target;
use super::pad::{Answer, Pad};
use super::pad_knobs::PadKnob;
use super::sound::Sound;
use super::table::Values;
use super::whole::Kit;
use crate::knob::KnobValues;

/// One note of a pad with every value resolved, for playing without the engine.
#[derive(Clone, Debug, PartialEq)]
pub struct Heard {
    /// The model and its knobs.
    pub sound: Sound,
    /// The pad's own knobs.
    pub channel: Values<PadKnob>,
    /// The note's transposition.
    pub semitones: f64,
    /// What the note adds to the pad's level.
    pub level_db: f64,
}

/// A sound by itself, through a channel that does nothing.
impl From<Sound> for Heard {
    fn from(sound: Sound) -> Self {
        Self {
            sound,
            channel: Values::default(),
            semitones: 0.0,
            level_db: 0.0,
        }
    }
}

impl Heard {
    /// The fundamental on which it settles, if it has one.
    pub fn pitch_hz(&self) -> Option<f64> {
        let semitones = self.semitones + self.channel[PadKnob::Pitch];
        Some(self.sound.pitch_hz()? * (semitones / 12.0).exp2())
    }
}

impl Pad {
    /// The pad's own sound through its channel, with no note and no kit to change them.
    pub fn heard(&self) -> Option<Heard> {
        Some(Heard {
            channel: self.knobs,
            ..self.sound.clone()?.into()
        })
    }
}

impl Kit {
    /// The knobs of a pad's model for one of its notes. Each stays within the knob's reach.
    pub fn resolve_voice(
        &self,
        pad: usize,
        note: &Answer<'_>,
        positions: &impl Positions,
    ) -> KnobValues {
        let Some(sound) = &self.pads[pad].sound else {
            return KnobValues::default();
        };
        let untouched = sound.source.untouched_knobs();
        let own = note.source.map_or(untouched, |it| it.untouched_knobs());
        let mut values = if note.source.is_some() {
            own
        } else {
            sound.knobs
        };
        for (index, knob) in sound.model().knobs().iter().enumerate() {
            let dialled = |role| self.value_in(Control::Pad { pad, role }, positions);
            let Some(mut value) = knob.role.and_then(dialled) else {
                continue;
            };
            if note.source.is_some() {
                let turn = knob.travel_to(value) - knob.travel_to(untouched[index]);
                value = knob.turned(own[index], turn);
            }
            let travel = self.macro_travel(pad, Target::Voice(index), positions);
            let value = knob.turned(value + note.offsets[index], travel);
            values[index] = knob.reaching(own[index]).clamp(value);
        }
        values
    }

    /// One of the knobs that every pad has.
    pub fn resolve_channel(&self, pad: usize, knob: PadKnob, positions: &impl Positions) -> f64 {
        let dialled = self.value_in(Control::Channel { pad, knob }, positions);
        let travel = self.macro_travel(pad, Target::Channel(knob), positions);
        let knob = knob.knob();
        knob.clamp(knob.turned(dialled.unwrap_or(knob.default), travel))
    }

    /// What a note of a pad plays, with every control where the kit has it.
    pub fn heard(&self, pad: usize, note: &Answer<'_>) -> Option<Heard> {
        let source = note
            .source
            .or(Some(&self.pads.get(pad)?.sound.as_ref()?.source))?;
        let mut channel = Values::default();
        for knob in PadKnob::ALL {
            channel[knob] = self.resolve_channel(pad, knob, self);
        }
        Some(Heard {
            sound: Sound {
                source: source.clone(),
                knobs: self.resolve_voice(pad, note, self),
            },
            channel,
            semitones: note.semitones,
            level_db: note.level_db,
        })
    }

    /// What a click on a pad plays.
    pub fn heard_pad(&self, pad: usize) -> Option<Heard> {
        self.heard(pad, &self.pads.get(pad)?.own_trigger())
    }

    /// The Pitch at which a click on a pad sounds `wanted_hz`, if the knob reaches that.
    pub fn pitch_for(&self, pad: usize, wanted_hz: f64) -> Option<f64> {
        let heard = self.heard_pad(pad)?;
        let knob = PadKnob::Pitch.knob();
        let wanted = heard.channel[PadKnob::Pitch] + 12.0 * (wanted_hz / heard.pitch_hz()?).log2();
        let travel = self.macro_travel(pad, Target::Channel(PadKnob::Pitch), self);
        knob.check(knob.turned(knob.check(wanted).ok()?, -travel))
            .ok()
    }

    /// How far the macros turn a knob, as a share of its travel.
    fn macro_travel(&self, pad: usize, knob: Target, positions: &impl Positions) -> f64 {
        let targets = self.pads[pad].macro_targets.iter();
        targets
            .filter(|target| target.knob == knob)
            .filter_map(|target| {
                let percent = self.value_in(Control::Macro(target.source), positions)?;
                Some(percent / 100.0 * target.depth_percent / 100.0)
            })
            .sum()
    }
}
