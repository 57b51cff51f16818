//! What the engine is told, and how MIDI messages translate into it.

use crate::kit::Control;

/// Something that happens at one sample. Channels count from 0, as on the wire. An event with a
/// number out of range does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are MIDI's")]
pub enum Event {
    /// A stroke, with a velocity above 0 and up to 1.
    NoteOn { channel: u8, key: u8, velocity: f32 },
    /// A key comes up, which matters only to pads that are gated or that glide.
    NoteOff { channel: u8, key: u8 },
    /// A control change, with a value from 0 to 127.
    Controller { channel: u8, number: u8, value: u8 },
    /// Polyphonic aftertouch, from 0 to 127: a hand that grabs a cymbal.
    Aftertouch { channel: u8, key: u8, pressure: u8 },
    /// The pitch wheel, from −1 to 1.
    Bend { channel: u8, amount: f32 },
    /// Retunes the latest note of one key.
    Tuning {
        channel: u8,
        key: u8,
        semitones: f32,
    },
    /// Fades what a key plays or, with none, everything. A pad is one instrument on every channel, so
    /// the channel only decides whether the event is let in.
    Choke {
        channel: Option<u8>,
        key: Option<u8>,
    },
    /// The song's tempo, in quarter notes a minute, which the echo and the LFOs follow.
    Tempo(f64),
    /// The place that the host's song is playing at, in quarter notes, which the LFOs and the kit's
    /// pattern keep to.
    Position(f64),
    /// A pattern's own automation: puts a host parameter at a position, or gives it back with `None`.
    Sweep {
        control: Control,
        position: Option<f32>,
    },
    /// Stops everything dead, forgets the controllers and restarts the noise: like a new engine.
    Reset,
    /// Restarts the noise, the variation and the LFOs, so that a song sounds the same each time.
    TransportStart,
    /// The host's song has stopped, so the kit's pattern goes back to its own tempo.
    TransportStop,
}

pub(crate) const ALL_NOTES_OFF_CC: u8 = 123;

/// The value of a pitch wheel at rest, of its 14 bits.
const WHEEL_CENTRE: f32 = 8192.0;

impl Event {
    /// The event in one whole MIDI message, if it means anything to a drum.
    pub fn from_midi(message: &[u8]) -> Option<Self> {
        let &[status, first @ 0..=127, second @ 0..=127, ..] = message else {
            return None;
        };
        let channel = status & 0x0F;
        match status & 0xF0 {
            0x90 if second > 0 => Some(Self::note(channel, first, second)),
            0x80 | 0x90 => Some(Self::NoteOff {
                channel,
                key: first,
            }),
            0xA0 => Some(Self::Aftertouch {
                channel,
                key: first,
                pressure: second,
            }),
            0xB0 => Some(Self::Controller {
                channel,
                number: first,
                value: second,
            }),
            0xE0 => Some(Self::wheel(
                channel,
                u16::from(second) << 7 | u16::from(first),
            )),
            _ => None,
        }
    }

    /// The MIDI message that says this, if there is one.
    pub fn to_midi(self) -> Option<[u8; 3]> {
        Some(match self {
            Self::NoteOn {
                channel,
                key,
                velocity,
            } => [0x90 | channel, key, (velocity * 127.0).round() as u8],
            Self::NoteOff { channel, key } => [0x80 | channel, key, 0],
            Self::Aftertouch {
                channel,
                key,
                pressure,
            } => [0xA0 | channel, key, pressure],
            Self::Controller {
                channel,
                number,
                value,
            } => [0xB0 | channel, number, value],
            Self::Bend { channel, amount } => {
                let value = (((amount + 1.0) * WHEEL_CENTRE) as u16).min(0x3FFF);
                [0xE0 | channel, (value & 0x7F) as u8, (value >> 7) as u8]
            }
            _ => return None,
        })
    }

    /// A stroke with a MIDI velocity, from 1 to 127.
    pub fn note(channel: u8, key: u8, velocity: u8) -> Self {
        Self::NoteOn {
            channel,
            key,
            velocity: f32::from(velocity) / 127.0,
        }
    }

    /// Every key of a channel comes up.
    pub fn all_notes_off(channel: u8) -> Self {
        Self::Controller {
            channel,
            number: ALL_NOTES_OFF_CC,
            value: 0,
        }
    }

    /// A bend with MIDI's 14 bits. Its top is one step short of its bottom's reach.
    pub fn wheel(channel: u8, value: u16) -> Self {
        Self::Bend {
            channel,
            amount: f32::from(value) / WHEEL_CENTRE - 1.0,
        }
    }

    /// The channel that it came on, if it has one.
    pub fn channel(self) -> Option<u8> {
        match self {
            Self::NoteOn { channel, .. }
            | Self::NoteOff { channel, .. }
            | Self::Controller { channel, .. }
            | Self::Aftertouch { channel, .. }
            | Self::Bend { channel, .. }
            | Self::Tuning { channel, .. } => Some(channel),
            Self::Choke { channel, .. } => channel,
            Self::Tempo(_)
            | Self::Position(_)
            | Self::Sweep { .. }
            | Self::Reset
            | Self::TransportStart
            | Self::TransportStop => None,
        }
    }
}
