//! Measurements that the tests and benchmarks of every crate share.

#[cfg(feature = "all")]
pub mod cases;
pub mod level;
#[cfg(feature = "all")]
pub mod likeness;
#[cfg(feature = "all")]
pub mod loudness;
#[cfg(feature = "all")]
pub mod pitch;
#[cfg(feature = "all")]
pub mod spectrum;
pub mod speed;
pub mod time;
