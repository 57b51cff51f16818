//! The CLAP host.

mod audio;
mod callbacks;
mod editor;
mod instance;
mod library;
mod presets;

pub use audio::Audio;
pub use instance::{Instance, Page};
pub use library::Library;
pub use presets::Preset;
