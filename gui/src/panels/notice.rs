//! Errors and confirmations, over the bottom of the page.

use egui::{Align2, Area, Context, Frame, Id, Margin, Order, Rect, vec2};

use crate::layout::{GAP, ROW};
use crate::session::{Notice, Session};
use crate::theme::{RED, TEAL};
use crate::widgets::{Button, Icon};

const DONE_SECONDS: f64 = 5.0;

pub fn notice(context: &Context, page: Rect, session: &mut Session) {
    let (words, colour) = match session.notice.clone() {
        None => return,
        Some(Notice::Error(words)) => (words, RED),
        Some(Notice::Done {
            text,
            since_seconds,
        }) => {
            let left_seconds = since_seconds + DONE_SECONDS - context.input(|input| input.time);
            if left_seconds <= 0.0 {
                session.notice = None;
                return;
            }
            context.request_repaint_after_secs(left_seconds as f32);
            (text, TEAL)
        }
    };
    let area = Area::new(Id::unique("notice"))
        .order(Order::Foreground)
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(page.center_bottom() - vec2(0.0, GAP));
    area.show(context, |ui| {
        let frame = Frame::popup(ui.style()).stroke((1.0, colour));
        let margin = Margin {
            right: 44,
            ..Margin::same(12)
        };
        let shown = frame.inner_margin(margin).show(ui, |ui| {
            ui.set_width(page.width() * 0.75);
            ui.label(words);
        });
        let centre = shown.response.rect.right_center() - vec2(ROW / 2.0 + GAP, 0.0);
        let rect = Rect::from_center_size(centre, vec2(ROW, ROW));
        if Button::sign(Icon::Cross, "Dismiss").clicked(ui, rect) {
            session.notice = None;
        }
    });
}
