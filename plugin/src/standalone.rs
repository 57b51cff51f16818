//! Batterhead without a DAW: audio out and MIDI in through JACK or the system's own drivers.

use std::process::ExitCode;

use batterhead_plugin::{Batterhead, Stereo};

fn main() -> ExitCode {
    if nice_plug::prelude::nice_export_standalone::<Batterhead<Stereo>>() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
