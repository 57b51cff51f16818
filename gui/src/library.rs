//! The kits and drums that can be loaded: the factory's, and the files in the user's folder.

use std::path::PathBuf;

use batterhead_dsp::kit::{Preset, factory};
use batterhead_offline::{Error, files};

use crate::listing::Listing;
use crate::pad_edits;
use crate::session::Session;

pub const EXTENSION: &str = "json";

/// Where the user's kits, drums and exports go: `Batterhead`, among their documents.
pub fn user_folder() -> PathBuf {
    let documents = dirs::document_dir().or_else(dirs::home_dir);
    documents.unwrap_or_default().join("Batterhead")
}

/// The two lists of the library.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelf {
    Kits,
    Drums,
}

impl Shelf {
    pub const ALL: [Self; 2] = [Self::Kits, Self::Drums];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Kits => "kit",
            Self::Drums => "drum",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Kits => "Kits",
            Self::Drums => "Drums",
        }
    }

    fn factory_entries(self) -> Vec<Entry> {
        let entry = |name, preset| Entry {
            name,
            origin: Origin::Factory(preset),
        };
        match self {
            Self::Kits => Vec::from_iter(
                (factory::KITS.iter())
                    .map(|known| entry(known.name.to_owned(), Preset::Kit(Box::new(known.kit())))),
            ),
            Self::Drums => Vec::from_iter(
                (factory::drums().into_iter())
                    .map(|pad| entry(pad.name.clone(), Preset::Pad(Box::new(pad)))),
            ),
        }
    }
}

/// Which way to go along a shelf.
#[derive(Clone, Copy)]
pub enum Step {
    Previous,
    Next,
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    Factory(Preset),
    File(PathBuf),
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    pub origin: Origin,
}

impl Entry {
    pub fn of_file(path: PathBuf) -> Self {
        let name = path.file_stem().unwrap_or_default();
        Self {
            name: name.to_string_lossy().into_owned(),
            origin: Origin::File(path),
        }
    }

    /// Loads a kit in place of the kit, or a drum into the selected pad, whichever this holds. A
    /// bad file changes nothing.
    pub fn load(&self, session: &mut Session) -> Result<(), Error> {
        let preset = match &self.origin {
            Origin::Factory(preset) => preset.clone(),
            Origin::File(path) => files::load_preset(path)?,
        };
        let is_nameless = matches!(preset, Preset::Drum(_));
        let selected = session.selected();
        match preset {
            Preset::Kit(mut loaded) => {
                if loaded.name.is_empty() {
                    loaded.name.clone_from(&self.name);
                }
                session.load(*loaded);
            }
            other => {
                let mut pad = other.into_pad().unwrap_or_default();
                if is_nameless {
                    pad.name.clone_from(&self.name);
                }
                session.edit(|kit| pad_edits::replace(kit, selected, &pad));
                session.audition();
            }
        }
        Ok(())
    }
}

/// The entry that was last clicked or stepped to. Its place may change as files come and go.
struct Tried {
    entry: Entry,
    /// What the kit or the pad was called afterwards.
    name_in_use: String,
}

pub struct Library {
    pub folder: PathBuf,
    /// For each shelf: the factory's entries, and then the user's.
    entries: [Vec<Entry>; 2],
    tried: [Option<Tried>; 2],
}

impl Library {
    /// Its shelves are empty until the first [`Self::rescan`], so that opening waits for no disk.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            entries: Default::default(),
            tried: Default::default(),
        }
    }

    pub fn folder_of(&self, shelf: Shelf) -> PathBuf {
        self.folder.join(shelf.title())
    }

    pub fn entries(&self, shelf: Shelf) -> &[Entry] {
        &self.entries[shelf as usize]
    }

    /// Looks for the user's files again. Their folder need not exist.
    pub fn rescan(&mut self) {
        for shelf in Shelf::ALL {
            let listing = Listing::of(&self.folder_of(shelf), &[EXTENSION]).unwrap_or_default();
            let entries = &mut self.entries[shelf as usize];
            if entries.is_empty() {
                *entries = shelf.factory_entries();
            }
            entries.retain(|entry| matches!(entry.origin, Origin::Factory(_)));
            entries.extend(listing.files.into_iter().map(Entry::of_file));
        }
    }

    /// The entry that the kit or the selected pad came from, going by its name.
    pub fn current(&self, shelf: Shelf, session: &Session) -> Option<usize> {
        let (name, entries) = (name_in_use(shelf, session), self.entries(shelf));
        let tried = self.tried[shelf as usize]
            .as_ref()
            .filter(|tried| tried.name_in_use == name);
        let place = tried.and_then(|tried| entries.iter().position(|entry| *entry == tried.entry));
        place.or_else(|| entries.iter().position(|entry| entry.name == name))
    }

    pub fn load(&mut self, shelf: Shelf, place: usize, session: &mut Session) {
        let entry = self.entries(shelf)[place].clone();
        if let Err(error) = entry.load(session) {
            session.fail(error);
        }
        // A bad file counts as tried too, so that stepping gets past it.
        let name_in_use = name_in_use(shelf, session);
        self.tried[shelf as usize] = Some(Tried { entry, name_in_use });
    }

    /// Loads the next entry or the previous one, round and round.
    pub fn step(&mut self, shelf: Shelf, step: Step, session: &mut Session) {
        self.rescan();
        let count = self.entries(shelf).len();
        let place = match (step, self.current(shelf, session)) {
            (Step::Next, current) => current.map_or(0, |place| place + 1),
            (Step::Previous, current) => current.unwrap_or(0) + count - 1,
        };
        self.load(shelf, place % count, session);
    }
}

fn name_in_use(shelf: Shelf, session: &Session) -> String {
    match shelf {
        Shelf::Kits => session.kit().name.clone(),
        Shelf::Drums => session.pad().name.clone(),
    }
}
