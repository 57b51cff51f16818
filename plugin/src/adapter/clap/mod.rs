//! CLAP: the framework's wrapper, inside a plugin of ours that mends it and adds to it.

mod audio;
mod host;
mod instance;
mod names;
mod presets;
mod state;

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::LazyLock;

use clap_sys::entry::clap_plugin_entry;
use clap_sys::factory::plugin_factory::{CLAP_PLUGIN_FACTORY_ID, clap_plugin_factory};
use clap_sys::factory::preset_discovery::{
    CLAP_PRESET_DISCOVERY_FACTORY_ID, CLAP_PRESET_DISCOVERY_FACTORY_ID_COMPAT,
};
use clap_sys::host::clap_host;
use clap_sys::plugin::{clap_plugin, clap_plugin_descriptor};
use clap_sys::version::CLAP_VERSION;
use nice_plug::wrapper::clap::PluginDescriptor;

use self::instance::Instance;
use crate::{Batterhead, Multi, Stereo, Variant};

/// Where a CLAP host starts.
#[unsafe(no_mangle)]
pub static clap_entry: clap_plugin_entry = clap_plugin_entry {
    clap_version: CLAP_VERSION,
    init: Some(init),
    deinit: Some(deinit),
    get_factory: Some(get_factory),
};

static FACTORY: clap_plugin_factory = clap_plugin_factory {
    get_plugin_count: Some(get_plugin_count),
    get_plugin_descriptor: Some(get_plugin_descriptor),
    create_plugin: Some(create_plugin),
};

static PLUGINS: LazyLock<[Kind; 2]> = LazyLock::new(|| [Kind::of::<Stereo>(), Kind::of::<Multi>()]);

/// One of the bundle's plugins.
struct Kind {
    descriptor: PluginDescriptor,
    create: unsafe fn(*const clap_host) -> *const clap_plugin,
}

impl Kind {
    fn of<V: Variant>() -> Self {
        Self {
            descriptor: PluginDescriptor::for_plugin::<Batterhead<V>>(),
            create: Instance::create::<V>,
        }
    }
}

extern "C" fn init(_: *const c_char) -> bool {
    super::start()
}

extern "C" fn deinit() {}

unsafe extern "C" fn get_factory(id: *const c_char) -> *const c_void {
    let id = unsafe { text(id) };
    if id == CLAP_PLUGIN_FACTORY_ID {
        erase(&FACTORY)
    } else if id == CLAP_PRESET_DISCOVERY_FACTORY_ID
        || id == CLAP_PRESET_DISCOVERY_FACTORY_ID_COMPAT
    {
        erase(&presets::FACTORY)
    } else {
        ptr::null()
    }
}

extern "C" fn get_plugin_count(_: *const clap_plugin_factory) -> u32 {
    PLUGINS.len() as u32
}

extern "C" fn get_plugin_descriptor(
    _: *const clap_plugin_factory,
    index: u32,
) -> *const clap_plugin_descriptor {
    let kind = PLUGINS.get(index as usize);
    kind.map_or(ptr::null(), |kind| kind.descriptor.clap_plugin_descriptor())
}

unsafe extern "C" fn create_plugin(
    _: *const clap_plugin_factory,
    host: *const clap_host,
    id: *const c_char,
) -> *const clap_plugin {
    let id = unsafe { text(id) };
    match PLUGINS.iter().find(|kind| kind.descriptor.clap_id() == id) {
        Some(kind) if !host.is_null() => unsafe { (kind.create)(host) },
        _ => ptr::null(),
    }
}

/// A host's string, which is empty if the pointer is null.
unsafe fn text<'a>(pointer: *const c_char) -> &'a CStr {
    if pointer.is_null() {
        c""
    } else {
        unsafe { CStr::from_ptr(pointer) }
    }
}

fn erase<T>(table: &T) -> *const c_void {
    ptr::from_ref(table).cast()
}

/// Calls a function of one of CLAP's tables. If that is null, the result is zero or false.
macro_rules! call {
    ($function:expr $(, $argument:expr)*) => {
        $function.map(|function| function($($argument),*)).unwrap_or_default()
    };
}
use call;
