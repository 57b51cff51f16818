//! The VST3 host, with the same calls as the CLAP one.
//!
//! It keeps to the specification's order of calls and to its threads, and shares no code with the
//! plugin. Every `unsafe` block here calls the plugin through a counted pointer, with arguments that
//! outlive the call, or follows a pointer that the specification has the plugin supply.

// The bindings' enumerations are signed on Windows and unsigned elsewhere.
#![allow(clippy::unnecessary_cast)]

mod audio;
mod callbacks;
mod editor;
mod instance;
mod library;
mod lists;
mod parameters;
mod run_loop;
mod stream;

use anyhow::{Result, ensure};
use vst3::Steinberg::{kResultOk, tresult};
use vst3::{Class, ComWrapper, Interface};

pub use instance::Instance;
pub use library::Library;

/// An activated instance's audio processor, with its buffers.
pub type Player = crate::Player<audio::Audio>;

fn succeed(call: &str, result: tresult) -> Result<()> {
    ensure!(result == kResultOk, "{call} returned {result}");
    Ok(())
}

/// One of our objects as an argument, which the plugin must count if it keeps it.
fn lend<I: Interface>(object: &ComWrapper<impl Class>) -> *mut I {
    let interface = object.as_com_ref().expect("the class has the interface");
    interface.as_ptr()
}

fn text(units: &[u16]) -> String {
    String::from_utf16_lossy(units.split(|&unit| unit == 0).next().unwrap_or_default())
}
