//! The parts of the window that are always in view.

mod header;
mod macro_strip;
mod notice;
mod pad_card;
mod pad_grid;
mod sizer;

use batterhead_dsp::kit::Control;
use egui::{Align, Rect, Ui};
pub use header::{brand, header, stepper};
pub use macro_strip::macros;
pub use notice::notice;
pub use pad_card::PadCard;
pub use pad_grid::pads;
pub use sizer::Sizer;

use crate::session::Session;
use crate::theme;
use crate::widgets::{Dial, card, label};

/// Shows a host parameter with one of a dial's faces, under the name that the host has for it.
pub fn parameter(
    session: &mut Session,
    control: Control,
    face: impl FnOnce(Dial<'_>) -> Option<f64>,
) {
    let kit = session.kit();
    let Some((knob, value)) = kit.knob(control).zip(kit.value(control)) else {
        return;
    };
    let colour = (control.pad()).map_or(theme::TEXT, |pad| theme::colour_of(&kit.pads[pad]));
    if let Some(wanted) = face(Dial::of(&knob, &control.name(), value, colour)) {
        session.turn(control, wanted);
    }
}

/// Like [`parameter`], on a card whose title its label need not repeat.
pub fn parameter_in(
    title: &str,
    session: &mut Session,
    control: Control,
    face: impl FnOnce(Dial<'_>) -> Option<f64>,
) {
    parameter(session, control, |dial| {
        let label = match dial.label.strip_prefix(title).map(str::trim) {
            Some("") => "Amount",
            Some(rest) => rest.trim_end_matches("uency"),
            None => dial.label,
        };
        face(Dial { label, ..dial })
    });
}

/// Fills a page that has nothing to show with the reason.
pub fn nothing_here(ui: &Ui, rect: Rect, reason: &str) {
    let inside = card(ui, rect);
    let font = theme::regular(14.0);
    label(ui, inside, Align::Center, reason, font, theme::DIM);
}
