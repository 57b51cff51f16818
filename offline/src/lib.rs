//! MIDI and audio files, and rendering to disk.

mod error;
pub mod files;
pub mod render;
pub mod song;
pub mod wav;

pub use error::{Cause, Error};
