//! What both the reading of recordings and their analysis are built from.

pub mod bands;
pub mod fir;
pub mod level;
pub mod units;
