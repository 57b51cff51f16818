//! Closing the window only once its editor has gone.
//!
//! On X11 the window has a thread of its own, which baseview does not always wait for. The editor
//! would then end its gestures and its threads after the host had destroyed the plugin.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use nice_plug::editor::dpi::NativeSize;
use nice_plug::editor::{EditorHandle, ParentWindowHandle, SpawnedEditor};
use nice_plug_egui::{EguiEditorHandle, baseview};

/// Ample for a frame and a preview to end, and short of a host's watchdog if the system keeps the
/// window alive for a while.
const PATIENCE: Duration = Duration::from_secs(2);

/// Held by the editor, and dropped after it.
pub struct Alive {
    _sender: Sender<Infallible>,
}

/// Waits, when it is dropped, for its [`Alive`] to be dropped too.
pub struct Vigil(Receiver<Infallible>);

pub fn watch() -> (Alive, Vigil) {
    let (_sender, receiver) = mpsc::channel();
    (Alive { _sender }, Vigil(receiver))
}

impl Vigil {
    /// Makes closing this window wait.
    pub fn over(self, spawned: SpawnedEditor<EguiEditorHandle>) -> SpawnedEditor<Handle> {
        SpawnedEditor {
            handle: Handle(spawned.handle),
            window: Watched {
                window: spawned.window,
                _vigil: self,
            },
        }
    }
}

impl Drop for Vigil {
    fn drop(&mut self) {
        // Elsewhere the window lives on the host's own thread, which must not wait for itself.
        if cfg!(target_os = "linux") {
            self.0.recv_timeout(PATIENCE).ok();
        }
    }
}

/// Fields are dropped in order: the window is told to close, and then waited for.
pub struct Watched {
    window: baseview::Window,
    _vigil: Vigil,
}

/// The adapter's handle, for a [`Watched`] window.
pub struct Handle(EguiEditorHandle);

type Outcome = Result<(), baseview::Error>;

impl EditorHandle for Handle {
    type Window = Watched;
    type Error = baseview::Error;

    fn run_until_closed(watched: Watched) -> Outcome {
        EguiEditorHandle::run_until_closed(watched.window)
    }

    fn set_parent(&self, parent: ParentWindowHandle, watched: &Watched) -> Outcome {
        self.0.set_parent(parent, &watched.window)
    }

    fn show(&self, watched: &Watched) -> Outcome {
        self.0.show(&watched.window)
    }

    fn hide(&self, watched: &Watched) -> Outcome {
        self.0.hide(&watched.window)
    }

    fn set_size(&self, size: NativeSize<u32>, watched: &Watched) -> Outcome {
        self.0.set_size(size, &watched.window)
    }

    fn adjust_size(&self, size: NativeSize<u32>, watched: &Watched) -> Option<NativeSize<u32>> {
        self.0.adjust_size(size, &watched.window)
    }

    fn set_fallback_scale_factor(&self, factor: f64, watched: &Watched) -> Outcome {
        self.0.set_fallback_scale_factor(factor, &watched.window)
    }

    fn host_main_thread_callback(&self, watched: &Watched) {
        self.0.host_main_thread_callback(&watched.window);
    }

    fn state_changed(&self) {
        self.0.state_changed();
    }

    fn param_value_changed(&self, id: &str, position: f32) {
        self.0.param_value_changed(id, position);
    }

    fn param_modulation_changed(&self, id: &str, offset: f32) {
        self.0.param_modulation_changed(id, offset);
    }
}
