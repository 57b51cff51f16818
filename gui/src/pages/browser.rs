//! The factory's and the user's kits and drums. A click loads one.

use batterhead_dsp::kit::Preset;
use egui::{Align, Rect, Ui, vec2};

use super::head::Shell;
use crate::dialog::Files;
use crate::layout::{Cut, GAP, ROW, next_row, rows_in_view, scrolling};
use crate::library::{Entry, Origin, Shelf};
use crate::session::Session;
use crate::theme::{self, AMBER, DIM, FAINT, LINE, TEXT};
use crate::widgets::{Button, card, heading, list_item, list_row, text, well};

const DRUMS_WIDTH: f32 = 270.0;
const LINE_HEIGHT: f32 = 28.0;

pub fn show(ui: &mut Ui, mut rect: Rect, session: &mut Session, files: &mut Files) {
    let drums = rect.cut_right(DRUMS_WIDTH, GAP);
    show_shelf(ui, rect, Shelf::Kits, session, files);
    show_shelf(ui, drums, Shelf::Drums, session, files);
}

fn show_shelf(ui: &mut Ui, rect: Rect, shelf: Shelf, session: &mut Session, files: &mut Files) {
    let mut inside = card(ui, rect);
    let mut top = inside.cut_top(ROW, GAP);
    let name = format!("Open a {} file…", shelf.noun());
    if Button::new(&name)
        .caption("Open file…")
        .clicked(ui, top.cut_right(92.0, GAP))
    {
        files.ask_to_open(shelf);
    }
    text(ui, top, Align::Min, shelf.title(), theme::bold(14.0), TEXT);
    if shelf == Shelf::Drums {
        let place = format!("into pad {}", session.selected() + 1);
        text(ui, top, Align::Max, &place, theme::regular(11.0), DIM);
    }

    well(ui, inside);
    let (entries, current) = (
        files.library.entries(shelf),
        files.library.current(shelf, session),
    );
    let factory_count = entries.partition_point(|entry| matches!(entry.origin, Origin::Factory(_)));
    let mut clicked = None;
    scrolling(ui, inside.shrink(4.0), shelf.title(), |ui| {
        let line = |ui: &mut Ui| next_row(ui, LINE_HEIGHT).shrink2(vec2(9.0, 0.0));
        let title = line(ui);
        heading(ui, title, "Yours", FAINT);
        if factory_count == entries.len() {
            let (rect, hint) = (
                line(ui),
                format!("Save a {} and it appears here.", shelf.noun()),
            );
            text(ui, rect, Align::Min, &hint, theme::regular(12.0), FAINT);
        }
        for (row, rect) in rows_in_view(ui, entries.len() - factory_count, LINE_HEIGHT) {
            let place = factory_count + row;
            if list_row(
                ui,
                rect,
                None,
                &entries[place].name,
                "",
                current == Some(place),
            )
            .clicked()
            {
                clicked = Some(place);
            }
        }
        let title = line(ui);
        heading(ui, title, "Factory", FAINT);
        for (place, entry) in entries[..factory_count].iter().enumerate() {
            if show_factory_entry(ui, entry, current == Some(place)) {
                clicked = Some(place);
            }
        }
    });
    if let Some(place) = clicked {
        files.library.load(shelf, place, session);
    }
}

/// Returns whether it was clicked.
fn show_factory_entry(ui: &mut Ui, entry: &Entry, is_current: bool) -> bool {
    let Origin::Factory(Preset::Kit(kit)) = &entry.origin else {
        let row = next_row(ui, LINE_HEIGHT);
        return list_row(ui, row, None, &entry.name, &size_of_drum(entry), is_current).clicked();
    };
    let rect = next_row(ui, 52.0);
    let clicked = list_item(ui, rect, &entry.name, is_current).clicked();
    let mut inside = rect.shrink2(vec2(9.0, 8.0));
    let pads = inside.cut_left(inside.height(), 12.0).grid(4, 4, 2.0);
    for (pad, cell) in kit.pads.iter().zip(pads) {
        let fill = if pad.sound.is_some() {
            theme::colour_of(pad)
        } else {
            LINE
        };
        ui.painter()
            .rect_filled(cell, 1.5, fill.gamma_multiply(0.8));
    }
    let ink = if is_current { AMBER } else { TEXT };
    text(
        ui,
        inside.cut_top(19.0, 0.0),
        Align::Min,
        &entry.name,
        theme::bold(13.0),
        ink,
    );
    text(
        ui,
        inside,
        Align::Min,
        &kit.description,
        theme::regular(11.0),
        DIM,
    );
    clicked
}

fn size_of_drum(entry: &Entry) -> String {
    let Origin::Factory(Preset::Pad(pad)) = &entry.origin else {
        return String::new();
    };
    let shell = pad.sound.as_ref().and_then(Shell::of);
    shell.map(|shell| shell.to_string()).unwrap_or_default()
}
