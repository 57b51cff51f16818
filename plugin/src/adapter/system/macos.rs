//! macOS, where sizes are in points and keys find their own way to the host.

use baseview::{HandlerError, WindowContext};
use keyboard_types::KeyState;

use super::{Recipient, Screen};

/// baseview paces its frames with a call that earlier systems answer with an exception.
pub fn has_windows() -> bool {
    objc2::available!(macos = 14.0)
}

pub struct Desktop;

impl Desktop {
    pub fn open() -> Option<Self> {
        Some(Self)
    }

    /// The system does the scaling, and the smallest Mac has room for the window at 100 %.
    pub fn screen(&self) -> Option<Screen> {
        None
    }
}

pub fn scale_of(window: &WindowContext) -> f64 {
    window.scale_factor()
}

/// AppKit takes a key that the window ignores up the responder chain.
pub struct HostKeys;

impl HostKeys {
    pub fn new(_: &WindowContext) -> Result<Self, HandlerError> {
        Ok(Self)
    }

    pub fn deliver(&self, _: KeyState, _: Recipient) -> Result<(), HandlerError> {
        Ok(())
    }
}
