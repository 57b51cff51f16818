//! An X display, and an instance that plays while its editor is open there.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::Kit;
use batterhead_host::{Action, Event, Instance, Library, Player, State, Variant};
use x11rb::connection::Connection;
use x11rb::protocol::Event::KeyPress;
use x11rb::protocol::xproto::{
    ConnectionExt, CreateWindowAux, EventMask, ImageFormat, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT};

use crate::sound::{BLOCK_FRAMES, RATE_HZ};
use crate::tools;

/// Room for the editor at 200 %, in pixels.
pub const SCREEN: [u16; 2] = [2560, 1600];

/// A match, under software rendering on a busy machine, can take this long to show.
const PATIENCE: Duration = Duration::from_secs(300);

/// A window that has not changed for this long has come to rest.
const STILLNESS: Duration = Duration::from_millis(1500);

/// A place in the editor, in pixels at 100 %.
pub type Place = [u32; 2];

pub struct Desktop {
    connection: RustConnection,
    root: u32,
}

/// Rows of red, green and blue bytes.
#[derive(PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub bytes: Vec<u8>,
}

impl Desktop {
    pub fn connect() -> Result<Self> {
        let (connection, screen) = x11rb::connect(None).context("cannot reach the X display")?;
        let root = connection.setup().roots[screen].root;
        Ok(Self { connection, root })
    }

    /// A window for an editor, which fills the screen.
    pub fn parent(&self) -> Result<u32> {
        let (window, [width, height]) = (self.connection.generate_id()?, SCREEN);
        let class = WindowClass::INPUT_OUTPUT;
        // With no background, a closed editor would stay on the screen and pass for the next.
        let listening = CreateWindowAux::new()
            .event_mask(EventMask::KEY_PRESS)
            .background_pixel(0);
        let (depth, root) = (COPY_DEPTH_FROM_PARENT, self.root);
        (self.connection)
            .create_window(
                depth,
                window,
                root,
                0,
                0,
                width,
                height,
                0,
                class,
                COPY_FROM_PARENT,
                &listening,
            )?
            .check()?;
        self.connection.map_window(window)?.check()?;
        Ok(window)
    }

    /// Whether an editor's window is in it.
    pub fn has_child(&self, parent: u32) -> Result<bool> {
        Ok(!self
            .connection
            .query_tree(parent)?
            .reply()?
            .children
            .is_empty())
    }

    /// A running instance with this kit, and a window for its editor.
    pub fn seat(&self, library: &Library, kit: &Kit) -> Result<Seat<'_>> {
        let window = self.parent()?;
        let mut instance = library.instantiate(Variant::Stereo)?;
        instance.load(&State::new(kit, Settings::default())?)?;
        Ok(Seat {
            player: instance.activate(RATE_HZ, BLOCK_FRAMES)?,
            instance,
            desktop: self,
            window,
        })
    }
}

pub struct Seat<'a> {
    player: Player,
    pub instance: Instance,
    desktop: &'a Desktop,
    window: u32,
}

