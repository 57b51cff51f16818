//! The check that a performance is the same from the command line and from the plugin.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use batterhead_dsp::engine::{CEILING_KNEE, Settings};
use batterhead_dsp::kit::factory::{self, FactoryKit};
use batterhead_host::{Library, State, Variant, score};
use batterhead_measure::level::peak;
use batterhead_offline::song::Song;

use crate::bundle::{self, Format};
use crate::sound::{self, RATE_HZ, TAIL_FRAMES};
use crate::system::System;
use crate::tools;

/// The least, an odd one, a usual one and a very long one.
const BLOCK_SIZES: [usize; 4] = [1, 37, 64, 4096];

/// Plays a MIDI file on every factory kit.
pub fn check_file(products: &Path, file: &Path) -> Result<()> {
    check(products, Some(file), factory::KITS)
}

/// Plays the built-in groove on the default kit.
pub fn check_groove(products: &Path) -> Result<()> {
    check(products, None, &factory::KITS[..1])
}

fn check(products: &Path, file: Option<&Path>, kits: &[FactoryKit]) -> Result<()> {
    let mut song = file.map_or_else(|| Ok(Song::groove()), Song::load)?;
    song.keep_drum_parts();
    let events = score(&song, RATE_HZ);
    let frames = events.last().map_or(0, |last| last.frame) + TAIL_FRAMES;
    let settings = Settings::default();
    let library = Library::load(&Format::Clap.bundle_in(products))?;
    let mut plugin = library.instantiate(Variant::Stereo)?;

    for kit in kits {
        let (name, rendered) = (kit.name, render(products, file, kit.name)?);
        let peak = peak(&rendered);
        ensure!(
            peak <= CEILING_KNEE,
            "{name} reaches the ceiling, at {peak}"
        );
        plugin.load(&State::new(&kit.kit(), settings)?)?;
        for block in BLOCK_SIZES {
            let played = sound::interleave(&plugin.bounce(RATE_HZ, block, &events, frames)?[0]);
            let played = sound::without_final_silence(&played);
            if played != rendered {
                let equal = played.iter().zip(&rendered).take_while(|(a, b)| a == b);
                let frame = equal.count() / 2;
                bail!("{name} in blocks of {block} leaves the command line at frame {frame}");
            }
        }
        let peak_db = 20.0 * peak.log10();
        println!("{name}: the same samples in blocks of {BLOCK_SIZES:?}, peak {peak_db:.1} dBFS");
    }
    Ok(())
}

/// What the command line plays: a song, or else the groove.
pub fn render(products: &Path, song: Option<&Path>, kit: &str) -> Result<Vec<f32>> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("song.wav");
    let mut command = Command::new(bundle::command_line_in(products, System::HERE));
    command.args(["render", "--kit", kit, "-o"]);
    tools::run_quietly(command.arg(&file).args(song))?;
    sound::read(&file)
}
