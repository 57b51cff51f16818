//! The editor of the built CLAP in a real window, on a virtual screen, under a real mouse.

mod automated;
mod check;
mod desktop;
mod screenshots;

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use batterhead_host::Library;
use clap::ValueEnum;

use self::desktop::Desktop;
use crate::tools;

/// What to do with the window.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Job {
    Check,
    /// This one takes the folder of both bundles in place of the CLAP.
    Automation,
    Screenshots,
}

/// Runs a job in a copy of this program that has a screen and a home folder of its own.
pub fn run_unseen(job: Job, clap: &Path) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the editor is driven on Linux");
    let home = tempfile::tempdir()?;
    if let Job::Screenshots = job {
        screenshots::furnish(home.path())?;
    }
    let name = job.to_possible_value().context("every job has a name")?;
    let [width, height] = desktop::SCREEN;
    let mut command = Command::new("xvfb-run");
    command.args(["--auto-servernum", "--server-args"]);
    command.arg(format!("-screen 0 {width}x{height}x24"));
    command
        .arg(env::current_exe()?)
        .args(["window", name.get_name()]);
    command
        .env("HOME", home.path())
        .env_remove("XDG_CONFIG_HOME");
    tools::run(command.arg(clap))
}

/// Runs a job on the present display.
pub fn run(job: Job, clap: &Path) -> Result<()> {
    let desktop = Desktop::connect()?;
    match job {
        Job::Check => check::run(&Library::load(clap)?, &desktop),
        Job::Automation => automated::run(clap, &desktop),
        Job::Screenshots => screenshots::run(&Library::load(clap)?, &desktop),
    }
}
