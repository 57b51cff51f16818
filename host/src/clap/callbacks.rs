//! What the plugin may ask of this host.

use std::ffi::CStr;
use std::sync::Arc;

use clack_extensions::gui::{GuiSize, HostGui, HostGuiImpl};
use clack_extensions::note_name::{HostNoteName, HostNoteNameImpl};
use clack_extensions::params::{
    HostParams, HostParamsImplMainThread, HostParamsImplShared, ParamClearFlags, ParamRescanFlags,
};
use clack_extensions::preset_discovery::preset_data::Location;
use clack_extensions::preset_discovery::{HostPresetLoad, HostPresetLoadImpl};
use clack_extensions::state::{HostState, HostStateImpl};
use clack_extensions::thread_check::{HostThreadCheck, HostThreadCheckImpl};
use clack_host::prelude::*;

use crate::calls::{Call, Calls};

pub struct Callbacks;

impl HostHandlers for Callbacks {
    type Shared<'a> = AnyThread;
    type MainThread<'a> = MainThread;
    type AudioProcessor<'a> = ();

    fn declare_extensions(builder: &mut HostExtensions<Self>, _: &AnyThread) {
        builder.register::<HostGui>();
        builder.register::<HostNoteName>();
        builder.register::<HostParams>();
        builder.register::<HostPresetLoad>();
        builder.register::<HostState>();
        builder.register::<HostThreadCheck>();
    }
}

pub struct AnyThread(pub Arc<Calls>);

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

    fn request_resize(&self, size: GuiSize) -> Result<(), HostError> {
        *self.0.asked_size.lock().unwrap() = Some([size.width, size.height]);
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
        self.0.is_main_thread()
    }

    /// Any thread may be given the player.
    fn is_audio_thread(&self) -> bool {
        true
    }
}

pub struct MainThread(pub Arc<Calls>);

impl MainThreadHandler<'_> for MainThread {}

impl HostParamsImplMainThread for MainThread {
    fn rescan(&self, flags: ParamRescanFlags) {
        for (flag, call) in [
            (ParamRescanFlags::VALUES, Call::ValuesChanged),
            (ParamRescanFlags::TEXT, Call::TextsChanged),
            (ParamRescanFlags::INFO, Call::NamesChanged),
        ] {
            if flags.contains(flag) {
                self.0.record(call);
            }
        }
    }

    fn clear(&self, _: ClapId, _: ParamClearFlags) {}
}

impl HostNoteNameImpl for MainThread {
    fn changed(&self) {
        self.0.record(Call::KeyNamesChanged);
    }
}

impl HostStateImpl for MainThread {
    fn mark_dirty(&self) {
        self.0.record(Call::Dirty);
    }
}

impl HostPresetLoadImpl for MainThread {
    fn on_error(&self, _: Location, _: Option<&CStr>, _: i32, _: Option<&CStr>) {
        self.0.record(Call::PresetRefused);
    }

    fn loaded(&self, _: Location, _: Option<&CStr>) {
        self.0.record(Call::PresetLoaded);
    }
}
