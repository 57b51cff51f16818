//! The drum-machine circuits, the pitched membrane and the synth.

pub(crate) mod circuit;
mod clap808;
mod clap909;
mod clave808;
mod cowbell808;
mod cymbal606;
pub(crate) mod dial;
mod hat606;
mod kick606;
mod kick808;
mod kick909;
mod list;
mod maracas808;
pub mod membrane;
mod mesh;
mod metals;
mod rim808;
mod snare808;
mod snare909;
mod synth;
mod tom808;
mod tom909;
mod voice;

#[cfg(test)]
mod metal_accuracy;

pub use self::list::Machine;
pub use self::voice::MachineVoice;
