//! What a dial looks like: a rotary knob, a fader, a bar or a point of a curve.

use std::f32::consts::PI;

use egui::{Align, Color32, Mesh, Pos2, Rangef, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};

use super::dial::Grip;
use super::paint::fitted;
use super::{Dial, Icon, meter, text, well};
use crate::layout::Cut;
use crate::theme::{self, CONTROL_RADIUS, DIM, HOVERED, LINE, RAISED, TEXT, WELL};

/// A knob turns through three quarters of a circle.
const SWEEP_RAD: f32 = 1.5 * PI;

/// Dragging this far up, or right, takes a knob or a bar from end to end.
const FULL_DRAG_POINTS: f32 = 220.0;

const LINE_HEIGHT: f32 = 15.0;
const CAPTION_HEIGHT: f32 = 12.0;

const CAP_TOP: Color32 = Color32::from_rgb(78, 82, 94);
const CAP_BOTTOM: Color32 = Color32::from_rgb(33, 35, 42);

impl Dial<'_> {
    /// A knob, under its label if it has one, and over its value.
    pub fn rotary(&self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        let mut face = rect;
        let label_height = if self.label.is_empty() {
            0.0
        } else {
            LINE_HEIGHT
        };
        let caption_height = if self.caption.is_empty() {
            0.0
        } else {
            CAPTION_HEIGHT
        };
        let label = face.cut_top(label_height, 1.0 + caption_height);
        let readout = face.cut_bottom(LINE_HEIGHT, -2.0);
        self.knob_with_text(ui, rect, [face, label, readout], Align::Center)
    }

    /// A knob, with its label and value at its right.
    pub fn rotary_beside_text(&self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        let mut words = rect;
        let face = words.cut_left(rect.height(), 6.0);
        let mut readout = words.middle(2.0 * LINE_HEIGHT + 2.0);
        let label = readout.cut_top(LINE_HEIGHT, 2.0);
        self.knob_with_text(ui, rect, [face, label, readout], Align::Min)
    }

    /// A fader beside a meter that stands at `level`, over its value.
    pub fn fader(&self, ui: &mut Ui, rect: Rect, level: f32) -> Option<f64> {
        const CAP: Vec2 = vec2(22.0, 14.0);
        let mut face = rect;
        let readout = face.cut_bottom(LINE_HEIGHT, 4.0);
        let track = face.shrink2(vec2(0.0, CAP.y / 2.0));
        let grip = Grip {
            rect,
            readout,
            travel_per_point: vec2(0.0, -1.0 / track.height()),
            takes_wheel: true,
        };
        self.operate(ui, &grip, |ui, in_use| {
            let (painter, x) = (ui.painter(), track.center().x - 4.0);
            let y_at = |position: f64| track.bottom() - position as f32 * track.height();
            let upright =
                |x, width| Rect::from_x_y_ranges(Rangef::point(x).expand(width), track.y_range());
            let unity_y = y_at(self.scale.position_of(self.scale.default_value()));
            painter.hline(Rangef::point(x).expand(9.0), unity_y, (1.0, HOVERED));
            painter.rect_filled(upright(x, 2.0), 2.0, WELL);
            meter(ui, upright(x + 18.0, 2.0), level, self.colour);
            let cap = Rect::from_center_size(pos2(x, y_at(self.position().into())), CAP);
            let below = upright(x, 1.0).with_min_y(cap.center().y);
            painter.rect_filled(below, 1.0, self.colour.gamma_multiply(0.55));
            painter.rect_filled(cap.translate(vec2(0.0, 2.0)), 3.0, WELL);
            let lift = if in_use { 0.15 } else { 0.0 };
            painter.rect_filled(cap, 3.0, CAP_TOP.lerp_to_gamma(TEXT, lift));
            painter.hline(cap.x_range().shrink(4.0), cap.center().y, (2.0, TEXT));
            self.paint_badge(ui, face.center_top() + vec2(0.0, 2.0));
            self.paint_value(ui, readout, Align::Center, in_use);
        })
    }

    /// A row with its label at the left, its value at the right, and a line as long as the value.
    pub fn bar(&self, ui: &mut Ui, rect: Rect) -> Option<f64> {
        let mut label = rect.shrink2(vec2(8.0, 3.0));
        let readout = label.cut_right((0.4 * rect.width()).min(92.0), 2.0);
        let grip = Grip {
            rect,
            readout,
            travel_per_point: vec2(1.0 / FULL_DRAG_POINTS, 0.0),
            takes_wheel: false,
        };
        self.operate(ui, &grip, |ui, in_use| {
            well(ui, rect);
            let x_at = |position: f32| rect.left() + position * rect.width();
            let ends = Rangef::new(x_at(self.origin()), x_at(self.position())).as_positive();
            let filled = Rect::from_x_y_ranges(ends, rect.y_range());
            let tint = self.colour.gamma_multiply(if in_use { 0.26 } else { 0.15 });
            let painter = ui.painter().with_clip_rect(filled);
            painter.rect_filled(rect, CONTROL_RADIUS, tint);
            let foot = painter.with_clip_rect(filled.with_min_y(rect.bottom() - 2.0));
            foot.rect_filled(rect, CONTROL_RADIUS, self.colour.gamma_multiply(0.7));
            let font = fitted(ui, label, self.label, theme::regular(11.5));
            text(ui, label, Align::Min, self.label, font, DIM);
            self.paint_value(ui, readout, Align::Max, in_use);
        })
    }

    /// A point of a curve, which runs along the [`point_track`] of its column, over its value.
    pub fn point(&self, ui: &mut Ui, column: Rect) -> Option<f64> {
        let track = point_track(column);
        let grip = Grip {
            rect: column,
            readout: column.with_min_y(column.bottom() - LINE_HEIGHT - 2.0),
            travel_per_point: vec2(0.0, -1.0 / track.height()),
            takes_wheel: false,
        };
        self.operate(ui, &grip, |ui, in_use| {
            let centre = track.center_bottom() - vec2(0.0, self.position() * track.height());
            let radius = if in_use { 6.0 } else { 4.0 };
            ui.painter()
                .circle(centre, radius, WELL, (2.0, self.colour));
            self.paint_value(ui, grip.readout, Align::Center, in_use);
        })
    }

    fn position(&self) -> f32 {
        (self.scale.position_of(self.value) as f32).clamp(0.0, 1.0)
    }

    /// Where the coloured part starts: in the middle of a range that runs either way from zero.
    fn origin(&self) -> f32 {
        let is_bipolar = self.scale.value_at(0.0) == -self.scale.value_at(1.0);
        if is_bipolar { 0.5 } else { 0.0 }
    }

    fn knob_with_text(
        &self,
        ui: &mut Ui,
        rect: Rect,
        [face, label, readout]: [Rect; 3],
        align: Align,
    ) -> Option<f64> {
        let grip = Grip {
            rect,
            readout,
            travel_per_point: vec2(0.0, -1.0 / FULL_DRAG_POINTS),
            takes_wheel: true,
        };
        self.operate(ui, &grip, |ui, in_use| {
            let (capitals, ink) = (self.label.to_uppercase(), if in_use { TEXT } else { DIM });
            text(ui, label, align, &capitals, theme::bold(10.0), ink);
            if !self.caption.is_empty() {
                let under = label
                    .translate(vec2(0.0, CAPTION_HEIGHT))
                    .expand2(vec2(2.0, 0.0));
                text(ui, under, align, self.caption, theme::regular(10.0), ink);
            }
            self.paint_knob(ui, face.center(), face.size().min_elem() / 2.0, in_use);
            self.paint_value(ui, readout, align, in_use);
        })
    }

    fn paint_value(&self, ui: &Ui, rect: Rect, align: Align, in_use: bool) {
        let ink = if in_use { self.colour } else { TEXT };
        let shown = self.scale.format(self.value);
        text(ui, rect, align, &shown, theme::regular(11.0), ink);
    }

    fn paint_badge(&self, ui: &Ui, centre: Pos2) {
        if !self.badge.is_empty() {
            let tag =
                Rect::from_center_size(centre, vec2(8.0 + 6.0 * self.badge.len() as f32, 11.0));
            ui.painter().rect_filled(tag, 3.0, self.colour);
            text(ui, tag, Align::Center, self.badge, theme::bold(8.5), WELL);
        }
    }

    fn paint_knob(&self, ui: &Ui, centre: Pos2, radius: f32, in_use: bool) {
        let painter = ui.painter();
        let towards = |position: f32| Vec2::angled((position - 0.5) * SWEEP_RAD - PI / 2.0);
        let width = (radius * 0.13).clamp(2.5, 4.0);
        let arc = |from: f32, to: f32, colour| {
            let steps = ((to - from).abs() * (radius + 8.0)).ceil().max(1.0);
            let points = (0..=steps as usize).map(|step| {
                centre + towards(from + (to - from) * step as f32 / steps) * (radius - width / 2.0)
            });
            Shape::line(points.collect(), Stroke::new(width, colour))
        };
        painter.add(arc(0.0, 1.0, LINE.lerp_to_gamma(HOVERED, 0.4)));
        if (self.position() - self.origin()).abs() > 1e-3 {
            painter.add(arc(self.origin(), self.position(), self.colour));
        }
        let cap = radius - 2.1 * width;
        painter.circle_filled(centre + vec2(0.0, 1.5), cap + 1.0, WELL);
        let top = CAP_TOP.lerp_to_gamma(TEXT, if in_use { 0.12 } else { 0.0 });
        painter.add(shaded_disc(centre, cap, top, CAP_BOTTOM));
        painter.circle_stroke(centre, cap - 0.5, (1.0, RAISED.lerp_to_gamma(top, 0.45)));
        let pointer = [0.35, 0.88].map(|reach| centre + towards(self.position()) * cap * reach);
        painter.line_segment(pointer, (width * 0.7, TEXT));
        if let Some(heard) = self.heard {
            let along = towards(self.scale.position_of(heard) as f32) * (radius - width / 2.0);
            painter.circle(centre + along, 3.0, TEXT, (1.0, WELL));
        }
        self.paint_badge(ui, centre + vec2(0.0, 0.62 * radius));
        if self.is_locked {
            painter.circle_filled(centre, 7.0, CAP_BOTTOM);
            Icon::Lock.paint(ui, Rect::from_pos(centre), self.colour);
        }
    }
}

/// The part of a curve's rectangle in which its points move.
pub fn point_track(rect: Rect) -> Rect {
    rect.with_max_y(rect.bottom() - LINE_HEIGHT)
        .shrink2(vec2(0.0, 8.0))
}

/// A disc that is lit from above.
fn shaded_disc(centre: Pos2, radius: f32, top: Color32, bottom: Color32) -> Mesh {
    const CORNERS: u32 = 24;
    let mut mesh = Mesh::default();
    for corner in 0..CORNERS {
        let out = Vec2::angled(2.0 * PI * corner as f32 / CORNERS as f32);
        let colour = top.lerp_to_gamma(bottom, 0.5 + out.y / 2.0);
        mesh.colored_vertex(centre + out * radius, colour);
        if corner >= 2 {
            mesh.add_triangle(0, corner - 1, corner);
        }
    }
    mesh
}
