//! Reading and writing files safely: bounded reads, atomic saves and harmless names.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use batterhead_dsp::json;
use batterhead_dsp::kit::Preset;

use crate::error::{About, Cause, Error};
pub use crate::kind::Kind;

/// With four bytes to a character, a name this long and its trimmings fit every file system.
const MOST_NAME_CHARACTERS: usize = 50;

/// Reads and checks a kit, pad or drum file.
pub fn load_preset(path: &Path) -> Result<Preset, Error> {
    Preset::from_json(&read(path, json::MAX_BYTES)?).about(path)
}

/// Writes a kit, pad or drum file. On any failure the file that was there is untouched.
pub fn save_preset(path: &Path, preset: &Preset) -> Result<(), Error> {
    let text = preset.to_json().about(path)?;
    let mut file = create(path, Kind::of_preset(preset))?;
    file.write_all(text.as_bytes()).about(path)?;
    file.commit().about(path)
}

/// A file name, without extension, for the pad at `index`, such as `03 Hi-Hat`. The number keeps
/// equal names apart, and whatever a file system would refuse or act on becomes `_`.
pub(crate) fn pad_file_stem(index: usize, pad_name: &str) -> String {
    harmless(format!("{:02} {}", index + 1, shortened(pad_name)).trim_end())
}

/// A file name, without extension, for a name that a user typed. It is never empty or hidden.
pub fn file_stem(name: &str) -> String {
    match harmless(shortened(name).trim_end()) {
        stem if stem.is_empty() || stem.starts_with('.') => format!("_{stem}"),
        stem => stem,
    }
}

fn shortened(name: &str) -> String {
    name.trim().chars().take(MOST_NAME_CHARACTERS).collect()
}

fn harmless(name: &str) -> String {
    let options = sanitize_filename::Options {
        windows: true,
        truncate: true,
        replacement: "_",
    };
    sanitize_filename::sanitize_with_options(name, options)
}

/// Refuses to write `output` if it is the same file as `other`, whose `role` the error names.
pub fn keep_apart(output: &Path, other: &Path, role: &'static str) -> Result<(), Error> {
    let located = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    let same_place = located(output).is_some_and(|place| Some(place) == located(other));
    let same_file = output.is_file()
        && other.is_file()
        && same_file::is_same_file(output, other).unwrap_or(false);
    if same_place || same_file {
        Err(Cause::InUse { role }).about(output)
    } else {
        Ok(())
    }
}

/// Finds out, before long work, whether its result could be saved at `path`. Nothing is changed.
pub fn check_writable(path: &Path, kind: Kind) -> Result<(), Error> {
    create(path, kind)?.discard().about(path)
}

/// Refuses a name that promises another format, and a file that must stay. Its folder need not
/// exist yet.
pub fn check_replaceable(path: &Path, kind: Kind) -> Result<(), Error> {
    if !kind.suits(path) {
        return Err(Cause::Misnamed(kind)).about(path);
    }
    let Ok(found) = fs::metadata(path) else {
        return Ok(());
    };
    if !found.is_file() {
        return Err(Cause::NotAFile).about(path);
    }
    if found.permissions().readonly() {
        return Err(Cause::ReadOnly).about(path);
    }
    let bytes = read_start(path, json::MAX_BYTES)?;
    if !bytes.is_empty() && Kind::of_content(&bytes) != Some(kind) {
        return Err(Cause::OtherKind(kind)).about(path);
    }
    let is_preset = matches!(kind, Kind::Kit | Kind::Sound);
    if is_preset && matches!(Preset::from_json(&bytes), Err(json::Error::Newer { .. })) {
        return Err(Cause::Newer).about(path);
    }
    Ok(())
}

/// The whole of a file, unless it is over the limit.
pub(crate) fn read(path: &Path, limit_bytes: usize) -> Result<Vec<u8>, Error> {
    let bytes = read_start(path, limit_bytes + 1)?;
    if bytes.len() > limit_bytes {
        Err(Cause::TooLarge { limit_bytes }).about(path)
    } else {
        Ok(bytes)
    }
}

fn read_start(path: &Path, most_bytes: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes as u64).read_to_end(&mut bytes))
        .about(path)?;
    Ok(bytes)
}

/// A file that appears at `path`, or where its link leads, only when it is committed. A rename
/// would replace anything, so what must stay is refused first.
pub(crate) fn create(path: &Path, kind: Kind) -> Result<AtomicWriteFile, Error> {
    check_replaceable(path, kind)?;
    AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path)).about(path)
}
