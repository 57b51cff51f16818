//! What the user has done since the last frame, in egui's terms.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use baseview::dpi::PhysicalPosition;
use baseview::{
    DropData, DropEffect, EventStatus, MouseButton, MouseCursor, MouseEvent, ScrollDelta,
};
use egui::{
    Context, CursorIcon, DroppedFile, Event, HoveredFile, Modifiers, MouseWheelSource,
    MouseWheelUnit, PointerButton, Pos2, RawInput, TouchPhase, pos2, vec2,
};
use keyboard_types::KeyboardEvent;

use super::keys::{Keys, modifiers_of};
use crate::adapter::system::Recipient;

#[derive(Default)]
pub struct Input {
    pub keys: Keys,
    /// Its places are in pixels until they are taken, since the zoom may change before then.
    raw: RawInput,
    pointer: Pos2,
    modifiers: Modifiers,
}

impl Input {
    pub fn take(&mut self, pixels_per_point: f32) -> RawInput {
        let mut raw = self.raw.take();
        for event in &mut raw.events {
            if let Event::PointerMoved(pos) | Event::PointerButton { pos, .. } = event {
                *pos = *pos / pixels_per_point;
            }
        }
        raw
    }

    pub fn key(&mut self, stroke: &KeyboardEvent, context: &Context) -> Recipient {
        self.hold(stroke.modifiers);
        self.keys.take(stroke, context, &mut self.raw.events)
    }

    pub fn focus(&mut self, has_focus: bool) {
        self.hold(keyboard_types::Modifiers::empty());
        self.raw.events.push(Event::WindowFocused(has_focus));
    }

    pub fn mouse(&mut self, event: MouseEvent, context: &Context) -> EventStatus {
        match event {
            MouseEvent::CursorMoved {
                position,
                modifiers,
            } => {
                self.hold(modifiers);
                self.point_at(position);
            }
            MouseEvent::ButtonPressed { button, modifiers } => self.button(button, modifiers, true),
            MouseEvent::ButtonReleased { button, modifiers } => {
                self.button(button, modifiers, false);
            }
            MouseEvent::WheelScrolled { delta, modifiers } => self.wheel(delta, modifiers),
            // A drag goes on beyond the window's edge.
            MouseEvent::CursorLeft if !context.input(|input| input.pointer.any_down()) => {
                self.raw.events.push(Event::PointerGone);
            }
            MouseEvent::DragEntered { position, data, .. }
            | MouseEvent::DragMoved { position, data, .. } => {
                let DropData::Files(paths) = data else {
                    return EventStatus::Ignored;
                };
                self.point_at(position);
                self.raw.hovered_files =
                    Vec::from_iter(paths.into_iter().map(|path| HoveredFile {
                        path: Some(path),
                        ..HoveredFile::default()
                    }));
                return EventStatus::AcceptDrop(DropEffect::Copy);
            }
            MouseEvent::DragLeft => {
                self.raw.hovered_files.clear();
                self.raw.events.push(Event::PointerGone);
            }
            MouseEvent::DragDropped { position, data, .. } => {
                self.raw.hovered_files.clear();
                let DropData::Files(paths) = data else {
                    return EventStatus::Ignored;
                };
                self.point_at(position);
                for path in paths {
                    self.raw.dropped_files.push(Arc::new(Dropped(path)));
                }
                return EventStatus::AcceptDrop(DropEffect::Copy);
            }
            _ => {}
        }
        EventStatus::Captured
    }

    fn hold(&mut self, held: keyboard_types::Modifiers) {
        let modifiers = modifiers_of(held);
        if modifiers != self.modifiers {
            self.modifiers = modifiers;
            self.raw.events.push(Event::ModifiersChanged(modifiers));
        }
    }

    fn point_at(&mut self, position: PhysicalPosition<f64>) {
        self.pointer = pos2(position.x as f32, position.y as f32);
        self.raw.events.push(Event::PointerMoved(self.pointer));
    }

    fn button(&mut self, button: MouseButton, held: keyboard_types::Modifiers, pressed: bool) {
        self.hold(held);
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            _ => return,
        };
        self.raw.events.push(Event::PointerButton {
            pos: self.pointer,
            button,
            pressed,
            modifiers: self.modifiers,
        });
    }

    fn wheel(&mut self, delta: ScrollDelta, held: keyboard_types::Modifiers) {
        self.hold(held);
        let (unit, delta) = match delta {
            ScrollDelta::Lines { x, y } => (MouseWheelUnit::Line, vec2(x, y)),
            // Only macOS sends these, and its pixels are points.
            ScrollDelta::Pixels { x, y } => (MouseWheelUnit::Point, vec2(x, y)),
        };
        self.raw.events.push(Event::MouseWheel {
            unit,
            delta,
            modifiers: self.modifiers,
            phase: TouchPhase::Move,
            source: MouseWheelSource::Unknown,
        });
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Those that the editor shows.
pub fn cursor_for(icon: CursorIcon) -> MouseCursor {
    match icon {
        CursorIcon::Text => MouseCursor::Text,
        CursorIcon::Grab | CursorIcon::PointingHand => MouseCursor::Hand,
        CursorIcon::Grabbing => MouseCursor::HandGrabbing,
        CursorIcon::ResizeHorizontal => MouseCursor::EwResize,
        CursorIcon::ResizeVertical => MouseCursor::NsResize,
        CursorIcon::ResizeNwSe => MouseCursor::NwseResize,
        _ => MouseCursor::Default,
    }
}
