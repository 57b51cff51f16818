//! What is to be exported as one-shots, and how.

use std::sync::Arc;

use batterhead_dsp::kit::{Kit, PAD_COUNT};
use batterhead_offline::one_shots::OneShots;
use batterhead_offline::wav::{Depth, Format};
use egui::{Rect, Ui};

use crate::layout::Cut;
use crate::widgets::choice;

pub struct Export {
    kit: Arc<Kit>,
    /// `None` for all of them.
    pub pad: Option<usize>,
    layers: u8,
    pub format: Format,
}

impl Export {
    pub fn new(kit: Arc<Kit>, pad: Option<usize>) -> Self {
        Self {
            kit,
            pad,
            layers: 4,
            format: Format {
                sample_rate_hz: 48_000,
                depth: Depth::Int24,
            },
        }
    }

    pub fn show_options(&mut self, ui: &Ui, rect: Rect) {
        let [layers, rate, depth] = rect.columns(4.0);
        let name_of = |layers: &u8| match layers {
            1 => "1 velocity layer".to_owned(),
            _ => format!("{layers} velocity layers"),
        };
        let options = [1, 2, 3, 4, 6, 8, 12, 16];
        let chosen = choice(ui, layers, "Velocity layers", self.layers, options, name_of);
        self.layers = chosen.unwrap_or(self.layers);

        let Format {
            sample_rate_hz: hz,
            depth: bits,
        } = &mut self.format;
        let name_of = |hz: &u32| format!("{} kHz", f64::from(*hz) / 1e3);
        *hz = choice(
            ui,
            rate,
            "Sample rate",
            *hz,
            [44_100, 48_000, 96_000],
            name_of,
        )
        .unwrap_or(*hz);
        let name_of = |bits: &Depth| match bits {
            Depth::Int16 => "16-bit".to_owned(),
            Depth::Int24 => "24-bit".to_owned(),
            Depth::Float32 => "32-bit float".to_owned(),
        };
        let options = [Depth::Int16, Depth::Int24, Depth::Float32];
        *bits = choice(ui, depth, "Bit depth", *bits, options, name_of).unwrap_or(*bits);
    }

    pub fn plan(&self) -> OneShots {
        let pads = self.pad.map_or(0..PAD_COUNT, |pad| pad..pad + 1);
        OneShots::plan(&self.kit, pads, self.layers)
    }
}
