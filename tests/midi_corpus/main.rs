//! Plays other people's MIDI files through the built binary.
//!
//! `cargo test --release --test midi_corpus -- FOLDER`, where `FOLDER/format-tests` holds Jazz-Soft's
//! test files and `FOLDER/groove` holds performances from the Groove MIDI Dataset.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use batterhead_dsp::engine::Event;
use batterhead_offline::song::Song;

const RATE_HZ: f64 = 48_000.0;

/// What a file holds, as Python's `mido` reads it or, where that cannot, as the file's own text says.
struct Expected {
    name: &'static str,
    notes: usize,
    first_seconds: f64,
    last_seconds: f64,
    /// Moves if any note does.
    total_seconds: f64,
}

const fn file(
    name: &'static str,
    notes: usize,
    [first_seconds, last_seconds, total_seconds]: [f64; 3],
) -> Expected {
    Expected {
        name,
        notes,
        first_seconds,
        last_seconds,
        total_seconds,
    }
}

/// Eight notes, half a second apart.
const SCALE: [f64; 3] = [0.0, 3.5, 14.0];

const FORMAT_TESTS: [Expected; 15] = [
    file("2-tracks-type-0.mid", 16, [0.5, 4.0, 36.0]),
    file("2-tracks-type-1.mid", 16, [0.5, 4.0, 36.0]),
    file("2-tracks-type-2.mid", 16, [0.5, 8.5, 72.0]),
    file("all-gm-percussion.mid", 183, [0.0, 136.0, 12_444.0]),
    file("empty.mid", 0, [0.0; 3]),
    file("karaoke-kar.mid", 29, [0.0, 10.000_005, 154.833_411]),
    file("multichannel-chords-1.mid", 24, [0.0, 3.5, 42.0]),
    file("non-midi-track.mid", 8, SCALE),
    file("note-on-velocity.mid", 9, [0.0, 4.0, 18.0]),
    file("running-status-metaevent.mid", 8, SCALE),
    file("running-status-sysex.mid", 8, SCALE),
    file("silence-end-of-track.mid", 0, [0.0; 3]),
    file("smpte-offset.mid", 8, SCALE),
    file("track-length.mid", 1, [0.0; 3]),
    file("vlq-4-byte.mid", 8, SCALE),
];

/// Answers every key with a short, quiet note.
const PITCHED_KIT: &str = r#"{"format": "batterhead-kit", "version": 1,
    "pads": [{"model": "clave808", "level": -20, "keys": {"low": 0, "high": 127, "root": 84}}]}"#;

fn main() -> Result<()> {
    let folder = PathBuf::from(
        env::args_os()
            .nth(1)
            .context("give the folder of MIDI files")?,
    );
    let scratch = tempfile::tempdir()?;
    let (kit, out) = (
        scratch.path().join("pitched.json"),
        scratch.path().join("out.wav"),
    );
    fs::write(&kit, PITCHED_KIT)?;

    // First, so that the peak memory of this program's children is that of this render.
    render(
        &folder.join("groove/rock-position.mid"),
        &["--map", "roland"],
        &out,
    )?;
    #[cfg(unix)]
    check_memory()?;

    for expected in &FORMAT_TESTS {
        let path = folder.join(format!("format-tests/test-{}", expected.name));
        check_notes(&path, expected, &kit.to_string_lossy(), &out).context(expected.name)?;
    }
    println!(
        "{} unusual files: the right notes at the right times",
        FORMAT_TESTS.len()
    );

    let funk = |block: &str| {
        render(&folder.join("groove/funk.mid"), &["--block", block], &out)
            .and_then(|said| Ok((said, fs::read(&out)?)))
    };
    let reference = funk("64")?;
    ensure!(
        !reference.0.contains("ceiling"),
        "funk.mid: {}",
        reference.0
    );
    for block in ["1", "37", "4096"] {
        ensure!(
            funk(block)? == reference,
            "funk.mid differs at block size {block}"
        );
    }
    println!("funk.mid: unclipped, and the same at block sizes 1, 37, 64 and 4096");
    Ok(())
}

/// Returns all that the binary printed, as an error if it failed.
fn render(song: &Path, options: &[&str], out: &Path) -> Result<String> {
    let output = Command::new(env!("CARGO_BIN_EXE_batterhead"))
        .arg("render")
        .arg(song)
        .args(options)
        .arg("-o")
        .arg(out)
        .output()?;
    let said = String::from_utf8([output.stdout, output.stderr].concat())?;
    ensure!(output.status.success(), said);
    Ok(said)
}

#[cfg(unix)]
fn check_memory() -> Result<()> {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit_bytes = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    let megabytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * unit_bytes / 1e6;
    println!("rock-position.mid: {megabytes:.1} MB at most");
    ensure!(megabytes < 64.0, "that is over 64 MB");
    Ok(())
}

fn check_notes(path: &Path, expected: &Expected, kit: &str, out: &Path) -> Result<()> {
    let song = Song::load(path)?;
    let notes = song
        .events(RATE_HZ)
        .filter(|timed| matches!(timed.event, Event::NoteOn { .. }));
    let times = Vec::from_iter(notes.map(|timed| timed.sample as f64 / RATE_HZ));
    ensure!(times.len() == expected.notes, "{} notes", times.len());
    let said = render(path, &["--kit", kit], out);
    let (Some(first), Some(last)) = (times.first(), times.last()) else {
        ensure!(
            said.is_err_and(|error| error.to_string().contains("has no notes")),
            "no word of its having no notes"
        );
        return Ok(());
    };
    let errors = [
        first - expected.first_seconds,
        last - expected.last_seconds,
        (times.iter().sum::<f64>() - expected.total_seconds) / times.len() as f64,
    ];
    ensure!(
        errors.iter().all(|error| error.abs() < 1.0 / RATE_HZ),
        "notes at {times:?}"
    );

    let said = said?;
    ensure!(said.contains(&format!(": {} note", expected.notes)), said);
    let left: Vec<f32> = hound::WavReader::open(out)?
        .into_samples()
        .step_by(2)
        .collect::<Result<_, _>>()?;
    for &seconds in &times {
        let around = |offset: f64| {
            batterhead_measure::level::peak(
                &left[((seconds + offset).max(0.0) * RATE_HZ) as usize
                    ..((seconds + offset + 0.005) * RATE_HZ) as usize],
            )
        };
        ensure!(
            around(0.0) > 2.0 * around(-0.005),
            "no onset at {seconds} s"
        );
    }
    Ok(())
}
