//! A recording beside the pad that was matched to it.

use batterhead_offline::analysis::Distance;
use batterhead_offline::matching::Matched;
use egui::{Align, Color32, Rect, Ui};

use crate::layout::{Cut, GAP, ROW};
use crate::listener::Listener;
use crate::listing::file_name;
use crate::matcher::PadMatch;
use crate::session::Session;
use crate::theme::{self, AMBER, DIM, RED, TEXT};
use crate::widgets::{Button, Icon, SpectrogramView, card, heading, label, well};

const NOTE_HEIGHT: f32 = 16.0;

pub const COMPARE_HELP: &str = "Plays the recording and then the result, equally loud.";

pub fn show(ui: &Ui, rect: Rect, found: &PadMatch, session: &mut Session, listener: &mut Listener) {
    let mut inside = card(ui, rect);
    let mut top = inside.cut_top(36.0, GAP);
    let take = &found.comparison.take;
    let button = Button::new("Compare").icon(Icon::Play).help(COMPARE_HELP);
    let button = button.switch(listener.is_comparing(take), AMBER);
    if button.clicked(ui, top.cut_right(110.0, GAP).middle(30.0)) {
        listener.toggle_comparison(found.comparison.clone(), session);
    }
    show_distances(ui, top, found);
    show_notes(ui, &mut inside, found);
    let [left, right] = inside.columns(GAP);
    let title = format!("Recording: {}", file_name(&take.path));
    show_picture(ui, left, &title, &found.recorded);
    let model = found.comparison.heard.sound.model().id();
    let title = format!("Result: {model} on {}", found.target);
    show_picture(ui, right, &title, &found.played);
}

/// How close a match is, in words and in their colour.
pub fn verdict(distance: &Distance) -> (String, Color32) {
    let words = distance.closeness();
    let ink = distance.far_off().map_or(TEXT, |_| RED);
    (words[..1].to_uppercase() + &words[1..], ink)
}

/// Such as `6 takes at 3 strengths`.
pub fn takes_text(matched: &Matched) -> String {
    match (matched.takes, matched.strengths) {
        (1, _) => "1 take".to_owned(),
        (takes, 1) => format!("{takes} takes"),
        (takes, strengths) => format!("{takes} takes at {strengths} strengths"),
    }
}

fn show_distances(ui: &Ui, mut rect: Rect, found: &PadMatch) {
    let show = |mut cell: Rect, title: &str, value: &str, ink| {
        heading(ui, cell.cut_top(12.0, 2.0), title, DIM);
        label(ui, cell, Align::Min, value, theme::bold(17.0), ink);
    };
    let distance = &found.distance;
    let (words, ink) = verdict(distance);
    show(rect.cut_left(190.0, GAP), "How close", &words, ink);
    let decibels = |db: f64| format!("{db:.1} dB");
    let pitch = found.comparison.heard.pitch_hz();
    let readings = [
        Some(("Tone off by", decibels(distance.bands_db))),
        Some(("Decay off by", decibels(distance.envelope_db))),
        Some(("Attack off by", decibels(distance.attack_balance_db))),
        pitch.map(|_| ("Pitch off by", format!("{:.0}¢", distance.pitch_cents))),
    ];
    let cells = rect.grid(readings.len(), 1, GAP);
    for ((title, value), cell) in readings.into_iter().flatten().zip(cells) {
        show(cell, title, &value, TEXT);
    }
}

/// What it was taken for, what is far off, and each thing that is amiss in the recording.
fn show_notes(ui: &Ui, rect: &mut Rect, found: &PadMatch) {
    let (matched, notes) = (&found.matched, &found.comparison.take.notes);
    let instrument = matched.guess.instrument.name();
    let heard = (
        format!("Heard as: {instrument}, {}.", takes_text(matched)),
        DIM,
    );
    let miss =
        (found.distance.far_off()).map(|it| (format!("The match is far off, by {it}."), RED));
    let notes = notes.iter().map(|note| (format!("Note: {note}."), AMBER));
    for (words, ink) in [heard].into_iter().chain(miss).chain(notes) {
        let line = rect.cut_top(NOTE_HEIGHT, 0.0);
        label(ui, line, Align::Min, &words, theme::regular(12.0), ink);
    }
}

fn show_picture(ui: &Ui, mut rect: Rect, title: &str, picture: &SpectrogramView) {
    let font = theme::bold(12.0);
    label(ui, rect.cut_top(ROW, 0.0), Align::Min, title, font, TEXT);
    well(ui, rect);
    picture.show(ui, rect);
}
