//! Connects the targets to libFuzzer. `cargo test --workspace` runs the same ones without it.

use std::fs;
use std::path::Path;

pub mod targets;

/// Writes a target's seeds into the folder that `cargo fuzz run` keeps its corpus in.
pub fn plant_seeds(name: &str, target: &targets::Target) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(name);
    fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in (target.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

/// Makes this binary the fuzzer of a target. Half of its mutations are the target's own.
#[macro_export]
macro_rules! fuzz {
    ($target:ident) => {
        use $crate::targets::$target as TARGET;

        libfuzzer_sys::fuzz_target!(
            init: $crate::plant_seeds(env!("CARGO_BIN_NAME"), &TARGET),
            |input: &[u8]| { (TARGET.check)(input); }
        );

        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            let mut random = fastrand::Rng::with_seed(seed.into());
            let changed = random.bool().then(|| (TARGET.mutate)(&buffer[..size], &mut random));
            match changed.filter(|changed| changed.len() <= most) {
                Some(changed) => {
                    buffer[..changed.len()].copy_from_slice(&changed);
                    changed.len()
                }
                None => libfuzzer_sys::fuzzer_mutate(buffer, size, most),
            }
        });
    };
}
