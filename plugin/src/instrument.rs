//! What the host's threads, the audio thread and the editor share.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use batterhead_dsp::engine::{Change, Engine, Move, Remote, Settings};
use batterhead_dsp::json;
use batterhead_dsp::kit::{AllPositions, Control, Kit, Positions, factory};
use batterhead_dsp::saved::Saved;
use nice_plug::prelude::*;

use crate::adapter;
use crate::editor::Zoom;
use crate::names::KeyNames;
use crate::news::{Cause, News, Tracker};
use crate::parameters::Parameters;
use crate::state::{State, StateError};

/// Called on any thread but the audio thread, when the editor has made news.
pub(crate) type Listener = Box<dyn Fn() + Send + Sync>;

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
    /// Cleared by whoever tells the user.
    refusal: Mutex<Option<Refusal>>,
    /// A project's state that this release cannot read, which is saved in place of the default kit.
    unread: Mutex<Option<Vec<u8>>>,
    /// Locked throughout a host's load, so that the editor cannot take that for an edit.
    tracker: Mutex<Tracker>,
    listener: RwLock<Option<Listener>>,
}

/// Something that the host asked for and did not get, in words for the user.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// A state, and what is wrong with it.
    #[error("The current kit stays, because {0}")]
    State(String),
    /// Sound at its sample rate, and why not.
    #[error("Batterhead is silent, because it cannot play in this project: {0}")]
    Rate(String),
}

