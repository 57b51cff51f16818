//! Kits and the engine, driven as a host drives them.

mod allocation;
mod controls;
mod cymbals;
mod factory_kits;
mod files;
mod hand_over;
mod knob_text;
mod mixing;
mod playing;
mod stage;
mod streams;
mod timing;
