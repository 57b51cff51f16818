//! The knobs of the machines' panels, which run from 0 to 1.

use crate::knob::{Curve, Group, Knob, Role, Scale, Taper, Unit, exponential};

/// Where a dial starts. A host holds this for a parameter that was never used, so a dial that is
/// added to a machine must change nothing here.
const NOON: f64 = 0.5;

/// A dial with no markings, which starts in the middle.
pub(crate) const fn dial(
    id: &'static str,
    label: &'static str,
    role: Role,
    help: &'static str,
) -> Knob {
    Knob {
        id,
        label,
        unit: Unit::None,
        min: 0.0,
        max: 1.0,
        default: NOON,
        curve: Curve::Linear,
        help,
        role: Some(role),
        group: Group::Voice,
        beyond: None,
    }
}

impl Knob {
    pub(crate) const fn marked(self, unit: Unit, taper: Taper, ends: [f64; 2]) -> Self {
        Self {
            curve: Curve::Dial(Scale { unit, ends, taper }),
            ..self
        }
    }

    /// Marked with frequencies, in equal ratios.
    pub(crate) const fn in_hertz(self, ends: [f64; 2]) -> Self {
        self.marked(Unit::Hertz, Taper::Exponential, ends)
    }

    /// Marked with times, in equal ratios.
    pub(crate) const fn in_seconds(self, ends: [f64; 2]) -> Self {
        self.marked(Unit::Seconds, Taper::Exponential, ends)
    }

    pub(crate) const fn starting_at(self, default: f64) -> Self {
        Self { default, ..self }
    }

    pub(super) const fn in_group(self, group: Group) -> Self {
        Self { group, ..self }
    }

    /// A reading, as a factor on the one in the middle.
    pub(super) fn over_noon(&self, reading: f64) -> f64 {
        reading / self.reading(NOON)
    }
}

pub(super) const fn tune(help: &'static str) -> Knob {
    dial("tune", "Tune", Role::Tune, help)
}

pub(super) const fn decay(help: &'static str) -> Knob {
    dial("decay", "Decay", Role::Decay, help)
}

pub(super) const fn tone(help: &'static str) -> Knob {
    dial("tone", "Tone", Role::Tone, help)
}

pub(super) const fn sweep(help: &'static str) -> Knob {
    dial("sweep", "Sweep", Role::Sweep, help)
}

pub(super) const fn sweep_time(ends: [f64; 2]) -> Knob {
    let help = "The time constant with which the pitch settles.";
    dial("sweep_time", "Sweep Time", Role::SweepTime, help).in_seconds(ends)
}

pub(super) const fn hold(longest_seconds: f64) -> Knob {
    let help = "How long the level stays up before the decay starts.";
    dial("hold", "Hold", Role::Hold, help)
        .marked(Unit::Seconds, Taper::Square, [0.0, longest_seconds])
        .starting_at(0.0)
}

/// The tone of a kick's click, whose middle is `hz`.
pub(super) const fn click_tone(hz: f64, factor: f64) -> Knob {
    let help = "Where the click's band is centred.";
    dial("click_tone", "Click Tone", Role::Tone, help).in_hertz(around(hz, factor))
}

/// The ends of a scale that reaches a factor either way from its middle.
pub(super) const fn around(middle: f64, factor: f64) -> [f64; 2] {
    [middle / factor, middle * factor]
}

/// An amount that is nothing at 0, the machine's `own` in the middle, and `most` at 1.
pub(super) fn amount(position: f64, [own, most]: [f64; 2]) -> f64 {
    if position < NOON {
        own * position / NOON
    } else {
        exponential(position / NOON - 1.0, [own, most])
    }
}
