//! The selected pad's sound: its head, its pictures and its knobs.

use egui::{Rect, Ui};

use super::knobs::KnobPanel;
use super::{head, scope};
use crate::activity::Activity;
use crate::head_motion::HeadMotion;
use crate::layout::{Cut, GAP};
use crate::preview::Preview;
use crate::session::Session;

const HEAD_WIDTH: f32 = 372.0;

pub fn show(
    ui: &mut Ui,
    mut rect: Rect,
    session: &mut Session,
    preview: Option<&Preview>,
    activity: &Activity,
) {
    let kit = session.kit();
    let Some(sound) = &kit.pads[session.selected()].sound else {
        return;
    };
    let panel = KnobPanel::new(sound.model(), rect.width());
    panel.show(ui, rect.cut_bottom(panel.height(), GAP), session);
    if HeadMotion::has_head(sound) {
        let motion = preview.and_then(|preview| preview.head.as_ref());
        let hit_seconds = activity.pads[session.selected()].last_hit_seconds;
        head::show(
            ui,
            rect.cut_left(HEAD_WIDTH, GAP),
            session,
            sound,
            motion,
            hit_seconds,
        );
    }
    scope::show(ui, rect, session, preview);
}
