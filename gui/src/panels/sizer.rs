//! Asking for another size of window, from a menu or by its corner.

use std::cell::Cell;

use egui::{CursorIcon, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::editor::{SIZE, ZOOM_RANGE};
use crate::theme::{FAINT, TEXT};
use crate::widgets::choice;

const MENU_PERCENTS: [u32; 8] = [60, 70, 80, 100, 125, 150, 175, 200];

/// The corner moves in steps, since every new size has its letters drawn afresh.
const STEPS_PER_ZOOM: f32 = 20.0;

/// The zoom itself follows the window, whose size the host has the last word on.
#[derive(Default)]
pub struct Sizer {
    pub wanted_zoom: Cell<Option<f32>>,
}

impl Sizer {
    pub fn show_menu(&self, ui: &Ui, rect: Rect) {
        let percent = (100.0 * ui.ctx().zoom_factor()).round() as u32;
        let name_of = |percent: &u32| format!("{percent} %");
        if let Some(percent) = choice(ui, rect, "Window size", percent, MENU_PERCENTS, name_of) {
            self.wanted_zoom.set(Some(percent as f32 / 100.0));
        }
    }

    pub fn show_grip(&self, ui: &Ui, window: Rect) {
        let rect = Rect::from_min_max(window.max - vec2(16.0, 16.0), window.max);
        let grip = ui.interact(rect, ui.make_persistent_id("corner"), Sense::DRAG);
        grip.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Window corner"));
        let ink = if grip.hovered() { TEXT } else { FAINT };
        for reach in [4.0, 9.0] {
            let ends =
                [vec2(reach, 0.0), vec2(0.0, reach)].map(|end| rect.max - vec2(2.0, 2.0) - end);
            ui.painter().line_segment(ends, (1.0, ink));
        }
        // Only a fresh position is in this frame's points: older ones were scaled by another zoom.
        let moved_to = ui.input(|input| {
            input.events.iter().rev().find_map(|event| match event {
                egui::Event::PointerMoved(to) => Some(*to),
                _ => None,
            })
        });
        if let Some(pointer) = moved_to.filter(|_| grip.dragged()) {
            let reach = (pointer - window.min).dot(SIZE) / (rect.center() - window.min).dot(SIZE);
            let zoom = (ui.ctx().zoom_factor() * reach * STEPS_PER_ZOOM).round() / STEPS_PER_ZOOM;
            let zoom = zoom.clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
            self.wanted_zoom.set(Some(zoom));
        }
        grip.on_hover_and_drag_cursor(CursorIcon::ResizeNwSe);
    }
}
