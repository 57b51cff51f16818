//! VST3: a component of our own, around the same instrument, processor and editor as the CLAP.
//!
//! Its class ids, parameter ids and state are those of the framework's wrapper, which saved projects
//! hold.

// The bindings' enumerations are signed on Windows and unsigned elsewhere.
#![allow(clippy::unnecessary_cast)]

mod audio;
mod component;
mod controller;
mod factory;
mod ids;
mod notes;
mod outbox;
mod positions;
mod schedule;
mod stage;
mod stream;
#[cfg(test)]
mod tests;
mod units;
mod view;

use std::ffi::c_void;

use vst3::Steinberg::{IPluginFactory, kInvalidArgument, kResultFalse, kResultOk, tresult};
use vst3::{ComPtr, ComWrapper};

/// Where a VST3 host starts.
#[unsafe(no_mangle)]
pub extern "system" fn GetPluginFactory() -> *mut c_void {
    let factory = ComWrapper::new(factory::Factory::new()).to_com_ptr::<IPluginFactory>();
    factory.map(ComPtr::into_raw).unwrap_or_default().cast()
}

#[cfg(not(windows))]
#[cfg_attr(target_os = "macos", unsafe(export_name = "bundleEntry"))]
#[cfg_attr(not(target_os = "macos"), unsafe(export_name = "ModuleEntry"))]
extern "C" fn enter(_module: *mut c_void) -> bool {
    super::start()
}

#[cfg(windows)]
#[unsafe(export_name = "InitDll")]
extern "system" fn enter() -> bool {
    super::start()
}

#[cfg_attr(windows, unsafe(export_name = "ExitDll"))]
#[cfg_attr(target_os = "macos", unsafe(export_name = "bundleExit"))]
#[cfg_attr(
    not(any(windows, target_os = "macos")),
    unsafe(export_name = "ModuleExit")
)]
extern "system" fn exit() -> bool {
    true
}

fn verdict(is_true: bool) -> tresult {
    if is_true { kResultOk } else { kResultFalse }
}

/// Fills in what the host has asked for, if there is such a thing.
///
/// # Safety
///
/// `place` must be null, or valid for a write.
unsafe fn answer<T>(place: *mut T, value: Option<T>) -> tresult {
    match value {
        Some(value) if !place.is_null() => {
            unsafe { place.write(value) };
            kResultOk
        }
        _ => kInvalidArgument,
    }
}

/// The item at one of the host's signed indices.
fn nth<T>(items: &[T], index: i32) -> Option<&T> {
    items.get(usize::try_from(index).ok()?)
}
