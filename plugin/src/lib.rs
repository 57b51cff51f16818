//! Batterhead as a CLAP and VST3 instrument.
//!
//! The sound is all in `batterhead-dsp`. This crate gives a host its parameters and state, and
//! passes the host's events and buffers to the engine.

mod editor;
mod events;
mod instrument;
mod parameters;
mod processor;
mod state;
mod variant;
mod worker;

pub use editor::Window;
pub use instrument::Instrument;
pub use processor::Batterhead;
pub use state::StateError;
pub use variant::{Multi, Stereo, Variant};

nice_plug::nice_export_clap!(Batterhead<Stereo>, Batterhead<Multi>);
nice_plug::nice_export_vst3!(Batterhead<Stereo>, Batterhead<Multi>);