impl Default for Instrument {
    fn default() -> Self {
        let remote = Remote::new(factory::default_kit()).expect("the default kit is valid");
        Self {
            parameters: Parameters::new(&remote),
            tracker: Mutex::new(Tracker::new(&remote)),
            remote,
            zoom: Zoom::default(),
            refusal: Mutex::default(),
            unread: Mutex::default(),
            listener: RwLock::default(),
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

    /// Moves a control at once, on any thread, and does not tell the host. The editor does this
    /// besides telling it, since a host that has stopped its audio never hands the move back.
    pub fn set_position(&self, control: Control, position: f32) {
        *lock(&self.unread) = None;
        if position.is_finite() {
            adapter::set_parameter(self.parameter(control), position);
        }
    }

    /// Has the host told of any change to the kit or the settings since the last call.
    pub fn announce_edits(&self) {
        let has_changed = lock(&self.tracker).look(&self.remote, Cause::Editor);
        let listener = self.listener.read().unwrap_or_else(PoisonError::into_inner);
        if has_changed && let Some(listener) = &*listener {
            listener();
        }
    }

    /// What was last refused, if nobody has asked since.
    pub fn take_refusal(&self) -> Option<Refusal> {
        lock(&self.refusal).take()
    }

    /// Whether [`Self::take_refusal`] has something to say.
    pub(crate) fn has_refusal(&self) -> bool {
        lock(&self.refusal).is_some()
    }

    /// Everything that a project keeps.
    pub fn save(&self) -> Vec<u8> {
        self.save_with(self)
    }

    pub(crate) fn save_with(&self, positions: &impl Positions) -> Vec<u8> {
        if let Some(unread) = lock(&self.unread)
            .clone()
            .filter(|_| self.has_default_kit())
        {
            return unread;
        }
        let mut state = State {
            saved: Saved {
                kit: Kit::clone(&self.remote.kit()),
                settings: self.remote.settings(),
            },
            positions: AllPositions::of(positions),
            fields: BTreeMap::new(),
        };
        (self.remote.held()).apply(&mut state.saved.kit, &mut state.positions);
        self.zoom.write(&mut state.fields);
        state.write()
    }

    /// Restores what was saved, whether or not audio is running. An error changes no sound. If
    /// the instance is new, as when a project is opened, it goes on saving these bytes until it is edited.
    pub fn load(&self, bytes: &[u8]) -> Result<(), StateError> {
        let outcome = State::read(bytes).and_then(|state| Ok(self.restore(state, Cause::State)?));
        if matches!(outcome, Err(StateError::Unreadable(_)))
            && self.has_default_kit()
            && AllPositions::of(self).0 == AllPositions::of(&*self.remote.kit()).0
        {
            *lock(&self.unread) = Some(bytes.to_owned());
        }
        match &outcome {
            Ok(()) => self.withdraw(|refusal| matches!(refusal, Refusal::State(_))),
            Err(error) => self.refuse(Refusal::State(error.to_string())),
        }
        outcome
    }

    /// Loads a kit that the user has picked in the host. The MIDI settings stay.
    pub(crate) fn load_kit(&self, kit: Kit) -> Result<(), json::Error> {
        let settings = self.remote.settings();
        let state = State {
            positions: AllPositions::of(&kit),
            saved: Saved { kit, settings },
            fields: BTreeMap::new(),
        };
        self.restore(state, Cause::Preset)
    }

    fn restore(&self, state: State, cause: Cause) -> Result<(), json::Error> {
        let mut tracker = lock(&self.tracker);
        let moves = Move::all_between(&self.parameters, &state.positions);
        self.remote
            .load_ahead(state.saved.kit, Change::Replacement, moves)?;
        for (control, position) in Control::all().zip(state.positions.0) {
            self.set_position(control, position);
        }
        self.remote.set_settings(state.saved.settings);
        self.zoom.read(&state.fields);
        tracker.look(&self.remote, cause);
        Ok(())
    }

    /// An engine, unless the drums cannot play at this rate.
    pub(crate) fn engine(&self, sample_rate_hz: f64) -> Option<Engine> {
        let engine = self.remote.engine(sample_rate_hz);
        match &engine {
            Ok(_) => self.withdraw(|refusal| matches!(refusal, Refusal::Rate(_))),
            Err(error) => self.refuse(Refusal::Rate(error.to_string())),
        }
        engine.ok()
    }

    pub(crate) fn take_news(&self) -> News {
        lock(&self.tracker).take()
    }

    pub(crate) fn key_names(&self) -> Arc<KeyNames> {
        lock(&self.tracker).key_names()
    }

    /// Once this returns, the earlier listener is not being called, and never will be.
    pub(crate) fn set_listener(&self, listener: Option<Listener>) {
        *self
            .listener
            .write()
            .unwrap_or_else(PoisonError::into_inner) = listener;
    }

    fn has_default_kit(&self) -> bool {
        *self.remote.kit() == factory::default_kit()
            && self.remote.settings() == Settings::default()
    }

    fn refuse(&self, refusal: Refusal) {
        nice_error!("{refusal}");
        *lock(&self.refusal) = Some(refusal);
    }

    fn withdraw(&self, is_outdated: impl FnOnce(&mut Refusal) -> bool) {
        lock(&self.refusal).take_if(is_outdated);
    }
}

/// What the user has set: the parameters without the host's modulation.
impl Positions for Instrument {
    fn position(&self, control: Control) -> f32 {
        self.parameter(control).unmodulated_plain_value()
    }
}

/// A panic on the editor's own thread must not take the host's threads with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEWER: &[u8] = br#"{"params":{},"fields":{"instrument":"{\"version\":1000}"}}"#;

    #[test]
    fn a_project_from_a_newer_release_is_saved_as_it_came_unless_the_instance_is_edited() {
        let edits: [fn(&Instrument); 3] = [
            |it| it.set_position(Control::MASTER, 0.1),
            |it| {
                it.remote
                    .load(factory::kit_named("tr808").unwrap())
                    .unwrap()
            },
            |it| it.load_kit(factory::kit_named("tr606").unwrap()).unwrap(),
        ];
        for edit in edits {
            let instrument = Instrument::default();
            assert!(instrument.load(NEWER).is_err());
            assert_eq!(instrument.save(), NEWER);
            edit(&instrument);
            let edited = instrument.save();
            assert!(State::read(&edited).is_ok());
            assert!(instrument.load(NEWER).is_err());
            assert_eq!(instrument.save(), edited);
        }
    }

    #[test]
    fn a_refused_state_is_reported_once() {
        let instrument = Instrument::default();
        assert!(instrument.load(NEWER).is_err());
        let refusal = instrument.take_refusal().unwrap().to_string();
        assert!(
            refusal.contains("1000 is from a newer release"),
            "{refusal}"
        );
        assert!(instrument.take_refusal().is_none());
    }

    #[test]
    fn a_project_keeps_a_learned_controller_and_where_it_left_its_knob() {
        let (saving, opening) = (Instrument::default(), Instrument::default());
        let mut settings = saving.remote.settings();
        settings.learned.teach(74, Control::MASTER);
        saving.remote.set_settings(settings);
        let moved = batterhead_dsp::engine::Event::from_midi(&[0xB0, 74, 32]).unwrap();
        saving.engine(48_000.0).unwrap().handle(moved);
        opening.load(&saving.save()).unwrap();
        assert_eq!(opening.remote.settings(), settings);
        assert_eq!(opening.position(Control::MASTER), 0.25);
    }

    #[test]
    fn silence_is_explained_until_the_rate_can_be_played() {
        let instrument = Instrument::default();
        assert!(instrument.engine(768_000.0).is_none());
        instrument.load(&instrument.save()).unwrap();
        let refusal = instrument.take_refusal().unwrap().to_string();
        assert!(
            refusal.contains("768000 is not from 8000 to 384000 Hz"),
            "{refusal}"
        );

        assert!(instrument.engine(1_000.0).is_none());
        assert!(instrument.engine(48_000.0).is_some());
        assert!(instrument.take_refusal().is_none());
    }
}
