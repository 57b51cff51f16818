//! What a pad's sound passes through after its voices: filter, distortion, EQ and shaper.
//!
//! The knobs glide, and coefficients are worked out once a step of 64 samples. Steps are counted
//! from the pad's last hit, so that equal hits sound alike wherever they fall. A stage that would
//! change nothing is not run.

mod chain;
mod distortion;
mod equaliser;
mod filter;
mod half_band;
mod leveller;
mod shaper;
mod stage;

pub use chain::Chain;
