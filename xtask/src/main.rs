//! Tasks that build, play, install, pack and check the products.

mod arm;
mod bundle;
mod demo;
mod dist;
mod hosts;
mod install;
mod needs;
mod song;
mod sound;
mod system;
mod tools;
mod window;
mod wine;

use std::env;
use std::path::{self, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Parser};

use bundle::Products;
use hosts::Host;
use install::PluginFolders;
use system::System;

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
    /// Pack both bundles, the command line, the manual and the licences in target/dist. On Linux,
    /// also for Windows
    Dist,
    /// Run the bundles in other people's hosts, under a scratch home folder (Linux)
    CheckHosts {
        /// The hosts to use [default: all]
        hosts: Vec<Host>,
        #[command(flatten)]
        subject: Subject,
    },
    /// Check that the command line and the CLAP give the same samples for a MIDI file, unclipped
    CheckSong {
        /// A drum performance
        song: PathBuf,
        #[command(flatten)]
        subject: Subject,
    },
    /// Run the Windows command line, plugins and editor under Wine, against the Linux ones (Linux)
    CheckWine {
        #[command(flatten)]
        subject: Subject,
        /// An unpacked Windows archive to check, in place of a fresh build
        #[arg(long, value_name = "FOLDER")]
        unpacked_windows: Option<PathBuf>,
    },
    /// Run the dsp tests on 64-bit ARM, under qemu-user (Linux)
    TestArm {
        /// More arguments for `cargo test`, such as a test's name
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Remake the pictures of the editor under docs/ (Linux)
    Screenshots {
        #[command(flatten)]
        subject: Subject,
    },
    /// Drive the editor on the present X display. The tasks above run this under Xvfb.
    #[command(hide = true)]
    Window { job: window::Job, bundles: PathBuf },
}

/// What a check runs on.
#[derive(Args)]
struct Subject {
    /// An unpacked archive to check, in place of a fresh build
    #[arg(long, value_name = "FOLDER")]
    unpacked: Option<PathBuf>,
}

impl Subject {
    fn folder(self, products: Products) -> Result<PathBuf> {
        self.unpacked
            .map_or_else(|| build(products), |folder| Ok(path::absolute(folder)?))
    }
}

fn main() -> Result<()> {
    let bundles = || build(Products::Bundles);
    match Task::parse() {
        Task::Demo => demo::run(&bundles()?),
        Task::Bundle => bundles().map(drop),
        Task::Install => PluginFolders::of_user()?.install(&bundles()?),
        Task::Uninstall => PluginFolders::of_user()?.uninstall(),
        Task::Dist => dist::make(&enter_workspace()?),
        Task::CheckHosts { hosts, subject } => {
            hosts::check(&subject.folder(Products::Bundles)?, &hosts)
        }
        Task::CheckSong { song, subject } => {
            let song = path::absolute(song)?;
            song::check_file(&subject.folder(Products::All)?, &song)
        }
        Task::CheckWine {
            subject,
            unpacked_windows,
        } => {
            wine::require()?;
            let windows = unpacked_windows.map(path::absolute).transpose()?;
            let (linux, target) = (subject.folder(Products::All)?, enter_workspace()?);
            let build = || bundle::build(&target, System::Windows, Products::All);
            wine::check(&windows.map_or_else(build, Ok)?, &linux, &target)
        }
        Task::TestArm { arguments } => enter_workspace().and_then(|_| arm::test(&arguments)),
        Task::Screenshots { subject } => {
            let bundles = subject.folder(Products::Bundles)?;
            enter_workspace()?;
            window::run_unseen(window::Job::Screenshots, &bundles)
        }
        Task::Window { job, bundles } => window::run(job, &bundles),
    }
}

fn build(products: Products) -> Result<PathBuf> {
    bundle::build(&enter_workspace()?, System::HERE, products)
}

/// Moves to the workspace's root, and returns its target folder.
fn enter_workspace() -> Result<PathBuf> {
    let workspace = cargo_metadata::MetadataCommand::new().no_deps().exec();
    let workspace = workspace.context("cannot find the workspace")?;
    env::set_current_dir(&workspace.workspace_root)?;
    Ok(workspace.target_directory.into())
}
