//! How the instance reads MIDI: the note map, the channel and the hi-hat pedal.

use std::iter;

use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::NoteMap;
use egui::{Rect, Ui};

use crate::layout::{Cut, GAP};
use crate::session::Session;
use crate::theme::TEXT;
use crate::widgets::{Dial, WholeNumbers, choice, segments};

pub fn show(ui: &mut Ui, rect: Rect, session: &mut Session) {
    let now = session.remote().settings();
    let [map, channel, pedal] = rect.columns(GAP);
    let maps = [(NoteMap::Gm, "General MIDI"), (NoteMap::Roland, "Roland")];
    if let Some(map) = segments(ui, map, now.map, &maps) {
        session.edit_settings(|settings| settings.map = map);
    }
    let channels = iter::once(None).chain((0..16).map(Some));
    let name_of = |channel: &Option<u8>| {
        channel.map_or("All channels".to_owned(), |channel| {
            format!("Channel {}", channel + 1)
        })
    };
    if let Some(channel) = choice(ui, channel, "MIDI channel", now.channel, channels, name_of) {
        session.edit_settings(|settings| settings.channel = channel);
    }
    let dial = Dial {
        name: "Hi-hat closes at",
        label: "Hi-hat closes at",
        help: "The value of CC4 at which the pedal is fully closed.",
        scale: &WholeNumbers {
            range: 1..=127,
            default: Settings::default().pedal_closed,
            name_of: |value| value.to_string(),
        },
        value: now.pedal_closed.into(),
        colour: TEXT,
    };
    if let Some(value) = dial.bar(ui, pedal) {
        session.edit_settings(|settings| settings.pedal_closed = value as u8);
    }
}
