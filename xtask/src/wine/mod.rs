//! The Windows build under Wine, set against the Linux build. Wine is not Windows, but it runs the
//! same files through the same calls.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use batterhead_dsp::engine::{Settings, TAIL_SECONDS};
use batterhead_dsp::kit::{Kit, factory};
use batterhead_host::{Library, State, Variant, score};
use batterhead_measure::level::residual_db;
use batterhead_offline::song::Song;
use tempfile::TempDir;

use crate::bundle::{self, Format, WINE_HOST};
use crate::dist::{WINDOWS_COMPILER, WINDOWS_NEEDS};
use crate::needs::{self, Need};
use crate::sound::{self, BLOCK_FRAMES, RATE_HZ};
use crate::system::System;
use crate::{song, tools};

/// The two systems' mathematics libraries round the last bits of a sine differently.
const MOST_RESIDUAL_DB: f64 = -100.0;

/// A 1080p laptop at 150 %.
const SCREEN: [u16; 2] = [1920, 1080];
const DPI: &str = "144";

const WINE: Need = Need::Program {
    name: "wine",
    debian_package: "wine wine64",
};

/// Fails unless this machine can build for Windows and run the result.
pub fn require() -> Result<()> {
    ensure!(System::HERE == System::Linux, "Wine is run on Linux");
    needs::require(&[&WINDOWS_NEEDS[..], &[WINE]].concat())
}

/// Checks a folder of Windows products against one of Linux products.
pub fn check(windows: &Path, linux: &Path, target: &Path) -> Result<()> {
    tools::run(bundle::cargo_build(System::Windows).args(["--bin", WINE_HOST]))?;
    let built = System::Windows.folder_under(target).join("release");
    let host = built.join(System::Windows.program(WINE_HOST));
    let wine = Wine::new()?;

    let folders = Format::ALL.map(|format| wine.folder.path().join(format.extension()));
    for (format, folder) in Format::ALL.into_iter().zip(&folders) {
        fs::create_dir(folder)?;
        let mut play = wine.command(&host)?;
        play.args(["play", format.extension()]);
        tools::run(
            play.arg(drive(&format.bundle_in(windows)))
                .arg(drive(folder)),
        )?;
    }
    let linux_clap = Library::load(&Format::Clap.bundle_in(linux))?;
    for kit in factory::KITS {
        let expected = song::render(linux, None, kit.name)?;
        // A name with a space and letters beyond any one code page.
        let file = wine.folder.path().join(format!("{} ö 鼓.wav", kit.name));
        let mut render = wine.command(bundle::command_line_in(windows, System::Windows))?;
        render.args(["render", "--kit", kit.name, "-o"]);
        tools::run_quietly(render.arg(drive(&file)))?;
        print!("{}:", kit.name);
        let rendered = sound::read(&file)?;
        compare("command line", &expected, &rendered)?;
        let expected = play_pattern(&linux_clap, &kit.kit())?;
        for (format, folder) in Format::ALL.into_iter().zip(&folders) {
            let played = bare_samples(&folder.join(kit.name))?;
            compare(format.extension(), &expected, &played)?;
        }
        println!(" from Linux");
    }

    for format in Format::ALL {
        println!("The editor, as {}:", format.extension());
        let mut edit = tools::on_a_virtual_screen(SCREEN);
        // The Wine server must go with the screen, or it would look for that one the next time.
        let script = r#"wine "$@"; status=$?; wineserver --kill; wineserver --wait; exit $status"#;
        wine.enter(&mut edit).args(["sh", "-c", script, "sh"]);
        edit.arg(&host).args(["edit", format.extension()]);
        wine.stop()?;
        tools::run(edit.arg(drive(&format.bundle_in(windows))))?;
    }
    Ok(())
}

/// As the Windows host plays it: without the pattern's knob sweeps, which MIDI cannot carry.
fn play_pattern(clap: &Library, kit: &Kit) -> Result<Vec<f32>> {
    let notes = score(&Song::pattern_of(kit), RATE_HZ);
    let frames = notes.last().map_or(0, |last| last.frame) + (TAIL_SECONDS * RATE_HZ) as usize;
    let mut plugin = clap.instantiate(Variant::Stereo)?;
    plugin.load(&State::new(kit, Settings::default())?)?;
    Ok(sound::interleave(
        &plugin.bounce(RATE_HZ, BLOCK_FRAMES, &notes, frames)?[0],
    ))
}

/// The shorter sound counts as silence from its end on.
fn compare(what: &str, expected: &[f32], heard: &[f32]) -> Result<()> {
    let length = expected.len().max(heard.len());
    let [expected, heard] = [expected, heard].map(|samples| {
        let mut samples = samples.to_vec();
        samples.resize(length, 0.0);
        samples
    });
    let residual = residual_db(&expected, &heard);
    print!(" {what} {residual:.0} dB");
    ensure!(
        residual <= MOST_RESIDUAL_DB,
        "{what} on Windows is {residual:.1} dB from Linux"
    );
    Ok(())
}

fn bare_samples(path: &Path) -> Result<Vec<f32>> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let samples = bytes.as_chunks().0.iter();
    Ok(samples.copied().map(f32::from_le_bytes).collect())
}

/// An absolute path, as a Windows program sees it.
fn drive(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

/// A new Windows in a scratch folder, which is also its user's home.
struct Wine {
    folder: TempDir,
}

impl Wine {
    fn new() -> Result<Self> {
        let wine = Self {
            folder: tempfile::tempdir()?,
        };
        fs::create_dir(wine.prefix())?;
        let mut scale = wine.command("reg")?;
        scale.args(["add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels"]);
        tools::run_quietly(scale.args(["/t", "REG_DWORD", "/d", DPI, "/f"]))?;

        let source = wine.folder.path().join("random.c");
        fs::write(&source, include_str!("random.c"))?;
        let library = "drive_c/windows/system32/bcryptprimitives.dll";
        let mut compiler = Command::new(WINDOWS_COMPILER);
        compiler.arg("-shared").arg(source).arg("-o");
        tools::run(compiler.arg(wine.prefix().join(library)))?;
        Ok(wine)
    }

    fn prefix(&self) -> PathBuf {
        self.folder.path().join("windows")
    }

    fn enter<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("HOME", self.folder.path())
            .env("WINEPREFIX", self.prefix())
            .env("WINEDEBUG", "-all")
            .env("LC_ALL", "C.UTF-8")
            // It would offer to download .NET and a browser, and add menus to the desktop.
            .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
            .env_remove("DISPLAY")
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Result<Command> {
        // The server ends with its last program, and turns away one that starts meanwhile.
        self.stop()?;
        let mut command = Command::new("wine");
        self.enter(&mut command).arg(program);
        Ok(command)
    }

    /// Waits until all of its programs have ended.
    fn stop(&self) -> Result<()> {
        tools::run(self.enter(&mut Command::new("wineserver")).arg("--wait"))
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.stop().ok();
    }
}
