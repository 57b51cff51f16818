//! The editor, in a window of the caller's.

use std::ptr;

use anyhow::{Context, Result, ensure};
use clack_extensions::gui::{GuiApiType, GuiConfiguration, GuiSize, PluginGui, Window};

use super::Instance;

impl Instance {
    /// Opens the editor inside an X11 window or, on Windows, an `HWND`, of which 32 bits count.
    ///
    /// # Safety
    ///
    /// The window must exist until [`Self::close_editor`].
    pub unsafe fn open_editor(&mut self, parent: u32) -> Result<()> {
        let (gui, plugin) = (self.extension::<PluginGui>(), self.0.plugin_handle());
        let api_type = GuiApiType::default_for_current_platform().context("no window system")?;
        let parent =
            Window::from_generic_ptr(api_type, ptr::without_provenance_mut(parent as usize));
        let embedded = GuiConfiguration {
            api_type,
            is_floating: false,
        };
        gui.create(&plugin, embedded)?;
        // SAFETY: passed on to the caller.
        unsafe { gui.set_parent(&plugin, parent) }?;
        Ok(gui.show(&plugin)?)
    }

    /// The open editor's width and height, in pixels.
    pub fn editor_size(&mut self) -> Option<[u32; 2]> {
        let size = self
            .extension::<PluginGui>()
            .get_size(&self.0.plugin_handle())?;
        Some([size.width, size.height])
    }

    /// The width and height that the editor last asked for.
    pub fn asked_size(&self) -> Option<[u32; 2]> {
        (self.0).access_shared_handler(|shared| *shared.0.asked_size.lock().unwrap())
    }

    /// Drags the host's frame to a width and height, and returns those that the editor settles on.
    pub fn resize_editor(&mut self, [width, height]: [u32; 2]) -> Result<[u32; 2]> {
        let (gui, plugin) = (self.extension::<PluginGui>(), self.0.plugin_handle());
        ensure!(gui.can_resize(&plugin), "the editor's size is fixed");
        let size = gui.adjust_size(&plugin, GuiSize { width, height });
        let size = size.context("the editor offers no size")?;
        gui.set_size(&plugin, size)?;
        Ok([size.width, size.height])
    }

    /// Closes the editor.
    pub fn close_editor(&mut self) {
        self.extension::<PluginGui>()
            .destroy(&self.0.plugin_handle());
    }
}
