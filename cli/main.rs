//! The `batterhead` command line.

fn main() {}
