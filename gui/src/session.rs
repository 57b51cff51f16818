//! The kit as the editor shows it, and the only way by which the editor changes it.
//!
//! The host's parameters say where the automatable knobs stand, and the engine's loaded kit says
//! everything else. Edits go out to those two, and the shown kit is always read back from them.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use batterhead_dsp::engine::{Remote, Settings};
use batterhead_dsp::kit::{Control, Kit, Pad, Positions};

use crate::history::{Direction, History, Snapshot};
use crate::host::Host;

/// A host that has not taken up a move after this long has overruled it.
const HOST_PATIENCE_SECONDS: f64 = 1.0;

/// Turns of the wheel that come this close together are one gesture, and one step to undo.
const WHEEL_PAUSE_SECONDS: f64 = 0.4;

/// Something to tell the user.
#[derive(Clone)]
pub enum Notice {
    /// It stays until it is dismissed, or the next edit succeeds.
    Error(String),
    /// It goes by itself.
    Done { text: String, since_seconds: f64 },
}

/// A move that has been sent to the host, and has not come back.
struct Awaited {
    position: f32,
    until_seconds: f64,
}

/// A position for each control, in the order of [`Control::all`].
#[derive(PartialEq)]
struct AllPositions(Vec<f32>);

impl Positions for AllPositions {
    fn position(&self, control: Control) -> f32 {
        self.0[control.index()]
    }
}

pub struct Session {
    /// The pad that the panels show.
    pub selected: usize,
    pub history: History,
    pub notice: Option<Notice>,
    host: Box<dyn Host>,
    /// `loaded`, with its controls at `positions`.
    kit: Arc<Kit>,
    loaded: Arc<Kit>,
    positions: AllPositions,
    awaited: HashMap<Control, Awaited>,
    /// Controls whose gesture has begun and not ended.
    held: Vec<Control>,
    /// How things stood before the edit that is still going on.
    before: Option<Snapshot>,
    now_seconds: f64,
    wheel_until_seconds: f64,
}

impl Session {
    pub fn new(host: Box<dyn Host>, history: History, selected: usize) -> Self {
        let loaded = host.remote().kit();
        let mut session = Self {
            selected,
            history,
            notice: None,
            host,
            kit: Arc::clone(&loaded),
            loaded,
            positions: AllPositions(Vec::new()),
            awaited: HashMap::new(),
            held: Vec::new(),
            before: None,
            now_seconds: 0.0,
            wheel_until_seconds: 0.0,
        };
        session.read_back();
        session
    }

    /// The kit that is being heard. It is a new `Arc` whenever it has changed.
    pub fn kit(&self) -> Arc<Kit> {
        Arc::clone(&self.kit)
    }

    /// The selected pad.
    pub fn pad(&self) -> &Pad {
        &self.kit.pads[self.selected]
    }

    pub fn remote(&self) -> &Remote {
        self.host.remote()
    }

    /// Catches up with the host.
    pub fn begin_frame(&mut self, context: &egui::Context) {
        let is_wheel = |event: &egui::Event| matches!(event, egui::Event::MouseWheel { .. });
        // The host may ask for a repaint when it is called, so the context must not be locked then.
        self.now_seconds = context.input(|input| input.time);
        if context.input(|input| input.pointer.any_pressed()) {
            self.finish_edit();
        }
        if context.input(|input| input.events.iter().any(is_wheel)) {
            self.wheel_until_seconds = self.now_seconds + WHEEL_PAUSE_SECONDS;
        }
        if let Some(refusal) = self.host.take_refusal() {
            self.fail(format!("The current kit stays, because {refusal}"));
        }
        self.read_back();
    }

    /// Ends the edit in progress, unless the mouse is still at it.
    pub fn end_frame(&mut self, context: &egui::Context) {
        let wheel_seconds = self.wheel_until_seconds - self.now_seconds;
        if self.before.is_some() && !context.input(|input| input.pointer.any_down()) {
            if wheel_seconds > 0.0 {
                context.request_repaint_after_secs(wheel_seconds as f32);
            } else {
                self.finish_edit();
                context.request_repaint();
            }
        }
        for awaited in self.awaited.values() {
            context.request_repaint_after_secs((awaited.until_seconds - self.now_seconds) as f32);
        }
    }

