//! The three models that play a body.
//!
//! Each is a knob table, and the stroke that its knobs give on an ideal instrument. A body is kept
//! as its departure from that ideal. So it is exactly itself where it was recorded, and everywhere
//! else it changes as the ideal does.

mod cymbal;
mod manner;
mod rattle;
mod struck;

pub(super) use self::cymbal::{REFERENCE_METRES, bell_hz};
use self::manner::Habits;
pub(super) use self::manner::{Manner, Tuning};
pub use self::manner::{gain_at, velocity_for};
use super::shape::Shape;
use crate::knob::{Knob, KnobValues, Role};

/// A model that plays a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Cymbals and hi-hats.
    Cymbal,
    /// Bars, bells, boxes and hand drums.
    Struck,
    /// Shakers, jingles, scrapers and claps.
    Rattle,
}

impl Kind {
    /// Every one.
    pub const ALL: [Self; 3] = [Self::Cymbal, Self::Struck, Self::Rattle];

    /// The name in files and on the command line.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Cymbal => "cymbal",
            Self::Struck => "struck",
            Self::Rattle => "rattle",
        }
    }

    /// What it is, in a line.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::Cymbal => "A ride, crash or hi-hat in stereo: a bronze plate of 1,400 modes",
            Self::Struck => {
                "A bar, bell, box or hand drum: a few strong modes, and the knock that starts them"
            }
            Self::Rattle => {
                "A shaker, tambourine, scraper or clap: many small collisions, and what they set ringing"
            }
        }
    }

    /// Its knob table.
    pub const fn knobs(self) -> &'static [Knob] {
        match self {
            Self::Cymbal => cymbal::KNOBS,
            Self::Struck => struck::KNOBS,
            Self::Rattle => rattle::KNOBS,
        }
    }

    /// The value of the knob with a role, or 0 if there is none.
    pub(super) fn value_of(self, role: Role, knobs: &KnobValues) -> f64 {
        let index = self.knobs().iter().position(|knob| knob.role == Some(role));
        index.map_or(0.0, |index| knobs[index])
    }

    pub(super) const fn habits(self) -> Habits {
        match self {
            Self::Cymbal => cymbal::HABITS,
            Self::Struck => struck::HABITS,
            Self::Rattle => rattle::HABITS,
        }
    }

    pub(super) fn tuning(self, knobs: &KnobValues) -> Tuning {
        Tuning {
            thickness: manner::tuning(self.value_of(Role::Tune, knobs)),
            size: match self {
                Self::Cymbal => REFERENCE_METRES / self.value_of(Role::Size, knobs),
                Self::Struck | Self::Rattle => 1.0,
            },
        }
    }

    /// The stroke on the ideal instrument.
    #[inline(always)]
    pub(super) fn ideal(self, manner: &Manner) -> Shape {
        match self {
            Self::Cymbal => cymbal::ideal(manner),
            Self::Struck => struck::ideal(manner),
            Self::Rattle => rattle::ideal(manner),
        }
    }
}
