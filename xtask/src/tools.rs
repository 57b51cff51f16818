//! Running other programs, and copying files.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The Cargo that started this task.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// The start of a command that runs on an X display of its own, of this width and height.
pub fn on_a_virtual_screen([width, height]: [u16; 2]) -> Command {
    let mut command = Command::new("xvfb-run");
    command.args(["--auto-servernum", "--server-args"]);
    command.arg(format!("-screen 0 {width}x{height}x24"));
    command
}

/// Runs a program to its end, in full view.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

/// Runs a talkative program to its end, and returns its standard output. What it said is shown
/// only if it fails.
pub fn run_quietly(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    let [printed, warned] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    ensure!(
        output.status.success(),
        "{command:?} failed: {}\n{printed}{warned}",
        output.status
    );
    Ok(printed.into_owned())
}

/// Copies a file, or a folder and all that is in it, to a path that is free.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let copied = copy_dir::copy_dir(from, to);
    let copied = copied.and_then(|failures| failures.into_iter().next().map_or(Ok(()), Err));
    copied.with_context(|| format!("cannot copy {}", from.display()))
}

fn cannot_start(command: &Command) -> String {
    let program = command.get_program().display();
    format!("cannot start {program}; docs/testing.md lists what the checks need")
}
