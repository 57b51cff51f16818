//! One pad: its sound, its mixer strip and how it is played.

use serde::{Deserialize, Serialize};

use super::{Macro, MacroTarget, Note, Sound, bipolar, fader};
use crate::knob::{Knob, KnobValues, Role, Unit};

/// One of a kit's sixteen instruments. The default is an empty pad.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pad {
    /// What the editor shows, and what its stem is called.
    pub name: String,
    /// What it plays. Change the model through [`Self::set_sound`].
    pub sound: Option<Sound>,
    /// The value of [`Self::LEVEL`].
    pub level_db: f64,
    /// The value of [`Self::PAN`].
    pub pan_percent: f64,
    /// The value of [`Self::VARIATION`].
    pub variation_percent: f64,
    /// The value of [`Self::VELOCITY_CURVE`].
    pub velocity_curve_percent: f64,
    /// Its stereo output, from 1 to 16. With `None` it has the output of its own number.
    pub output: Option<u8>,
    /// A hit stops every other note in the same group, from 1 to 16, on this pad or another.
    pub choke_group: Option<u8>,
    /// What a hit does to the pad's last one.
    pub retrigger: Retrigger,
    /// Silences it.
    pub mute: bool,
    /// Silences every pad that is not soloed.
    pub solo: bool,
    /// The MIDI controller that moves the stick from the pad's own strike point towards the rim.
    pub position_cc: Option<u8>,
    /// What it answers.
    pub notes: Notes,
    /// The knobs that the kit's macros turn.
    pub macro_targets: Vec<MacroTarget>,
}

/// What a hit does to the last one on the same drum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Retrigger {
    /// It rings on.
    #[default]
    Ring,
    /// It fades at once. A pad that plays pitches then plays one at a time.
    Cut,
}

/// What a pad answers.
#[derive(Clone, Debug, PartialEq)]
pub enum Notes {
    /// Single notes, each of which may change the sound.
    Single(Vec<Trigger>),
    /// A range of keys, played as pitches.
    Pitches(KeyRange),
}

impl Default for Notes {
    fn default() -> Self {
        Self::Single(Vec::new())
    }
}

/// The keys of a pad that plays pitches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyRange {
    /// The lowest key.
    pub low: u8,
    /// The highest key.
    pub high: u8,
    /// The key that sounds at the pitch of the pad's knobs.
    pub root: u8,
}

/// A note that a pad answers, and how it differs from the pad's own sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trigger {
    /// The note.
    pub note: Note,
    /// What it adds to each knob, in the knob's unit.
    pub offsets: KnobValues,
    /// How far it transposes the sound, within [`Self::SEMITONES`].
    pub semitones: f64,
    /// What it adds to the pad's level, within [`Pad::LEVEL`].
    pub level_db: f64,
    /// Whether it is an open hat, which the pedal shortens and damps.
    pub pedal: bool,
}

impl Trigger {
    /// How far a note may transpose its pad.
    pub const SEMITONES: Knob = Knob {
        unit: Unit::None,
        min: -48.0,
        max: 48.0,
        ..bipolar("semitones", "SEMI", "Transposes this note, in semitones.")
    };

    /// A note that plays the pad's own sound.
    pub fn new(note: Note) -> Self {
        Self {
            note,
            offsets: KnobValues::default(),
            semitones: 0.0,
            level_db: 0.0,
            pedal: false,
        }
    }
}

impl Pad {
    /// A pad's level.
    pub const LEVEL: Knob = Knob {
        role: Some(Role::Level),
        ..fader("level", "LEVEL", "The pad's level. Silent at the bottom.")
    };
    /// A pad's place between left and right.
    pub const PAN: Knob = Knob {
        role: Some(Role::Pan),
        ..bipolar(
            "pan",
            "PAN",
            "Moves the pad left or right, at constant power.",
        )
    };
    /// How much a pad's hits differ from each other.
    pub const VARIATION: Knob = Knob {
        role: Some(Role::Variation),
        min: 0.0,
        ..bipolar(
            "variation",
            "VARY",
            "Moves each hit's strike point, strength and tuning a little.",
        )
    };
    /// How a pad's strength follows velocity.
    pub const VELOCITY_CURVE: Knob = bipolar(
        "velocityCurve",
        "CURVE",
        "Makes soft hits softer (below 0) or louder (above 0).",
    );

    /// A pad with a sound and no notes, named after its model.
    pub fn new(sound: Sound) -> Self {
        Self {
            name: sound.model().id().to_owned(),
            sound: Some(sound),
            ..Self::default()
        }
    }

    /// Replaces the sound. If the model changes, offsets and macro targets move to the new model's
    /// knob with the same role, as the same share of its range, or are dropped if it has none.
    pub fn set_sound(&mut self, sound: Sound) {
        let new = sound.model();
        let old = self.sound.replace(sound).map_or(new, |sound| sound.model());
        if old == new {
            return;
        }
        let successor = |index: usize| new.knob_with(old.knobs().get(index)?.role?);
        self.macro_targets.retain_mut(|target| {
            successor(target.knob)
                .map(|knob| target.knob = knob)
                .is_some()
        });
        let Notes::Single(triggers) = &mut self.notes else {
            return;
        };
        let span = |knob: &Knob| knob.for_offsets().max;
        for trigger in triggers {
            let offsets = std::mem::take(&mut trigger.offsets);
            for (from, knob) in old.knobs().iter().enumerate() {
                if let Some(to) = successor(from) {
                    trigger.offsets[to] = offsets[from] / span(knob) * span(&new.knobs()[to]);
                }
            }
        }
    }

    /// How the pad plays a note, if it answers it.
    pub fn trigger(&self, note: Note) -> Option<Trigger> {
        self.sound.as_ref()?;
        match (&self.notes, note) {
            (Notes::Single(triggers), _) => triggers
                .iter()
                .find(|trigger| trigger.note == note)
                .copied(),
            (Notes::Pitches(range), Note::Key(key)) if (range.low..=range.high).contains(&key) => {
                Some(Trigger {
                    semitones: f64::from(key) - f64::from(range.root),
                    ..Trigger::new(note)
                })
            }
            (Notes::Pitches(_), _) => None,
        }
    }

    /// What a click on the pad plays: its root, or its plainest note.
    pub fn own_trigger(&self) -> Trigger {
        match &self.notes {
            Notes::Pitches(range) => Trigger::new(Note::Key(range.root)),
            Notes::Single(triggers) => triggers
                .iter()
                .min_by_key(|trigger| **trigger != Trigger::new(trigger.note))
                .copied()
                .unwrap_or_else(|| Trigger::new(Note::Key(0))),
        }
    }

    /// How far the macros, each from −100 to 100, turn the knob at `index`, as a share of its travel.
    pub(crate) fn macro_travel(&self, index: usize, percent_of: impl Fn(Macro) -> f64) -> f64 {
        let targets = self
            .macro_targets
            .iter()
            .filter(|target| target.knob == index);
        targets
            .map(|target| percent_of(target.source) / 100.0 * target.depth_percent / 100.0)
            .sum()
    }
}
