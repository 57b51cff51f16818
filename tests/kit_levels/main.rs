//! Checks that every factory kit plays real performances at a healthy level.
//!
//! `cargo test --release --test kit_levels -- FOLDER`, where `FOLDER/groove` holds performances from the
//! Groove MIDI Dataset.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{Kit, NoteMap, factory};
use batterhead_offline::render::{Player, Setup};
use batterhead_offline::song::Song;

/// Loud enough to hear in a new project, and short of the soft ceiling.
const PEAK_DBFS: RangeInclusive<f32> = -12.0..=-0.5;

const RATE_HZ: f64 = 48_000.0;

fn main() -> Result<()> {
    let folder = env::args_os()
        .nth(1)
        .context("give the folder of MIDI files")?;
    let folder = PathBuf::from(folder).join("groove");
    let mut paths = fs::read_dir(&folder)
        .and_then(|entries| {
            entries
                .map(|entry| Ok(entry?.path()))
                .collect::<Result<Vec<_>, _>>()
        })
        .with_context(|| folder.display().to_string())?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "mid"));
    paths.sort();
    ensure!(!paths.is_empty(), "{} has no MIDI files", folder.display());
    let songs = paths
        .iter()
        .map(|path| Song::load(path))
        .collect::<Result<Vec<_>, _>>()?;

    let names = Vec::from_iter(paths.iter().filter_map(|path| path.file_name()));
    println!("Peaks in dBFS of {names:?}");
    let mut misses = 0;
    for known in factory::KITS {
        for map in [NoteMap::Gm, NoteMap::Roland] {
            let peaks = songs.iter().map(|song| peak_dbfs(song, known.kit(), map));
            let peaks = peaks.collect::<Result<Vec<_>>>()?;
            println!("{:<9} {:<6} {peaks:5.1?}", known.name, format!("{map:?}"));
            misses += peaks
                .iter()
                .filter(|peak| !PEAK_DBFS.contains(peak))
                .count();
        }
    }
    ensure!(misses == 0, "{misses} peaks are outside {PEAK_DBFS:?} dBFS");
    Ok(())
}

/// The peak before the ceiling.
fn peak_dbfs(song: &Song, kit: Kit, map: NoteMap) -> Result<f32> {
    let setup = Setup {
        settings: Settings {
            map,
            ..Settings::default()
        },
        sample_rate_hz: RATE_HZ,
        block: 1_024,
        buses: 1,
    };
    let end = song.events(RATE_HZ).last().map_or(0, |timed| timed.sample);
    let mut player = Player::new(kit, setup, song.events(RATE_HZ))?;
    while player.position() <= end || player.is_sounding() {
        player.next_block();
    }
    Ok(20.0 * player.take_peak().log10())
}
