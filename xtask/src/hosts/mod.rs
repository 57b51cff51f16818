//! The built bundles in hosts, of which we did not write the last two.
//!
//! Both go through the plugin's own tests. In the others, the VST3 must give what the CLAP gives.

mod ardour;
mod pedalboard;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use batterhead_dsp::groove::Groove;
use batterhead_dsp::kit::Kit;
use batterhead_host::{Action, Event, Instance, Library, Stereo, Variant, score, vst3};
use batterhead_measure::level::residual_db;
use batterhead_offline::song::Song;
use clap::ValueEnum;

use crate::bundle::Format;
use crate::install::PluginFolders;
use crate::sound::{BLOCK_FRAMES, RATE_HZ};
use crate::{tools, window};

/// Hosts turn velocities and gains into floats in their own ways, which moves the last bits.
const MOST_RESIDUAL_DB: f64 = -100.0;

/// A host that the bundles are checked in.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Host {
    /// clack-host and our own VST3 host: the plugin's tests, and the ten-minute soak
    Clack,
    /// pedalboard: notes, automation and state through VST3, and Batterhead Multi
    Pedalboard,
    /// Ardour 7: a session of each plugin that is saved, reopened and exported
    Ardour,
    /// The editor of both formats, in a real window under Xvfb
    Window,
}

/// Checks the bundles in the chosen hosts, or in all if none is chosen.
pub fn check(bundles: &Path, chosen: &[Host]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the host checks run on Linux");
    let home = tempfile::tempdir()?;
    let folders = PluginFolders::on_linux(home.path());
    folders.install(bundles)?;
    let studio = Studio {
        home: home.path(),
        vst3: &folders.bundle(Format::Vst3),
        clap: &Library::load(&folders.bundle(Format::Clap))?,
    };
    for host in if chosen.is_empty() {
        Host::value_variants()
    } else {
        chosen
    } {
        println!("\n{host:?}");
        let outcome = match host {
            Host::Clack => run_tests_on(&folders),
            Host::Pedalboard => pedalboard::check(&studio),
            Host::Ardour => ardour::check(&studio),
            Host::Window => window::check(bundles),
        };
        outcome.with_context(|| format!("the check in {host:?} failed"))?;
    }
    Ok(())
}

fn run_tests_on(folders: &PluginFolders) -> Result<()> {
    let mut command = tools::cargo();
    // Naming the workspace, and not the package, reuses what `cargo test --workspace` has built.
    command.args([
        "test",
        "--quiet",
        "--workspace",
        "--test",
        "clap",
        "--test",
        "vst3",
        "--test",
        "soak",
    ]);
    command.args(["--", "--include-ignored"]);
    command.env(Library::BUNDLE_VARIABLE, folders.bundle(Format::Clap));
    tools::run(command.env(vst3::Library::BUNDLE_VARIABLE, folders.bundle(Format::Vst3)))
}

/// A scratch home folder with both bundles installed.
struct Studio<'a> {
    home: &'a Path,
    vst3: &'a Path,
    clap: &'a Library,
}

impl Studio<'_> {
    /// A program that sees none of the user's own plugins, settings or caches.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.home).env("HOME", self.home);
        for variable in [
            "XDG_CONFIG_HOME",
            "XDG_CACHE_HOME",
            "XDG_DATA_HOME",
            "VST3_PATH",
        ] {
            command.env_remove(variable);
        }
        command
    }

    fn reference(&self) -> Result<Instance> {
        self.clap.instantiate(Variant::Stereo)
    }
}

/// What the VST3 hosts play: the groove, with the pedal half down for its open hat and the stick
/// off centre for half of its fill. So a controller that is lost, or made up, changes the sound.
struct Piece {
    events: Vec<Event>,
    frames: usize,
}

impl Piece {
    fn new() -> Self {
        let frames = Groove::of(&Kit::default(), RATE_HZ).length as usize;
        let mut events = score(&Song::groove(), RATE_HZ);
        events.push(Action::controller(4, 45).at(frames / 4));
        events.push(Action::controller(18, 100).at(frames / 16 * 15));
        events.sort_by_key(|event| event.frame);
        Self { events, frames }
    }

    fn midi(&self) -> impl Iterator<Item = (usize, [u8; 3])> {
        self.events.iter().filter_map(|event| match event.action {
            Action::Midi(bytes) => Some((event.frame, bytes)),
            _ => None,
        })
    }

    /// Fails unless a host's interleaved samples are those that `reference` gives for this piece.
    fn expect(&self, what: &str, heard: &[f32], reference: &mut Instance) -> Result<()> {
        let expected =
            interleave_all(&reference.bounce(RATE_HZ, BLOCK_FRAMES, &self.events, self.frames)?);
        let heard = heard.get(..expected.len());
        let residual = residual_db(
            &expected,
            heard.with_context(|| format!("{what}: too short"))?,
        );
        ensure!(
            residual <= MOST_RESIDUAL_DB,
            "{what}: {residual:.1} dB from the CLAP's sound"
        );
        println!("  {what}: the CLAP's sound, with a residual of {residual:.0} dB");
        Ok(())
    }
}

/// The samples of every bus as one file holds them, frame by frame.
fn interleave_all(buses: &[Stereo]) -> Vec<f32> {
    let frame = |index| {
        buses
            .iter()
            .flatten()
            .map(move |channel: &Vec<f32>| channel[index])
    };
    (0..buses[0][0].len()).flat_map(frame).collect()
}
