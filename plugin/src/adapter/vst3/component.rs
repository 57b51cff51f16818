//! The one object that is a VST3 host's component, processor and controller: its buses and state.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use batterhead_dsp::kit::Control;
use nice_plug::prelude::AudioIOLayout;
use vst3::Steinberg::Vst::BusDirections_::{kInput, kOutput};
use vst3::Steinberg::Vst::BusTypes_::{kAux, kMain};
use vst3::Steinberg::Vst::MediaTypes_::{kAudio, kEvent};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComRef};

use super::audio::Audio;
use super::ids::{self, MIDI_CHANNELS};
use super::outbox::Outbox;
use super::positions::SharedPositions;
use super::stream::Stream;
use super::units::Units;
use super::{answer, verdict};
use crate::adapter::MOST_STATE_BYTES;
use crate::adapter::text::utf16;
use crate::instrument::lock;
use crate::variant::BusSet;
use crate::{Instrument, Variant, Window};

pub struct Component {
    pub instrument: Arc<Instrument>,
    pub outbox: Arc<Outbox>,
    pub controls: HashMap<ParamID, Control>,
    pub units: Units,
    /// From the first view on, so that its history outlasts each.
    pub window: OnceLock<Option<Arc<Window>>>,

    layout: AudioIOLayout,
    pub bus_count: usize,
    /// Those that the host has deactivated, and those that it has arranged to have no channels.
    pub inactive_buses: BusSet,
    pub empty_buses: BusSet,
    pub setup: Mutex<Option<ProcessSetup>>,
    /// The audio thread only tries the lock.
    pub audio: Mutex<Audio>,
    /// Raised when processing starts, which may be on any thread, for the next block to act on.
    pub needs_reset: AtomicBool,
}

impl Class for Component {
    type Interfaces = (
        IComponent,
        IAudioProcessor,
        IProcessContextRequirements,
        IEditController,
        IMidiMapping,
        INoteExpressionController,
        IUnitInfo,
    );
}

/// One of the plugin's buses.
pub enum Port {
    Notes,
    Output(usize),
}

impl Component {
    pub fn new<V: Variant>() -> Self {
        let instrument = Arc::<Instrument>::default();
        Self {
            outbox: Outbox::new(SharedPositions::new(Arc::clone(&instrument))),
            controls: ids::controls_by_id(),
            units: Units::new(&instrument),
            window: OnceLock::new(),
            layout: V::LAYOUT,
            bus_count: V::BUS_COUNT,
            inactive_buses: BusSet::default(),
            empty_buses: BusSet::default(),
            setup: Mutex::default(),
            audio: Mutex::new(Audio::new(Arc::clone(&instrument))),
            needs_reset: AtomicBool::new(false),
            instrument,
        }
    }

    pub fn port(&self, kind: MediaType, direction: BusDirection, index: i32) -> Option<Port> {
        let index = usize::try_from(index).ok()?;
        if (kind, direction) == (kAudio as i32, kOutput as i32) && index < self.bus_count {
            Some(Port::Output(index))
        } else {
            ((kind, direction, index) == (kEvent as i32, kInput as i32, 0)).then_some(Port::Notes)
        }
    }

    pub fn speakers(&self, bus: usize) -> SpeakerArrangement {
        match self.empty_buses.contains(bus) {
            true => SpeakerArr::kEmpty,
            false => SpeakerArr::kStereo,
        }
    }
}

impl IPluginBaseTrait for Component {
    unsafe fn initialize(&self, _: *mut FUnknown) -> tresult {
        kResultOk
    }

    unsafe fn terminate(&self) -> tresult {
        self.outbox.set_handler(None);
        kResultOk
    }
}

impl IComponentTrait for Component {
    /// There is no other class.
    unsafe fn getControllerClassId(&self, _: *mut TUID) -> tresult {
        kNoInterface
    }

    unsafe fn setIoMode(&self, _: IoMode) -> tresult {
        kResultOk
    }

    unsafe fn getBusCount(&self, kind: MediaType, direction: BusDirection) -> i32 {
        match self.port(kind, direction, 0) {
            Some(Port::Output(_)) => self.bus_count as i32,
            Some(Port::Notes) => 1,
            None => 0,
        }
    }

    unsafe fn getBusInfo(
        &self,
        kind: MediaType,
        direction: BusDirection,
        index: i32,
        place: *mut BusInfo,
    ) -> tresult {
        let describe = |port| {
            let (name, channels) = match port {
                Port::Notes => ("Note Input".to_owned(), MIDI_CHANNELS),
                Port::Output(0) => (
                    self.layout.main_output_name(),
                    self.speakers(0).count_ones(),
                ),
                Port::Output(bus) => (
                    self.layout.aux_output_name(bus - 1)?,
                    self.speakers(bus).count_ones(),
                ),
            };
            Some(BusInfo {
                mediaType: kind,
                direction,
                channelCount: channels as i32,
                name: utf16(&name),
                busType: if index == 0 { kMain } else { kAux } as BusType,
                flags: BusInfo_::BusFlags_::kDefaultActive as u32,
            })
        };
        unsafe { answer(place, self.port(kind, direction, index).and_then(describe)) }
    }

    unsafe fn getRoutingInfo(&self, _: *mut RoutingInfo, _: *mut RoutingInfo) -> tresult {
        kResultFalse
    }

    unsafe fn activateBus(
        &self,
        kind: MediaType,
        direction: BusDirection,
        index: i32,
        state: TBool,
    ) -> tresult {
        match self.port(kind, direction, index) {
            Some(Port::Output(bus)) => self.inactive_buses.set(bus, state == 0),
            Some(Port::Notes) => {}
            None => return kInvalidArgument,
        }
        kResultOk
    }

    unsafe fn setActive(&self, state: TBool) -> tresult {
        let setup = *lock(&self.setup);
        match (state != 0, setup) {
            (true, Some(setup)) => lock(&self.audio).activate(&setup),
            (true, None) => return kNotInitialized,
            (false, _) => {
                unsafe { self.setProcessing(false.into()) };
                lock(&self.audio).deactivate();
            }
        }
        kResultOk
    }

    unsafe fn setState(&self, stream: *mut IBStream) -> tresult {
        let Some(stream) = (unsafe { ComRef::from_raw(stream) }) else {
            return kInvalidArgument;
        };
        // What is cut short is refused, and reported, as damaged.
        let mut bytes = Vec::new();
        _ = Stream(stream)
            .take(MOST_STATE_BYTES)
            .read_to_end(&mut bytes);
        let is_loaded = self.instrument.load(&bytes).is_ok();
        if is_loaded {
            self.outbox.positions.forget_unheard();
            self.outbox.deliver_names();
        }
        verdict(is_loaded)
    }

    unsafe fn getState(&self, stream: *mut IBStream) -> tresult {
        let Some(stream) = (unsafe { ComRef::from_raw(stream) }) else {
            return kInvalidArgument;
        };
        let state = self.instrument.save_with(&self.outbox.positions);
        verdict(Stream(stream).write_all(&state).is_ok())
    }
}
