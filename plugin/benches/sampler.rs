//! `acoustic` as it ships, beside FluidSynth playing a sampled kit through its reverb.
//!
//! `BATTERHEAD_SONGS` names a folder of MIDI performances. The sampler and its kit are Debian's
//! `fluidsynth` and `avldrums.lv2-soundfont`.

#[path = "plugin/playing.rs"]
mod playing;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::factory;
use batterhead_host::{Library, State, Variant, score, vst3};
use batterhead_measure::speed::least_ns;
use batterhead_offline::render::Export;
use batterhead_offline::song::Song;
use batterhead_offline::wav::{Depth, Format};

use self::playing::playing_ns;

const RATE_HZ: u32 = 48_000;
const BLOCK_FRAMES: usize = 64;
const RUNS: usize = 3;

const SAMPLES: &str = "/usr/share/sounds/sf2/Black_Pearl_4_LV2.sf2";

/// It picks the kit, keeps program changes from it, and gives a hi-hat's edge the keys that it has.
const COMMANDS: &str = "select 9 1 0 0\nrouter_clear\nrouter_begin cc\nrouter_end
router_begin note\nrouter_par1 27 127 1 0\nrouter_end
router_begin note\nrouter_par1 22 26 1 20\nrouter_end\n";

/// A song with no notes, for the time that the sampler takes to start.
const NO_SONG: &[u8] = b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x04\0\xFF\x2F\0";

const FRAME_BYTES: u64 = 8;

fn main() -> Result<()> {
    let Some(folder) = env::var_os("BATTERHEAD_SONGS") else {
        println!(
            "\nThe sampler is left out, since BATTERHEAD_SONGS names no folder of performances."
        );
        return Ok(());
    };
    // Cargo runs a benchmark in its package's folder, and people type paths from the root.
    let entries = fs::read_dir(Path::new("..").join(folder))?;
    let mut paths = entries
        .map(|it| Ok(it?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "mid"));
    paths.sort();

    let scratch = tempfile::tempdir()?;
    let sampler = Sampler::new(scratch.path())?;
    let kit = factory::kit_named("acoustic").context("a factory kit is missing")?;
    let state = State::new(&kit, Settings::default())?;
    let (clap, vst3) = (Library::under_test()?, vst3::Library::under_test()?);
    let mut clap = clap.instantiate(Variant::Stereo)?;
    let mut vst3 = vst3.instantiate(Variant::Stereo)?;
    clap.load(&state)?;
    vst3.load(&state)?;
    let mut clap = clap.activate(RATE_HZ.into(), BLOCK_FRAMES)?;
    let mut vst3 = vst3.activate(RATE_HZ.into(), BLOCK_FRAMES)?;

    println!("\n`acoustic` beside FluidSynth, in ns a sample and as a share of its time\n");
    println!("| Performance | Seconds | FluidSynth | CLAP | VST3 | To a file |\n|-|-|-|-|-|-|");
    for path in paths {
        let song = Song::load(&path)?;
        let (theirs, frames) = sampler.ns_per_sample(&path)?;
        let events = score(&song, RATE_HZ.into());
        let export = Export {
            song: &song,
            kit: &kit,
            settings: Settings::default(),
            format: Format {
                sample_rate_hz: RATE_HZ,
                depth: Depth::Float32,
            },
            block: 512,
            mix: &scratch.path().join("ours.wav"),
            stems: None,
        };
        let to_file = least_ns(RUNS, || {
            drop(export.write(&export.survey(), |_| ()).unwrap())
        });
        let ours = [
            playing_ns(&mut clap, &events, frames, RUNS)?,
            playing_ns(&mut vst3, &events, frames, RUNS)?,
            to_file,
        ];
        let [clap, vst3, to_file] = ours
            .map(|ns| ns / frames as f64)
            .map(|ns| format!("{ns:.0}, {:.2}×", ns / theirs));
        println!(
            "| `{}` | {} | {theirs:.0} | {clap} | {vst3} | {to_file} |",
            path.file_stem().unwrap_or_default().display(),
            frames / RATE_HZ as usize,
        );
    }
    Ok(())
}

struct Sampler {
    commands: PathBuf,
    output: PathBuf,
    start_ns: f64,
}

impl Sampler {
    fn new(scratch: &Path) -> Result<Self> {
        let mut sampler = Self {
            commands: scratch.join("commands"),
            output: scratch.join("theirs.wav"),
            start_ns: 0.0,
        };
        let no_song = scratch.join("nothing.mid");
        fs::write(&sampler.commands, COMMANDS)?;
        fs::write(&no_song, NO_SONG)?;
        sampler.start_ns = sampler.least_ns(&no_song)?;
        Ok(sampler)
    }

    /// Without its start, and with the frames that it played.
    fn ns_per_sample(&self, song: &Path) -> Result<(f64, usize)> {
        let ns = self.least_ns(song)? - self.start_ns;
        let peak = (hound::WavReader::open(&self.output)?.into_samples::<f32>())
            .try_fold(0.0, |peak, sample| sample.map(|it| it.abs().max(peak)))?;
        ensure!(peak > 0.01, "the sampler was silent");
        let frames = fs::metadata(&self.output)?.len() / FRAME_BYTES;
        Ok((ns / frames as f64, frames as usize))
    }

    fn least_ns(&self, song: &Path) -> Result<f64> {
        let mut command = Command::new("fluidsynth");
        command.args(["-niq", "-a", "file", "-R1", "-C0", "-Ofloat"]);
        command.arg(format!("-r{RATE_HZ}")).stderr(Stdio::null());
        command.arg("-f").arg(&self.commands);
        command.arg("-F").arg(&self.output).arg(SAMPLES).arg(song);
        (0..RUNS).try_fold(f64::INFINITY, |least, _| {
            let before = children_ns()?;
            let status = command.status().context("cannot start fluidsynth")?;
            ensure!(status.success(), "{command:?} failed: {status}");
            Ok(least.min(children_ns()? - before))
        })
    }
}

/// The CPU time of the programs that have ended.
#[cfg(unix)]
fn children_ns() -> Result<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_nanoseconds() as f64)
}

#[cfg(not(unix))]
fn children_ns() -> Result<f64> {
    anyhow::bail!("the sampler is timed only on Linux")
}
