//! What the window needs of the operating system, beyond what baseview gives.
//!
//! Each system's file has `has_windows`, `scale_of`, `Desktop` and `HostKeys`.

mod canvas;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod native;

use baseview::dpi::PhysicalSize;
pub use canvas::Canvas;
pub use native::{Desktop, HostKeys, has_windows, scale_of};

/// The desktop, as far as it can be known before a window is on it.
#[derive(Clone, Copy)]
pub struct Screen {
    /// Of all monitors together.
    pub size: PhysicalSize<u32>,
    /// The user's scaling: 1.5 for 150 %.
    pub scale: f64,
}

/// The density that both X11 and Windows call 100 %.
#[cfg(not(target_os = "macos"))]
const UNSCALED_DPI: f64 = 96.0;

/// Who a key is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipient {
    Editor,
    Host,
}
