//! The host's parameters as the editor moves them: in gestures, and ahead of the host.

use std::collections::HashMap;

use batterhead_dsp::kit::{AllPositions, Control};

use crate::host::Host;

/// A host that has not taken up a move after this long has overruled it.
const HOST_PATIENCE_SECONDS: f64 = 1.0;

/// A move that has been sent to the host, and has not come back.
struct Awaited {
    position: f32,
    until_seconds: f64,
}

pub struct Parameters {
    host: Box<dyn Host>,
    awaited: HashMap<Control, Awaited>,
    /// Controls whose gesture has begun and not ended.
    held: Vec<Control>,
}

impl Parameters {
    pub fn new(host: Box<dyn Host>) -> Self {
        Self {
            host,
            awaited: HashMap::new(),
            held: Vec::new(),
        }
    }

    pub fn host(&self) -> &dyn Host {
        &*self.host
    }

    /// Begins a control's gesture, unless that has begun.
    pub fn hold(&mut self, control: Control) {
        if !self.held.contains(&control) {
            self.held.push(control);
            self.host.begin_gesture(control);
        }
    }

    /// Moves a control, which stays held.
    pub fn send(&mut self, control: Control, position: f32, now_seconds: f64) {
        self.hold(control);
        self.host.set_position(control, position);
        let until_seconds = now_seconds + HOST_PATIENCE_SECONDS;
        self.awaited.insert(
            control,
            Awaited {
                position,
                until_seconds,
            },
        );
    }

    pub fn release_all(&mut self) {
        for control in self.held.drain(..) {
            self.host.end_gesture(control);
        }
    }

    /// Stops waiting for the host to take up what was sent.
    pub fn forget_moves(&mut self) {
        self.awaited.clear();
    }

    /// When a move that is still awaited will next be given up.
    pub fn next_deadline_seconds(&self) -> Option<f64> {
        let deadlines = self.awaited.values().map(|awaited| awaited.until_seconds);
        deadlines.reduce(f64::min)
    }

    /// The host's positions, but ours for the moves that it has yet to take up.
    pub fn positions(&mut self, now_seconds: f64) -> AllPositions {
        let mut positions = Vec::from_iter(Control::all().map(|at| self.host.position(at)));
        self.awaited.retain(|control, awaited| {
            let position = &mut positions[control.index()];
            let waiting = *position != awaited.position && now_seconds < awaited.until_seconds;
            if waiting {
                *position = awaited.position;
            }
            waiting
        });
        AllPositions(positions)
    }
}
