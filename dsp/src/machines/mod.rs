//! The drum-machine circuits and the pitched membrane.
