//! Looking into folders.

use std::fs::{self, DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};

/// What a folder holds of interest, in alphabetical order and without hidden entries.
#[derive(Default)]
pub struct Listing {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folder: &Path, extensions: &[&str]) -> io::Result<Self> {
        let mut listing = Self::default();
        let is_wanted = |path: &Path| extensions.iter().any(|end| has_extension(path, end));
        let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in fs::read_dir(folder)?.flatten().filter(is_shown) {
            let path = entry.path();
            match kind_of(&entry) {
                Ok(kind) if kind.is_dir() => listing.folders.push(path),
                Ok(kind) if kind.is_file() && is_wanted(&path) => listing.files.push(path),
                _ => {}
            }
        }
        for paths in [&mut listing.folders, &mut listing.files] {
            paths.sort_by_cached_key(|path| file_name(path).to_lowercase());
        }
        Ok(listing)
    }
}

/// The folder itself says what each entry is, so only a link costs a further look at the disk.
fn kind_of(entry: &DirEntry) -> io::Result<FileType> {
    match entry.file_type()? {
        kind if kind.is_symlink() => Ok(fs::metadata(entry.path())?.file_type()),
        kind => Ok(kind),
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
