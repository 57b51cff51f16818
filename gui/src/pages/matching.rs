//! Matching a recording: the fit's controls, and the recording beside what came of it.

use egui::{Align, Rect, Ui};

use crate::dialog::Files;
use crate::layout::{Cut, GAP, PADDING, ROW};
use crate::listing::file_name;
use crate::matcher::{Candidates, Job, Match};
use crate::panels::nothing_here;
use crate::session::Session;
use crate::theme::{self, AMBER, DIM, FAINT, RED, TEXT};
use crate::widgets::{
    Button, SpectrogramView, card, heading, label, progress_bar, segments, text, well,
};

/// The bar of a ten-second fit gains one percent in this time.
const BAR_STEP_SECONDS: f32 = 0.1;

const NOTE_HEIGHT: f32 = 16.0;

const CANDIDATES: [(Candidates, &str); 3] = [
    (Candidates::Physical, "Physical drum"),
    (Candidates::PadsModel, "This pad's model"),
    (Candidates::EveryModel, "Best model"),
];

pub fn show(ui: &Ui, mut rect: Rect, session: &Session, files: &mut Files) {
    let controls = card(ui, rect.cut_top(30.0 + 2.0 * PADDING, GAP));
    match files.matcher.running() {
        None => show_choices(ui, controls, session, files),
        Some(job) => {
            if show_progress(ui, controls, job) {
                files.matcher.cancel();
            }
        }
    }
    match (files.matcher.running(), &files.matcher.last) {
        (Some(job), _) => compare(ui, rect, job, None),
        (None, Some(found)) => compare(ui, rect, &found.job, Some(found)),
        (None, None) => {
            let hint =
                "Choose a recording of one hit, and the pad becomes a drum that sounds like it.";
            nothing_here(ui, rect, hint);
        }
    }
}

fn show_choices(ui: &Ui, mut rect: Rect, session: &Session, files: &mut Files) {
    let button = Button::new("Match a recording…").lit(AMBER);
    let button = button.help("Fits the selected pad to a WAV, FLAC, AIFF, Ogg or MP3 file.");
    if button.clicked(ui, rect.cut_left(160.0, GAP)) {
        files.ask_to_match(session);
    }
    let candidates = &mut files.matcher.candidates;
    let chosen = segments(ui, rect.cut_right(390.0, GAP), *candidates, &CANDIDATES);
    *candidates = chosen.unwrap_or(*candidates);
    text(ui, rect, Align::Max, "Fit with", theme::regular(12.0), DIM);
}

/// Returns whether the user has had enough.
fn show_progress(ui: &Ui, mut rect: Rect, job: &Job) -> bool {
    ui.ctx().request_repaint_after_secs(BAR_STEP_SECONDS);
    let cancel = rect.cut_right(92.0, 2.0 * GAP);
    let share = job.progress.fraction();
    let words = format!("Matching pad {}: {:.0} %", job.pad + 1, 100.0 * share);
    let font = theme::bold(12.0);
    label(
        ui,
        rect.cut_left(160.0, GAP),
        Align::Min,
        &words,
        font,
        TEXT,
    );
    progress_bar(ui, rect.middle(6.0), share, AMBER);
    let button = Button::new("Cancel the match").caption("Cancel");
    button.clicked(ui, cancel)
}

fn compare(ui: &Ui, rect: Rect, job: &Job, found: Option<&Match>) {
    let mut inside = card(ui, rect);
    show_distances(ui, inside.cut_top(36.0, GAP), found);
    show_notes(ui, &mut inside, job, found);
    let [left, right] = inside.columns(GAP);
    let name = file_name(&job.path);
    let recorded = job.recorded.get().map(|recorded| &recorded.spectrogram);
    show_picture(ui, left, &format!("Recording: {name}"), recorded);
    let model = found.map_or("…", |found| found.sound.model().id());
    let title = format!("Pad {}: {model}", job.pad + 1);
    show_picture(ui, right, &title, found.map(|found| &found.spectrogram));
}

fn show_distances(ui: &Ui, rect: Rect, found: Option<&Match>) {
    let readings = found.map(|Match { distance, .. }| {
        [
            format!("{:.0}¢", distance.pitch_cents),
            format!("{:.1} dB", distance.bands_db),
            format!("{:.1} dB", distance.envelope_db),
            format!("{:.1} dB", distance.attack_balance_db),
        ]
    });
    let titles = ["Pitch", "Spectrum", "Envelope", "Attack"];
    for (index, mut cell) in rect.grid(titles.len(), 1, GAP).enumerate() {
        let title = format!("{} off by", titles[index]);
        heading(ui, cell.cut_top(12.0, 2.0), &title, DIM);
        let (value, ink) = (readings.as_ref()).map_or(("–", FAINT), |all| (&all[index], TEXT));
        label(ui, cell, Align::Min, value, theme::bold(17.0), ink);
    }
}

/// A line for a fit that is far off, and one for each thing that is amiss in the recording.
fn show_notes(ui: &Ui, rect: &mut Rect, job: &Job, found: Option<&Match>) {
    let verdict = found.and_then(|found| found.distance.far_off());
    let verdict = verdict.map(|verdict| (format!("The match is {verdict}."), RED));
    let notes = job.recorded.get().into_iter().flat_map(|it| &it.notes);
    let notes = notes.map(|note| (format!("Note: {note}."), AMBER));
    for (words, ink) in verdict.into_iter().chain(notes) {
        let line = rect.cut_top(NOTE_HEIGHT, 0.0);
        label(ui, line, Align::Min, &words, theme::regular(12.0), ink);
    }
}

fn show_picture(ui: &Ui, mut rect: Rect, title: &str, picture: Option<&SpectrogramView>) {
    let font = theme::bold(12.0);
    label(ui, rect.cut_top(ROW, 0.0), Align::Min, title, font, TEXT);
    well(ui, rect);
    if let Some(picture) = picture {
        picture.show(ui, rect);
    }
}
