//! A record of what a plugin tells its host, and of the thread on which it does so.

use std::mem;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use anyhow::{Result, ensure};

use crate::ParameterId;

/// A call that a plugin may make only on the host's main thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    /// VST3: the user has taken hold of a parameter.
    BeginEdit(ParameterId),
    /// VST3: the user has moved it here.
    Edit(ParameterId, f64),
    /// VST3: the user has let go of it.
    EndEdit(ParameterId),
    /// The parameters' values must be read again.
    ValuesChanged,
    /// So must their texts.
    TextsChanged,
    /// So must their names.
    NamesChanged,
    /// So must the names of the keys.
    KeyNamesChanged,
    /// The project has unsaved changes.
    Dirty,
    /// CLAP: a preset has been loaded.
    PresetLoaded,
    /// CLAP: a preset could not be loaded.
    PresetRefused,
    /// VST3: the editor asks for another size.
    Resize,
    /// VST3: a timer or a file descriptor joins or leaves the run loop.
    RunLoop,
}

pub struct Calls {
    main_thread: ThreadId,
    made: Mutex<Vec<(Call, ThreadId)>>,
    /// The width and height that the editor last asked for.
    pub asked_size: Mutex<Option<[u32; 2]>>,
}

impl Calls {
    /// For an instance whose main thread is this one.
    pub fn new() -> Self {
        Self {
            main_thread: thread::current().id(),
            made: Mutex::default(),
            asked_size: Mutex::default(),
        }
    }

    pub fn is_main_thread(&self) -> bool {
        thread::current().id() == self.main_thread
    }

    pub fn record(&self, call: Call) {
        let thread = thread::current().id();
        self.made.lock().unwrap().push((call, thread));
    }

    pub fn take(&self) -> Result<Vec<Call>> {
        let made = mem::take(&mut *self.made.lock().unwrap());
        let check = |(call, thread)| {
            let is_allowed = thread == self.main_thread;
            ensure!(is_allowed, "{call:?} did not come on the main thread");
            Ok(call)
        };
        made.into_iter().map(check).collect()
    }
}
