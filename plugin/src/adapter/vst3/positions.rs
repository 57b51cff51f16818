//! Who moves a parameter, when the editor, the controller and the processor are each told of it.
//!
//! A VST3 host hands every move to the controller and, with its next block, to the processor. It
//! may do either late, or never come to the second. So the sound follows the editor at once and the
//! processor exactly, and the controller only decides what is shown and saved until the next block.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard};

use batterhead_dsp::kit::{Control, Positions};

use crate::Instrument;
use crate::instrument::lock;

pub struct SharedPositions {
    pub instrument: Arc<Instrument>,
    pub is_processing: AtomicBool,
    /// For each control, the editor's gestures whose end the host has not heard of. Meanwhile the
    /// host only echoes older moves, which would pull the knob back.
    gestures: Vec<AtomicU32>,
    /// What the controller was told since the last block. Never locked by the audio thread.
    unheard: Mutex<HashMap<Control, f32>>,
    /// Raised by the audio thread, to have `unheard` emptied.
    has_played: AtomicBool,
}

impl SharedPositions {
    pub fn new(instrument: Arc<Instrument>) -> Self {
        Self {
            instrument,
            is_processing: AtomicBool::new(false),
            gestures: Control::all().map(|_| AtomicU32::new(0)).collect(),
            unheard: Mutex::default(),
            has_played: AtomicBool::new(false),
        }
    }

    pub fn begin_block(&self) {
        self.has_played.store(true, Relaxed);
    }

    pub fn set_by_processor(&self, control: Control, position: f32) {
        if !self.is_held(control) {
            self.instrument.set_position(control, position);
        }
    }

    pub fn set_by_controller(&self, control: Control, position: f32) {
        if !self.is_processing.load(Relaxed) {
            self.unheard().remove(&control);
            self.set_by_processor(control, position);
        } else if !self.is_held(control) && position.is_finite() {
            self.unheard().insert(control, position.clamp(0.0, 1.0));
        }
    }

    pub fn hold(&self, control: Control) {
        self.gestures[control.index()].fetch_add(1, Relaxed);
        self.unheard().remove(&control);
    }

    pub fn release(&self, control: Control) {
        let gestures = &self.gestures[control.index()];
        _ = gestures.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1));
    }

    /// A state has replaced every position.
    pub fn forget_unheard(&self) {
        self.unheard().clear();
    }

    fn is_held(&self, control: Control) -> bool {
        self.gestures[control.index()].load(Relaxed) > 0
    }

    fn unheard(&self) -> MutexGuard<'_, HashMap<Control, f32>> {
        let mut unheard = lock(&self.unheard);
        if self.has_played.swap(false, Relaxed) {
            unheard.clear();
        }
        unheard
    }
}

/// Where the host believes each control to be.
impl Positions for SharedPositions {
    fn position(&self, control: Control) -> f32 {
        let unheard = self.unheard().get(&control).copied();
        unheard.unwrap_or_else(|| self.instrument.position(control))
    }
}
