//! The physical drum: its documents, its knobs and its two integrators.

mod accuracy;
mod common;
mod reference;
