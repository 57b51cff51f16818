//! Build, demo, install and host-check tasks.

mod bundle;
mod demo;
mod hosts;
mod install;
mod song;
mod sound;
mod tools;
mod window;

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

use hosts::Host;
use install::PluginFolders;

/// Builds, installs and checks the Batterhead plugins.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build both bundles, and play the built-in groove through the CLAP into demo.wav
    Demo,
    /// Build Batterhead.clap and Batterhead.vst3 in target/bundled
    Bundle,
    /// Build both bundles, and copy them to your plugin folders
    Install,
    /// Remove both bundles from your plugin folders
    Uninstall,
    /// Run the bundles in other people's hosts, under a scratch home folder (Linux)
    CheckHosts {
        /// The hosts to use [default: all]
        hosts: Vec<Host>,
    },
    /// Check that the command line and the CLAP give the same samples for a MIDI file, unclipped
    CheckSong {
        /// A drum performance
        song: PathBuf,
    },
    /// Remake the pictures of the editor under docs/ (Linux)
    Screenshots,
    /// Drive the editor on the present X display. The tasks above run this under Xvfb.
    #[command(hide = true)]
    Window { job: window::Job, clap: PathBuf },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Demo => demo::run(&build()?),
        Task::Bundle => build().map(drop),
        Task::Install => PluginFolders::of_user()?.install(&build()?),
        Task::Uninstall => PluginFolders::of_user()?.uninstall(),
        Task::CheckHosts { hosts } => hosts::check(&build()?, &hosts),
        Task::Screenshots => {
            let clap = bundle::Format::Clap.bundle_in(&build()?);
            window::run_unseen(window::Job::Screenshots, &clap)
        }
        Task::Window { job, clap } => window::run(job, &clap),
        Task::CheckSong { song } => {
            let song = path::absolute(song)?;
            song::check(&song, &build()?)
        }
    }
}

/// Moves to the workspace's root, builds the bundles, and returns the folder that holds them.
fn build() -> Result<PathBuf> {
    let workspace = cargo_metadata::MetadataCommand::new().no_deps().exec();
    let workspace = workspace.context("cannot find the workspace")?;
    env::set_current_dir(&workspace.workspace_root)?;
    bundle::build(workspace.target_directory.as_std_path())
}
