//! Tests that run once for each format. The crate's `format` is its host.

mod endurance;
mod expression;
mod names;
mod outputs;
mod rates;
mod released;
#[allow(dead_code, reason = "each format's own tests use a part")]
pub mod rig;
