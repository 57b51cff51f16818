//! Dense notes and moving parameters on an audio thread, while the main thread swaps kits.
//!
//! The plugin is linked into this program, where a counting allocator sees everything that it and
//! its framework allocate or free. It is still driven only through its entries.

#![expect(clippy::duplicate_mod, reason = "one soak runs in each format")]

mod clap;
mod vst3;
