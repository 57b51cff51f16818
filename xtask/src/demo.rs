//! The first thing that a new user runs: the built plugin, heard through a real host.

use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use batterhead_dsp::groove::Groove;
use batterhead_dsp::kit::Kit;
use batterhead_host::{Library, Variant, score};
use batterhead_measure::level::peak;
use batterhead_offline::song::Song;

use crate::bundle::Format;
use crate::sound::{self, BLOCK_FRAMES, RATE_HZ, TAIL_FRAMES};

pub fn run(bundles: &Path) -> Result<()> {
    let library = Library::load(&Format::Clap.bundle_in(bundles))?;
    let notes = score(&Song::groove(), RATE_HZ);
    let frames = Groove::of(&Kit::default(), RATE_HZ).length as usize + TAIL_FRAMES;
    let mut plugin = library.instantiate(Variant::Stereo)?;
    let samples = sound::interleave(&plugin.bounce(RATE_HZ, BLOCK_FRAMES, &notes, frames)?[0]);
    let samples = sound::without_final_silence(&samples);
    ensure!(!samples.is_empty(), "the plugin was silent");

    let file = path::absolute("demo.wav")?;
    sound::write(&file, samples).with_context(|| format!("cannot write {}", file.display()))?;
    println!(
        "\nPlayed {} notes through the CLAP plugin into {} ({:.1} s, peak {:.1} dBFS).",
        notes.len(),
        file.display(),
        samples.len() as f64 / 2.0 / RATE_HZ,
        20.0 * peak(samples).log10(),
    );
    println!("\nThe plugins are:");
    for format in Format::ALL {
        println!("  {}", format.bundle_in(bundles).display());
    }
    println!("\n`cargo xtask install` puts them in your plugin folders.");
    Ok(())
}
