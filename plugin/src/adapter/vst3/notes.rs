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

/// More notes than ever sound at once.
const REMEMBERED_NOTES: usize = 128;

/// The latest notes, since an expression names its note only by id.
pub struct Notes {
    recent: [Option<Address>; REMEMBERED_NOTES],
    next: usize,
}

#[derive(Clone, Copy)]
struct Address {
    voice_id: VoiceID,
    channel: Channel,
    key: Key,
}

impl Address {
    fn new(id: i32, channel: i16, key: i16) -> Self {
        let below = |number: i16, limit: u32| {
            u8::try_from(number)
                .ok()
                .filter(|&it| u32::from(it) < limit)
        };
        Self {
            voice_id: if id == -1 {
                VoiceID::Wildcard
            } else {
                VoiceID::ID(id)
            },
            channel: below(channel, MIDI_CHANNELS).map_or(Channel::Wildcard, Channel::Number),
            key: below(key, 128).map_or(Key::Wildcard, Key::Number),
        }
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

impl Notes {
    pub fn new() -> Self {
        Self {
            recent: [None; _],
            next: 0,
        }
    }

    pub fn translate(&mut self, event: &Event, mut handle: impl FnMut(NoteEvent<()>)) {
        let (timing, body) = (event.sampleOffset as u32, event.__field0);
        // SAFETY: the type says which member of the union the host has filled in.
        match Event_::EventTypes::from(event.r#type) {
            kind if kind == kNoteOnEvent => {
                let NoteOnEvent {
                    channel,
                    pitch,
                    tuning: cents,
                    velocity,
                    noteId,
                    ..
                } = unsafe { body.noteOn };
                let address @ Address {
                    voice_id,
                    channel,
                    key,
                } = Address::new(noteId, channel, pitch);
                self.recent[self.next] = Some(address);
                self.next = (self.next + 1) % REMEMBERED_NOTES;
                handle(NoteEvent::NoteOn {
                    timing,
                    voice_id,
                    channel,
                    key,
                    velocity,
                });
                if cents != 0.0 {
                    handle(address.tuned(timing, cents / 100.0));
                }
            }
            kind if kind == kNoteOffEvent => {
                let NoteOffEvent {
                    channel,
                    pitch,
                    velocity,
                    noteId,
                    ..
                } = unsafe { body.noteOff };
                let Address {
                    voice_id,
                    channel,
                    key,
                } = Address::new(noteId, channel, pitch);
                handle(NoteEvent::NoteOff {
                    timing,
                    voice_id,
                    channel,
                    key,
                    velocity,
                });
            }
            kind if kind == kPolyPressureEvent => {
                let PolyPressureEvent {
                    channel,
                    pitch,
                    pressure,
                    noteId,
                } = unsafe { body.polyPressure };
                let Address {
                    voice_id,
                    channel,
                    key,
                } = Address::new(noteId, channel, pitch);
                handle(NoteEvent::PolyPressure {
                    timing,
                    voice_id,
                    channel,
                    key,
                    pressure,
                });
            }
            kind if kind == kNoteExpressionValueEvent => {
                let expression = unsafe { body.noteExpressionValue };
                if is_tuning(expression.typeId)
                    && let Some(address) = self.find(expression.noteId)
                {
                    handle(address.tuned(timing, semitones(expression.value) as f32));
                }
            }
            _ => {}
        }
    }

    /// The newest note with an id, which hosts use again.
    fn find(&self, id: i32) -> Option<Address> {
        let (newer, older) = self.recent.split_at(self.next);
        let mut notes = older.iter().chain(newer).flatten().copied();
        notes.rfind(|note| note.voice_id == VoiceID::ID(id))
    }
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
