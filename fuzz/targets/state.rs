#![no_main]

batterhead_fuzz::fuzz!(STATE);