impl Seat<'_> {
    pub fn open(&mut self) -> Result<()> {
        // SAFETY: the window lasts as long as the connection, which outlives this seat.
        unsafe { self.instance.open_editor(self.window) }
    }

    /// Closes the editor, and takes its window off the screen.
    pub fn leave(mut self) -> Result<()> {
        self.instance.close_editor();
        self.instance.deactivate(self.player);
        Ok(self.desktop.connection.unmap_window(self.window)?.check()?)
    }

    /// One block of audio in about its own time, and a turn on the main thread.
    pub fn play(&mut self, events: impl IntoIterator<Item = Event>) -> Result<()> {
        self.player.process(BLOCK_FRAMES, events)?;
        self.instance.idle();
        thread::sleep(Duration::from_secs_f64(BLOCK_FRAMES as f64 / RATE_HZ));
        Ok(())
    }

    pub fn play_for(&mut self, time: Duration) -> Result<()> {
        let end = Instant::now() + time;
        while Instant::now() < end {
            self.play([])?;
        }
        Ok(())
    }

    /// Plays until something has happened.
    pub fn wait_for(
        &mut self,
        what: &str,
        mut done: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        let start = Instant::now();
        while !done(self)? {
            if start.elapsed() > PATIENCE {
                bail!("gave up waiting for {what}");
            }
            self.play([])?;
        }
        Ok(())
    }

    /// Plays until the editor shows something, and has stopped changing.
    pub fn settle(&mut self) -> Result<Picture> {
        let mut last = self.picture()?;
        self.wait_for("the editor to come to rest", |seat| {
            seat.play_for(STILLNESS)?;
            let before = std::mem::replace(&mut last, seat.picture()?);
            Ok(last == before && last.bytes.chunks(3).any(|pixel| *pixel != last.bytes[..3]))
        })?;
        Ok(last)
    }

    /// Plays a key, and returns the editor's picture this long after it has woken up.
    pub fn strike(&mut self, key: u8, then: Duration) -> Result<Picture> {
        let at_rest = self.settle()?;
        self.play([Action::note(key, 127).at(0)])?;
        self.wait_for("a note to light its pad", |seat| {
            Ok(seat.picture()? != at_rest)
        })?;
        self.play_for(then)?;
        self.picture()
    }

    pub fn editor_window(&self) -> Result<u32> {
        let tree = self.desktop.connection.query_tree(self.window)?.reply()?;
        (tree.children.first().copied()).context("the editor has no window")
    }

    /// The real size of the editor's window.
    pub fn shown_size(&self) -> Result<[u32; 2]> {
        let geometry = self.desktop.connection.get_geometry(self.editor_window()?);
        let geometry = geometry?.reply()?;
        Ok([geometry.width.into(), geometry.height.into()])
    }

    /// Presses keys, by `xdotool`'s names. Returns the symbols of those that reached the host.
    pub fn press(&mut self, keys: &[&str]) -> Result<Vec<u32>> {
        tools::run(Command::new("xdotool").arg("key").args(keys))?;
        self.settle()?;
        let (connection, mut heard) = (&self.desktop.connection, Vec::new());
        while let Some(event) = connection.poll_for_event()? {
            if let KeyPress(key) = event {
                let meanings = connection.get_keyboard_mapping(key.detail, 1)?.reply()?;
                heard.extend(meanings.keysyms.first());
            }
        }
        Ok(heard)
    }

    /// What the screen shows where the editor says that it is.
    pub fn picture(&mut self) -> Result<Picture> {
        let size = self
            .instance
            .editor_size()
            .context("the editor has no size")?;
        let (Desktop { connection, root }, [width, height]) =
            (self.desktop, size.map(|side| side as u16));
        let image = connection.get_image(ImageFormat::Z_PIXMAP, *root, 0, 0, width, height, !0)?;
        let data = image.reply()?.data;
        let pixels = data.as_chunks::<4>().0.iter();
        let bytes = pixels
            .flat_map(|&[blue, green, red, _]| [red, green, blue])
            .collect();
        Ok(Picture { size, bytes })
    }

    pub fn point_at(&mut self, place: Place, zoom: f32) -> Result<()> {
        let [x, y] = place.map(|along| ((along as f32 * zoom) as u32).to_string());
        self.mouse(&["mousemove", &x, &y])
    }

    pub fn click(&mut self, place: Place, zoom: f32) -> Result<()> {
        self.point_at(place, zoom)?;
        self.mouse(&["click", "1"])
    }

    /// Waits for a click to show. In a slow frame, egui would take it to be where the mouse went next.
    pub fn click_and_settle(&mut self, place: Place, zoom: f32) -> Result<Picture> {
        self.click(place, zoom)?;
        self.settle()
    }

    /// Tells `xdotool` what to do with the mouse, and gives the editor time to see it.
    pub fn mouse(&mut self, words: &[&str]) -> Result<()> {
        tools::run(Command::new("xdotool").args(words))?;
        self.play_for(Duration::from_millis(150))
    }
}
