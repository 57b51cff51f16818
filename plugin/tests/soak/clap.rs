//! The soak through the CLAP entry.

#[path = "run.rs"]
mod run;

use batterhead_host::{Instance, Library, Player, State, Variant};

use self::run::{MOST_BLOCK_FRAMES, RATE_HZ, soak};

#[test]
#[ignore = "takes a minute; `cargo xtask check-hosts` runs it"]
fn ten_minutes_allocate_nothing_on_the_audio_thread() {
    soak(600.0);
}

#[test]
fn the_guard_sees_inside_the_plugin() {
    let mut plugin = instance();
    let start_and_stop = || {
        let player = plugin.activate(RATE_HZ, MOST_BLOCK_FRAMES).unwrap();
        plugin.deactivate(player);
    };
    let host_buffer_bytes = (2 * 16 * MOST_BLOCK_FRAMES * size_of::<f32>()) as u64;
    assert!(allocation_counter::measure(start_and_stop).bytes_max > 10 * host_buffer_bytes);
}

fn instance() -> Instance {
    // SAFETY: this is the entry that the plugin exports.
    let library = unsafe { Library::linked(&batterhead_plugin::clap_entry) };
    library.unwrap().instantiate(Variant::Multi).unwrap()
}

fn bytes_of(state: &State) -> Vec<u8> {
    state.to_clap()
}
