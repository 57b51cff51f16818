//! Where no window can be shown, the host is told so, and the drums play on.

use std::path::Path;

use anyhow::{Result, ensure};
use batterhead_host::{Action, Library, Stereo, Variant, vst3};
use batterhead_measure::level::peak;

use super::desktop::Desktop;
use crate::bundle::Format;
use crate::sound::{BLOCK_FRAMES, RATE_HZ};

/// Runs a program that finds no OpenGL driver, through EGL or through GLX.
pub const NO_DRIVERS: [&str; 3] = [
    "env",
    "__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null",
    "LIBGL_DRIVERS_PATH=/dev/null",
];

/// Any number will do for a window on a display that is not there.
const NO_WINDOW: u32 = 1;

pub fn run(bundles: &Path, desktop: Option<&Desktop>) -> Result<()> {
    let parent = desktop.map_or(Ok(NO_WINDOW), Desktop::parent)?;
    let mut clap = Library::load(&Format::Clap.bundle_in(bundles))?.instantiate(Variant::Stereo)?;
    let module = vst3::Library::load(&Format::Vst3.bundle_in(bundles))?;
    let mut vst3 = module.instantiate(Variant::Stereo)?;
    // A user would try again.
    for _ in 0..2 {
        // SAFETY: the window lasts as long as the desktop, or there is no display to look on.
        let openings = unsafe { [clap.open_editor(parent), vst3.open_editor(parent)] };
        ensure!(openings.iter().all(Result::is_err), "an editor opened");
        clap.close_editor();
        vst3.close_editor();
    }

    let (kick, frames) = ([Action::note(36, 127).at(0)], RATE_HZ as usize / 10);
    let is_heard = |buses: Vec<Stereo>| peak(&buses[0][0]) > 0.01;
    ensure!(
        is_heard(clap.bounce(RATE_HZ, BLOCK_FRAMES, &kick, frames)?)
            && is_heard(vst3.bounce(RATE_HZ, BLOCK_FRAMES, &kick, frames)?),
        "a plugin fell silent"
    );
    let lack = desktop.map_or("a display", |_| "OpenGL");
    println!("  without {lack}, both formats refused to open an editor, and played on");
    Ok(())
}
