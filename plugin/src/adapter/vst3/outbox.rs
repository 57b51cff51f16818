//! Everything that the host is told, on its UI thread and no other.
//!
//! On Linux the editor has a thread of its own, so its edits wait here for the view's timer.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use batterhead_dsp::kit::Control;
use nice_plug::context::gui::GuiContextInner;
use nice_plug::prelude::{Param, ParamPtr, PluginApi, PluginState};
use vst3::ComPtr;
use vst3::Steinberg::Vst::RestartFlags_::{kParamTitlesChanged, kParamValuesChanged};
use vst3::Steinberg::Vst::*;

use super::ids::id_of;
use super::positions::SharedPositions;
use super::units::{KIT_LIST, KIT_PROGRAM};
use crate::instrument::lock;
use crate::news::News;

pub struct Outbox {
    pub positions: SharedPositions,
    controls: HashMap<ParamPtr, Control>,
    edits: Mutex<VecDeque<(Control, Edit)>>,
    handler: Mutex<Option<ComPtr<IComponentHandler>>>,
    ui_thread: Mutex<ThreadId>,
}

#[derive(Clone, Copy)]
enum Edit {
    Begin,
    Move { position: f32 },
    End,
}

impl Outbox {
    pub fn new(positions: SharedPositions) -> Arc<Self> {
        let instrument = Arc::clone(&positions.instrument);
        let entry = |control| (instrument.parameter(control).as_ptr(), control);
        let outbox = Arc::new(Self {
            positions,
            controls: Control::all().map(entry).collect(),
            edits: Mutex::default(),
            handler: Mutex::default(),
            ui_thread: Mutex::new(thread::current().id()),
        });
        let weak = Arc::downgrade(&outbox);
        let listener = move || _ = weak.upgrade().inspect(|outbox| outbox.deliver());
        instrument.set_listener(Some(Box::new(listener)));
        outbox
    }

    pub fn set_handler(&self, handler: Option<ComPtr<IComponentHandler>>) {
        *lock(&self.handler) = handler;
    }

    /// For a call that the host may make only on its UI thread.
    pub fn note_ui_thread(&self) {
        *lock(&self.ui_thread) = thread::current().id();
    }

    /// Tells the host all that is waiting, if this is its UI thread. The host may call back from
    /// any of these calls, so no lock is held.
    pub fn deliver(&self) {
        if !self.is_ui_thread() {
            return;
        }
        let handler = lock(&self.handler).clone();
        while let Some((control, edit)) = self.next_edit() {
            if let Some(handler) = &handler {
                tell_of_edit(handler, id_of(control), edit);
            }
            if let Edit::End = edit {
                self.positions.release(control);
            }
        }
        if let Some(handler) = &handler {
            tell_of_news(handler, self.positions.instrument.take_news());
        }
    }

    /// From within the host's loading of a state, tells it only of new names. It reads the values
    /// again unasked, and Ardour 7 deadlocks if it is asked.
    pub fn deliver_names(&self) {
        let handler = lock(&self.handler).clone();
        if self.is_ui_thread()
            && let Some(handler) = handler
        {
            let mut news = self.positions.instrument.take_news();
            (news.has_new_values, news.is_edited) = (false, false);
            tell_of_news(&handler, news);
        }
    }

    fn is_ui_thread(&self) -> bool {
        *lock(&self.ui_thread) == thread::current().id()
    }

    fn next_edit(&self) -> Option<(Control, Edit)> {
        lock(&self.edits).pop_front()
    }

    fn post(&self, parameter: ParamPtr, edit: Edit) {
        let Some(&control) = self.controls.get(&parameter) else {
            return;
        };
        if let Edit::Begin = edit {
            self.positions.hold(control);
        }
        lock(&self.edits).push_back((control, edit));
        self.deliver();
    }
}

fn tell_of_edit(handler: &ComPtr<IComponentHandler>, id: ParamID, edit: Edit) {
    unsafe {
        match edit {
            Edit::Begin => handler.beginEdit(id),
            Edit::Move { position } => handler.performEdit(id, position.into()),
            Edit::End => handler.endEdit(id),
        }
    };
}

fn tell_of_news(handler: &ComPtr<IComponentHandler>, news: News) {
    let mut restarts = 0;
    if news.has_new_values {
        restarts |= kParamValuesChanged;
    }
    if news.has_new_knobs {
        restarts |= kParamTitlesChanged;
    }
    unsafe {
        if restarts != 0 {
            handler.restartComponent(restarts);
        }
        if news.has_new_key_names
            && let Some(units) = handler.cast::<IUnitHandler>()
        {
            units.notifyProgramListChange(KIT_LIST, KIT_PROGRAM);
        }
        if news.is_edited
            && let Some(project) = handler.cast::<IComponentHandler2>()
        {
            project.setDirty(true.into());
        }
    }
}

/// The editor uses only the gestures. It has the instrument itself for all else.
impl GuiContextInner for Outbox {
    fn plugin_api(&self) -> PluginApi {
        PluginApi::Vst3
    }

    unsafe fn raw_begin_set_parameter(&self, parameter: ParamPtr) {
        self.post(parameter, Edit::Begin);
    }

    unsafe fn raw_set_parameter_normalized(&self, parameter: ParamPtr, position: f32) {
        self.post(parameter, Edit::Move { position });
    }

    unsafe fn raw_end_set_parameter(&self, parameter: ParamPtr) {
        self.post(parameter, Edit::End);
    }

    fn get_state(&self) -> PluginState {
        serde_json::from_slice(&self.positions.instrument.save()).expect("it was just written")
    }

    fn set_state(&self, state: PluginState) {
        let bytes = serde_json::to_vec(&state).unwrap_or_default();
        _ = self.positions.instrument.load(&bytes);
    }

    /// Neither the latency nor the buses ever change.
    fn request_restart(&self) {}
}
