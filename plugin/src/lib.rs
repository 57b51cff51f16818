//! Batterhead as a CLAP and VST3 instrument.
//!
//! The sound is all in `batterhead-dsp`. This crate gives a host its parameters and state, and
//! passes the host's events and buffers to the engine.

#![deny(unsafe_code)]

#[expect(unsafe_code, reason = "hosts speak C")]
mod adapter;
mod editor;
mod events;
mod framework;
mod instrument;
mod names;
mod news;
mod parameters;
mod processor;
pub mod standalone;
mod state;
mod variant;

pub use adapter::{GetPluginFactory, clap_entry};
pub use editor::Window;
pub use framework::Batterhead;
pub use instrument::{Instrument, Refusal};
pub use state::StateError;
pub use variant::{Multi, Stereo, Variant};
