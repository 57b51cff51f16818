//! What became of a folder: what went where, how close it came, and what was left out.

use batterhead_offline::matching::folder::{LeftOut, Placed, Report};
use egui::{Align, Color32, Rect, Ui, vec2};

use super::matched_pad::{COMPARE_HELP, takes_text, verdict};
use crate::layout::{Cut, GAP, ROW, rows_in_view, scrolling};
use crate::listener::Listener;
use crate::matcher::Comparison;
use crate::session::Session;
use crate::theme::{self, AMBER, DIM, TEXT};
use crate::widgets::{Button, Icon, card, heading, label, message, well};

/// The titles and the widths, after a row's button.
const COLUMNS: [(&str, f32); 6] = [
    ("Pad", 30.0),
    ("Name", 120.0),
    ("Keys", 125.0),
    ("Model", 70.0),
    ("From", 135.0),
    ("How close", 195.0),
];

const BUTTON_WIDTH: f32 = 92.0;
const INSET: f32 = 4.0;

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    report: &Report,
    session: &mut Session,
    listener: &mut Listener,
) {
    let (
        mut inside,
        Report {
            kit,
            placed,
            left_out,
        },
    ) = (card(ui, rect), report);
    let summary = format!(
        "{}: {} matched, {} left out",
        kit.name,
        placed.len(),
        left_out.len()
    );
    label(
        ui,
        inside.cut_top(ROW, 0.0),
        Align::Min,
        &summary,
        theme::bold(14.0),
        TEXT,
    );
    let mut titles = inside.cut_top(16.0, 2.0);
    titles.cut_left(INSET + BUTTON_WIDTH, GAP);
    for (title, width) in COLUMNS {
        heading(ui, titles.cut_left(width, GAP), title, DIM);
    }
    well(ui, inside);
    scrolling(ui, inside.shrink(INSET), "matched kit", |ui| {
        for (row, rect) in rows_in_view(ui, placed.len() + left_out.len(), ROW) {
            match placed.get(row) {
                Some(placed) => show_placed(ui, rect, placed, session, listener),
                None => show_left_out(ui, rect, &left_out[row - placed.len()]),
            }
        }
    });
}

fn show_placed(
    ui: &Ui,
    mut rect: Rect,
    placed: &Placed,
    session: &mut Session,
    listener: &mut Listener,
) {
    let Placed { pad, keys, matched } = placed;
    let Some(hardest) = matched.fitted.first() else {
        return;
    };
    let name = format!("Compare {}", hardest.take.label());
    let button = Button::new(&name)
        .caption("Compare")
        .icon(Icon::Play)
        .help(COMPARE_HELP);
    let button = button.switch(listener.is_comparing(&hardest.take), AMBER);
    if button.clicked(ui, rect.cut_left(BUTTON_WIDTH, GAP).shrink2(vec2(0.0, 1.0)))
        && let Some(comparison) = Comparison::of(matched)
    {
        listener.toggle_comparison(comparison, session);
    }
    let keys = match &keys[..] {
        [] => "by the pedal".to_owned(),
        keys => Vec::from_iter(keys.iter().map(u8::to_string)).join(", "),
    };
    let model = matched.pad.sound.as_ref().map_or("", |it| it.model().id());
    let (closeness, ink) = verdict(&hardest.distance);
    let why = (hardest.distance.far_off()).map_or_else(String::new, |miss| format!(", by {miss}"));
    let cells: [(String, Color32); COLUMNS.len()] = [
        ((pad + 1).to_string(), DIM),
        (matched.pad.name.clone(), TEXT),
        (keys, TEXT),
        (model.to_owned(), DIM),
        (takes_text(matched), DIM),
        (closeness + &why, ink),
    ];
    for ((words, ink), (_, width)) in cells.into_iter().zip(COLUMNS) {
        let cell = rect.cut_left(width, GAP);
        label(ui, cell, Align::Min, &words, theme::regular(12.0), ink);
    }
}

fn show_left_out(ui: &Ui, mut rect: Rect, LeftOut { path, reason }: &LeftOut) {
    rect.cut_left(BUTTON_WIDTH, GAP);
    let words = format!("Left out {}: {reason}", path.display());
    message(ui, rect, &words, theme::regular(11.5), AMBER);
}
