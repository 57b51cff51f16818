//! What the host's threads, the audio thread and the editor share.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use batterhead_dsp::engine::Remote;
use batterhead_dsp::json;
use batterhead_dsp::kit::{Control, Kit, Positions, factory};
use nice_plug::prelude::*;

use crate::parameters::Parameters;
use crate::state::{Saved, StateError};

/// One instance's kit, settings and parameters, for any thread but the audio thread.
///
/// The parameters say where every automatable knob stands, and the loaded kit says everything
/// else. So turn a knob through its [`Self::parameter`], and make any other edit by changing
/// [`Self::kit`] and giving that to [`Self::publish`].
pub struct Instrument {
    remote: Remote,
    /// The only field that the audio thread reads.
    pub(crate) parameters: Parameters,
    /// Written when the host loads a state, and cleared by whoever tells the user.
    refusal: Mutex<Option<StateError>>,
}

impl Default for Instrument {
    fn default() -> Self {
        let remote = Remote::new(factory::default_kit()).expect("the default kit is valid");
        Self {
            parameters: Parameters::new(&remote),
            remote,
            refusal: Mutex::default(),
        }
    }
}

impl Instrument {
    /// The way to the engine: settings, meters, auditions, MIDI learn and the groove. Its own kit
    /// lacks the knob moves since the last load, and is a new `Arc` after every load.
    pub fn remote(&self) -> &Remote {
        &self.remote
    }

    /// The host parameter of a control. Its value is a position, from 0 to 1.
    pub fn parameter(&self, control: Control) -> &FloatParam {
        self.parameters.get(control)
    }

    /// The kit with every knob where its parameter stands.
    pub fn kit(&self) -> Kit {
        self.remote.kit().with_positions(self)
    }

    /// Builds a kit on this thread, hands it to the engine, and moves the parameters to its values.
    /// An error changes nothing.
    ///
    /// The moves go through the host, and may take until its next block to show in [`Self::kit`].
    pub fn publish(&self, kit: Kit, host: &ParamSetter<'_>) -> Result<(), json::Error> {
        let previous = self.remote.kit();
        self.remote.load(kit.clone())?;
        for control in Control::all() {
            let wanted = kit.position(control);
            // The previous kit's moves may still be on their way. Sending only what differs keeps
            // an edit from writing every automation lane.
            if wanted != self.position(control) || wanted != previous.position(control) {
                let parameter = self.parameter(control);
                host.begin_set_parameter(parameter);
                host.set_parameter_normalized(parameter, wanted);
                host.end_set_parameter(parameter);
            }
        }
        Ok(())
    }

    /// Why the host's last state was refused, if it was and nobody has asked since.
    pub fn take_refusal(&self) -> Option<StateError> {
        self.refusal().take()
    }

    fn restore(&self, fields: &BTreeMap<String, String>) -> Result<(), StateError> {
        let Saved { kit, settings } = Saved::read(fields)?;
        self.remote.load(kit)?;
        self.remote.set_settings(settings);
        Ok(())
    }

    fn refusal(&self) -> MutexGuard<'_, Option<StateError>> {
        self.refusal.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the user has set: the parameters without the host's modulation.
impl Positions for Instrument {
    fn position(&self, control: Control) -> f32 {
        self.parameter(control).unmodulated_plain_value()
    }
}

// SAFETY: the pointers lead into a vector that lives, unchanged, as long as `self` does.
unsafe impl Params for Instrument {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        self.parameters.list()
    }

    fn serialize_fields(&self) -> BTreeMap<String, String> {
        let saved = Saved {
            kit: Kit::clone(&self.remote.kit()),
            settings: self.remote.settings(),
        };
        saved.write()
    }

    /// The host calls this on its own thread, maybe while audio runs, and activates nothing
    /// afterwards. So the kit goes to the engine from here.
    fn deserialize_fields(&self, fields: &BTreeMap<String, String>) {
        let refusal = self.restore(fields).err();
        if let Some(error) = &refusal {
            nice_error!("Batterhead keeps its current kit: {error}");
        }
        *self.refusal() = refusal;
    }
}

#[cfg(test)]
mod tests;
