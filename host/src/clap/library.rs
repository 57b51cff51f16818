//! Loading a CLAP library.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use clack_host::entry::EntryDescriptor;
use clack_host::prelude::*;

use super::Instance;
use super::callbacks::{AnyThread, MainThread};
use super::presets::{self, Preset};
use crate::bundle::{self, Variant};
use crate::calls::Calls;

/// A loaded plugin file.
pub struct Library(PluginEntry);

impl Library {
    /// Names a bundle for [`Self::under_test`] to load.
    pub const BUNDLE_VARIABLE: &str = "BATTERHEAD_CLAP";

    /// Loads a build of Batterhead.
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: the callers name this project's own build, which is a CLAP library.
        let entry = unsafe { PluginEntry::load(path) };
        let entry = entry.with_context(|| format!("cannot load {}", path.display()))?;
        Ok(Self(entry))
    }

    /// Loads the bundle that [`Self::BUNDLE_VARIABLE`] names, or else the dynamic library that
    /// Cargo built beside the running test or benchmark.
    pub fn under_test() -> Result<Self> {
        Self::load(&bundle::under_test(Self::BUNDLE_VARIABLE)?)
    }

    /// Opens a plugin that is linked into this program, and so uses this program's allocator.
    ///
    /// # Safety
    ///
    /// `entry` must be a valid CLAP entry.
    pub unsafe fn linked(entry: &'static EntryDescriptor) -> Result<Self> {
        // SAFETY: passed on to the caller.
        Ok(Self(unsafe { PluginEntry::load_from_raw(entry, c"") }?))
    }

    /// Creates an instance, whose main thread is this one.
    pub fn instantiate(&self, variant: Variant) -> Result<Instance> {
        let calls = Arc::new(Calls::new());
        Ok(Instance(PluginInstance::new(
            |_| AnyThread(Arc::clone(&calls)),
            |_| MainThread(Arc::clone(&calls)),
            &self.0,
            variant.clap_id(),
            &host_info()?,
        )?))
    }

    /// What a host's browser would list.
    pub fn presets(&self) -> Result<Vec<Preset>> {
        presets::discover(&self.0, &host_info()?)
    }
}

fn host_info() -> Result<HostInfo> {
    Ok(HostInfo::new(
        "batterhead-host",
        "",
        "",
        env!("CARGO_PKG_VERSION"),
    )?)
}
