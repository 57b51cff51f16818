//! One opening of the window, as the host's thread sees it.

use std::cell::{Cell, OnceCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use baseview::dpi::Size;
use baseview::gl::GlConfig;
use baseview::{HandlerError, WindowSettings, WindowSize, host};
use batterhead_gui::{Memory, ZOOM_RANGE};
use nice_plug::editor::dpi::NativeSize;
use nice_plug::editor::{
    EditorHandle, HostCallbacks, HostMainThreadCaller, HostMethods, ParentWindowHandle,
};

use super::handler::{Handler, Parts};
use super::link::Link;
use super::sizing::{self, Sizing};

/// How often a window that is closing is asked whether it has.
const CLOSING_POLL: Duration = Duration::from_millis(1);

/// Why the host has no editor.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the window cannot be shown: {0}")]
    System(#[from] baseview::Error),
    #[error("the window cannot be shown: its library does not work on this system")]
    Panic,
    #[error("the window has not been opened")]
    Absent,
}

/// The window is made only when its parent is known, so that it has from the first the size that
/// the host has settled on by then.
pub struct Opening {
    window: OnceCell<baseview::Window>,
    unmade: Cell<Option<(Link, Memory, Option<HostMethods>)>>,
    host_scale: Cell<Option<f64>>,
    sizing: Arc<Sizing>,
    is_closing: Arc<AtomicBool>,
}

impl Opening {
    pub(super) fn new(
        link: Link,
        memory: Memory,
        sizing: Arc<Sizing>,
        host_scale: Option<f64>,
        host: Option<HostMethods>,
    ) -> Self {
        // Not by the host's scale: it may have made its frame for the size that it was told before.
        sizing.begin(None);
        Self {
            window: OnceCell::new(),
            unmade: Cell::new(Some((link, memory, host))),
            host_scale: Cell::new(host_scale.filter(sizing::is_believable)),
            sizing,
            is_closing: Arc::default(),
        }
    }

    /// Makes the window and shows it.
    pub(super) fn appear_in(&self, parent: Option<ParentWindowHandle>) -> Result<(), Error> {
        let (link, memory, host) = self.unmade.take().ok_or(Error::Absent)?;
        let settings = WindowSettings::new()
            .with_title("Batterhead")
            .with_size(self.sizing.size())
            .with_min_size::<Size>(Size::from(sizing::logical(*ZOOM_RANGE.start())))
            .with_fallback_scale_factor(self.host_scale.get().unwrap_or(self.sizing.scale()))
            .with_gl_config(GlConfig::default())
            .with_parent(parent.as_ref());
        let parts = Parts {
            link,
            memory,
            sizing: Arc::clone(&self.sizing),
            is_closing: Arc::clone(&self.is_closing),
            is_embedded: parent.is_some(),
        };
        let host = host.map(|host| {
            host::Host::new()
                .with_callbacks(Frame(host.callbacks))
                .with_main_thread(MainThread {
                    caller: host.main_thread_caller,
                    is_closing: Arc::clone(&self.is_closing),
                })
        });
        let build = move |window| Handler::new(window, parts);
        let make = || baseview::Window::create_with_host(settings, build, host);
        let window = panic::catch_unwind(AssertUnwindSafe(make)).or(Err(Error::Panic))??;
        Ok(self.window.get_or_init(|| window).show()?)
    }

    fn window(&self) -> Result<&baseview::Window, Error> {
        self.window.get().ok_or(Error::Absent)
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        // On X11 the window has a thread, which baseview joins for sure only if it has stopped by
        // itself. Otherwise the editor could outlive the plugin, and its code the library.
        if let Some(window) = self.window.get().filter(|_| cfg!(target_os = "linux")) {
            self.is_closing.store(true, SeqCst);
            while window.is_open() {
                window.waker().request_poll();
                thread::sleep(CLOSING_POLL);
            }
        }
        // Joining passes on any panic of that thread, and the caller is the host.
        panic::catch_unwind(AssertUnwindSafe(|| drop(self.window.take()))).ok();
        self.sizing.end();
    }
}

/// The host's frame round the window.
struct Frame(Box<dyn HostCallbacks>);

impl host::HostCallbacks for Frame {
    fn request_resize(&mut self, size: WindowSize) -> Result<(), HandlerError> {
        let asked = (self.0).request_resize(size.physical.into(), size.scale_factor);
        asked.map_err(HandlerError::from_boxed)
    }

    fn destroyed(&mut self) {
        self.0.destroyed();
    }
}

struct MainThread {
    caller: Box<dyn HostMainThreadCaller>,
    is_closing: Arc<AtomicBool>,
}

impl host::HostMainThreadCaller for MainThread {
    fn call_main_thread(&mut self) {
        // The host needs no news of a closing that it asked for.
        if !self.is_closing.load(SeqCst) {
            self.caller.call_main_thread();
        }
    }
}

/// The framework's way to an [`Opening`].
pub struct Handle;

impl EditorHandle for Handle {
    type Window = Opening;
    type Error = Error;

    fn run_until_closed(mut opening: Opening) -> Result<(), Error> {
        let window = opening.window.take().ok_or(Error::Absent)?;
        Ok(window.run_until_closed()?)
    }

    fn set_parent(&self, parent: ParentWindowHandle, opening: &Opening) -> Result<(), Error> {
        match opening.window.get() {
            Some(window) => Ok(window.set_parent(&parent)?),
            None => opening.appear_in(Some(parent)),
        }
    }

    /// Some hosts say this before they give the parent, and the window is shown then.
    fn show(&self, opening: &Opening) -> Result<(), Error> {
        Ok((opening.window.get()).map_or(Ok(()), baseview::Window::show)?)
    }

    fn hide(&self, opening: &Opening) -> Result<(), Error> {
        Ok(opening.window()?.hide()?)
    }

    fn set_size(&self, size: NativeSize<u32>, opening: &Opening) -> Result<(), Error> {
        match opening.window.get() {
            Some(window) => window.resize(size)?,
            None => opening.sizing.set_size(size),
        }
        Ok(())
    }

    fn adjust_size(&self, size: NativeSize<u32>, opening: &Opening) -> Option<NativeSize<u32>> {
        Some(opening.sizing.nearest(size))
    }

    fn set_fallback_scale_factor(&self, scale: f64, opening: &Opening) -> Result<(), Error> {
        if sizing::is_believable(&scale) {
            opening.host_scale.set(Some(scale));
            match opening.window.get() {
                Some(window) => window.suggest_fallback_scale_factor(scale)?,
                None => opening.sizing.begin(Some(scale)),
            }
        }
        Ok(())
    }

    fn host_main_thread_callback(&self, opening: &Opening) {
        if let Some(window) = opening.window.get() {
            window.host_main_thread_callback();
        }
    }

    // The window looks for changes itself.
    fn param_value_changed(&self, _: &str, _: f32) {}
    fn param_modulation_changed(&self, _: &str, _: f32) {}
}
