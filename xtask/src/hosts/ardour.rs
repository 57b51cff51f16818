//! The VST3 in a whole DAW: one run of Ardour saves a session, and another reopens and exports it.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use batterhead_dsp::kit::{Control, PadKnob};
use batterhead_host::{Action, State, Variant};
use hound::WavReader;

use super::{Piece, Studio, interleave_all};
use crate::sound::RATE_HZ;
use crate::tools;

/// Where Debian keeps Ardour's libraries and its plugin scanner.
const LIBRARY_FOLDER: &str = "/usr/lib/ardour7";

/// Ardour trusts a scan only if its file is newer than the plugin's, in whole seconds.
const SCAN_DELAY: Duration = Duration::from_secs(2);

/// A run of Ardour takes a few seconds, and is stopped after this.
const PATIENCE: Duration = Duration::from_secs(30);

/// The unit of time in a session file.
const SUPERCLOCKS_PER_SECOND: f64 = 282_240_000.0;

/// Silence around the piece. The note script knows nothing of Ardour's latency compensation, which
/// so moves the whole piece by less than this.
const MARGIN_FRAMES: usize = 12_000;

/// The knob that is turned in Ardour, and to where.
const KNOB: Control = Control::Channel {
    pad: 1,
    knob: PadKnob::Pan,
};
const KNOB_POSITION: f64 = 0.125;

pub fn check(studio: &Studio<'_>) -> Result<()> {
    scan(studio)?;
    check_plugin(studio, Variant::Stereo, "Batterhead")?;
    check_plugin(studio, Variant::Multi, "Batterhead Multi")
}

/// Exports every output of a plugin, side by side in one file.
fn check_plugin(studio: &Studio<'_>, variant: Variant, name: &str) -> Result<()> {
    let mut piece = Piece::new();
    let mut reference = studio.clap.instantiate(variant)?;
    let channels = 2 * reference.outputs().len();
    let session = studio.home.join(name);
    save_session(studio, &piece, variant, name, channels)?;
    set_range(
        &session.join("session.ardour"),
        piece.frames + 2 * MARGIN_FRAMES,
    )?;
    let file = session.with_extension("wav");
    export(studio, &session, &file)?;

    reference.load(&State::fixture())?;
    let turn = Action::Set {
        parameter: reference.id_of(KNOB),
        value: KNOB_POSITION,
    };
    piece.events.insert(0, turn.at(0));

    let onset = |samples: &[f32]| samples.iter().position(|&sample| sample.abs() > 1e-6);
    let opening = reference.bounce(RATE_HZ, MARGIN_FRAMES, &piece.events, MARGIN_FRAMES)?;
    let exported: Vec<f32> = WavReader::open(&file)?
        .samples()
        .collect::<Result<_, _>>()?;
    let start = onset(&exported).zip(onset(&interleave_all(&opening)));
    let start = start.and_then(|(heard, expected)| heard.checked_sub(expected));
    let start = start.filter(|start| start % channels == 0);
    let heard = &exported[start.context("the export does not hold the first note")?..];
    let what = format!("{name}, reopened and exported on {channels} channels");
    piece.expect(&what, heard, &mut reference)
}

/// One of Ardour's programs, with a deadline.
fn ardour(studio: &Studio<'_>, program: &str) -> Command {
    let mut command = studio.command("timeout");
    command.arg(PATIENCE.as_secs().to_string()).arg(program);
    command
}

/// Works around two faults of Ardour 7, which show in a session without the plugin too.
fn export(studio: &Studio<'_>, session: &Path, file: &Path) -> Result<()> {
    const RESTARTS: usize = 3;
    const MOST_HEADER_BYTES: u64 = 256;
    let mut export = ardour(studio, "ardour7-export");
    // With its own vector routines, it corrupts its heap in about one export in ten. This leaves
    // the plugin's choice of instructions alone.
    export.env("ARDOUR_FPU_FLAGS", "0");
    export.args(["--bitdepth", "float", "--output"]).arg(file);
    export.arg(session).arg("session");
    // On a busy machine, its main and disk threads can deadlock before the first sample. Any other
    // failure stands.
    for _ in 0..RESTARTS {
        let start = Instant::now();
        let outcome = tools::run_quietly(&mut export);
        let is_empty = fs::metadata(file).is_ok_and(|file| file.len() <= MOST_HEADER_BYTES);
        if !(is_empty && start.elapsed() >= PATIENCE) {
            return outcome.map(drop);
        }
        println!("  Ardour stalled before the first sample, and is started again");
    }
    tools::run_quietly(&mut export).map(drop)
}

fn scan(studio: &Studio<'_>) -> Result<()> {
    thread::sleep(SCAN_DELAY);
    let mut scanner = studio.command(&format!("{LIBRARY_FOLDER}/ardour-vst3-scanner"));
    tools::run_quietly(
        scanner
            .env("LD_LIBRARY_PATH", LIBRARY_FOLDER)
            .arg(studio.vst3),
    )?;
    Ok(())
}

fn save_session(
    studio: &Studio<'_>,
    piece: &Piece,
    variant: Variant,
    name: &str,
    channels: usize,
) -> Result<()> {
    let put = |folder: &str, name: &str, contents: &[u8]| {
        let folder = studio.home.join(folder);
        fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(name), contents))
    };
    let entry = |(frame, [status, first, second]): (usize, [u8; 3])| {
        format!(
            "{{ {}, {{ {status}, {first}, {second} }} }},\n",
            frame + MARGIN_FRAMES
        )
    };
    let score = String::from_iter(piece.midi().map(entry));
    let notes = format!(
        "{}\nscore = {{\n{score}}}\n",
        include_str!("ardour_notes.lua")
    );
    put(".config/ardour7/scripts", "notes.lua", notes.as_bytes())?;
    let preset = State::fixture().to_vst3_preset(variant);
    put(
        &format!(".vst3/presets/Batterhead/{name}"),
        "kit.vstpreset",
        &preset,
    )?;
    put("", "session.lua", include_bytes!("ardour_session.lua"))?;

    let mut lua = ardour(studio, "ardour7-lua");
    lua.arg("session.lua").arg(studio.home.join(name));
    lua.args([name, &channels.to_string()]);
    tools::run_quietly(lua.args([RATE_HZ.to_string(), KNOB.name(), KNOB_POSITION.to_string()]))?;
    Ok(())
}

/// Gives a session the range that an export covers, which Ardour's Lua has no call for.
fn set_range(session: &Path, frames: usize) -> Result<()> {
    const NO_LOCATIONS: &str = "<Locations/>";
    let end = (frames as f64 * SUPERCLOCKS_PER_SECOND / RATE_HZ).round();
    let range = format!(
        r#"<Locations><Location id="900000" name="session" start="a0" end="a{end}"
            flags="IsSessionRange" locked="0" timestamp="0"/></Locations>"#
    );
    let text = fs::read_to_string(session).context("Ardour saved no session")?;
    ensure!(
        text.contains(NO_LOCATIONS),
        "the session already has a range"
    );
    Ok(fs::write(session, text.replace(NO_LOCATIONS, &range))?)
}
