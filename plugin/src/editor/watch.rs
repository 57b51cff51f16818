//! Noticing what the host has changed, so that none of its threads has to wake the window.

use std::sync::Arc;

use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{Control, Kit, Positions};

use crate::Instrument;

/// How an instance was when it was last looked at.
pub struct Watch {
    kit: Arc<Kit>,
    settings: Settings,
    positions: Vec<f32>,
}

impl Watch {
    pub fn new(instrument: &Instrument) -> Self {
        let positions = Control::all().map(|control| instrument.position(control));
        Self {
            kit: instrument.remote().kit(),
            settings: instrument.remote().settings(),
            positions: positions.collect(),
        }
    }

    /// Whether anything that the editor shows is different from the last time.
    pub fn has_changed(&mut self, instrument: &Instrument) -> bool {
        let remote = instrument.remote();
        let (kit, settings) = (remote.kit(), remote.settings());
        let mut has_changed = !Arc::ptr_eq(&kit, &self.kit) || settings != self.settings;
        (self.kit, self.settings) = (kit, settings);
        for (control, seen) in Control::all().zip(&mut self.positions) {
            let position = instrument.position(control);
            has_changed |= position.to_bits() != seen.to_bits();
            *seen = position;
        }
        has_changed || instrument.has_refusal()
    }
}
