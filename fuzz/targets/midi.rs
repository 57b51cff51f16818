#![no_main]

batterhead_fuzz::fuzz!(MIDI);
