//! The built CLAP library, loaded and driven as a DAW would.

mod automation;
#[path = "../both/mod.rs"]
mod both;
mod drumming;
mod lifecycle;
mod parameters;
mod presets;
mod state;
mod voices;

use batterhead_host as format;
use both::rig;
