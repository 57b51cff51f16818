//! The built VST3 library, loaded and driven as a DAW would.

#[path = "../both/mod.rs"]
mod both;
mod buses;
mod controller;
mod playing;

use batterhead_host::vst3 as format;
use both::rig;
