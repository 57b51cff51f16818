//! What building or running for another machine needs, found out before any long work.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::tools;

/// Something that a machine with only Rust on it lacks.
#[derive(Clone, Copy)]
pub enum Need {
    /// Rust's standard library for a target.
    Target(&'static str),
    Program {
        name: &'static str,
        debian_package: &'static str,
    },
}

impl Need {
    fn is_met(self) -> bool {
        match self {
            Self::Target(triple) => {
                let mut rustc = Command::new("rustc");
                rustc.args(["--print", "target-libdir", "--target", triple]);
                tools::run_quietly(&mut rustc).is_ok_and(|it| Path::new(it.trim()).is_dir())
            }
            Self::Program { name, .. } => Command::new(name).arg("--version").output().is_ok(),
        }
    }

    fn advice(self) -> String {
        match self {
            Self::Target(triple) => format!(
                "Rust for {triple}: rustup target add {triple} (or .ci/add-target {triple})"
            ),
            Self::Program {
                name,
                debian_package,
            } => format!("{name}: apt install {debian_package}"),
        }
    }
}

/// Fails with all that is missing, and how to get each.
pub fn require(needs: &[Need]) -> Result<()> {
    let missing = needs.iter().filter(|need| !need.is_met());
    let advice = Vec::from_iter(missing.map(|need| need.advice()));
    ensure!(
        advice.is_empty(),
        "this machine lacks\n  {}",
        advice.join("\n  ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_that_is_missing_is_named_with_its_cure() {
        let program = |name, debian_package| Need::Program {
            name,
            debian_package,
        };
        let needs = [
            program("rustc", "present"),
            program("no-such-linker", "its-package"),
            Need::Target("m68k-unknown-linux-gnu"),
        ];
        assert!(require(&needs[..1]).is_ok());
        let said = require(&needs).unwrap_err().to_string();
        assert!(said.contains("no-such-linker: apt install its-package"));
        assert!(said.contains("rustup target add m68k") && !said.contains("present"));
    }
}
