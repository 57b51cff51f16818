//! What a whole kit passes through after its channels.

mod ceiling;
mod compressor;
mod echo;

pub use ceiling::{CEILING_KNEE, limit};
pub use compressor::Compressor;
pub use echo::{ECHO_TAIL_SECONDS, Echo};
