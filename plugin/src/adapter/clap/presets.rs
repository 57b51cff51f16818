//! The factory kits in a host's own browser.
//!
//! Each kit has a provider of its own. One provider could list them all, but clap-validator 0.4.1
//! deadlocks at the second preset of any location.

use std::ffi::{CString, c_char, c_void};
use std::ptr;
use std::sync::LazyLock;

use batterhead_dsp::kit::factory::{self, FactoryKit};
use clap_sys::ext::preset_load::*;
use clap_sys::factory::preset_discovery::*;
use clap_sys::plugin::clap_plugin;
use clap_sys::universal_plugin_id::clap_universal_plugin_id;
use clap_sys::version::CLAP_VERSION;

use super::instance::Instance;
use super::{PLUGINS, call, text};

pub static FACTORY: clap_preset_discovery_factory = clap_preset_discovery_factory {
    count: Some(count),
    get_descriptor: Some(get_descriptor),
    create: Some(create),
};

pub static LOADER: clap_plugin_preset_load = clap_plugin_preset_load {
    from_location: Some(load),
};

static ENTRIES: LazyLock<Vec<Entry>> =
    LazyLock::new(|| factory::KITS.iter().map(Entry::new).collect());

/// A kit, and what its provider says of itself.
struct Entry {
    kit: &'static FactoryKit,
    /// It points into the two texts.
    descriptor: clap_preset_discovery_provider_descriptor,
    id: CString,
    name: CString,
}

impl Entry {
    fn new(kit: &'static FactoryKit) -> Self {
        let id = c_text(&format!("batterhead.kits.{}", kit.name));
        let name = c_text(&format!("Batterhead {}", kit.name));
        let descriptor = clap_preset_discovery_provider_descriptor {
            clap_version: CLAP_VERSION,
            id: id.as_ptr(),
            name: name.as_ptr(),
            vendor: PLUGINS[0].descriptor.clap_plugin_descriptor().vendor,
        };
        Self {
            kit,
            descriptor,
            id,
            name,
        }
    }
}

/// The host's pointer leads to the first field, and so to all of this.
#[repr(C)]
struct Provider {
    table: clap_preset_discovery_provider,
    entry: &'static Entry,
    indexer: *const clap_preset_discovery_indexer,
}

extern "C" fn count(_: *const clap_preset_discovery_factory) -> u32 {
    ENTRIES.len() as u32
}

extern "C" fn get_descriptor(
    _: *const clap_preset_discovery_factory,
    index: u32,
) -> *const clap_preset_discovery_provider_descriptor {
    let entry = ENTRIES.get(index as usize);
    entry.map_or(ptr::null(), |entry| &entry.descriptor)
}

unsafe extern "C" fn create(
    _: *const clap_preset_discovery_factory,
    indexer: *const clap_preset_discovery_indexer,
    id: *const c_char,
) -> *const clap_preset_discovery_provider {
    let id = unsafe { text(id) };
    let Some(entry) = ENTRIES.iter().find(|entry| *entry.id == *id) else {
        return ptr::null();
    };
    let table = clap_preset_discovery_provider {
        desc: &entry.descriptor,
        provider_data: ptr::null_mut(),
        init: Some(init),
        destroy: Some(destroy),
        get_metadata: Some(describe),
        get_extension: Some(get_extension),
    };
    Box::into_raw(Box::new(Provider {
        table,
        entry,
        indexer,
    }))
    .cast()
}

unsafe extern "C" fn init(provider: *const clap_preset_discovery_provider) -> bool {
    let provider = unsafe { &*provider.cast::<Provider>() };
    let location = clap_preset_discovery_location {
        flags: CLAP_PRESET_DISCOVERY_IS_FACTORY_CONTENT,
        name: provider.entry.name.as_ptr(),
        kind: CLAP_PRESET_DISCOVERY_LOCATION_PLUGIN,
        location: ptr::null(),
    };
    unsafe {
        let indexer = provider.indexer.as_ref();
        indexer.is_some_and(|indexer| call!(indexer.declare_location, indexer, &location))
    }
}

unsafe extern "C" fn destroy(provider: *const clap_preset_discovery_provider) {
    drop(unsafe { Box::from_raw(provider.cast::<Provider>().cast_mut()) });
}

extern "C" fn get_extension(
    _: *const clap_preset_discovery_provider,
    _: *const c_char,
) -> *const c_void {
    ptr::null()
}

unsafe extern "C" fn describe(
    provider: *const clap_preset_discovery_provider,
    location_kind: clap_preset_discovery_location_kind,
    _location: *const c_char,
    receiver: *const clap_preset_discovery_metadata_receiver,
) -> bool {
    if receiver.is_null() || location_kind != CLAP_PRESET_DISCOVERY_LOCATION_PLUGIN {
        return false;
    }
    let known = unsafe { &*provider.cast::<Provider>() }.entry.kit;
    let kit = known.kit();
    let [name, key, description] = [&kit.name, known.name, &kit.description].map(c_text);
    unsafe {
        // A host that has heard enough says no, which is no fault.
        if !call!(
            (*receiver).begin_preset,
            receiver,
            name.as_ptr(),
            key.as_ptr()
        ) {
            return true;
        }
        for kind in &*PLUGINS {
            let plugin = clap_universal_plugin_id {
                abi: c"clap".as_ptr(),
                id: kind.descriptor.clap_id().as_ptr(),
            };
            call!((*receiver).add_plugin_id, receiver, &plugin);
        }
        call!((*receiver).set_description, receiver, description.as_ptr());
        call!((*receiver).add_feature, receiver, c"drum".as_ptr());
    }
    true
}

unsafe extern "C" fn load(
    plugin: *const clap_plugin,
    location_kind: clap_preset_discovery_location_kind,
    location: *const c_char,
    key: *const c_char,
) -> bool {
    /// What CLAP has for an error that is not the system's.
    const NO_SYSTEM_ERROR: i32 = 0;
    let (instance, name) = unsafe { (Instance::of(plugin), text(key).to_string_lossy()) };
    let is_built_in = location_kind == CLAP_PRESET_DISCOVERY_LOCATION_PLUGIN;
    let outcome = match factory::kit_named(&name).filter(|_| is_built_in) {
        Some(kit) => (instance.instrument.load_kit(kit)).map_err(|error| error.to_string()),
        None => Err(format!("{name:?} is not one of Batterhead's factory kits")),
    };
    unsafe {
        instance.tell_host();
        let ids = [CLAP_EXT_PRESET_LOAD, CLAP_EXT_PRESET_LOAD_COMPAT];
        let table = |id| instance.host.extension::<clap_host_preset_load>(id);
        let host = instance.host.0;
        match (ids.into_iter().find_map(table), &outcome) {
            (Some(table), Ok(())) => call!(table.loaded, host, location_kind, location, key),
            (Some(table), Err(message)) => {
                let message = c_text(message);
                let (code, message) = (NO_SYSTEM_ERROR, message.as_ptr());
                call!(
                    table.on_error,
                    host,
                    location_kind,
                    location,
                    key,
                    code,
                    message
                );
            }
            (None, _) => {}
        }
    }
    outcome.is_ok()
}

fn c_text(text: &str) -> CString {
    CString::new(text).unwrap_or_default()
}
