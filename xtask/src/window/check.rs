//! What only a real window can show.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use batterhead_dsp::kit::{Control, Kit, Macro, Preset, factory};
use batterhead_host::{Action, Library};
use batterhead_offline::files;

use super::desktop::{Desktop, Place, Seat};
use super::dragging;

pub const TUNE_MACRO: Place = [116, 680];
const TUNE_VALUE: Place = [161, 688];
const SIZE_MENU: Place = [311, 26];
const LAST_SIZE: Place = [311, 246];
const CORNER: Place = [1192, 712];
const FIRST_PAD: Place = [48, 100];
const UNZOOMED: [u32; 2] = [1200, 720];

const OPENINGS: usize = 50;

pub fn run(library: &Library, desktop: &Desktop) -> Result<()> {
    let kit = factory::default_kit();
    let mut seat = desktop.seat(library, &kit)?;
    seat.open()?;
    seat.settle()?;
    turn_a_knob(&mut seat)?;
    use_the_keyboard(&mut seat)?;
    drop_a_kit(&mut seat)?;
    seat.strike(36, Duration::ZERO)?;
    println!("  a note woke the window");
    resize(&mut seat)?;
    let saved = seat.instance.save()?;
    seat.leave()?;

    let mut seat = desktop.seat(library, &kit)?;
    seat.instance.load(&saved)?;
    seat.open()?;
    expect_zoom(&mut seat, 1.5)?;
    println!("  the size comes back with the project");
    follow_the_frame(&mut seat)?;
    seat.leave()?;
    open_and_close(library, desktop, &kit)
}

fn kit_tune(seat: &mut Seat<'_>) -> Result<f64> {
    let parameter = seat.instance.id_of(Control::Macro(Macro::Tune));
    seat.instance.value(parameter).context("no such parameter")
}

fn turn_a_knob(seat: &mut Seat<'_>) -> Result<()> {
    let (before, [x, y]) = (kit_tune(seat)?, TUNE_MACRO);
    drag(seat, TUNE_MACRO, [x, y - 66], 1.0)?;
    seat.settle()?;
    let after = kit_tune(seat)?;
    ensure!(
        after > before + 0.2,
        "dragging a knob moved its parameter from {before} to {after}"
    );
    println!("  the mouse turned Kit Tune from {before:.2} to {after:.2}");
    Ok(())
}

fn use_the_keyboard(seat: &mut Seat<'_>) -> Result<()> {
    /// X11's symbols for Latin letters are their codes, and those for Shift and Control are above.
    const LAST_LETTER: u32 = 0xFF;
    let before = kit_tune(seat)?;
    seat.click_and_settle(TUNE_VALUE, 1.0)?;
    for (keys, for_host, position) in [
        (&["minus", "5", "0", "space", "Return"][..], "", 0.25),
        (&["space", "z", "ctrl+s"], " zs", 0.25),
        (&["ctrl+z"], "", before),
        (&["ctrl+shift+z"], "", 0.25),
    ] {
        let letters = seat
            .press(keys)?
            .into_iter()
            .filter(|&it| it <= LAST_LETTER);
        let heard = String::from_iter(letters.filter_map(char::from_u32));
        let found = kit_tune(seat)?;
        ensure!(
            heard == for_host && found == position,
            "after {keys:?} the host has heard {heard:?}, and Kit Tune is at {found}"
        );
    }
    println!("  a typed value, undo and redo were its own, and the other keys were the host's");
    Ok(())
}

fn drop_a_kit(seat: &mut Seat<'_>) -> Result<()> {
    let (folder, mut kit) = (tempfile::tempdir()?, factory::default_kit());
    let file = folder.path().join("kit.json");
    kit.name = "from a file manager".to_owned();
    files::save_preset(&file, &Preset::Kit(Box::new(kit.clone())))?;
    seat.point_at(FIRST_PAD, 1.0)?;
    let hovered = seat.settle()?;
    let held = dragging::drop_file(seat, &file, FIRST_PAD)?;
    ensure!(held != hovered, "nothing showed where the file would go");
    let saved = seat.instance.save()?.0.to_string();
    ensure!(saved.contains(&kit.name), "the dropped kit was not loaded");
    println!("  a kit was dropped on a pad");
    Ok(())
}

/// At the size that a small laptop has room for, the mouse must still find a knob.
fn follow_the_frame(seat: &mut Seat<'_>) -> Result<()> {
    seat.instance.resize_editor([965, 570])?;
    expect_zoom(seat, 0.8)?;
    let (before, [x, y]) = (kit_tune(seat)?, TUNE_MACRO);
    drag(seat, TUNE_MACRO, [x, y - 66], 0.8)?;
    seat.settle()?;
    ensure!(kit_tune(seat)? > before + 0.2, "at 80 %, a knob was missed");
    println!("  the host's frame shrank it to 80 %");
    Ok(())
}

fn resize(seat: &mut Seat<'_>) -> Result<()> {
    seat.click_and_settle(SIZE_MENU, 1.0)?;
    seat.click(LAST_SIZE, 1.0)?;
    expect_zoom(seat, 2.0)?;
    seat.instance.close_editor();
    seat.open()?;
    expect_zoom(seat, 2.0)?;
    drag(seat, CORNER, CORNER.map(|along| along * 3 / 4), 2.0)?;
    expect_zoom(seat, 1.5)?;
    println!("  it grew to 200 %, reopened at that size, and shrank by its corner");
    Ok(())
}

fn drag(seat: &mut Seat<'_>, from: Place, to: Place, zoom: f32) -> Result<()> {
    seat.point_at(from, zoom)?;
    seat.mouse(&["mousedown", "1"])?;
    seat.settle()?;
    seat.point_at([0, 1].map(|axis| from[axis].midpoint(to[axis])), zoom)?;
    seat.settle()?;
    seat.point_at(to, zoom)?;
    seat.settle()?;
    seat.mouse(&["mouseup", "1"])
}

fn expect_zoom(seat: &mut Seat<'_>, zoom: f32) -> Result<()> {
    let wanted = UNZOOMED.map(|side| (side as f32 * zoom).round() as u32);
    seat.settle()?;
    let (shown, told) = (seat.shown_size()?, seat.instance.editor_size());
    ensure!(
        shown == wanted && told == Some(wanted),
        "the window is {shown:?} and the host was told {told:?}, not {wanted:?}"
    );
    Ok(())
}

fn open_and_close(library: &Library, desktop: &Desktop, kit: &Kit) -> Result<()> {
    let threads = || Ok::<_, anyhow::Error>(std::fs::read_dir("/proc/self/task")?.count());
    let mut seats = [desktop.seat(library, kit)?, desktop.seat(library, kit)?];
    let mut threads_at_first = None;
    for round in 0..OPENINGS {
        for seat in &mut seats {
            seat.open()?;
            seat.editor_window()?;
            seat.play([Action::note(38, 100).at(0)])?;
        }
        // Now the older closes first, and now the newer.
        for which in [round % 2, 1 - round % 2] {
            seats[which].instance.close_editor();
        }
        threads_at_first.get_or_insert(threads()?);
    }
    let [older, mut newer] = seats;
    newer.wait_for("the editors' threads to end", |_| {
        Ok(Some(threads()?) <= threads_at_first)
    })?;
    older.leave()?;
    newer.open()?;
    newer.settle()?;
    println!("  two editors opened and closed {OPENINGS} times, and left no threads behind");
    newer.leave()
}
