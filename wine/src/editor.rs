//! The editor on a 1080p laptop at 150 %.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use batterhead_dsp::kit::{Control, Macro};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;

use crate::desktop::Desktop;
use crate::plugin::{BLOCK_FRAMES, Plugin, RATE_HZ};

const DPI: u32 = 144;

/// In points.
const EDITOR_WIDTH: u32 = 1200;
const TUNE_VALUE: [u32; 2] = [161, 688];
/// The bottom edge of the Master card, which is the last thing in the window.
const LAST_CARD: [u32; 2] = [1170, 708];
const SIZE_MENU: [u32; 2] = [311, 26];
const FIRST_SIZE: [u32; 2] = [311, 64];

const CARD_COLOUR: [u8; 3] = [26, 28, 33];

/// In pixels: 80 %, which leaves 216 of the 1080 for the bars.
const FIRST_OPENING: [u32; 2] = [1440, 864];

/// The editor draws on this thread, so this many turns without a frame mean that it is at rest,
/// however busy the machine is.
const QUIET_TURNS: usize = 100;
const PATIENCE: Duration = Duration::from_secs(300);

struct Seat {
    plugin: Box<dyn Plugin>,
    desktop: Desktop,
}

pub fn check(plugin: Box<dyn Plugin>) -> Result<()> {
    let desktop = Desktop::open()?;
    ensure!(desktop.dpi() == DPI, "the screen has {} dpi", desktop.dpi());
    let mut seat = Seat { plugin, desktop };
    seat.open()?;
    seat.expect_size(FIRST_OPENING)?;
    let asked = seat.plugin.asked_size();
    ensure!(
        asked.is_none_or(|size| size == FIRST_OPENING),
        "the first frame was too small or too large for {asked:?}"
    );
    println!("  it opened at {FIRST_OPENING:?}, as the host had been told");

    seat.click(TUNE_VALUE)?;
    for key in [VK_5, VK_0, VK_RETURN] {
        seat.press(&[key])?;
    }
    seat.expect_tune("typing 50", 0.75)?;
    ensure!(seat.desktop.keys.is_empty(), "the host heard the typing");
    seat.press(&[VK_SPACE])?;
    let heard = &seat.desktop.keys;
    ensure!(*heard == [VK_SPACE], "the host heard {heard:?}, not Space");
    seat.press(&[VK_CONTROL, VK_Z])?;
    seat.expect_tune("Ctrl+Z", 0.5)?;
    seat.press(&[VK_CONTROL, VK_SHIFT, VK_Z])?;
    seat.expect_tune("Ctrl+Shift+Z", 0.75)?;
    ensure!(!seat.desktop.keys.contains(&VK_Z), "the host undid too");
    println!("  a click, a typed value, undo and redo were its own, and Space was the host's");

    seat.plugin.resize_editor([1265, 750])?;
    seat.expect_size([1260, 756])?;
    seat.click(SIZE_MENU)?;
    seat.click(FIRST_SIZE)?;
    seat.expect_size([1080, 648])?;
    let asked = seat.plugin.asked_size();
    ensure!(
        asked == Some([1080, 648]),
        "the host was asked for {asked:?}"
    );
    seat.plugin.close_editor();
    ensure!(seat.desktop.editor_size().is_none(), "the window stayed");
    seat.open()?;
    seat.expect_size([1080, 648])?;
    println!("  it followed the host's frame and its own menu, and reopened at that size");

    let corner = seat.pixel_of(LAST_CARD)?;
    seat.desktop.lift_editor();
    seat.settle()?;
    let colour = seat.desktop.colour_at(corner);
    ensure!(colour == CARD_COLOUR, "the far corner shows {colour:?}");
    println!("  it drew as far as its last card");
    seat.plugin.close_editor();
    Ok(())
}

impl Seat {
    fn open(&mut self) -> Result<()> {
        // SAFETY: the window lasts until the program ends.
        unsafe { self.plugin.open_editor(self.desktop.handle()) }
    }

    /// Plays until the editor has stopped drawing.
    fn settle(&mut self) -> Result<()> {
        let (start, mut quiet_turns) = (Instant::now(), 0);
        while quiet_turns < QUIET_TURNS {
            ensure!(start.elapsed() < PATIENCE, "the editor never came to rest");
            quiet_turns = if self.desktop.pump() {
                0
            } else {
                quiet_turns + 1
            };
            self.plugin.take_turn()?;
            thread::sleep(Duration::from_secs_f64(BLOCK_FRAMES as f64 / RATE_HZ));
        }
        Ok(())
    }

    fn pixel_of(&self, place: [u32; 2]) -> Result<[i32; 2]> {
        let [width, _] = self.desktop.editor_size().context("there is no window")?;
        Ok(place.map(|points| (points * width / EDITOR_WIDTH) as i32))
    }

    fn click(&mut self, place: [u32; 2]) -> Result<()> {
        self.desktop.point_at(self.pixel_of(place)?);
        self.desktop.mouse(MOUSEEVENTF_LEFTDOWN);
        self.desktop.mouse(MOUSEEVENTF_LEFTUP);
        self.settle()
    }

    fn press(&mut self, chord: &[VIRTUAL_KEY]) -> Result<()> {
        self.desktop.press(chord);
        self.settle()
    }

    fn expect_size(&mut self, wanted: [u32; 2]) -> Result<()> {
        self.settle()?;
        let (shown, told) = (self.desktop.editor_size(), self.plugin.editor_size());
        ensure!(
            shown == Some(wanted) && told == shown,
            "the window is {shown:?} and the host was told {told:?}, not {wanted:?}"
        );
        Ok(())
    }

    fn expect_tune(&mut self, after: &str, wanted: f64) -> Result<()> {
        let found = self.plugin.position(Control::Macro(Macro::Tune));
        ensure!(
            found == Some(wanted),
            "after {after}, Kit Tune is at {found:?}, not {wanted}"
        );
        Ok(())
    }
}