    /// Turns an automatable knob to a value, as part of a gesture.
    pub fn turn(&mut self, control: Control, value: f64) {
        let Some(knob) = self.kit.knob(control) else {
            return;
        };
        self.start_edit();
        self.hold(control);
        if self.kit.value(control) != Some(value) {
            self.send(control, knob.position_of(value) as f32);
            self.read_back();
        }
    }

    /// Makes any other change to the kit. One that is refused is reported, and changes nothing.
    pub fn edit(&mut self, change: impl FnOnce(&mut Kit)) {
        let mut kit = Kit::clone(&self.kit);
        change(&mut kit);
        if kit != *self.kit {
            self.start_edit();
            self.publish(kit);
        }
    }

    /// Like [`Self::edit`], for the selected pad.
    pub fn edit_pad(&mut self, change: impl FnOnce(&mut Pad)) {
        let selected = self.selected;
        self.edit(|kit| change(&mut kit.pads[selected]));
    }

    pub fn edit_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        self.start_edit();
        let mut settings = self.remote().settings();
        change(&mut settings);
        self.remote().set_settings(settings);
    }

    /// Undoes or redoes one edit.
    pub fn go(&mut self, direction: Direction) {
        self.finish_edit();
        if let Some((kit, settings)) = self.history.go(direction, &self.kit) {
            self.remote().set_settings(settings);
            self.publish(kit);
            self.finish_edit();
        }
    }

    /// Ends every gesture, and makes all changes since the last call one step of the history.
    pub fn finish_edit(&mut self) {
        for control in self.held.drain(..) {
            self.host.end_gesture(control);
        }
        if let Some(before) = self.before.take() {
            self.history.record(before, self.snapshot());
        }
    }

    /// Plays the selected pad, so that a change to it is heard.
    pub fn audition(&self) {
        const FIRM: f32 = 0.8;
        self.remote().audition(self.selected, FIRM);
    }

    pub fn fail(&mut self, error: impl Display) {
        self.notice = Some(Notice::Error(error.to_string()));
    }

    pub fn report(&mut self, text: String) {
        let since_seconds = self.now_seconds;
        self.notice = Some(Notice::Done {
            text,
            since_seconds,
        });
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            kit: self.kit(),
            settings: self.remote().settings(),
        }
    }

    fn start_edit(&mut self) {
        if self.before.is_none() {
            self.before = Some(self.snapshot());
        }
    }

    fn publish(&mut self, kit: Kit) {
        if let Err(error) = self.remote().load(kit) {
            return self.fail(error);
        }
        self.notice
            .take_if(|notice| matches!(notice, Notice::Error(_)));
        let kit = self.remote().kit();
        // Touching a parameter that need not move would make some hosts override its automation.
        for control in Control::all() {
            if kit.value_at(control, self.positions.position(control)) != kit.value(control) {
                self.hold(control);
                self.send(control, kit.position(control));
            }
        }
        self.read_back();
    }

    fn hold(&mut self, control: Control) {
        if !self.held.contains(&control) {
            self.held.push(control);
            self.host.begin_gesture(control);
        }
    }

    fn send(&mut self, control: Control, position: f32) {
        self.host.set_position(control, position);
        let awaited = Awaited {
            position,
            until_seconds: self.now_seconds + HOST_PATIENCE_SECONDS,
        };
        self.awaited.insert(control, awaited);
    }

    fn read_back(&mut self) {
        let mut positions = Vec::from_iter(Control::all().map(|at| self.host.position(at)));
        self.awaited.retain(|control, awaited| {
            let position = &mut positions[control.index()];
            let waiting = *position != awaited.position && self.now_seconds < awaited.until_seconds;
            if waiting {
                *position = awaited.position;
            }
            waiting
        });
        let (positions, loaded) = (AllPositions(positions), self.remote().kit());
        if positions != self.positions || !Arc::ptr_eq(&loaded, &self.loaded) {
            self.kit = Arc::new(loaded.with_positions(&positions));
            (self.positions, self.loaded) = (positions, loaded);
        }
    }
}
