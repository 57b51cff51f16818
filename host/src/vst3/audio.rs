//! VST3's calls on the audio thread.

use std::collections::HashMap;
use std::{mem, ptr};

use anyhow::{Result, bail};
use batterhead_offline::song::DRUM_CHANNEL;
use vst3::Steinberg::Vst::ControllerNumbers_::{kAfterTouch, kPitchBend};
use vst3::Steinberg::Vst::Event_::EventTypes_::{
    kNoteExpressionValueEvent, kNoteOffEvent, kNoteOnEvent, kPolyPressureEvent,
};
use vst3::Steinberg::Vst::NoteExpressionTypeIDs_::kTuningTypeID;
use vst3::Steinberg::Vst::ProcessContext_::StatesAndFlags_::{kPlaying, kTempoValid};
use vst3::Steinberg::Vst::{self, *};
use vst3::{ComPtr, ComWrapper};

use super::callbacks::Callbacks;
use super::lists::Lists;
use super::{lend, succeed};
use crate::event::{Action, Event};
use crate::player::{Block, Processor};

/// VST3's tuning runs from ten octaves down, at 0, to ten up, at 1.
const TUNING_SPAN_SEMITONES: f64 = 240.0;
const HIGHEST_BEND: f64 = 16_383.0;

/// A controller, channel pressure or pitch bend on one channel, as VST3 numbers them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Controller {
    pub channel: i16,
    pub number: CtrlNumber,
}

pub struct Audio {
    pub(super) processor: ComPtr<IAudioProcessor>,
    pub(super) callbacks: ComWrapper<Callbacks>,
    pub(super) lists: ComWrapper<Lists>,
    /// VST3 has no controller events. Each travels as the parameter that the plugin names for it.
    pub(super) assignments: HashMap<Controller, ParamID>,
    pub(super) rate_hz: f64,
    /// VST3 has one for a whole block.
    pub(super) tempo_bpm: f64,
    pub(super) is_processing: bool,
}

// SAFETY: the plugin keeps no hold on the lists after a block, so only their owner reaches them.
unsafe impl Send for Audio {}

impl Audio {
    pub(super) fn set_processing(&mut self, is_on: bool) {
        if mem::replace(&mut self.is_processing, is_on) != is_on {
            unsafe { self.processor.setProcessing(is_on.into()) };
        }
    }

    fn add(&mut self, Event { frame, action }: Event) -> Result<()> {
        let frame = frame as i32;
        let drum = |key: u16| (DRUM_CHANNEL.into(), key as i16);
        let (kind, body) = match action {
            Action::Set { parameter, value } => {
                self.lists.add_point(parameter.get(), frame, value);
                return Ok(());
            }
            Action::Tempo { bpm } => {
                self.tempo_bpm = bpm;
                return Ok(());
            }
            Action::Tune { key, semitones } => tuning(drum(key), semitones),
            Action::NoteOn {
                key: Some(key),
                velocity,
            } => note_on(drum(key), velocity as f32),
            Action::NoteOff { key: Some(key) } => note_off(drum(key)),
            Action::Midi([status, first, second]) => {
                let key = ((status & 0x0F).into(), first.into());
                match status & 0xF0 {
                    0x90 if second > 0 => note_on(key, f32::from(second) / 127.0),
                    0x80 | 0x90 => note_off(key),
                    0xA0 => pressure(key, f32::from(second) / 127.0),
                    _ => {
                        self.add_controller(frame, [status, first, second]);
                        return Ok(());
                    }
                }
            }
            _ => bail!("VST3 has no {action:?}"),
        };
        self.lists.notes.borrow_mut().push(Vst::Event {
            busIndex: 0,
            sampleOffset: frame,
            ppqPosition: 0.0,
            flags: 0,
            r#type: kind,
            __field0: body,
        });
        Ok(())
    }

