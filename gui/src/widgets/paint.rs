//! Things that are only looked at.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, Context, FontId, Galley, Rect, Response, Role, Sense, Stroke,
    StrokeKind, TextFormat, Ui, WidgetInfo,
};

use crate::layout::{Cut, PADDING};
use crate::theme::{self, CARD, CARD_RADIUS, CONTROL_RADIUS, DIM, LINE, RED, WELL};

/// A meter turns red from here up: the last decibel below full scale.
const METER_HOT: f32 = 0.98;

/// One line of text, cut short with an ellipsis where `rect` is too narrow. Returns its own bounds.
pub fn text(ui: &Ui, rect: Rect, align: Align, text: &str, font: FontId, colour: Color32) -> Rect {
    let format = TextFormat::simple(font, colour);
    place(ui, rect, align, text, format, 1)
}

/// Like [`text`], for a reading that a screen reader should find too.
pub fn label(ui: &Ui, rect: Rect, align: Align, reading: &str, font: FontId, colour: Color32) {
    announce(ui, text(ui, rect, align, reading, font, colour), reading);
}

/// As many lines of text as fit, from the top.
pub fn paragraph(ui: &Ui, rect: Rect, align: Align, text: &str, font: FontId, colour: Color32) {
    const LINE_PER_SIZE: f32 = 1.25;
    let lines = (rect.height() / (font.size * LINE_PER_SIZE)) as usize;
    let format = TextFormat::simple(font, colour);
    let galley = lay_out(ui, rect, align, text, format, lines.max(1));
    announce(
        ui,
        paint(ui, rect, Align2([align, Align::Min]), galley),
        text,
    );
}

/// Up to two lines, with the whole text for a mouse that rests on it, if that is longer.
pub fn message(ui: &Ui, rect: Rect, text: &str, font: FontId, colour: Color32) {
    let galley = lay_out(
        ui,
        rect,
        Align::Min,
        text,
        TextFormat::simple(font, colour),
        2,
    );
    let is_cut_short = galley.elided;
    let response = announce(ui, paint(ui, rect, Align2::LEFT_CENTER, galley), text);
    if is_cut_short {
        response.on_hover_text(text);
    }
}

/// Rings whatever has the keyboard, unless that is a field, which shows it itself.
pub fn focus_ring(context: &Context) {
    // A field that a tap has just opened would take the tap as one elsewhere, if it were read again.
    if context.text_edit_focused() {
        return;
    }
    let focused = context.memory(|memory| memory.focused());
    if let Some(response) = focused.and_then(|id| context.read_response(id)) {
        let (painter, edge) = (context.layer_painter(response.layer_id), (2.0, theme::TEXT));
        painter.rect_stroke(
            response.interact_rect,
            CONTROL_RADIUS,
            edge,
            StrokeKind::Outside,
        );
    }
}

/// A name in up to two lines, in smaller letters if that keeps its longest word whole.
pub fn name_tag(ui: &Ui, rect: Rect, align: Align, name: &str, font: FontId, colour: Color32) {
    let font = (name.split_whitespace()).fold(font, |font, word| fitted(ui, rect, word, font));
    place(ui, rect, align, name, TextFormat::simple(font, colour), 2);
}

/// The font, made smaller if that keeps `line` within `rect`, but never too small to read.
pub fn fitted(ui: &Ui, rect: Rect, line: &str, mut font: FontId) -> FontId {
    const SMALLEST: f32 = 8.0;
    let galley = (ui.painter()).layout_no_wrap(line.to_owned(), font.clone(), Color32::PLACEHOLDER);
    // In half points, so that few sizes of letters have to be drawn.
    let fitting = (2.0 * font.size * (rect.width() - 1.0) / galley.size().x.max(1.0)).floor() / 2.0;
    font.size = fitting.clamp(SMALLEST, font.size);
    font
}

/// Small, spaced capitals.
pub fn heading(ui: &Ui, rect: Rect, title: &str, colour: Color32) {
    let format = TextFormat {
        extra_letter_spacing: 1.1,
        ..TextFormat::simple(theme::bold(10.0), colour)
    };
    place(ui, rect, Align::Min, &title.to_uppercase(), format, 1);
}

fn place(ui: &Ui, rect: Rect, align: Align, text: &str, format: TextFormat, rows: usize) -> Rect {
    let galley = lay_out(ui, rect, align, text, format, rows);
    paint(ui, rect, Align2([align, Align::Center]), galley)
}

fn lay_out(
    ui: &Ui,
    rect: Rect,
    align: Align,
    text: &str,
    format: TextFormat,
    rows: usize,
) -> Arc<Galley> {
    let mut job = LayoutJob::single_section(text.to_owned(), format);
    job.halign = align;
    job.wrap = TextWrapping {
        max_width: rect.width(),
        max_rows: rows,
        break_anywhere: rows == 1,
        ..TextWrapping::default()
    };
    ui.painter().layout_job(job)
}

fn paint(ui: &Ui, rect: Rect, align: Align2, galley: Arc<Galley>) -> Rect {
    let bounds = align.align_size_within_rect(galley.size(), rect);
    (ui.painter()).galley(bounds.min - galley.rect.min.to_vec2(), galley, DIM);
    bounds
}

fn announce(ui: &Ui, rect: Rect, text: &str) -> Response {
    let id = ui.make_persistent_id((text, rect.left() as i32, rect.top() as i32));
    let response = ui.interact(rect, id, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
    response
}

/// Paints a card, and returns its inside.
pub fn card(ui: &Ui, rect: Rect) -> Rect {
    let edge = Stroke::new(1.0, LINE.gamma_multiply(0.6));
    ui.painter()
        .rect(rect, CARD_RADIUS, CARD, edge, StrokeKind::Inside);
    rect.shrink(PADDING)
}

/// Paints a card with a heading, and returns what is left of its inside.
pub fn titled_card(ui: &Ui, rect: Rect, title: &str) -> Rect {
    let mut inside = card(ui, rect);
    heading(ui, inside.cut_top(12.0, 6.0), title, DIM);
    inside
}

pub fn well(ui: &Ui, rect: Rect) {
    ui.painter().rect_filled(rect, CONTROL_RADIUS, WELL);
}

/// A level from 0 to 1, along the longer side.
pub fn meter(ui: &Ui, rect: Rect, level: f32, colour: Color32) {
    let colour = if level >= METER_HOT { RED } else { colour };
    progress_bar(ui, rect, level, colour);
}

/// Like a [`meter`], but it keeps its colour to the end.
pub fn progress_bar(ui: &Ui, rect: Rect, level: f32, colour: Color32) {
    let radius = rect.size().min_elem() / 2.0;
    ui.painter().rect_filled(rect, radius, WELL);
    let lit = if rect.width() > rect.height() {
        rect.with_max_x(rect.left() + level * rect.width())
    } else {
        rect.with_min_y(rect.bottom() - level * rect.height())
    };
    if level > 0.0 {
        ui.painter().rect_filled(lit, radius, colour);
    }
}
