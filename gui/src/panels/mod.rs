//! The parts of the window that are always in view.

mod header;
mod macro_strip;
mod notice;
mod pad_card;
mod pad_grid;
mod sizer;

use batterhead_dsp::kit::{Control, Kit, Pad};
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
    let colour = match control {
        Control::Pad { pad, .. } => theme::colour_of(&kit.pads[pad]),
        Control::Master | Control::Macro(_) => theme::TEXT,
    };
    if let Some(wanted) = face(Dial::of(knob, &control.name(), value, colour)) {
        session.turn(control, wanted);
    }
}

/// Whether a pad is muted, or another is soloed.
pub fn is_silenced(kit: &Kit, pad: usize) -> bool {
    let pad = &kit.pads[pad];
    let is_soloed = |other: &Pad| other.solo && other.sound.is_some();
    pad.mute || (!pad.solo && kit.pads.iter().any(is_soloed))
}

/// Fills a page that has nothing to show with the reason.
pub fn nothing_here(ui: &Ui, rect: Rect, reason: &str) {
    let inside = card(ui, rect);
    let font = theme::regular(14.0);
    label(ui, inside, Align::Center, reason, font, theme::DIM);
}
