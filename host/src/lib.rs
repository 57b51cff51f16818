//! A small CLAP host on `clack-host`. The demo, the tests and the benchmarks reach the built plugin
//! through it, and so only by the calls that a DAW makes.

mod callbacks;
mod event;
mod instance;
mod player;
mod state;

pub use clack_host::process::ProcessStatus;
pub use event::{Action, Event, score};
pub use instance::{Instance, Library, Page, Parameter, Variant};
pub use player::{Player, Stereo};
pub use state::State;
