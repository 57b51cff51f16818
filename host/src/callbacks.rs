//! What the plugin may ask of this host.

use std::cell::Cell;
use std::thread::{self, ThreadId};

use clack_extensions::gui::{GuiSize, HostGui, HostGuiImpl};
use clack_extensions::params::{
    HostParams, HostParamsImplMainThread, HostParamsImplShared, ParamClearFlags, ParamRescanFlags,
};
use clack_extensions::thread_check::{HostThreadCheck, HostThreadCheckImpl};
use clack_host::prelude::*;

pub struct Callbacks;

impl HostHandlers for Callbacks {
    type Shared<'a> = AnyThread;
    type MainThread<'a> = MainThread;
    type AudioProcessor<'a> = ();

    fn declare_extensions(builder: &mut HostExtensions<Self>, _: &AnyThread) {
        builder.register::<HostGui>();
        builder.register::<HostParams>();
        builder.register::<HostThreadCheck>();
    }
}

pub struct AnyThread {
    pub main_thread: ThreadId,
}

// The caller decides when audio runs and when the plugin has its turn on the main thread, so
// requests for either need no answer.
impl SharedHandler<'_> for AnyThread {
    fn request_restart(&self) {}
    fn request_process(&self) {}
    fn request_callback(&self) {}
}

// The caller's window is as large as any editor, so every size is granted.
impl HostGuiImpl for AnyThread {
    fn resize_hints_changed(&self) {}
    fn closed(&self, _: bool) {}

    fn request_resize(&self, _: GuiSize) -> Result<(), HostError> {
        Ok(())
    }

    fn request_show(&self) -> Result<(), HostError> {
        Ok(())
    }

    fn request_hide(&self) -> Result<(), HostError> {
        Ok(())
    }
}

impl HostParamsImplShared for AnyThread {
    fn request_flush(&self) {}
}

impl HostThreadCheckImpl for AnyThread {
    fn is_main_thread(&self) -> bool {
        thread::current().id() == self.main_thread
    }

    /// Any thread may be given the player.
    fn is_audio_thread(&self) -> bool {
        true
    }
}

#[derive(Default)]
pub struct MainThread {
    /// How often the plugin has said that its parameters must be read again.
    pub rescans: Cell<usize>,
}

impl MainThreadHandler<'_> for MainThread {}

impl HostParamsImplMainThread for MainThread {
    fn rescan(&self, _: ParamRescanFlags) {
        self.rescans.set(self.rescans.get() + 1);
    }

    fn clear(&self, _: ClapId, _: ParamClearFlags) {}
}
