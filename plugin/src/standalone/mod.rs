//! What the standalone app keeps from one run to the next, as a DAW's project would.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use atomic_write_file::AtomicWriteFile;

use crate::Instrument;

/// A host's state: the kit, its knobs, the MIDI settings and the window's size.
const STATE_FILE: &str = "state.json";

/// A list of arguments.
const DEVICES_FILE: &str = "devices.json";

/// A file of the app's that could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: String,
}

/// The folder in which the app keeps these things.
pub struct Store {
    folder: PathBuf,
    /// As last read or written. It is `None` while the file there must not be replaced.
    state: Option<Vec<u8>>,
}

impl Store {
    /// The folder is made when there is something to keep.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            state: None,
        }
    }

    /// Loads the last run's state, if there was one. A file that cannot be loaded is given another
    /// name, so that it is not saved over.
    pub fn restore(&mut self, instrument: &Instrument) -> Result<(), Error> {
        let path = self.folder.join(STATE_FILE);
        let refusal = read(&path)?.and_then(|bytes| instrument.load(&bytes).err());
        let refusal = refusal.map(|cause| {
            let kept = set_aside(&path).map_err(about(&path))?;
            Ok(about(&kept)(format!("set aside, because {cause}")))
        });
        let refusal = refusal.transpose()?;
        self.state = Some(instrument.save());
        refusal.map_or(Ok(()), Err)
    }

    /// Saves the state if it has changed, so that a second app that only plays overwrites nothing.
    pub fn keep(&mut self, instrument: &Instrument) -> Result<(), Error> {
        let state = instrument.save();
        if self.state.as_ref().is_some_and(|kept| *kept != state) {
            self.write(STATE_FILE, &state)?;
            self.state = Some(state);
        }
        Ok(())
    }

    /// The arguments that last chose the devices.
    pub fn devices(&self) -> Result<Vec<String>, Error> {
        let path = self.folder.join(DEVICES_FILE);
        let arguments = read(&path)?.map(|bytes| serde_json::from_slice(&bytes));
        arguments.unwrap_or(Ok(Vec::new())).map_err(about(&path))
    }

    /// Keeps arguments that choose devices. An empty name only asks for a list of them.
    pub fn keep_devices(&self, arguments: &[String]) -> Result<(), Error> {
        let asks_for_list = |argument: &String| argument.is_empty() || argument.ends_with('=');
        if arguments.is_empty() || arguments.iter().any(asks_for_list) {
            return Ok(());
        }
        let list = serde_json::Value::from(arguments).to_string();
        self.write(DEVICES_FILE, list.as_bytes())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let path = self.folder.join(name);
        let write = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = AtomicWriteFile::open(&path)?;
            file.write_all(bytes)?;
            file.commit()
        };
        write().map_err(about(&path))
    }
}

fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some).map_err(about(path)),
    }
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..=u32::MAX).map(|number| path.with_extension(format!("{number}.json")));
    let free = names.find(|name| name.symlink_metadata().is_err());
    let free = free.ok_or(io::ErrorKind::AlreadyExists)?;
    fs::rename(path, &free).map(|()| free)
}

fn about<E: fmt::Display>(path: &Path) -> impl FnOnce(E) -> Error {
    |cause| Error {
        path: path.to_owned(),
        cause: cause.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use batterhead_dsp::kit::{Control, Macro, Positions, factory};

    use super::*;

    const TUNE: Control = Control::Macro(Macro::Tune);

    fn start(folder: &Path) -> (Store, Instrument, Result<(), Error>) {
        let (mut store, instrument) = (Store::new(folder.to_owned()), Instrument::default());
        let outcome = store.restore(&instrument);
        (store, instrument, outcome)
    }

    #[test]
    fn the_next_run_has_the_kit_and_its_knobs_even_after_an_idle_run_beside_it() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("new");
        let (mut idle_store, idle, _) = start(&folder);
        let (mut store, instrument, first) = start(&folder);
        first.unwrap();
        instrument.load_kit(factory::KITS[1].kit()).unwrap();
        instrument.set_position(TUNE, 0.7);
        store.keep(&instrument).unwrap();
        idle_store.keep(&idle).unwrap();

        let (_, next, outcome) = start(&folder);
        outcome.unwrap();
        assert_eq!(next.remote().kit().name, factory::KITS[1].name);
        assert_eq!(next.position(TUNE), 0.7);
    }

    #[test]
    fn a_state_that_cannot_be_loaded_is_named_and_never_saved_over() {
        let folder = tempfile::tempdir().unwrap();
        let damaged = [("state.1.json", "{"), ("state.2.json", "[]")];
        for (kept, text) in damaged {
            fs::write(folder.path().join(STATE_FILE), text).unwrap();
            let (mut store, instrument, outcome) = start(folder.path());
            assert!(outcome.unwrap_err().to_string().contains(kept));
            instrument.set_position(TUNE, 0.7);
            store.keep(&instrument).unwrap();
            assert_eq!(start(folder.path()).1.position(TUNE), 0.7);
        }
        for (kept, text) in damaged {
            assert_eq!(fs::read_to_string(folder.path().join(kept)).unwrap(), text);
        }
    }

    #[test]
    fn devices_stay_until_others_are_named() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path().to_owned());
        assert!(store.devices().unwrap().is_empty());
        let chosen = ["--midi-input", "TD-17 \"A\""];
        for arguments in [&chosen[..], &[], &["--midi-input", ""], &["--midi-input="]] {
            let arguments = Vec::from_iter(arguments.iter().map(|&it| it.to_owned()));
            store.keep_devices(&arguments).unwrap();
            assert_eq!(store.devices().unwrap(), chosen);
        }
    }
}
