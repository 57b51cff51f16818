#![no_main]

batterhead_fuzz::fuzz!(KNOB_TEXT);
