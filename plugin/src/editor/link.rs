//! The instance and its host, as the editor sees them.

use std::sync::Arc;

use batterhead_dsp::engine::Remote;
use batterhead_dsp::kit::{Control, Positions};
use batterhead_gui::Host;
use nice_plug::context::gui::GuiContext;

use crate::Instrument;

pub struct Link {
    pub instrument: Arc<Instrument>,
    pub gui: GuiContext,
}

impl Positions for Link {
    fn position(&self, control: Control) -> f32 {
        self.instrument.position(control)
    }
}

impl Host for Link {
    fn remote(&self) -> &Remote {
        self.instrument.remote()
    }

    fn begin_gesture(&self, control: Control) {
        let parameter = self.instrument.parameter(control);
        self.gui.param_setter().begin_set_parameter(parameter);
    }

    fn set_position(&self, control: Control, position: f32) {
        self.instrument.set_position(control, position);
        let parameter = self.instrument.parameter(control);
        self.gui
            .param_setter()
            .set_parameter_normalized(parameter, position);
    }

    fn end_gesture(&self, control: Control) {
        let parameter = self.instrument.parameter(control);
        self.gui.param_setter().end_set_parameter(parameter);
    }

    fn take_refusal(&self) -> Option<String> {
        self.instrument
            .take_refusal()
            .map(|error| error.to_string())
    }
}
