//! Measurements that the tests and benchmarks of every crate share.

pub mod level;
pub mod speed;
