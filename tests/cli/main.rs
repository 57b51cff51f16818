//! The built `batterhead` binary, run as a user runs it.

mod check;
mod desk;
mod export;
mod hit;
mod midi_files;
