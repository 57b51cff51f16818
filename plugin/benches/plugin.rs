//! Whole kits, the worst block and an idle instance, timed through the built CLAP library.
//!
//! `BATTERHEAD_SONG` names a MIDI file to play in place of the built-in groove.

use std::env;
use std::path::Path;

use anyhow::Result;
use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{Control, Kit, PAD_COUNT, Positions, factory};
use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;
use batterhead_host::{Action, Event, Instance, Library, Player, State, Variant, score};
use batterhead_measure::speed::{Report, Row, least_ns};
use batterhead_offline::song::Song;

const RATE_HZ: f64 = 48_000.0;
const BLOCK_FRAMES: usize = 64;
const BLOCK_MICROSECONDS: f64 = BLOCK_FRAMES as f64 / RATE_HZ * 1e6;
const RUNS: usize = 7;

/// The share of a core, in percent, that a kit may take for a human performance.
const KIT_TARGETS: [(&str, f64); 7] = [
    ("tr808", 0.6),
    ("tr606", 0.6),
    ("tr909", 0.6),
    ("trap", 0.6),
    ("techno", 0.6),
    ("studio", 1.5),
    ("acoustic", 3.0),
];

/// Other ways to play the opening of the song.
struct Way {
    name: &'static str,
    rate_hz: f64,
    block_frames: usize,
    tempo: f64,
}

const fn way(name: &'static str, rate_hz: f64, block_frames: usize, tempo: f64) -> Way {
    Way {
        name,
        rate_hz,
        block_frames,
        tempo,
    }
}

const WAYS: [Way; 8] = [
    way("as above", RATE_HZ, BLOCK_FRAMES, 1.0),
    way("44.1 kHz", 44_100.0, BLOCK_FRAMES, 1.0),
    way("96 kHz", 96_000.0, BLOCK_FRAMES, 1.0),
    way("192 kHz", 192_000.0, BLOCK_FRAMES, 1.0),
    way("blocks of 1", RATE_HZ, 1, 1.0),
    way("blocks of 16", RATE_HZ, 16, 1.0),
    way("blocks of 4,096", RATE_HZ, 4096, 1.0),
    way("ten times the tempo", RATE_HZ, BLOCK_FRAMES, 10.0),
];
const OPENING_SECONDS: f64 = 5.0;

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
        let mut plugin = library.instantiate(Variant::Stereo)?;
        plugin.load(&State::new(&kit, Settings::default())?)?;
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES)?;
        let frames = events.last().map_or(0, |last| last.frame) + 1;
        let target = KIT_TARGETS
            .iter()
            .find(|(kit, _)| *kit == name)
            .map(|&(_, percent)| percent);
        print(
            &format!("`{name}`, {title}"),
            "%",
            percent_of_core(&mut player, &events, frames),
            target,
        );
        let worst = worst_block_microseconds(&mut plugin, &mut player, &kit);
        print(
            &format!("`{name}`, worst block"),
            "µs",
            worst,
            Some(BLOCK_MICROSECONDS / 2.0),
        );
    }

    for known in factory::KITS
        .iter()
        .filter(|known| KIT_TARGETS.iter().any(|(kit, _)| *kit == known.name))
    {
        for way in &WAYS {
            let mut plugin = library.instantiate(Variant::Stereo)?;
            plugin.load(&State::new(&known.kit(), Settings::default())?)?;
            let mut player = plugin.activate(way.rate_hz, way.block_frames)?;
            let frames = (OPENING_SECONDS * way.rate_hz) as usize;
            let mut events = score(&song, way.rate_hz / way.tempo);
            events.retain(|event| event.frame < frames);
            let percent = percent_of_core(&mut player, &events, frames) * way.rate_hz / RATE_HZ;
            print(
                &format!("`{}`, {}", known.name, way.name),
                "%",
                percent,
                None,
            );
        }
    }

    for (variant, target) in [(Variant::Stereo, Some(0.02)), (Variant::Multi, None)] {
        let mut plugin = library.instantiate(variant)?;
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES)?;
        let idle = percent_of_core(&mut player, &[], 60 * RATE_HZ as usize);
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

fn percent_of_core(player: &mut Player, events: &[Event], frames: usize) -> f64 {
    let ns = least_ns(RUNS, || {
        player.reset();
        player.play(events, frames, |_, _| ()).unwrap();
    });
    100.0 * ns / 1e9 / (frames as f64 / RATE_HZ)
}

/// Strikes every pad at once, four of them retuned, over the tails of the last such hit. The
/// dearest block need not be the first, so this takes the worst of those that follow.
fn worst_block_microseconds(plugin: &mut Instance, player: &mut Player, kit: &Kit) -> f64 {
    const FOLLOWED_BLOCKS: usize = 200;
    /// A run is short, so many are needed to find a quiet moment on a busy machine.
    const STRIKES: usize = 50;
    let model = |pad: usize| kit.pads[pad].sound.as_ref().map(|sound| sound.model());
    let mut pads = Vec::from_iter((0..PAD_COUNT).filter(|&pad| model(pad).is_some()));
    // Physical drums cost the most to retune.
    pads.sort_by_key(|&pad| model(pad) != Some(Model::Physical));
    let key = |&pad: &usize| kit.pads[pad].own_trigger().note.general_midi_key();
    let notes = Vec::from_iter(pads.iter().map(|pad| Action::note(key(pad), 127).at(0)));
    let tunes = pads.iter().take(4).map(|&pad| Control::Pad {
        pad,
        role: Role::Tune,
    });
    let tunes = Vec::from_iter(tunes.map(|control| (plugin.id_of(control), kit.position(control))));

    let mut least = [f64::INFINITY; FOLLOWED_BLOCKS];
    player.reset();
    for run in 0..=STRIKES {
        let retune = |&(parameter, own): &(_, f32)| {
            let value = (f64::from(own) - 0.002 * (run % 15) as f64).abs();
            Action::Set { parameter, value }.at(0)
        };
        let mut events = Vec::from_iter(tunes.iter().map(retune).chain(notes.iter().copied()));
        for block in &mut least {
            let ns = least_ns(1, || {
                _ = player.process(BLOCK_FRAMES, events.drain(..)).unwrap()
            });
            // The first run only sets the pads ringing.
            if run > 0 {
                *block = block.min(ns);
            }
        }
    }
    least.into_iter().fold(0.0, f64::max) / 1e3
}
