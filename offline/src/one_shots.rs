//! Pads as mono WAV files for a sampler: one for each different note and each velocity layer.

use std::iter;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use batterhead_dsp::engine::{CEILING_KNEE, Event, Settings};
use batterhead_dsp::json;
use batterhead_dsp::kit::{Kit, Note, Notes, Pad, Trigger};

use crate::error::{About, Error};
use crate::files::pad_file_stem;
use crate::render::{Player, Setup};
use crate::song::TimedEvent;
use crate::wav::{self, Format};

const HARDEST: u8 = 127;
const BLOCK_FRAMES: usize = 4096;

/// Each note is played on this key, since an articulation has none of its own.
const KEY: u8 = 60;

/// Hits are rendered this far down, clear of the engine's ceiling, and raised afterwards.
const RENDER_LEVEL_DB: f64 = -48.0;

/// An export, whose file names are known before anything is written.
#[derive(Clone, Debug)]
pub struct OneShots {
    kit: Kit,
    shots: Vec<Shot>,
}

#[derive(Clone, Debug)]
struct Shot {
    file_name: String,
    pad: usize,
    trigger: Trigger,
    velocity: u8,
}

impl OneShots {
    /// Plans the given pads, less the empty ones, in evenly spaced layers up to velocity 127.
    pub fn plan(kit: &Kit, pads: impl IntoIterator<Item = usize>, layers: u8) -> Self {
        let layers = u16::from(layers.clamp(1, HARDEST));
        let mut shots = Vec::new();
        for pad in pads {
            let triggers = kit.pads.get(pad).map_or_else(Vec::new, different_notes);
            for &trigger in &triggers {
                let mut stem = pad_file_stem(pad, &kit.pads[pad].name);
                if triggers.len() > 1 {
                    stem = format!("{stem} {}", trigger.note);
                }
                for layer in 1..=layers {
                    let velocity = (u16::from(HARDEST) * layer).div_ceil(layers) as u8;
                    shots.push(Shot {
                        file_name: format!("{stem} v{velocity:03}.wav"),
                        pad,
                        trigger,
                        velocity,
                    });
                }
            }
        }
        Self {
            kit: kit.clone(),
            shots,
        }
    }

    /// The files that [`Self::write`] makes or replaces.
    pub fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        let path = |shot: &Shot| folder.join(&shot.file_name);
        self.shots.iter().map(path).collect()
    }

    /// Writes every file, each with its whole tail, at its pad's level and whatever mute, solo, pan
    /// and master say. A pad that would clip is turned down, all its files alike.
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
            let mut hits = Vec::new();
            for shot in shots {
                hits.push(self.play(shot, format).about(folder)?);
                if after_hit().is_break() {
                    return Ok(());
                }
            }
            let peak = (hits.iter().flatten()).fold(0.0, |peak, sample| sample.abs().max(peak));
            let raise_db = self.kit.pads[shots[0].pad].level_db - RENDER_LEVEL_DB;
            let gain = (10_f64.powf(raise_db / 20.0) as f32).min(CEILING_KNEE / peak);
            for (shot, mut samples) in shots.iter().zip(hits) {
                samples.iter_mut().for_each(|sample| *sample *= gain);
                wav::write_mono(&folder.join(&shot.file_name), format, &samples)?;
            }
        }
        Ok(())
    }

    fn play(&self, shot: &Shot, format: Format) -> Result<Vec<f32>, json::Error> {
        let mut alone = Kit {
            macros_percent: self.kit.macros_percent,
            ..Kit::default()
        };
        alone.pads[shot.pad] = Pad {
            level_db: RENDER_LEVEL_DB,
            pan_percent: 0.0,
            variation_percent: 0.0,
            mute: false,
            notes: Notes::Single(vec![Trigger {
                note: Note::Key(KEY),
                ..shot.trigger
            }]),
            ..self.kit.pads[shot.pad].clone()
        };
        let setup = Setup {
            settings: Settings::default(),
            sample_rate_hz: format.sample_rate_hz.into(),
            block: BLOCK_FRAMES,
            buses: 1,
        };
        let hit = TimedEvent {
            sample: 0,
            event: Event::note(0, KEY, shot.velocity),
        };
        let mut player = Player::new(alone, setup, Box::new(iter::once(hit)))?;
        let mut samples = player.next_block()[0].left.clone();
        while player.is_sounding() {
            samples.extend(&player.next_block()[0].left);
        }
        while samples.pop_if(|sample| *sample == 0.0).is_some() {}
        Ok(samples)
    }
}

/// The first of a pad's notes for each sound that they make. A key range counts as its root.
fn different_notes(pad: &Pad) -> Vec<Trigger> {
    if pad.sound.is_none() {
        return Vec::new();
    }
    let mut triggers = vec![pad.own_trigger()];
    if let Notes::Single(all) = &pad.notes {
        let sound_of = |trigger: &Trigger| (trigger.offsets, trigger.semitones, trigger.level_db);
        for trigger in all {
            if triggers
                .iter()
                .all(|kept| sound_of(kept) != sound_of(trigger))
            {
                triggers.push(*trigger);
            }
        }
    }
    triggers
}
