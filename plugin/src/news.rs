//! What has changed since the host was last told.

use std::mem;
use std::sync::Arc;

use batterhead_dsp::engine::{Remote, Settings};
use batterhead_dsp::kit::{Control, Kit};

use crate::names::{self, KeyNames};

/// What the host must hear of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct News {
    /// The project has unsaved changes.
    pub is_edited: bool,
    /// The parameters' values must be read again. That is so after a change of knobs too: VST3 reads
    /// their texts with them, and the framework's queue for CLAP drops moves beyond some 680.
    pub has_new_values: bool,
    /// Parameters move other knobs than before, so they have other texts, and perhaps other names.
    pub has_new_knobs: bool,
    pub has_new_key_names: bool,
}

/// Why the kit or the settings may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The editor, which has moved any parameters through the host.
    Editor,
    /// The host has restored a state, which its project holds already.
    State,
    /// The user has picked a kit in the host's browser.
    Preset,
}

/// Compares the instrument with how it last stood, so that no kind of edit can go unreported.
pub struct Tracker {
    kit: Arc<Kit>,
    settings: Settings,
    key_names: Arc<KeyNames>,
    untold: News,
}

impl Tracker {
    pub fn new(remote: &Remote) -> Self {
        let (kit, settings) = (remote.kit(), remote.settings());
        Self {
            key_names: Arc::new(names::of_keys(&kit, settings.map)),
            kit,
            settings,
            untold: News::default(),
        }
    }

    /// Notes what has changed, and returns whether anything has.
    pub fn look(&mut self, remote: &Remote, cause: Cause) -> bool {
        if Arc::ptr_eq(&remote.kit(), &self.kit) && remote.settings() == self.settings {
            return false;
        }
        let old = mem::replace(self, Self::new(remote));
        let is_another_knob = |control| self.kit.knob(control) != old.kit.knob(control);
        let has_new_knobs = Control::all().any(is_another_knob);
        self.untold = News {
            is_edited: old.untold.is_edited || cause != Cause::State,
            has_new_values: old.untold.has_new_values || has_new_knobs || cause != Cause::Editor,
            has_new_knobs: old.untold.has_new_knobs || has_new_knobs,
            has_new_key_names: old.untold.has_new_key_names || self.key_names != old.key_names,
        };
        true
    }

    pub fn take(&mut self) -> News {
        mem::take(&mut self.untold)
    }

    /// They change only along with news of that, so a host never reads half of two lists.
    pub fn key_names(&self) -> Arc<KeyNames> {
        Arc::clone(&self.key_names)
    }
}
