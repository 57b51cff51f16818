//! What only a real window can show.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use batterhead_dsp::kit::{Control, Kit, Macro, factory};
use batterhead_host::{Action, Library};

use super::desktop::{Desktop, Place, Seat};

pub const TUNE_MACRO: Place = [116, 680];
const SIZE_MENU: Place = [311, 26];
const LAST_SIZE: Place = [311, 246];
const CORNER: Place = [1192, 712];
const SMALLEST: [u32; 2] = [1200, 720];

const OPENINGS: usize = 50;

pub fn run(library: &Library, desktop: &Desktop) -> Result<()> {
    let kit = factory::default_kit();
    let mut seat = desktop.seat(library, &kit)?;
    seat.open()?;
    seat.settle()?;
    turn_a_knob(&mut seat)?;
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
    seat.leave()?;
    open_and_close(library, desktop, &kit)
}

fn turn_a_knob(seat: &mut Seat<'_>) -> Result<()> {
    let parameter = seat.instance.id_of(Control::Macro(Macro::Tune));
    let before = seat
        .instance
        .value(parameter)
        .context("no such parameter")?;
    let [x, y] = TUNE_MACRO;
    drag(seat, TUNE_MACRO, [x, y - 66], 1.0)?;
    seat.settle()?;
    let after = seat
        .instance
        .value(parameter)
        .context("no such parameter")?;
    ensure!(
        after > before + 0.2,
        "dragging a knob moved its parameter from {before} to {after}"
    );
    println!("  the mouse turned Kit Tune from {before:.2} to {after:.2}");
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
    let wanted = Some(SMALLEST.map(|side| (side as f32 * zoom) as u32));
    seat.settle()?;
    let (shown, told) = (seat.shown_size()?, seat.instance.editor_size());
    ensure!(
        shown == wanted && told == wanted,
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
            seat.wait_for("a window", |seat| Ok(seat.shown_size()?.is_some()))?;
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
