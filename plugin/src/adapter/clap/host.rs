//! What we ask of a CLAP host, beyond what the framework does.

use std::ffi::CStr;

use clap_sys::ext::note_name::{CLAP_EXT_NOTE_NAME, clap_host_note_name};
use clap_sys::ext::params::*;
use clap_sys::ext::state::{CLAP_EXT_STATE, clap_host_state};
use clap_sys::host::clap_host;

use super::call;
use crate::news::News;

/// The host of one instance, from that instance's `init` to its `destroy`.
#[derive(Clone, Copy)]
pub struct Host(pub *const clap_host);

// SAFETY: only `request_callback` is used off the main thread, and CLAP allows it on any.
unsafe impl Send for Host {}
unsafe impl Sync for Host {}

impl Host {
    /// `Table` must be the one that goes with `id`.
    pub unsafe fn extension<Table: Copy>(self, id: &CStr) -> Option<Table> {
        unsafe {
            let table = call!((*self.0).get_extension, self.0, id.as_ptr());
            table.cast::<Table>().as_ref().copied()
        }
    }

    /// Asks, on any thread, for a turn on the main thread.
    pub unsafe fn request_callback(self) {
        unsafe { call!((*self.0).request_callback, self.0) }
    }

    /// On the main thread only.
    pub unsafe fn tell(self, news: News) {
        let mut rescans = 0;
        if news.has_new_values {
            rescans |= CLAP_PARAM_RESCAN_VALUES;
        }
        if news.has_new_knobs {
            rescans |= CLAP_PARAM_RESCAN_TEXT | CLAP_PARAM_RESCAN_INFO;
        }
        unsafe {
            if rescans != 0
                && let Some(params) = self.extension::<clap_host_params>(CLAP_EXT_PARAMS)
            {
                call!(params.rescan, self.0, rescans);
            }
            if news.has_new_key_names
                && let Some(names) = self.extension::<clap_host_note_name>(CLAP_EXT_NOTE_NAME)
            {
                call!(names.changed, self.0);
            }
            if news.is_edited
                && let Some(state) = self.extension::<clap_host_state>(CLAP_EXT_STATE)
            {
                call!(state.mark_dirty, self.0);
            }
        }
    }
}
