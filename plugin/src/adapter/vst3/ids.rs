//! The numbers by which a host and its saved automation know the parameters.

use std::collections::HashMap;

use batterhead_dsp::kit::Control;
use nice_plug::prelude::NoteEvent;
use vst3::Steinberg::Vst::ControllerNumbers_::{kAfterTouch, kCountCtrlNumber, kPitchBend};
use vst3::Steinberg::Vst::ParamID;

pub const MIDI_CHANNELS: u32 = 16;

/// Ids from here up belong to the host.
const ID_LIMIT: ParamID = 1 << 31;

/// The framework's hash, and so the same number as in CLAP.
pub fn id_of(control: Control) -> ParamID {
    let add = |hash: u32, byte: u8| hash.wrapping_mul(31).wrapping_add(byte.into());
    control.id().bytes().fold(0, add) % ID_LIMIT
}

pub fn controls_by_id() -> HashMap<ParamID, Control> {
    Control::all()
        .map(|control| (id_of(control), control))
        .collect()
}

/// A controller, channel pressure or pitch bend on one channel. VST3 has no event for these, so
/// each travels as a hidden parameter. They have the highest ids.
#[derive(Clone, Copy)]
pub struct Controller {
    index: u32,
}

impl Controller {
    const PER_CHANNEL: u32 = kCountCtrlNumber as u32;
    pub const COUNT: u32 = MIDI_CHANNELS * Self::PER_CHANNEL;
    const FIRST_ID: ParamID = ID_LIMIT - Self::COUNT;

    /// Where each is said to stand. Hosts send that back, and here it means no change.
    pub const RESTING_VALUE: f64 = 0.5;

    pub fn new(channel: i16, number: i16) -> Option<Self> {
        let (channel, number) = (u32::try_from(channel).ok()?, u32::try_from(number).ok()?);
        Self::at(channel * Self::PER_CHANNEL + number).filter(|_| number < Self::PER_CHANNEL)
    }

    pub fn at(index: u32) -> Option<Self> {
        (index < Self::COUNT).then_some(Self { index })
    }

    pub fn with_id(id: ParamID) -> Option<Self> {
        Self::at(id.checked_sub(Self::FIRST_ID)?)
    }

    pub fn id(self) -> ParamID {
        Self::FIRST_ID + self.index
    }

    pub fn name(self) -> String {
        let channel = self.channel() + 1;
        match self.number() {
            number if number == kAfterTouch as u8 => format!("MIDI Ch. {channel} Channel Pressure"),
            number if number == kPitchBend as u8 => format!("MIDI Ch. {channel} Pitch Bend"),
            number => format!("MIDI Ch. {channel} CC {number}"),
        }
    }

    pub fn event(self, timing: u32, value: f32) -> NoteEvent<()> {
        let channel = self.channel();
        match self.number() {
            number if number == kAfterTouch as u8 => NoteEvent::MidiChannelPressure {
                timing,
                channel,
                pressure: value,
            },
            number if number == kPitchBend as u8 => NoteEvent::MidiPitchBend {
                timing,
                channel,
                value,
            },
            cc => NoteEvent::MidiCC {
                timing,
                channel,
                cc,
                value,
            },
        }
    }

    fn channel(self) -> u8 {
        (self.index / Self::PER_CHANNEL) as u8
    }

    fn number(self) -> u8 {
        (self.index % Self::PER_CHANNEL) as u8
    }
}
