//! The soak through the VST3 entry.

#[path = "run.rs"]
mod run;

use batterhead_host::vst3::{Instance, Library, Player};
use batterhead_host::{State, Variant};

fn instance() -> Instance {
    // SAFETY: this is the function that the plugin exports.
    let library = unsafe { Library::linked(batterhead_plugin::GetPluginFactory()) };
    library.unwrap().instantiate(Variant::Multi).unwrap()
}

fn bytes_of(state: &State) -> Vec<u8> {
    state.to_vst3()
}
