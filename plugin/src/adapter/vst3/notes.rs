//! From VST3's events to the framework's, and the one note expression that a drum has.

use nice_plug::midi::{Channel, Key, NoteEvent, VoiceID};
use vst3::Steinberg::Vst::Event_::EventTypes_::*;
use vst3::Steinberg::Vst::NoteExpressionTypeIDs_::kTuningTypeID;
use vst3::Steinberg::Vst::NoteExpressionTypeInfo_::NoteExpressionTypeFlags_::kIsBipolar;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::{kInvalidArgument, tresult};

use super::answer;
use super::component::Component;
use super::controller::read_text;
use super::ids::MIDI_CHANNELS;
use crate::adapter::text::utf16;

/// VST3's tuning runs from ten octaves down, at 0, to ten up, at 1.
const TUNING_SPAN_SEMITONES: f64 = 240.0;
const IN_TUNE: f64 = 0.5;

const NO_NOTE_ID: i32 = -1;
const MIDI_KEYS: u32 = 128;

/// The note that an event is for, as far as it says.
#[derive(Clone, Copy)]
struct Address {
    voice_id: VoiceID,
    channel: Channel,
    key: Key,
}

impl Address {
    fn of_id(id: i32) -> Self {
        Self {
            voice_id: if id == NO_NOTE_ID {
                VoiceID::Wildcard
            } else {
                VoiceID::ID(id)
            },
            channel: Channel::Wildcard,
            key: Key::Wildcard,
        }
    }

    /// There is none beyond MIDI's channels and keys.
    fn new(id: i32, channel: i16, key: i16) -> Option<Self> {
        let below = |number: i16, limit: u32| {
            u8::try_from(number)
                .ok()
                .filter(|&it| u32::from(it) < limit)
        };
        Some(Self {
            channel: Channel::Number(below(channel, MIDI_CHANNELS)?),
            key: Key::Number(below(key, MIDI_KEYS)?),
            ..Self::of_id(id)
        })
    }

    fn tuned(self, timing: u32, semitones: f32) -> NoteEvent<()> {
        let Self {
            voice_id,
            channel,
            key,
        } = self;
        NoteEvent::PolyTuning {
            timing,
            voice_id,
            channel,
            key,
            tuning: semitones,
        }
    }
}

/// Hands over the framework's events for one of the host's, if it means anything to a drum.
pub fn translate(event: &Event, mut handle: impl FnMut(NoteEvent<()>)) -> Option<()> {
    let (timing, body) = (event.sampleOffset as u32, event.__field0);
    // SAFETY: the type says which member of the union the host has filled in.
    match Event_::EventTypes::from(event.r#type) {
        kind if kind == kNoteOnEvent => {
            let note = unsafe { body.noteOn };
            let address = Address::new(note.noteId, note.channel, note.pitch)?;
            let (
                Address {
                    voice_id,
                    channel,
                    key,
                },
                velocity,
            ) = (address, note.velocity);
            handle(NoteEvent::NoteOn {
                timing,
                voice_id,
                channel,
                key,
                velocity,
            });
            let cents = note.tuning;
            if cents != 0.0 {
                handle(address.tuned(timing, cents / 100.0));
            }
        }
        kind if kind == kNoteOffEvent => {
            let note = unsafe { body.noteOff };
            let Address {
                voice_id,
                channel,
                key,
            } = Address::new(note.noteId, note.channel, note.pitch)?;
            handle(NoteEvent::NoteOff {
                timing,
                voice_id,
                channel,
                key,
                velocity: note.velocity,
            });
        }
        kind if kind == kPolyPressureEvent => {
            let note = unsafe { body.polyPressure };
            let Address {
                voice_id,
                channel,
                key,
            } = Address::new(note.noteId, note.channel, note.pitch)?;
            handle(NoteEvent::PolyPressure {
                timing,
                voice_id,
                channel,
                key,
                pressure: note.pressure,
            });
        }
        kind if kind == kNoteExpressionValueEvent => {
            let expression =
                Some(unsafe { body.noteExpressionValue }).filter(|it| is_tuning(it.typeId))?;
            handle(
                Address::of_id(expression.noteId).tuned(timing, semitones(expression.value) as f32),
            );
        }
        _ => return None,
    }
    Some(())
}

fn is_tuning(id: NoteExpressionTypeID) -> bool {
    id == kTuningTypeID as NoteExpressionTypeID
}

fn semitones(value: NoteExpressionValue) -> f64 {
    TUNING_SPAN_SEMITONES * (value - IN_TUNE)
}

impl INoteExpressionControllerTrait for Component {
    unsafe fn getNoteExpressionCount(&self, bus: i32, _channel: i16) -> i32 {
        (bus == 0).into()
    }

    unsafe fn getNoteExpressionInfo(
        &self,
        bus: i32,
        _channel: i16,
        index: i32,
        place: *mut NoteExpressionTypeInfo,
    ) -> tresult {
        let tuning = NoteExpressionTypeInfo {
            typeId: kTuningTypeID as NoteExpressionTypeID,
            title: utf16("Tuning"),
            shortTitle: utf16("Tuning"),
            units: utf16("semitones"),
            unitId: kNoParentUnitId,
            valueDesc: NoteExpressionValueDescription {
                defaultValue: IN_TUNE,
                minimum: 0.0,
                maximum: 1.0,
                stepCount: 0,
            },
            associatedParameterId: kNoParamId,
            flags: kIsBipolar as i32,
        };
        unsafe { answer(place, ((bus, index) == (0, 0)).then_some(tuning)) }
    }

    unsafe fn getNoteExpressionStringByValue(
        &self,
        _bus: i32,
        _channel: i16,
        id: NoteExpressionTypeID,
        value: NoteExpressionValue,
        place: *mut String128,
    ) -> tresult {
        let text = is_tuning(id).then(|| utf16(&format!("{:.2}", semitones(value))));
        unsafe { answer(place, text) }
    }

    unsafe fn getNoteExpressionValueByString(
        &self,
        _bus: i32,
        _channel: i16,
        id: NoteExpressionTypeID,
        text: *const TChar,
        place: *mut NoteExpressionValue,
    ) -> tresult {
        match unsafe { read_text(text) }.trim().parse::<f64>() {
            Ok(semitones) if is_tuning(id) && semitones.is_finite() => {
                let value = IN_TUNE + semitones / TUNING_SPAN_SEMITONES;
                unsafe { answer(place, Some(value.clamp(0.0, 1.0))) }
            }
            _ => kInvalidArgument,
        }
    }
}
