//! X11, through a connection beside baseview's.

use baseview::dpi::PhysicalSize;
use baseview::{HandlerError, WindowContext};
use keyboard_types::KeyState;
use raw_window_handle::{HandleError, HasWindowHandle, RawWindowHandle};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt, EventMask, KeyPressEvent, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{Recipient, Screen, UNSCALED_DPI};

/// Without a display or OpenGL, it is the opening that fails.
pub fn has_windows() -> bool {
    true
}

/// A connection, and the number of its screen. It is kept while the window opens, since a server
/// that loses its only client, as Xvfb would, starts afresh and turns the next one away.
pub struct Desktop(RustConnection, usize);

impl Desktop {
    pub fn open() -> Option<Self> {
        let (connection, number) = x11rb::connect(None).ok()?;
        Some(Self(connection, number))
    }

    pub fn screen(&self) -> Option<Screen> {
        let Self(connection, number) = self;
        let screen = connection.setup().roots.get(*number)?;
        let resources = x11rb::resource_manager::new_from_default(connection).ok()?;
        let dpi = resources.get_value::<u32>("Xft.dpi", "").ok().flatten();
        Some(Screen {
            size: PhysicalSize::new(screen.width_in_pixels, screen.height_in_pixels).cast(),
            scale: dpi.map_or(1.0, |dpi| f64::from(dpi) / UNSCALED_DPI),
        })
    }
}

pub fn scale_of(window: &WindowContext) -> f64 {
    window.scale_factor()
}

/// The way from an embedded window to its host, for keys.
///
/// baseview neither passes a key on nor tells its code. So this listens to the same window, and
/// has the server's own event for each one that baseview reports.
pub struct HostKeys {
    connection: RustConnection,
    window: Window,
}

impl HostKeys {
    /// The window must not have been shown yet.
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        let RawWindowHandle::Xlib(handle) = window.window_handle()?.as_raw() else {
            return Err(HandleError::NotSupported.into());
        };
        let (window, (connection, _)) = (handle.window.try_into()?, x11rb::connect(None)?);
        let keys = ChangeWindowAttributesAux::new()
            .event_mask(EventMask::KEY_PRESS | EventMask::KEY_RELEASE);
        connection
            .change_window_attributes(window, &keys)?
            .check()?;
        Ok(Self { connection, window })
    }

    /// Call this once for each key that baseview reports.
    pub fn deliver(&self, state: KeyState, recipient: Recipient) -> Result<(), HandlerError> {
        self.connection.sync()?;
        while let Some(event) = self.connection.poll_for_event()? {
            // The server gives a second listener a release of its own making before each press.
            let ((KeyState::Down, Event::KeyPress(key)) | (KeyState::Up, Event::KeyRelease(key))) =
                (state, &event)
            else {
                continue;
            };
            // A key that was sent here came from the host, and the two would bounce it for ever.
            if recipient == Recipient::Host && !event.sent_event() {
                let host = self.listener()?;
                let key = KeyPressEvent {
                    event: host,
                    ..*key
                };
                (self.connection)
                    .send_event(false, host, EventMask::NO_EVENT, key)?
                    .check()?;
            }
            break;
        }
        Ok(())
    }

    /// The nearest window round ours that listens for keys. A toolkit that uses XInput seems to
    /// have none, and is reached through our parent.
    fn listener(&self) -> Result<Window, ReplyError> {
        let tree = self.connection.query_tree(self.window)?.reply()?;
        let mut outer = tree.parent;
        while outer != tree.root {
            let attributes = self.connection.get_window_attributes(outer)?.reply()?;
            if attributes.all_event_masks.contains(EventMask::KEY_PRESS) {
                return Ok(outer);
            }
            outer = self.connection.query_tree(outer)?.reply()?.parent;
        }
        Ok(tree.parent)
    }
}
