//! The pages that share the right of the window.

mod browser;
mod channel;
mod effects;
mod expert;
mod expert_fields;
mod head;
mod head_picture;
mod key_range;
mod keyboard;
mod knobs;
mod macros;
mod matching;
mod midi_settings;
mod mixer;
mod note_overrides;
mod notes;
mod scope;
mod sound;

use egui::{Context, Rect, Ui};

use crate::activity::Activity;
use crate::dialog::Files;
use crate::layout::{Cut, GAP};
use crate::panels::nothing_here;
use crate::preview::Previewer;
use crate::session::Session;
use crate::widgets::{card, tabs};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Sound,
    Channel,
    Expert,
    Match,
    Mixer,
    Effects,
    Notes,
    Macros,
    Browser,
}

const TABS: [(Page, &str); 9] = [
    (Page::Sound, "Sound"),
    (Page::Channel, "Channel"),
    (Page::Expert, "Expert"),
    (Page::Match, "Match"),
    (Page::Mixer, "Mixer"),
    (Page::Effects, "Effects"),
    (Page::Notes, "Notes"),
    (Page::Macros, "Macros"),
    (Page::Browser, "Browser"),
];

pub struct Pages {
    page: Page,
    previewer: Previewer,
    notes: notes::NotesPage,
}

impl Pages {
    pub fn new(context: &Context) -> Self {
        Self {
            page: Page::Sound,
            previewer: Previewer::new(context),
            notes: notes::NotesPage::default(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.previewer.is_busy()
    }

    pub fn open_match(&mut self) {
        self.page = Page::Match;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut rect: Rect,
        session: &mut Session,
        activity: &Activity,
        files: &mut Files,
    ) {
        let bar = rect.cut_top(32.0, GAP);
        card(ui, bar);
        if let Some(page) = tabs(ui, bar.shrink(3.0), self.page, &TABS) {
            self.page = page;
            self.notes = notes::NotesPage::default();
            if page == Page::Browser {
                files.library.rescan();
            }
        }
        self.previewer.take_up_result();
        let preview = self.previewer.preview.as_ref();
        match self.page {
            Page::Match => matching::show(ui, rect, session, files),
            Page::Mixer => mixer::show(ui, rect, session, activity),
            Page::Effects => effects::show(ui, rect, session, activity),
            Page::Browser => browser::show(ui, rect, session, files),
            Page::Notes => self.notes.show(ui, rect, session, activity.received_key),
            _ if session.pad().sound.is_none() => nothing_here(ui, rect, "This pad is empty."),
            Page::Sound => sound::show(ui, rect, session, preview, activity),
            Page::Channel => channel::show(ui, rect, session, preview),
            Page::Expert => expert::show(ui, rect, session, preview),
            Page::Macros => macros::show(ui, rect, session),
        }
    }

    /// Has the preview catch up with this frame's edits, if it is in view.
    pub fn follow(&mut self, session: &Session, context: &Context) {
        if matches!(self.page, Page::Sound | Page::Channel | Page::Expert) {
            let sound = session.kit().heard_pad(session.selected());
            self.previewer.follow(sound, context);
        }
    }
}
