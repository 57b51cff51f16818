//! What each event does to the engine.

use super::controllers::Controllers;
use super::pending::Request;
use super::{Engine, Event, ReceivedNote};
use crate::kit::{Notes, PAD_COUNT, Pad};

/// Aftertouch from here up is a hand on the cymbal. Pads also send stray low values.
const GRAB_PRESSURE: u8 = 64;

const ALL_SOUND_OFF_CC: u8 = 120;
const RESET_CONTROLLERS_CC: u8 = 121;

impl Engine {
    /// Takes an event for the next sample to be rendered. A note reads its knobs and controllers
    /// only when that sample is rendered, so their order on one sample does not matter.
    pub fn handle(&mut self, event: Event) {
        if !self.shared.settings().admits(event) {
            return;
        }
        match event {
            Event::NoteOn {
                channel,
                key: key @ 0..=127,
                velocity,
            } if velocity > 0.0 => {
                self.shared.set_last_note(ReceivedNote { key, channel });
                self.pending.add(Request::Key(key), velocity);
            }
            Event::Choke { key: None, .. }
            | Event::Controller {
                number: ALL_SOUND_OFF_CC,
                ..
            } => {
                self.pending.clear();
                self.voices.choke(|_| true);
            }
            Event::Controller {
                number: RESET_CONTROLLERS_CC,
                ..
            } => self.controllers = Controllers::default(),
            Event::Controller { number, value, .. } => self.controllers.set(number, value),
            // On a keyboard, pressure on a held key is no grab.
            Event::Aftertouch {
                key,
                pressure: GRAB_PRESSURE..=127,
                ..
            } => {
                self.stop_key(key, |pad| matches!(pad.notes, Notes::Single(_)));
            }
            Event::Choke { key: Some(key), .. } => {
                self.pending.withdraw(key);
                self.stop_key(key, |_| true);
            }
            Event::Reset => {
                self.voices.reset();
                self.pending.clear();
                self.controllers = Controllers::default();
                self.groove.rewind();
                self.hit_counts = [0; PAD_COUNT];
            }
            Event::TransportStart => self.hit_counts = [0; PAD_COUNT],
            Event::NoteOn { .. } | Event::Aftertouch { .. } => {}
        }
    }

    fn stop_key(&mut self, key: u8, on_pads: impl Fn(&Pad) -> bool) {
        self.accept_kit();
        if let Some(note) = self.rig.kit.note_for(self.shared.settings().map, key) {
            self.voices.stop_note(&self.rig.kit, note, on_pads);
        }
    }
}
