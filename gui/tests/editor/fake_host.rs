//! A host that takes up parameter moves when it is told to, as a real one does at its next block.

use std::sync::{Arc, Mutex, MutexGuard};

use batterhead_dsp::engine::Remote;
use batterhead_dsp::kit::{Control, Kit, Positions};
use batterhead_gui::Host;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Begin(Control),
    Set(Control, f32),
    End(Control),
}

#[derive(Default)]
pub struct Parameters {
    pub positions: Vec<f32>,
    pub calls: Vec<Call>,
    pub refusal: Option<String>,
    /// Moves that have not been taken up.
    pub queued: Vec<(Control, f32)>,
}

#[derive(Clone)]
pub struct FakeHost {
    remote: Remote,
    parameters: Arc<Mutex<Parameters>>,
}

impl FakeHost {
    pub fn new(kit: Kit) -> Self {
        let host = Self {
            remote: Remote::new(Kit::default()).unwrap(),
            parameters: Arc::default(),
        };
        host.load_state(kit);
        host
    }

    pub fn parameters(&self) -> MutexGuard<'_, Parameters> {
        self.parameters.lock().unwrap()
    }

    /// What opening a project does.
    pub fn load_state(&self, kit: Kit) {
        self.parameters().positions = Control::all()
            .map(|control| kit.position(control))
            .collect();
        self.remote.load(kit).unwrap();
    }

    pub fn take_up_moves(&self) {
        let parameters = &mut *self.parameters();
        for (control, position) in parameters.queued.drain(..) {
            parameters.positions[control.index()] = position;
        }
    }
}

impl Positions for FakeHost {
    fn position(&self, control: Control) -> f32 {
        self.parameters().positions[control.index()]
    }
}

impl Host for FakeHost {
    fn remote(&self) -> &Remote {
        &self.remote
    }

    fn begin_gesture(&self, control: Control) {
        self.parameters().calls.push(Call::Begin(control));
    }

    fn set_position(&self, control: Control, position: f32) {
        let mut parameters = self.parameters();
        parameters.calls.push(Call::Set(control, position));
        parameters.queued.push((control, position));
    }

    fn end_gesture(&self, control: Control) {
        self.parameters().calls.push(Call::End(control));
    }

    fn take_refusal(&self) -> Option<String> {
        self.parameters().refusal.take()
    }
}
