//! The selected pad's channel: its pitch, its effects, and how long its notes last.

use batterhead_dsp::kit::Control;
use batterhead_dsp::kit::PadKnob::{self, *};
use egui::{Rect, Ui};

use super::scope;
use crate::layout::{Cut, GAP, PADDING};
use crate::panels::parameter_in;
use crate::preview::Preview;
use crate::session::Session;
use crate::widgets::titled_card;

const ROW_HEIGHT: f32 = 114.0;
const NOTES_WIDTH: f32 = 190.0;

/// The knobs of one stage, under its name.
struct Card {
    title: &'static str,
    knobs: &'static [PadKnob],
}

const fn card(title: &'static str, knobs: &'static [PadKnob]) -> Card {
    Card { title, knobs }
}

/// In the order of the signal.
const ROWS: [[Card; 3]; 2] = [
    [
        card("Voice", &[Pitch]),
        card(
            "Filter",
            &[
                FilterType,
                Cutoff,
                Resonance,
                FilterEnvelope,
                FilterDecay,
                FilterVelocity,
            ],
        ),
        card("Distortion", &[DistortionType, Distortion]),
    ],
    [
        card(
            "EQ",
            &[
                EqLow,
                EqLowFrequency,
                EqMid,
                EqMidFrequency,
                EqHigh,
                EqHighFrequency,
            ],
        ),
        card("Shape", &[ShapeAttack, ShapeSustain]),
        card("Send", &[Echo]),
    ],
];

const NOTES: Card = card("Notes", &[Gate, Release, Glide, Bend]);

pub fn show(ui: &mut Ui, mut rect: Rect, session: &mut Session, preview: Option<&Preview>) {
    for cards in ROWS.iter().rev() {
        let mut row = rect.cut_bottom(ROW_HEIGHT, GAP);
        let count: usize = cards.iter().map(|card| card.knobs.len()).sum();
        let margins = cards.len() as f32 * (2.0 * PADDING + GAP) - GAP;
        let knob_width = (row.width() - margins) / count as f32;
        for card in cards {
            let width = card.knobs.len() as f32 * knob_width + 2.0 * PADDING;
            let cell = row.cut_left(width.round().min(row.width()), GAP);
            card.show(ui, cell, 1, session);
        }
    }
    NOTES.show(ui, rect.cut_right(NOTES_WIDTH, GAP), 2, session);
    scope::show(ui, rect, session, preview);
}

impl Card {
    fn show(&self, ui: &mut Ui, rect: Rect, rows: usize, session: &mut Session) {
        let mut inside = titled_card(ui, rect, self.title);
        inside.max.y += 3.0;
        let pad = session.selected();
        for (&knob, cell) in
            (self.knobs.iter()).zip(inside.grid(self.knobs.len() / rows, rows, 0.0))
        {
            let cell = cell.middle(cell.height().min(ROW_HEIGHT - 2.0 * PADDING));
            parameter_in(
                self.title,
                session,
                Control::Channel { pad, knob },
                |dial| dial.rotary(ui, cell),
            );
        }
    }
}
