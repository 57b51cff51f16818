//! The settings of every property test.

use proptest::test_runner::{Config, RngSeed};

/// The same `cases` cases on every run, with no files left behind.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 100,
        ..Config::default()
    }
}