    fn add_controller(&self, frame: i32, [status, first, second]: [u8; 3]) {
        let [low, high] = [first, second].map(f64::from);
        let (number, value) = match status & 0xF0 {
            0xB0 => (first.into(), high / 127.0),
            0xD0 => (kAfterTouch as CtrlNumber, low / 127.0),
            0xE0 => (
                kPitchBend as CtrlNumber,
                (128.0 * high + low) / HIGHEST_BEND,
            ),
            _ => return,
        };
        let channel = (status & 0x0F).into();
        if let Some(&id) = self.assignments.get(&Controller { channel, number }) {
            self.lists.add_point(id, frame, value);
        }
    }
}

impl Processor for Audio {
    type Status = ();

    fn process(&mut self, block: Block, events: impl Iterator<Item = Event>) -> Result<()> {
        self.set_processing(true);
        self.lists.clear();
        let edits = mem::take(&mut *self.callbacks.edits.lock().unwrap());
        for edit in edits {
            self.add(edit.at(0))?;
        }
        for event in events {
            self.add(event)?;
        }
        let mut buses = block.buses.map(|bus| AudioBusBuffers {
            numChannels: bus.channel_count as i32,
            silenceFlags: 0,
            __field0: AudioBusBuffers__type0 {
                channelBuffers32: bus.channels,
            },
        });
        let mut context = ProcessContext {
            state: (kTempoValid | if block.playing { kPlaying } else { 0 }) as u32,
            tempo: self.tempo_bpm,
            sampleRate: self.rate_hz,
            ..unsafe { mem::zeroed() }
        };
        let mut data = ProcessData {
            processMode: ProcessModes_::kRealtime as i32,
            symbolicSampleSize: SymbolicSampleSizes_::kSample32 as i32,
            numSamples: block.frames.try_into()?,
            numInputs: 0,
            numOutputs: block.bus_count.try_into()?,
            inputs: ptr::null_mut(),
            outputs: buses.as_mut_ptr(),
            inputParameterChanges: lend(&self.lists),
            outputParameterChanges: ptr::null_mut(),
            inputEvents: lend(&self.lists),
            outputEvents: ptr::null_mut(),
            processContext: &mut context,
        };
        succeed("process", unsafe { self.processor.process(&mut data) })
    }

    fn reset(&mut self) {
        self.set_processing(false);
        self.set_processing(true);
    }
}

/// The same for every note of a key.
fn note_id(channel: i16, pitch: i16) -> i32 {
    i32::from(channel) << 16 | i32::from(pitch as u16)
}

fn tuning((channel, pitch): (i16, i16), semitones: f64) -> (u16, Event__type0) {
    let expression = NoteExpressionValueEvent {
        typeId: kTuningTypeID as NoteExpressionTypeID,
        noteId: note_id(channel, pitch),
        value: 0.5 + semitones / TUNING_SPAN_SEMITONES,
    };
    let body = Event__type0 {
        noteExpressionValue: expression,
    };
    (kNoteExpressionValueEvent as u16, body)
}

fn note_on((channel, pitch): (i16, i16), velocity: f32) -> (u16, Event__type0) {
    let note = NoteOnEvent {
        channel,
        pitch,
        tuning: 0.0,
        velocity,
        length: 0,
        noteId: note_id(channel, pitch),
    };
    (kNoteOnEvent as u16, Event__type0 { noteOn: note })
}

fn note_off((channel, pitch): (i16, i16)) -> (u16, Event__type0) {
    let note = NoteOffEvent {
        channel,
        pitch,
        velocity: 0.0,
        noteId: note_id(channel, pitch),
        tuning: 0.0,
    };
    (kNoteOffEvent as u16, Event__type0 { noteOff: note })
}

fn pressure((channel, pitch): (i16, i16), pressure: f32) -> (u16, Event__type0) {
    let note = PolyPressureEvent {
        channel,
        pitch,
        pressure,
        noteId: note_id(channel, pitch),
    };
    (
        kPolyPressureEvent as u16,
        Event__type0 { polyPressure: note },
    )
}
