//! The one rule for the value that a knob has when a note plays: where the host has it, moved by
//! Morph, plus the note's offset, plus the macros, velocity and the LFO. The engine, previews and
//! exports all ask here.

use super::control::{Control, Positions};
use super::kit_knobs::KitKnob;
use super::macros::Target;
use super::motion::Moment;
use super::pad::{Answer, Pad};
use super::pad_knobs::PadKnob;
use super::sound::Sound;
use super::table::Values;
use super::whole::Kit;
use crate::knob::{Knob, KnobValues};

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
        moment: Moment,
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
            let Some(value) = knob.role.and_then(dialled) else {
                continue;
            };
            let target = Target::Voice(index);
            let mut value = self.morphed(pad, target, knob, value, positions);
            if note.source.is_some() {
                let turn = knob.travel_to(value) - knob.travel_to(untouched[index]);
                value = knob.turned(own[index], turn);
            }
            let travel = self.travel(pad, target, positions, moment);
            let value = knob.turned(value + note.offsets[index], travel);
            values[index] = knob.reaching(own[index]).clamp(value);
        }
        values
    }

    /// One of the knobs that every pad has.
    pub fn resolve_channel(
        &self,
        pad: usize,
        knob: PadKnob,
        positions: &impl Positions,
        moment: Moment,
    ) -> f64 {
        let dialled = self.value_in(Control::Channel { pad, knob }, positions);
        let (target, knob) = (Target::Channel(knob), knob.knob());
        let value = self.morphed(
            pad,
            target,
            knob,
            dialled.unwrap_or(knob.default),
            positions,
        );
        knob.clamp(knob.turned(value, self.travel(pad, target, positions, moment)))
    }

    /// What the hardest hit on a note of a pad plays, with every control where the kit has it.
    pub fn heard(&self, pad: usize, note: &Answer<'_>) -> Option<Heard> {
        self.heard_at(pad, note, Moment::STILL)
    }

    /// Like [`Self::heard`], for any hit.
    pub fn heard_at(&self, pad: usize, note: &Answer<'_>, moment: Moment) -> Option<Heard> {
        let source = note
            .source
            .or(Some(&self.pads.get(pad)?.sound.as_ref()?.source))?;
        let mut channel = Values::default();
        for knob in PadKnob::ALL {
            channel[knob] = self.resolve_channel(pad, knob, self, moment);
        }
        Some(Heard {
            sound: Sound {
                source: source.clone(),
                knobs: self.resolve_voice(pad, note, self, moment),
            },
            channel,
            semitones: note.semitones,
            level_db: note.level_db,
        })
    }

    /// Retunes a pad so that a note of it sounds `wanted_hz`, if Pitch reaches that. The far end of
    /// its morph moves along.
    pub fn tuned_to(&self, pad: usize, note: &Answer<'_>, wanted_hz: f64) -> Option<Pad> {
        let (heard, knob) = (self.heard(pad, note)?, PadKnob::Pitch.knob());
        let semitones = 12.0 * (wanted_hz / heard.pitch_hz()?).log2();
        let (target, mut tuned) = (Target::Channel(PadKnob::Pitch), self.pads[pad].clone());
        // Macros may have pushed what is heard against the end of the knob.
        let morphed = self.morphed(pad, target, knob, tuned.knobs[PadKnob::Pitch], self);
        let unbounded = knob.turned(morphed, self.travel(pad, target, self, Moment::STILL));
        let shift = knob.check(heard.channel[PadKnob::Pitch] + semitones).ok()? - unbounded;
        let ends = tuned.motion.morph_ends.get_mut(&target);
        for pitch in ends.into_iter().chain([&mut tuned.knobs[PadKnob::Pitch]]) {
            *pitch = knob.check(*pitch + shift).ok()?;
        }
        Some(tuned)
    }

    /// A knob's value, part of the way to the far end of its morph.
    fn morphed(
        &self,
        pad: usize,
        target: Target,
        knob: &Knob,
        value: f64,
        positions: &impl Positions,
    ) -> f64 {
        let Some(&end) = self.pads[pad].motion.morph_ends.get(&target) else {
            return value;
        };
        match self
            .value_in(Control::Kit(KitKnob::Morph), positions)
            .unwrap_or(0.0)
        {
            100.0 => end,
            percent => knob.turned(
                value,
                percent / 100.0 * (knob.travel_to(end) - knob.travel_to(value)),
            ),
        }
    }

    /// How far the macros, velocity and the LFO turn a knob, as a share of its travel.
    fn travel(&self, pad: usize, knob: Target, positions: &impl Positions, moment: Moment) -> f64 {
        self.macro_travel(pad, knob, positions) + self.pads[pad].motion.travel(pad, knob, moment)
    }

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
