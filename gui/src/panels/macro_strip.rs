//! The bottom of the window: the eight macros, and the master level.

use batterhead_dsp::kit::{Control, Macro};
use egui::{Rect, Ui, vec2};

use super::parameter;
use crate::activity::Activity;
use crate::layout::{Cut, GAP};
use crate::session::Session;
use crate::theme::{AMBER, DIM, FAINT, TEXT};
use crate::widgets::{Dial, card, heading, meter};

pub fn macros(ui: &mut Ui, mut rect: Rect, session: &mut Session, activity: &Activity) {
    let mut master = card(ui, rect.cut_right(148.0, GAP));
    meter(ui, master.cut_right(5.0, 4.0), activity.output_level, AMBER);
    parameter(session, Control::MASTER, |dial| {
        dial.rotary_beside_text(ui, master)
    });

    let mut inside = card(ui, rect).shrink2(vec2(4.0, 0.0));
    let mut title = inside.cut_left(72.0, 0.0).middle(28.0);
    heading(ui, title.cut_top(14.0, 0.0), "Kit", DIM);
    heading(ui, title, "Macros", DIM);
    let kit = session.kit();
    for (which, cell) in (Macro::ALL.into_iter()).zip(inside.grid(Macro::ALL.len(), 1, 4.0)) {
        let mut targets = kit.pads.iter().flat_map(|pad| &pad.macro_targets);
        let assigned = targets.any(|target| target.source == which);
        parameter(session, Control::Macro(which), |dial| {
            let colour = if assigned { TEXT } else { FAINT };
            Dial { colour, ..dial }.rotary_beside_text(ui, cell)
        });
    }
}
