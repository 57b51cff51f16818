//! What the dialog was opened for.

use std::fs;
use std::path::{Path, PathBuf};

use batterhead_dsp::kit::Preset;
use batterhead_offline::Error;
use batterhead_offline::files::{self, Kind};

use super::export::Export;
use crate::exporter::Exporter;
use crate::library::{EXTENSION, Entry, Shelf};
use crate::listing::has_extension;
use crate::matcher::{AUDIO_EXTENSIONS, Matcher};
use crate::session::Session;

pub enum Task {
    Open(Shelf),
    Save(Preset),
    Export(Export),
    Match { pad: usize },
}

impl Task {
    pub fn title(&self) -> String {
        match self {
            Self::Open(shelf) => format!("Open a {}", shelf.noun()),
            Self::Save(preset) => format!("Save the {}", preset.kind()),
            Self::Export(Export { pad: None, .. }) => "Export the kit as one-shots".to_owned(),
            Self::Export(_) => "Export the pad as one-shots".to_owned(),
            Self::Match { pad } => format!("Match pad {} to a recording", pad + 1),
        }
    }

    /// The endings of the files that are listed.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Open(_) | Self::Save(_) => &[EXTENSION],
            Self::Export(_) => &[],
            Self::Match { .. } => &AUDIO_EXTENSIONS,
        }
    }

    /// The file, or the folder of an export, that a typed name means. It is always inside `folder`.
    pub fn target(&self, folder: &Path, name: &str) -> PathBuf {
        let name = name.trim();
        match self {
            Self::Export(_) => folder.join(files::file_stem(name)),
            Self::Open(_) | Self::Save(_) | Self::Match { .. } => {
                let stem = name
                    .rsplit_once('.')
                    .filter(|_| has_extension(name.as_ref(), EXTENSION));
                let stem = files::file_stem(stem.map_or(name, |(stem, _)| stem));
                folder.join(format!("{stem}.{EXTENSION}"))
            }
        }
    }

    /// The files that writing to `target` would replace.
    pub fn clashes(&self, target: &Path) -> Vec<PathBuf> {
        let mut paths = match self {
            Self::Open(_) | Self::Match { .. } => Vec::new(),
            Self::Save(_) => vec![target.to_owned()],
            Self::Export(export) => export.plan().paths(target),
        };
        paths.retain(|path| path.symlink_metadata().is_ok());
        paths
    }

    /// An export or a match is only started here, and reports through `exporter` or `matcher`.
    pub fn carry_out(
        &self,
        path: &Path,
        session: &mut Session,
        exporter: &mut Exporter,
        matcher: &mut Matcher,
    ) -> Result<(), Error> {
        match self {
            Self::Open(_) => Entry::of_file(path.to_owned()).load(session),
            Self::Match { pad } => {
                matcher.start(path, *pad, session);
                Ok(())
            }
            Self::Save(preset) => save(preset.clone(), path, session),
            Self::Export(export) => {
                // One file that must stay stops the export before it has replaced any other.
                let plan = export.plan();
                for file in plan.paths(path) {
                    files::check_replaceable(&file, Kind::Wav)?;
                }
                *exporter = Exporter::start(plan, path.to_owned(), export.format);
                Ok(())
            }
        }
    }
}

/// A kit takes its file's name, so that the window and the browser call it the same.
fn save(mut preset: Preset, path: &Path, session: &mut Session) -> Result<(), Error> {
    if let Preset::Kit(kit) = &mut preset {
        kit.name = Entry::of_file(path.to_owned()).name;
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| Error {
            path: folder.to_owned(),
            cause: error.into(),
        })?;
    }
    files::save_preset(path, &preset)?;
    if let Preset::Kit(saved) = preset {
        session.edit(|kit| kit.name = saved.name);
    }
    session.report(format!("Saved {}", path.display()));
    Ok(())
}
