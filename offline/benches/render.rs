//! The engine without a host, and exports to disk.
//!
//! `cargo bench -p batterhead-offline -- [SONG.mid]` plays that song, or else the built-in groove.

use std::env;
use std::hint::black_box;
use std::path::PathBuf;

use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{Kit, factory};
use batterhead_measure::speed::{Report, Row, least_ns};
use batterhead_offline::render::{Export, Player, Setup};
use batterhead_offline::song::Song;
use batterhead_offline::wav::{Depth, Format};

const FORMAT: Format = Format {
    sample_rate_hz: 48_000,
    depth: Depth::Float32,
};
const RATE_HZ: f64 = FORMAT.sample_rate_hz as f64;
const RUNS: usize = 5;

fn main() {
    let path = env::args_os()
        .skip(1)
        .find(|argument| argument != "--bench")
        .map(PathBuf::from);
    let song = path.map_or_else(Song::groove, |path| Song::load(&path).unwrap());
    let frames = song.events(RATE_HZ).last().unwrap().sample;
    let report = Report::start("Engine and export");
    let print = |work: &str, nanoseconds: f64| {
        let measured = 100.0 * nanoseconds * 1e-9 * RATE_HZ / frames as f64;
        report.print(Row {
            work,
            unit: "% of a core",
            measured,
            target: None,
            baseline: None,
        });
    };

    print(
        "Every note on an empty kit, 64-sample blocks",
        play_ns(&song, &Kit::default(), frames),
    );
    for known in factory::KITS {
        print(
            &format!("`{}`, 64-sample blocks", known.name),
            play_ns(&song, &known.kit(), frames),
        );
    }

    let scratch = tempfile::tempdir().unwrap();
    let (kit, mix) = (factory::default_kit(), scratch.path().join("mix.wav"));
    for (work, stems) in [
        ("The default kit to a WAV file", None),
        ("The same, with stems", Some(scratch.path())),
    ] {
        let export = Export {
            song: &song,
            kit: &kit,
            settings: Settings::default(),
            format: FORMAT,
            block: 512,
            mix: &mix,
            stems,
        };
        print(
            work,
            least_ns(RUNS, || _ = export.write(&export.survey(), |_| {}).unwrap()),
        );
    }
}

fn play_ns(song: &Song, kit: &Kit, frames: u64) -> f64 {
    let setup = Setup {
        settings: Settings::default(),
        sample_rate_hz: RATE_HZ,
        block: 64,
        buses: 1,
    };
    let mut players = Vec::from_iter(
        (0..RUNS).map(|_| Player::new(kit.clone(), setup, song.events(RATE_HZ)).unwrap()),
    );
    let mut players = players.iter_mut();
    least_ns(RUNS, || {
        let player = players.next().unwrap();
        while player.position() < frames {
            black_box(player.next_block());
        }
    })
}
