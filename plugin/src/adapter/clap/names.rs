//! The names of keys and parameters, which follow the kit.

use batterhead_dsp::kit::Control;
use clap_sys::ext::note_name::{clap_note_name, clap_plugin_note_name};
use clap_sys::ext::params::clap_param_info;
use clap_sys::plugin::clap_plugin;
use clap_sys::string_sizes::CLAP_NAME_SIZE;

use super::call;
use super::instance::Instance;
use crate::adapter::text::put_utf8;
use crate::names;

/// Every port, or every channel.
const WILDCARD: i16 = -1;

pub static KEYS: clap_plugin_note_name = clap_plugin_note_name {
    count: Some(count_keys),
    get: Some(describe_key),
};

unsafe extern "C" fn count_keys(plugin: *const clap_plugin) -> u32 {
    unsafe { Instance::of(plugin) }.instrument.key_names().len() as u32
}

unsafe extern "C" fn describe_key(
    plugin: *const clap_plugin,
    index: u32,
    place: *mut clap_note_name,
) -> bool {
    let names = unsafe { Instance::of(plugin) }.instrument.key_names();
    let Some((&key, name)) = names
        .iter()
        .nth(index as usize)
        .filter(|_| !place.is_null())
    else {
        return false;
    };
    let mut entry = clap_note_name {
        name: [0; CLAP_NAME_SIZE],
        port: WILDCARD,
        key: key.into(),
        channel: WILDCARD,
    };
    put_utf8(&mut entry.name, name);
    unsafe { place.write(entry) };
    true
}

pub unsafe extern "C" fn describe_parameter(
    plugin: *const clap_plugin,
    index: u32,
    place: *mut clap_param_info,
) -> bool {
    let instance = unsafe { Instance::of(plugin) };
    // The framework panics at the first index that is too high.
    let Some(control) = Control::all().nth(index as usize) else {
        return false;
    };
    let is_filled = unsafe { call!(instance.params.framework.get_info, plugin, index, place) };
    if is_filled {
        let name = names::of_parameter(&instance.instrument.remote().kit(), control);
        put_utf8(unsafe { &mut (*place).name }, &name);
    }
    is_filled
}
