//! The machine voices, the mesh and the factory kits, measured.

mod every_voice;
mod kicks;
mod mesh;
mod metal;
mod percussion;
mod properties;
mod take;
