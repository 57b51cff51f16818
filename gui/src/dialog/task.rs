//! What the dialog was opened for.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use batterhead_dsp::kit::{Kit, PAD_COUNT, Preset};
use batterhead_offline::one_shots::OneShots;
use batterhead_offline::wav::{Depth, Format};
use batterhead_offline::{Error, files};
use egui::{Rect, Ui};

use super::Exporter;
use crate::layout::Cut;
use crate::library::{EXTENSION, Entry, Shelf, has_extension};
use crate::matcher::{AUDIO_EXTENSIONS, Matcher};
use crate::session::Session;
use crate::widgets::choice;

pub enum Task {
    Open(Shelf),
    Save(Preset),
    Export(Export),
    Match { pad: usize },
}

pub struct Export {
    kit: Arc<Kit>,
    /// `None` for all of them.
    pad: Option<usize>,
    layers: u8,
    format: Format,
}

impl Export {
    pub fn new(kit: Arc<Kit>, pad: Option<usize>) -> Self {
        Self {
            kit,
            pad,
            layers: 4,
            format: Format {
                sample_rate_hz: 48_000,
                depth: Depth::Int24,
            },
        }
    }

    pub fn show_options(&mut self, ui: &Ui, rect: Rect) {
        let [layers, rate, depth] = rect.columns(4.0);
        let name_of = |layers: &u8| match layers {
            1 => "1 velocity layer".to_owned(),
            _ => format!("{layers} velocity layers"),
        };
        let options = [1, 2, 3, 4, 6, 8, 12, 16];
        let chosen = choice(ui, layers, "Velocity layers", self.layers, options, name_of);
        self.layers = chosen.unwrap_or(self.layers);

        let Format {
            sample_rate_hz: hz,
            depth: bits,
        } = &mut self.format;
        let name_of = |hz: &u32| format!("{} kHz", f64::from(*hz) / 1e3);
        *hz = choice(
            ui,
            rate,
            "Sample rate",
            *hz,
            [44_100, 48_000, 96_000],
            name_of,
        )
        .unwrap_or(*hz);
        let name_of = |bits: &Depth| match bits {
            Depth::Int16 => "16-bit".to_owned(),
            Depth::Int24 => "24-bit".to_owned(),
            Depth::Float32 => "32-bit float".to_owned(),
        };
        let options = [Depth::Int16, Depth::Int24, Depth::Float32];
        *bits = choice(ui, depth, "Bit depth", *bits, options, name_of).unwrap_or(*bits);
    }

    fn plan(&self) -> OneShots {
        let pads = self.pad.map_or(0..PAD_COUNT, |pad| pad..pad + 1);
        OneShots::plan(&self.kit, pads, self.layers)
    }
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
                let (plan, folder, format) = (export.plan(), path.to_owned(), export.format);
                exporter.start(move || {
                    plan.write(&folder, format)?;
                    let count = plan.paths(&folder).len();
                    Ok(format!(
                        "Exported {count} WAV files to {}",
                        folder.display()
                    ))
                });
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
