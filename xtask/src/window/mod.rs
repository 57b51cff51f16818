//! The editor of the built plugins in a real window, on a virtual screen, under a real mouse.

mod automated;
mod check;
mod desktop;
mod dragging;
mod screenshots;
mod unshowable;

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use batterhead_host::Library;
use clap::ValueEnum;

use self::desktop::Desktop;
use crate::bundle::Format;
use crate::tools;

/// What to do with the window.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Job {
    WithoutDisplay,
    WithoutOpenGl,
    Automation,
    Check,
    Screenshots,
}

/// Runs every job that is a check, on a folder that holds both bundles.
pub fn check(bundles: &Path) -> Result<()> {
    let jobs = [
        Job::WithoutDisplay,
        Job::WithoutOpenGl,
        Job::Automation,
        Job::Check,
    ];
    (jobs.into_iter()).try_for_each(|job| run_unseen(job, bundles))
}

/// Runs a job in a copy of this program that has a screen and a home folder of its own.
pub fn run_unseen(job: Job, bundles: &Path) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the editor is driven on Linux");
    let home = tempfile::tempdir()?;
    let mut command = tools::on_a_virtual_screen(desktop::SCREEN);
    match job {
        Job::WithoutDisplay => command = Command::new("env"),
        Job::WithoutOpenGl => _ = command.args(unshowable::NO_DRIVERS),
        Job::Screenshots => screenshots::furnish(home.path())?,
        Job::Automation | Job::Check => {}
    }
    let name = job.to_possible_value().context("every job has a name")?;
    command
        .arg(env::current_exe()?)
        .args(["window", name.get_name()]);
    command
        .env("HOME", home.path())
        .env_remove("XDG_CONFIG_HOME")
        .env_remove("DISPLAY");
    tools::run(command.arg(bundles))
}

/// Runs a job on the present display.
pub fn run(job: Job, bundles: &Path) -> Result<()> {
    let clap = || Library::load(&Format::Clap.bundle_in(bundles));
    match job {
        Job::WithoutDisplay => unshowable::run(bundles, None),
        Job::WithoutOpenGl => unshowable::run(bundles, Some(&Desktop::connect()?)),
        Job::Automation => automated::run(bundles, &Desktop::connect()?),
        Job::Check => check::run(&clap()?, &Desktop::connect()?),
        Job::Screenshots => screenshots::run(&clap()?, &Desktop::connect()?),
    }
}
