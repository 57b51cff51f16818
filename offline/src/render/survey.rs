//! What a kit will make of a song, found before any audio is rendered.

use std::collections::{BTreeMap, BTreeSet};

use batterhead_dsp::engine::{Event, Settings};
use batterhead_dsp::kit::{Kit, PAD_COUNT};

use crate::song::Song;

/// A count of a song's notes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// Notes that a pad answers.
    pub played: u64,
    /// Notes that the channel filter keeps out.
    pub on_other_channels: u64,
    /// For each key that no pad answers, how often it comes.
    pub unanswered: BTreeMap<u8, u64>,
    /// The sample of the last note that is played.
    pub last_sample: u64,
    /// Which pads are played.
    pub pads: [bool; PAD_COUNT],
}

impl Survey {
    /// Counts the notes of a song.
    pub fn of(song: &Song, kit: &Kit, settings: Settings, sample_rate_hz: f64) -> Self {
        let notes = Vec::from_iter((0..=127).map(|key| kit.note_for(settings.map, key)));
        let mut survey = Self::default();
        let mut played = BTreeSet::new();
        for timed in song.events(sample_rate_hz) {
            let Event::NoteOn { key, .. } = timed.event else {
                continue;
            };
            match notes[usize::from(key)] {
                _ if !settings.admits(timed.event) => survey.on_other_channels += 1,
                None => *survey.unanswered.entry(key).or_default() += 1,
                Some(note) => {
                    played.insert(note);
                    survey.played += 1;
                    survey.last_sample = timed.sample;
                }
            }
        }
        survey.pads = kit
            .pads
            .each_ref()
            .map(|pad| played.iter().any(|&note| pad.trigger(note).is_some()));
        survey
    }
}
