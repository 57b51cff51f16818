//! The physical drum: its documents, its knobs and its two integrators.

mod accuracy;
mod common;
mod documents;
mod energy;
mod knobs;
mod overtones;
mod playing;
mod reference;
mod stability;
