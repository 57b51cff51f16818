//! Loading a VST3 module.

use std::env::consts::ARCH;
use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::ptr;

use anyhow::{Context, Result, ensure};
use vst3::Steinberg::Vst::{IComponent, IComponent_iid};
use vst3::Steinberg::{IPluginFactory, IPluginFactoryTrait, PClassInfo};
use vst3::{ComPtr, uid};

use super::{Instance, succeed};
use crate::bundle::{self, Variant};

/// A loaded module. It stays in memory until the program ends.
pub struct Library(ComPtr<IPluginFactory>);

impl Library {
    /// Names a bundle for [`Self::under_test`] to load.
    pub const BUNDLE_VARIABLE: &str = "BATTERHEAD_VST3";

    /// Loads a build of Batterhead: a bundle for Linux or Windows, or a bare dynamic library.
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: the callers name this project's own build, which is a VST3 module.
        let factory = unsafe { enter(&binary_in(path)) };
        let factory = factory.with_context(|| format!("cannot load {}", path.display()))?;
        // SAFETY: that is what the module's function returns.
        unsafe { Self::linked(factory) }
    }

    /// Loads the bundle that [`Self::BUNDLE_VARIABLE`] names, or else the dynamic library that
    /// Cargo built beside the running test.
    pub fn under_test() -> Result<Self> {
        Self::load(&bundle::under_test(Self::BUNDLE_VARIABLE)?)
    }

    /// Opens a plugin that is linked into this program, and so uses this program's allocator.
    ///
    /// # Safety
    ///
    /// `factory` must come from a module's `GetPluginFactory`.
    pub unsafe fn linked(factory: *mut c_void) -> Result<Self> {
        // SAFETY: passed on to the caller.
        let factory = unsafe { ComPtr::from_raw(factory.cast()) };
        Ok(Self(factory.context("the module has no factory")?))
    }

    /// Creates an instance, whose main thread is this one.
    pub fn instantiate(&self, variant: Variant) -> Result<Instance> {
        let word = |index: u32| (variant.vst3_class_id() >> (96 - 32 * index)) as u32;
        let class = uid(word(0), word(1), word(2), word(3));
        let is_class = |index| unsafe {
            let mut info: PClassInfo = std::mem::zeroed();
            self.0.getClassInfo(index, &mut info);
            info.cid == class
        };
        let is_listed = (0..unsafe { self.0.countClasses() }).any(is_class);
        ensure!(is_listed, "the module does not list {variant:?}");

        let (interface, mut object) = (IComponent_iid, ptr::null_mut());
        succeed("createInstance", unsafe {
            (self.0).createInstance(class.as_ptr(), interface.as_ptr(), &mut object)
        })?;
        let component = unsafe { ComPtr::<IComponent>::from_raw(object.cast()) };
        Instance::new(component.context("the factory made nothing")?)
    }
}

fn binary_in(path: &Path) -> PathBuf {
    if !path.is_dir() {
        return path.to_owned();
    }
    let (system, extension) = if cfg!(windows) {
        ("win", "vst3")
    } else {
        ("linux", "so")
    };
    let folder = path.join("Contents").join(format!("{ARCH}-{system}"));
    let binary = folder.join(path.file_name().unwrap_or_default());
    binary.with_extension(extension)
}

/// Loads a module for good, starts it, and returns its factory.
unsafe fn enter(binary: &Path) -> Result<*mut c_void> {
    type Bare<T> = unsafe extern "system" fn() -> T;
    type WithHandle = unsafe extern "C" fn(*mut c_void) -> bool;
    unsafe {
        let module = Box::leak(Box::new(libloading::Library::new(binary)?));
        let has_started = if cfg!(windows) {
            module.get::<Bare<bool>>(b"InitDll")?()
        } else if cfg!(target_os = "macos") {
            module.get::<WithHandle>(b"bundleEntry")?(ptr::null_mut())
        } else {
            module.get::<WithHandle>(b"ModuleEntry")?(ptr::null_mut())
        };
        ensure!(has_started, "the module will not start");
        Ok(module.get::<Bare<*mut c_void>>(b"GetPluginFactory")?())
    }
}
