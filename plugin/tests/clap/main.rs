//! The built CLAP library, loaded and driven as a DAW would.

mod automation;
mod drumming;
mod lifecycle;
mod outputs;
mod parameters;
mod rig;
mod state;
mod voices;
