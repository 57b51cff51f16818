//! The kits and drums that can be loaded: the factory's, and the files in the user's folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use batterhead_dsp::kit::{Preset, factory};
use batterhead_offline::{Error, files};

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
}

#[derive(Clone)]
pub enum Origin {
    Factory(Preset),
    File(PathBuf),
}

#[derive(Clone)]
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
        let selected = session.selected;
        match preset {
            Preset::Kit(mut loaded) => {
                if loaded.name.is_empty() {
                    loaded.name.clone_from(&self.name);
                }
                session.edit(|kit| *kit = *loaded);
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

pub struct Library {
    pub folder: PathBuf,
    /// For each shelf: the factory's entries, and then the user's.
    entries: [Vec<Entry>; 2],
    /// The entry of each shelf that was last tried, and what the kit or pad was called after it.
    tried: [Option<(usize, String)>; 2],
}

impl Library {
    pub fn new(folder: PathBuf) -> Self {
        let entry = |name: &str, preset| Entry {
            name: name.to_owned(),
            origin: Origin::Factory(preset),
        };
        let kits = (factory::KITS.iter())
            .map(|known| entry(known.name, Preset::Kit(Box::new(known.kit()))));
        let drums = (factory::drums().into_iter())
            .map(|pad| entry(&pad.name.clone(), Preset::Pad(Box::new(pad))));
        let mut library = Self {
            folder,
            entries: [kits.collect(), drums.collect()],
            tried: Default::default(),
        };
        library.rescan();
        library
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
            entries.retain(|entry| matches!(entry.origin, Origin::Factory(_)));
            entries.extend(listing.files.into_iter().map(Entry::of_file));
        }
    }

    /// The entry that the kit or the selected pad came from, going by its name.
    pub fn current(&self, shelf: Shelf, session: &Session) -> Option<usize> {
        let (name, entries) = (name_in_use(shelf, session), self.entries(shelf));
        match &self.tried[shelf as usize] {
            Some((place, then)) if *then == name && *place < entries.len() => Some(*place),
            _ => entries.iter().position(|entry| entry.name == name),
        }
    }

    pub fn load(&mut self, shelf: Shelf, place: usize, session: &mut Session) {
        if let Err(error) = self.entries(shelf)[place].load(session) {
            session.fail(error);
        }
        // A bad file counts as tried too, so that stepping gets past it.
        self.tried[shelf as usize] = Some((place, name_in_use(shelf, session)));
    }

    /// Loads the next entry (1) or the previous one (−1), round and round.
    pub fn step(&mut self, shelf: Shelf, by: isize, session: &mut Session) {
        self.rescan();
        let place = match self.current(shelf, session) {
            Some(place) => place as isize + by,
            None => by.min(0),
        };
        let count = self.entries(shelf).len() as isize;
        self.load(shelf, place.rem_euclid(count) as usize, session);
    }
}

fn name_in_use(shelf: Shelf, session: &Session) -> String {
    match shelf {
        Shelf::Kits => session.kit().name.clone(),
        Shelf::Drums => session.pad().name.clone(),
    }
}

/// What a folder holds of interest, in alphabetical order and without hidden entries.
#[derive(Default)]
pub struct Listing {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path, extensions: &[&str]) -> io::Result<Self> {
        let entries = fs::read_dir(folder)?.flatten();
        let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut paths = Vec::from_iter(shown.map(|entry| entry.path()));
        paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
        let (folders, mut files): (_, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
        let is_wanted = |path: &Path| extensions.iter().any(|end| has_extension(path, end));
        files.retain(|path| is_wanted(path) && path.is_file());
        Ok(Self { folders, files })
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}
