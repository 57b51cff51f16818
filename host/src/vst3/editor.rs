//! The editor's view, in a window of the caller's.

use std::{mem, ptr};

use anyhow::{Context, Result};
use vst3::ComPtr;
use vst3::Steinberg::Vst::{IEditControllerTrait, ViewType};
use vst3::Steinberg::*;

use super::callbacks::sides;
use super::{Instance, lend, succeed};

const PLATFORM: FIDString = if cfg!(windows) {
    kPlatformTypeHWND
} else {
    kPlatformTypeX11EmbedWindowID
};

impl Instance {
    /// Opens the editor inside an X11 window or, on Windows, an `HWND`, of which 32 bits count.
    ///
    /// # Safety
    ///
    /// The window must exist until [`Self::close_editor`].
    pub unsafe fn open_editor(&mut self, parent: u32) -> Result<()> {
        let view = self.framed_view()?;
        // A host sizes its window before it has anything in it.
        size_of_view(&view).context("the editor has no size")?;
        let parent = ptr::without_provenance_mut(parent as usize);
        let attached = succeed("attached", unsafe { view.attached(parent, PLATFORM) });
        match attached {
            Ok(()) => self.view = Some(view),
            Err(_) => _ = unsafe { view.setFrame(ptr::null_mut()) },
        }
        attached
    }

    /// Runs `meanwhile` with a view that has its frame and no window yet, which needs no screen.
    pub fn with_unattached_editor(&mut self, meanwhile: impl FnOnce(&mut Self)) -> Result<()> {
        let view = self.framed_view()?;
        meanwhile(self);
        succeed("setFrame", unsafe { view.setFrame(ptr::null_mut()) })
    }

    fn framed_view(&self) -> Result<ComPtr<IPlugView>> {
        let view = unsafe { ComPtr::from_raw(self.controller.createView(ViewType::kEditor)) };
        let view = view.context("the plugin has no editor")?;
        succeed("isPlatformTypeSupported", unsafe {
            view.isPlatformTypeSupported(PLATFORM)
        })?;
        succeed("setFrame", unsafe { view.setFrame(lend(&self.callbacks)) })?;
        Ok(view)
    }

    /// The open editor's width and height, in pixels.
    pub fn editor_size(&mut self) -> Option<[u32; 2]> {
        size_of_view(self.view.as_ref()?)
    }

    /// The width and height that the editor last asked for.
    pub fn asked_size(&self) -> Option<[u32; 2]> {
        *self.callbacks.calls.asked_size.lock().unwrap()
    }

    /// Drags the host's frame to a width and height, and returns those that the editor settles on.
    pub fn resize_editor(&mut self, [width, height]: [u32; 2]) -> Result<[u32; 2]> {
        let view = self.view.as_ref().context("the editor is closed")?;
        let mut size = ViewRect {
            left: 0,
            top: 0,
            right: width.try_into()?,
            bottom: height.try_into()?,
        };
        succeed("canResize", unsafe { view.canResize() })?;
        succeed("checkSizeConstraint", unsafe {
            view.checkSizeConstraint(&mut size)
        })?;
        succeed("onSize", unsafe { view.onSize(&mut size) })?;
        Ok(sides(size))
    }

    /// Closes the editor.
    pub fn close_editor(&mut self) {
        if let Some(view) = self.view.take() {
            unsafe {
                view.removed();
                view.setFrame(ptr::null_mut());
            }
        }
    }
}

fn size_of_view(view: &ComPtr<IPlugView>) -> Option<[u32; 2]> {
    let mut size = unsafe { mem::zeroed() };
    (unsafe { view.getSize(&mut size) } == kResultOk).then(|| sides(size))
}
