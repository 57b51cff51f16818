//! Whole kits, the worst block and an idle instance, timed through the built CLAP library.
//!
//! `BATTERHEAD_SONG` names a MIDI file to play in place of the built-in groove.

mod playing;
mod ways;
mod worst_block;

use std::env;
use std::path::Path;

use anyhow::Result;
use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{Kit, factory};
use batterhead_host::{Action, Event, Instance, Library, Player, State, Variant, score};
use batterhead_measure::speed::{Report, Row, least_ns};
use batterhead_offline::song::Song;

const RATE_HZ: f64 = 48_000.0;
const BLOCK_FRAMES: usize = 64;
const RUNS: usize = 7;

/// The share of a core, in percent, that a machine kit may take for a human performance. The
/// `sampler` benchmark sets `acoustic` beside its target.
const MACHINE_KITS: [&str; 5] = ["tr808", "tr606", "tr909", "trap", "techno"];
const MACHINE_PERCENT: f64 = 0.6;

const WORST_BLOCK_MICROSECONDS: f64 = 450.0;

/// The kits that are also played in other ways.
const VARIED_KITS: [&str; 4] = ["studio", "acoustic", "tr909", "techno"];

fn main() -> Result<()> {
    let (title, song) = match env::var_os("BATTERHEAD_SONG") {
        Some(path) => {
            // Cargo runs a benchmark in its package's folder, and people type paths from the root.
            let path = Path::new("..").join(path);
            (
                path.file_name().unwrap_or_default().display().to_string(),
                Song::load(&path)?,
            )
        }
        None => ("the built-in groove".to_owned(), Song::groove()),
    };
    let events = score(&song, RATE_HZ);
    let library = Library::under_test()?;
    let report = Report::start("The CLAP plugin, at 48 kHz in blocks of 64");
    let print = |work: &str, unit, measured, target| {
        report.print(Row {
            work,
            unit,
            measured,
            target,
            baseline: None,
        });
    };

    for known in factory::KITS {
        let (name, kit) = (known.name, known.kit());
        let mut plugin = instance_of(&library, &kit)?;
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES)?;
        let frames = events.last().map_or(0, |last| last.frame) + 1;
        let percent = percent_of_core(&mut player, &events, frames, RATE_HZ)?;
        let target = MACHINE_KITS.contains(&name).then_some(MACHINE_PERCENT);
        print(&format!("`{name}`, {title}"), "%", percent, target);
        let worst = worst_block::microseconds(&mut plugin, &mut player, &kit);
        let work = format!("`{name}`, worst block");
        print(&work, "µs", worst, Some(WORST_BLOCK_MICROSECONDS));
    }

    for name in VARIED_KITS {
        let kit = factory::kit_named(name).expect("a factory kit");
        for way in &ways::ALL {
            let percent = way.percent_of_core(&library, &kit, &song)?;
            print(&format!("`{name}`, {}", way.name), "%", percent, None);
        }
    }

    for (variant, target) in [(Variant::Stereo, Some(0.02)), (Variant::Multi, None)] {
        let mut plugin = library.instantiate(variant)?;
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES)?;
        let idle = percent_of_core(&mut player, &[], 60 * RATE_HZ as usize, RATE_HZ)?;
        print(&format!("Idle, {variant:?}"), "%", idle, target);
    }
    let ready_ns = least_ns(RUNS, || drop(ready(&library)));
    print(
        "From creation to the first sound, and away",
        "ms",
        ready_ns / 1e6,
        Some(50.0),
    );

    // SAFETY: this is the entry that the framework exports.
    let linked = unsafe { Library::linked(&batterhead_plugin::clap_entry) }?;
    let heap = allocation_counter::measure(|| drop(ready(&linked)));
    print(
        "Heap that an instance reserves, touched or not",
        "MB",
        heap.bytes_max as f64 / 1e6,
        None,
    );
    Ok(())
}

fn ready(library: &Library) -> Instance {
    let mut plugin = library.instantiate(Variant::Stereo).unwrap();
    plugin
        .bounce(
            RATE_HZ,
            BLOCK_FRAMES,
            &[Action::note(48, 127).at(0)],
            BLOCK_FRAMES,
        )
        .unwrap();
    plugin
}

fn instance_of(library: &Library, kit: &Kit) -> Result<Instance> {
    let mut plugin = library.instantiate(Variant::Stereo)?;
    plugin.load(&State::new(kit, Settings::default())?)?;
    Ok(plugin)
}

fn percent_of_core(
    player: &mut Player,
    events: &[Event],
    frames: usize,
    rate_hz: f64,
) -> Result<f64> {
    let ns = playing::playing_ns(player, events, frames, RUNS)?;
    Ok(percent_of(ns, frames, rate_hz))
}

fn percent_of(ns: f64, frames: usize, rate_hz: f64) -> f64 {
    100.0 * ns / 1e9 / (frames as f64 / rate_hz)
}
