//! The window: what goes where, and what lasts while it is closed.

use std::mem;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use batterhead_dsp::kit::Pad;
use egui::{Context, Key, Modifiers, Rect, Ui, Vec2, vec2};

use crate::activity::Activity;
use crate::dialog::Files;
use crate::exporter::Exporter;
use crate::history::Direction;
use crate::host::Host;
use crate::layout::{Cut, GAP};
use crate::pages::Pages;
use crate::session::{Legacy, Session};
use crate::{panels, theme};

/// The window's size in points, which are pixels at 100 %.
pub const SIZE: Vec2 = vec2(1200.0, 720.0);

/// The factors by which the user can scale the window.
pub const ZOOM_RANGE: RangeInclusive<f32> = 1.0..=2.0;

/// What one instance's editor keeps while its window is closed. Clones share it.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    session: Option<Legacy>,
    copied: Option<Pad>,
    /// An export goes on without the window, and stops only with the instance.
    exporter: Exporter,
}

impl Memory {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One open window. Dropping it ends any gesture, and stops the groove and any match.
pub struct Editor {
    session: Session,
    activity: Activity,
    files: Files,
    pages: Pages,
    pad_card: panels::PadCard,
    sizer: panels::Sizer,
    memory: Memory,
}

impl Editor {
    /// Opens an editor in a context that has had [`install_theme`](crate::install_theme). The
    /// user's kits, drums and exports go in `folder`, which is made when it is first written to.
    pub fn new(host: Box<dyn Host>, memory: Memory, folder: PathBuf, context: &Context) -> Self {
        let kept = mem::take(&mut *memory.kept());
        Self {
            activity: Activity::new(host.remote(), context),
            session: Session::new(host, kept.session),
            files: Files::new(folder, kept.exporter, context),
            pages: Pages::new(context),
            pad_card: panels::PadCard::new(kept.copied),
            sizer: panels::Sizer::new(context),
            memory,
        }
    }

    /// Whether a preview, an export or a match is still being made.
    pub fn is_busy(&self) -> bool {
        self.pages.is_busy() || self.files.is_busy()
    }

    /// Builds one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let Self {
            session,
            activity,
            files,
            ..
        } = self;
        let context = ui.ctx().clone();
        session.begin_frame(&context);
        activity.update(session.remote(), &context);
        if !context.text_edit_focused() {
            follow_shortcuts(ui, session);
        }
        files.matcher.take_up_result(session);
        let kit_at_first = session.kit();

        let window = Rect::from_min_size(ui.max_rect().min, SIZE);
        ui.painter().rect_filled(window, 0.0, theme::WINDOW);
        let mut rest = window.shrink(GAP);
        let mut header = rest.cut_top(36.0, GAP);
        let macros = rest.cut_bottom(64.0, GAP);
        let mut left = rest.cut_left(340.0, GAP);
        let pads = left.cut_top(left.width(), GAP);

        panels::brand(ui, header.cut_left(left.width(), GAP), &self.sizer);
        panels::header(ui, header, session, files);
        self.pad_card.show(ui, left, session, files);
        panels::pads(ui, pads, session, activity);
        self.pages.show(ui, rest, session, activity, files);
        panels::macros(ui, macros, session, activity);
        self.sizer.show_grip(ui, window);
        files.show(&context, session);
        panels::notice(&context, rest, session);

        session.end_frame(&context);
        self.pages.follow(session, &context);
        if !Arc::ptr_eq(&kit_at_first, &session.kit()) {
            // Whatever was drawn before the edit is out of date.
            context.request_repaint();
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // With the window gone, there would be nothing to stop it with.
        self.session.remote().set_groove_playing(false);
        *self.memory.kept() = Kept {
            session: Some(self.session.close()),
            exporter: mem::take(&mut self.files.exporter),
            copied: self.pad_card.copied.take(),
        };
    }
}

fn follow_shortcuts(ui: &Ui, session: &mut Session) {
    for (modifiers, direction) in [
        (Modifiers::COMMAND | Modifiers::SHIFT, Direction::Redo),
        (Modifiers::COMMAND, Direction::Undo),
    ] {
        if ui.input_mut(|input| input.consume_key(modifiers, Key::Z)) {
            session.go(direction);
        }
    }
}
