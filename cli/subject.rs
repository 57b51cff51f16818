//! A hit to measure: a recording, or one stroke on a model, a pad or a drum.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use batterhead_dsp::bare;
use batterhead_dsp::model::Model;
use batterhead_dsp::physical::{Document, TimedHit};
use batterhead_offline::recording::{RATE_HZ, Recording};
use clap::Args;
use serde::Serialize;

use crate::options;
use crate::text::printable;

/// Raised when a field of the JSON changes its meaning or goes.
const JSON_VERSION: u32 = 1;

/// What `analyze` and `compare` share.
#[derive(Args)]
pub struct Measuring {
    /// How hard to strike a model, a pad or a drum, from 0 to 1
    #[arg(long, default_value = "1", value_parser = options::parse_velocity, allow_negative_numbers = true)]
    pub velocity: f64,
    /// Print JSON instead of text
    #[arg(long)]
    pub json: bool,
}

pub struct Subject {
    /// As it was typed, but for characters that would act on a terminal or break an SVG file.
    pub name: String,
    pub recording: Recording,
    /// The document behind a physical drum.
    pub drum: Option<Document>,
}

impl Subject {
    /// Plays a model or a `.json` file, and reads any other file as audio.
    pub fn find(path: &Path, velocity: f64) -> Result<Self> {
        let text = path.to_string_lossy();
        let name = printable(&text);
        let is_audio = match path.extension() {
            Some(extension) => !extension.eq_ignore_ascii_case("json"),
            None => path.exists() && text.parse::<Model>().is_err(),
        };
        let (recording, drum) = if is_audio {
            (read_recording(path)?, None)
        } else {
            let heard = options::find_sound(path)?;
            let hit = TimedHit {
                sample: 0,
                velocity,
            };
            let samples = bare::play(&heard, RATE_HZ, &[hit], None)
                .with_context(|| name.clone())?
                .into_mono();
            let recording =
                Recording::from_samples(&samples, RATE_HZ).with_context(|| name.clone())?;
            (recording, heard.sound.exported())
        };
        Ok(Self {
            name,
            recording,
            drum,
        })
    }
}

/// Reads an audio file, and says what was left out of it or is wrong with it.
pub fn read_recording(path: &Path) -> Result<Recording> {
    let recording = Recording::read(path)?;
    for note in recording.notes() {
        eprintln!("note: {}: {note}", printable(&path.to_string_lossy()));
    }
    Ok(recording)
}

/// Prints the fields of a report, after the version of their format.
pub fn print_json(report: impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<T> {
        version: u32,
        #[serde(flatten)]
        report: T,
    }
    let version = JSON_VERSION;
    let text = serde_json::to_string_pretty(&Versioned { version, report })?;
    Ok(writeln!(io::stdout(), "{text}")?)
}
