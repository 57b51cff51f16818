//! Files that are dropped on a pad: a sound, a kit, or a recording to match.

use std::path::{Path, PathBuf};

use egui::{Rect, StrokeKind, Ui};

use crate::dialog::Files;
use crate::library::{EXTENSION, Entry};
use crate::listing::{file_name, has_extension};
use crate::matcher::AUDIO_EXTENSIONS;
use crate::pages::Pages;
use crate::session::Session;
use crate::theme::{CARD_RADIUS, RED, TEXT};

/// The pad under the pointer.
#[derive(Clone, Copy)]
pub struct Target {
    pub pad: usize,
    pub rect: Rect,
}

#[derive(Clone, Copy)]
enum Kind {
    Preset,
    Recording,
}

/// A file waits here for a frame, until its pad is the selected one.
#[derive(Default)]
pub struct Drops(Option<(PathBuf, Kind)>);

impl Drops {
    /// Marks the pad that a file is held over, and takes one that is let go.
    pub fn receive(&mut self, ui: &Ui, target: Option<Target>, session: &mut Session) {
        let (held, dropped) = ui.input(|input| {
            let (held, dropped) = (&input.raw.hovered_files, &input.raw.dropped_files);
            (
                Vec::from_iter(held.iter().filter_map(|file| file.path.clone())),
                Vec::from_iter(dropped.iter().map(|file| file.path().to_owned())),
            )
        });
        if let Some(Target { rect, .. }) = target.filter(|_| !held.is_empty()) {
            let ink = if sole(&held).is_ok() { TEXT } else { RED };
            let (fill, edge) = (ink.gamma_multiply(0.12), (2.0, ink));
            (ui.painter()).rect(rect, CARD_RADIUS, fill, edge, StrokeKind::Inside);
        }
        if dropped.is_empty() {
            return;
        }
        match (sole(&dropped), target) {
            (Err(reason), _) => session.fail(reason),
            (Ok(_), None) => session.fail("Drop the file on a pad"),
            (Ok((path, kind)), Some(Target { pad, .. })) => {
                session.select(pad);
                self.0 = Some((path.to_owned(), kind));
            }
        }
        ui.ctx().request_repaint();
    }

    /// Loads the file of the last frame, as one step of the history, or starts its match.
    pub fn take_up(&mut self, session: &mut Session, files: &mut Files, pages: &mut Pages) {
        match self.0.take() {
            None => {}
            Some((path, Kind::Preset)) => {
                session.finish_edit();
                if let Err(error) = Entry::of_file(path).load(session) {
                    session.fail(error);
                }
            }
            Some((path, Kind::Recording)) => {
                files.matcher.start(&path, session.selected(), session);
                pages.open_match();
            }
        }
    }
}

/// The one file among these, or why a pad cannot take them.
fn sole(paths: &[PathBuf]) -> Result<(&Path, Kind), String> {
    let [path] = paths else {
        return Err(format!("A pad takes one file, not {}", paths.len()));
    };
    if has_extension(path, EXTENSION) {
        Ok((path, Kind::Preset))
    } else if AUDIO_EXTENSIONS.iter().any(|it| has_extension(path, it)) {
        Ok((path, Kind::Recording))
    } else {
        Err(format!(
            "{} is neither a kit or sound ({EXTENSION}) nor a recording ({})",
            file_name(path),
            AUDIO_EXTENSIONS.join(", ")
        ))
    }
}
