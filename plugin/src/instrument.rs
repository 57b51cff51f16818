//! What the host's threads, the audio thread and the editor share.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use batterhead_dsp::engine::Remote;
use batterhead_dsp::kit::{Control, Kit, Positions, factory};
use batterhead_dsp::saved::Saved;
use nice_plug::prelude::*;

use crate::editor::Zoom;
use crate::parameters::Parameters;
use crate::state::{self, StateError};

/// One instance's kit, settings and parameters, for any thread but the audio thread.
///
/// The parameters say where every automatable knob stands, and the loaded kit says everything
/// else. So turn a knob through its [`Self::parameter`], and make any other edit by loading a
/// kit through [`Self::remote`] and moving the parameters to its values.
pub struct Instrument {
    remote: Remote,
    /// The only field that the audio thread reads.
    pub(crate) parameters: Parameters,
    pub(crate) zoom: Zoom,
    /// Written when the host loads a state, and cleared by whoever tells the user.
    refusal: Mutex<Option<StateError>>,
}

impl Default for Instrument {
    fn default() -> Self {
        let remote = Remote::new(factory::default_kit()).expect("the default kit is valid");
        Self {
            parameters: Parameters::new(&remote),
            remote,
            zoom: Zoom::default(),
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

    /// Why the host's last state was refused, if it was and nobody has asked since.
    pub fn take_refusal(&self) -> Option<StateError> {
        self.refusal().take()
    }

    fn restore(&self, fields: &BTreeMap<String, String>) -> Result<(), StateError> {
        let Saved { kit, settings } = state::read(fields)?;
        self.remote.load(kit)?;
        self.remote.set_settings(settings);
        self.zoom.read(fields);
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
        let mut fields = state::write(&saved);
        self.zoom.write(&mut fields);
        fields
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
mod tests {
    use super::*;

    #[test]
    fn a_refused_state_is_reported_once() {
        let instrument = Instrument::default();
        let newer = BTreeMap::from([("instrument".to_owned(), r#"{"version":2}"#.to_owned())]);
        instrument.deserialize_fields(&newer);
        let refusal = instrument.take_refusal().unwrap().to_string();
        assert!(refusal.contains("2 is from a newer release"), "{refusal}");
        assert!(instrument.take_refusal().is_none());
    }
}
