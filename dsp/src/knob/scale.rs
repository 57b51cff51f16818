//! What the position of a dial stands for.

use super::unit::Unit;

/// The markings around a dial that runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The unit of its readings.
    pub unit: Unit,
    /// The readings at 0 and at 1.
    pub ends: [f64; 2],
    /// How the readings are spaced between them.
    pub taper: Taper,
}

/// How a scale's readings are spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taper {
    /// In equal steps.
    Linear,
    /// In equal ratios.
    Exponential,
    /// As the square of the position, for a time that starts from none.
    Square,
}

impl Scale {
    /// The reading at a position from 0 to 1.
    pub fn reading(&self, position: f64) -> f64 {
        match self.taper {
            Taper::Linear => linear(position, self.ends),
            Taper::Exponential => exponential(position, self.ends),
            Taper::Square => linear(position * position, self.ends),
        }
    }

    /// The position that is nearest to a reading.
    pub fn position_of(&self, reading: f64) -> f64 {
        let [from, to] = self.ends;
        let reading = reading.clamp(from.min(to), from.max(to));
        let share = (reading - from) / (to - from);
        // Adding zero turns −0 into 0.
        0.0 + match self.taper {
            Taper::Linear => share,
            Taper::Exponential => (reading / from).ln() / (to / from).ln(),
            Taper::Square => share.sqrt(),
        }
    }
}

/// The value that is `position` of the way across a range, in equal steps.
pub(crate) fn linear(position: f64, [from, to]: [f64; 2]) -> f64 {
    from + (to - from) * position
}

/// The value that is `position` of the way across a range, in equal ratios.
pub(crate) fn exponential(position: f64, [from, to]: [f64; 2]) -> f64 {
    from * (to / from).powf(position)
}
