//! A few bars that show a kit off, written as a drum machine's steps.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::control::Control;
use super::note::HIGHEST_KEY;
use crate::json;

const TEMPOS_BPM: RangeInclusive<f64> = 20.0..=400.0;

/// Sixty-four bars.
const BEATS: RangeInclusive<usize> = 1..=256;
const MOST_LANES: usize = 128;
const MOST_SWEEPS: usize = 16;
const MOST_STEPS_IN_A_BEAT: usize = 16;

/// A slide holds its note this far into the next one, in quarter notes.
const OVERLAP_BEATS: f64 = 1.0 / 32.0;

/// A loop of notes and moving knobs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    /// In quarter notes a minute.
    pub tempo: f64,
    /// Its length, in quarter notes.
    pub beats: usize,
    /// Its notes.
    pub lanes: Vec<Lane>,
    /// Its automation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweeps: Vec<Sweep>,
}

/// What one key plays. A lane that is shorter than its pattern repeats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lane {
    /// A General MIDI key.
    pub note: u8,
    /// A word for each quarter note, which its characters share equally. A digit is a stroke at so
    /// many tenths of full velocity, `.` is a rest, `-` holds the note, and `~` holds it into the
    /// next step, for a slide. `|` may stand between bars.
    pub steps: String,
}

/// A control that moves while the pattern plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sweep {
    /// The id of a host parameter, such as `pad_3_cutoff`.
    pub control: String,
    /// The values that it passes through, in its knob's unit, evenly from the start to the end.
    pub values: Vec<f64>,
}

/// One note of a pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatternNote {
    /// When its key goes down, in quarter notes from the start.
    pub start_beats: f64,
    /// When it comes up.
    pub end_beats: f64,
    /// Its General MIDI key.
    pub key: u8,
    /// Its MIDI velocity, from 1 to 127.
    pub velocity: u8,
}

/// Four bars of kick, snare and hats that end in a tom fill. These keys mean the same in every map.
impl Default for Pattern {
    fn default() -> Self {
        #[rustfmt::skip]
        let lanes = [
            (36, "9..."),
            (38, ". 9... . 9... | . 9... . 9... | . 9... . 9..3 | . 9.57 . ."),
            (42, "7.3. 7.3. 7.3. 7.3. | 7.3. 7.3. 7.3. 7... | 7.3. 7.3. 7.3. 7.3. | 7.3. 7... . ."),
            (46, ". . . . | . . . ..6. | . . . . | . . . ."),
            (48, ". . . . | . . . . | . . . . | . . 97.. ."),
            (45, ". . . . | . . . . | . . . . | . . ..97 ."),
            (43, ". . . . | . . . . | . . . . | . . . 97.."),
            (41, ". . . . | . . . . | . . . . | . . . ..89"),
        ];
        let lane = |(note, steps): (u8, &str)| Lane {
            note,
            steps: steps.to_owned(),
        };
        Self {
            tempo: 118.0,
            beats: 16,
            lanes: lanes.map(lane).into(),
            sweeps: Vec::new(),
        }
    }
}

impl Pattern {
    /// The notes of one pass, lane by lane. None is held beyond the end.
    pub fn notes(&self) -> Vec<PatternNote> {
        let mut notes = Vec::<PatternNote>::new();
        for lane in &self.lanes {
            let mut is_held = false;
            for (beat, word) in lane.words().cycle().take(self.beats).enumerate() {
                let time_of = |step: usize| beat as f64 + step as f64 / word.len() as f64;
                for (step, sign) in word.chars().enumerate() {
                    if let Some(tenths) = sign.to_digit(10) {
                        notes.push(PatternNote {
                            start_beats: time_of(step),
                            end_beats: 0.0,
                            key: lane.note,
                            velocity: ((tenths * 127 + 5) / 10) as u8,
                        });
                    }
                    is_held = sign.is_ascii_digit() || is_held && sign != '.';
                    if let Some(note) = notes.last_mut().filter(|_| is_held) {
                        let overlap = if sign == '~' { OVERLAP_BEATS } else { 0.0 };
                        note.end_beats = (time_of(step + 1) + overlap).min(self.beats as f64);
                    }
                }
            }
        }
        notes
    }

    /// Whether it can be played. The sweeps' values are for the kit to check.
    pub(super) fn check(&self) -> Result<(), json::Error> {
        json::check_range(self.tempo, TEMPOS_BPM, "tempo")?;
        json::check_range(self.beats, BEATS, "beats")?;
        json::check_range(self.lanes.len(), 0..=MOST_LANES, "lanes: their number")?;
        json::check_range(self.sweeps.len(), 0..=MOST_SWEEPS, "sweeps: their number")?;
        for (index, lane) in self.lanes.iter().enumerate() {
            json::check_range(lane.note, 0..=HIGHEST_KEY, &format!("lanes[{index}].note"))?;
            let is_step = |sign| matches!(sign, '1'..='9' | '.' | '-' | '~');
            let is_wrong =
                |word: &&str| word.len() > MOST_STEPS_IN_A_BEAT || !word.chars().all(is_step);
            if let Some(word) = lane.words().find(is_wrong) {
                return Err(json::Error::field(
                    format!("lanes[{index}].steps"),
                    format!(
                        "{word:?} is not a beat of up to {MOST_STEPS_IN_A_BEAT} steps, each 1 to 9, \".\", \"-\" or \"~\""
                    ),
                ));
            }
        }
        Ok(())
    }
}

impl Lane {
    fn words(&self) -> impl Iterator<Item = &str> + Clone {
        let words = self
            .steps
            .split(|sign: char| sign.is_whitespace() || sign == '|');
        words.filter(|word| !word.is_empty())
    }
}

impl Sweep {
    /// What it moves, or why that cannot be swept.
    pub fn target(&self) -> Result<Control, json::Error> {
        let control: Control =
            (self.control.parse()).map_err(|it| json::Error::field("control", it))?;
        let cause =
            || json::Error::field("control", format!("{} cannot be automated", self.control));
        control.place().map(|_| control).ok_or_else(cause)
    }
}
