//! Build, demo, install and host-check tasks.

fn main() {}
