//! Pads as WAV files for a sampler: one for each different note and each velocity layer.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use batterhead_dsp::bare::{self, Take};
use batterhead_dsp::engine::CEILING_KNEE;
use batterhead_dsp::json;
use batterhead_dsp::kit::{Answer, Heard, Kit, Moment, Pad, PadKnob};
use batterhead_dsp::physical::TimedHit;

use crate::error::{About, Error};
use crate::files::pad_file_stem;
use crate::signal::level::amplitude_of;
use crate::wav::{self, Format};

const HARDEST: u8 = 127;

/// An export, whose file names are known before anything is written.
#[derive(Clone, Debug)]
pub struct OneShots {
    shots: Vec<Shot>,
}

#[derive(Clone, Debug)]
struct Shot {
    file_name: String,
    pad: usize,
    heard: Heard,
    velocity: u8,
}

impl OneShots {
    /// Plans the given pads, less the empty ones, in evenly spaced layers up to velocity 127.
    pub fn plan(kit: &Kit, pads: impl IntoIterator<Item = usize>, layers: u8) -> Self {
        let layers = u16::from(layers.clamp(1, HARDEST));
        let mut shots = Vec::new();
        for pad in pads {
            let notes = kit.pads.get(pad).map_or_else(Vec::new, different_notes);
            for note in &notes {
                let mut stem = pad_file_stem(pad, &kit.pads[pad].name);
                if notes.len() > 1 {
                    stem = format!("{stem} {}", note.note);
                }
                for layer in 1..=layers {
                    let velocity = (u16::from(HARDEST) * layer).div_ceil(layers) as u8;
                    let moment = Moment {
                        velocity: f64::from(velocity) / f64::from(HARDEST),
                        ..Moment::STILL
                    };
                    shots.extend(kit.heard_at(pad, note, moment).map(|heard| Shot {
                        file_name: format!("{stem} v{velocity:03}.wav"),
                        pad,
                        heard,
                        velocity,
                    }));
                }
            }
        }
        Self { shots }
    }

    /// The files that [`Self::write`] makes or replaces.
    pub fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        let path = |shot: &Shot| folder.join(&shot.file_name);
        self.shots.iter().map(path).collect()
    }

    /// Writes every file, each with its whole tail, through its pad's channel and at its level. Mute,
    /// solo, pan and the kit's effects are left out. A pad that would clip is turned down, all its
    /// files alike.
    ///
    /// `after_hit` is called once for each file. If it breaks off, only whole pads have been written.
    pub fn write(
        &self,
        folder: &Path,
        format: Format,
        mut after_hit: impl FnMut() -> ControlFlow<()>,
    ) -> Result<(), Error> {
        std::fs::create_dir_all(folder).about(folder)?;
        for shots in self.shots.chunk_by(|a, b| a.pad == b.pad) {
            let mut takes = Vec::new();
            for shot in shots {
                takes.push(shot.play(format).about(folder)?);
                if after_hit().is_break() {
                    return Ok(());
                }
            }
            let peak = takes.iter().map(Take::peak).fold(0.0, f32::max);
            for (shot, mut take) in shots.iter().zip(takes) {
                take.scale((CEILING_KNEE / peak).min(1.0));
                wav::write_take(&folder.join(&shot.file_name), format, &take)?;
            }
        }
        Ok(())
    }
}

impl Shot {
    fn play(&self, format: Format) -> Result<Take, json::Error> {
        let channel = &self.heard.channel;
        let hit = TimedHit {
            sample: 0,
            velocity: channel.strength_of(f64::from(self.velocity) / f64::from(HARDEST)),
        };
        let mut take = bare::play(&self.heard, format.sample_rate_hz.into(), &[hit], None)?;
        take.scale(amplitude_of(channel[PadKnob::Level]) as f32);
        Ok(take)
    }
}

/// The first of a pad's notes for each sound that they make. A key range counts as its root.
fn different_notes(pad: &Pad) -> Vec<Answer<'_>> {
    let mut notes = vec![pad.own_trigger()];
    let singles = (0..pad.notes.len()).filter(|_| pad.keys.is_none());
    for note in singles.filter_map(|place| pad.note_at(place)) {
        if !notes.iter().any(|kept| kept.sounds_like(&note)) {
            notes.push(note);
        }
    }
    notes
}
