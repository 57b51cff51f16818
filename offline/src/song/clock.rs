//! From a MIDI file's ticks to seconds.

use crate::error::MidiError;

/// The tempo until a file sets one: 120 quarter notes a minute.
pub const DEFAULT_MICROSECONDS_PER_BEAT: u32 = 500_000;

/// What a tick is.
#[derive(Clone, Copy, Debug)]
pub enum Division {
    Metrical { ticks_per_beat: f64 },
    Timecode { ticks_per_second: f64 },
}

impl Division {
    /// From the header's two bytes.
    pub fn read(bytes: [u8; 2]) -> Result<Self, MidiError> {
        let frames_per_second = match (bytes[0].cast_signed(), bytes[1]) {
            (0 | -24 | -25 | -29 | -30, 0) => return Err(MidiError::NoTimeDivision),
            (0.., _) => {
                let ticks_per_beat = u16::from_be_bytes(bytes).into();
                return Ok(Self::Metrical { ticks_per_beat });
            }
            (-29, _) => 30_000.0 / 1001.0,
            (negated @ (-24 | -25 | -30), _) => -f64::from(negated),
            _ => return Err(MidiError::Header),
        };
        let ticks_per_second = frames_per_second * f64::from(bytes[1]);
        Ok(Self::Timecode { ticks_per_second })
    }
}

/// It counts from the last tempo change, so that errors do not pile up.
pub struct Clock {
    division: Division,
    microseconds_per_beat: u32,
    since_tick: u64,
    since_seconds: f64,
}

impl Clock {
    pub fn new(division: Division, since_seconds: f64) -> Self {
        Self {
            division,
            microseconds_per_beat: DEFAULT_MICROSECONDS_PER_BEAT,
            since_tick: 0,
            since_seconds,
        }
    }

    pub fn seconds_at(&self, tick: u64) -> f64 {
        let ticks = (tick - self.since_tick) as f64;
        self.since_seconds
            + match self.division {
                Division::Metrical { ticks_per_beat } => {
                    ticks * f64::from(self.microseconds_per_beat) / (ticks_per_beat * 1e6)
                }
                Division::Timecode { ticks_per_second } => ticks / ticks_per_second,
            }
    }

    pub fn set_tempo(&mut self, tick: u64, microseconds_per_beat: u32) {
        *self = Self {
            microseconds_per_beat,
            since_tick: tick,
            since_seconds: self.seconds_at(tick),
            ..*self
        };
    }
}
