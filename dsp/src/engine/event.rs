//! What the engine is told, and how MIDI messages translate into it.

/// Something that happens at one sample. Channels count from 0, as on the wire. An event with a
/// number out of range does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are MIDI's")]
pub enum Event {
    /// A stroke, with a velocity above 0 and up to 1. Note-offs mean nothing to a drum.
    NoteOn { channel: u8, key: u8, velocity: f32 },
    /// A control change, with a value from 0 to 127.
    Controller { channel: u8, number: u8, value: u8 },
    /// Polyphonic aftertouch, from 0 to 127: a hand that grabs a cymbal.
    Aftertouch { channel: u8, key: u8, pressure: u8 },
    /// Fades what a key plays. `None` matches every channel or key.
    Choke {
        channel: Option<u8>,
        key: Option<u8>,
    },
    /// Stops everything dead, forgets the controllers and restarts the noise: like a new engine.
    Reset,
    /// Restarts the noise and the variation, so that a song sounds the same each time.
    TransportStart,
}

impl Event {
    /// The event in one whole MIDI message, if it means anything to a drum.
    pub fn from_midi(message: &[u8]) -> Option<Self> {
        let &[status, first @ 0..=127, second @ 0..=127, ..] = message else {
            return None;
        };
        let channel = status & 0x0F;
        match status & 0xF0 {
            0x90 if second > 0 => Some(Self::note(channel, first, second)),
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
            _ => None,
        }
    }

    /// A stroke with a MIDI velocity, from 1 to 127.
    pub fn note(channel: u8, key: u8, velocity: u8) -> Self {
        Self::NoteOn {
            channel,
            key,
            velocity: velocity_of(velocity),
        }
    }

    /// The channel that it came on, if it has one.
    pub fn channel(self) -> Option<u8> {
        match self {
            Self::NoteOn { channel, .. }
            | Self::Controller { channel, .. }
            | Self::Aftertouch { channel, .. } => Some(channel),
            Self::Choke { channel, .. } => channel,
            Self::Reset | Self::TransportStart => None,
        }
    }
}

/// A MIDI velocity as a share of the hardest.
pub(super) fn velocity_of(midi_velocity: u8) -> f32 {
    f32::from(midi_velocity) / 127.0
}
