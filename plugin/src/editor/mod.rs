//! The editor, in a window that the host embeds.
//!
//! The window is baseview's. The framework's own way of putting egui in one discards dropped
//! files, keeps keys from the host and lets a panic reach it, so that part is done here.

mod fit;
mod handler;
mod input;
mod keys;
mod link;
mod opening;
mod sizing;
mod watch;
mod zoom;

use std::error::Error;
use std::sync::Arc;

use batterhead_gui::{Memory, SIZE};
use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::NativeSize;
use nice_plug::editor::{HostMethods, SpawnedEditor};
use nice_plug::prelude::*;

use self::link::Link;
use self::opening::{Handle, Opening};
use self::sizing::Sizing;
pub(crate) use self::zoom::Zoom;
use crate::Instrument;
use crate::adapter::system;

/// One instance's editor, open or closed.
pub struct Window {
    instrument: Arc<Instrument>,
    memory: Memory,
    sizing: Arc<Sizing>,
}

impl Window {
    /// There is none on a system that could never show it.
    pub(crate) fn new(instrument: Arc<Instrument>) -> Option<Self> {
        system::has_windows().then(|| Self {
            sizing: Arc::new(Sizing::new(Arc::clone(&instrument))),
            memory: Memory::default(),
            instrument,
        })
    }
}

impl Editor for Window {
    type Handle = Handle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        host_scale: Option<f64>,
        gui: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<Handle>, Box<dyn Error>> {
        let link = Link {
            instrument: Arc::clone(&self.instrument),
            gui,
        };
        let sizing = Arc::clone(&self.sizing);
        let window = Opening::new(link, self.memory.clone(), sizing, host_scale, host);
        if parent.is_some() || !wait_for_parent {
            window.appear_in(parent)?;
        }
        Ok(SpawnedEditor {
            handle: Handle,
            window,
        })
    }

    fn size(&self) -> NativeSize<u32> {
        self.sizing.size()
    }

    fn resize_hint(&self) -> ResizeHint {
        ResizeHint {
            preserve_aspect_ratio: true,
            ..ResizeHint::resizable().with_aspect_ratio(SIZE.x as u32, SIZE.y as u32)
        }
    }
}
