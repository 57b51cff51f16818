//! Everything between a host and the plugin, and so all of this crate's `unsafe`.
//!
//! A function here that a host calls relies on what the format's specification promises of its
//! pointers: that they are valid for the call, or null. It checks all else, and never panics.

mod clap;
mod outputs;
mod parameters;
pub(crate) mod system;
mod text;
mod vst3;

pub use self::clap::clap_entry;
pub use self::parameters::set_parameter;
pub use self::vst3::GetPluginFactory;
use crate::{Batterhead, Stereo};

/// A state is refused beyond this, so that a damaged length cannot use up the memory.
const MOST_STATE_BYTES: u64 = 256 << 20;

/// What every format does when the library is loaded.
fn start() -> bool {
    nice_plug::wrapper::setup_logger::<Batterhead<Stereo>>();
    true
}
