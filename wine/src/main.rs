//! The Windows program that `cargo xtask check-wine` runs.

fn main() {}
