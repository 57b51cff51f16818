//! Batterhead's sound: the drum models, their knob tables, kits and the engine that plays them.
//!
//! Nothing here touches files, threads, hosts or a screen.

#![forbid(unsafe_code)]

pub mod hit;
pub mod json;
pub mod knob;

pub mod machines;

pub mod parts;

pub mod physical;
