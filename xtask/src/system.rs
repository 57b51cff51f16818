//! The systems that products are built for: this one, and Windows from Linux.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    Macos,
    Windows,
}

/// Windows as MinGW builds for it, which needs nothing of Microsoft's.
pub const WINDOWS_TRIPLE: &str = "x86_64-pc-windows-gnu";

impl System {
    /// The one that this task runs on.
    pub const HERE: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Macos => "macos",
            Self::Windows => "windows",
        }
    }

    /// What Cargo is told, if this is not the system that it runs on.
    pub fn cross_triple(self) -> Option<&'static str> {
        (self == Self::Windows && self != Self::HERE).then_some(WINDOWS_TRIPLE)
    }

    pub fn processor(self) -> &'static str {
        self.cross_triple().map_or(ARCH, |_| "x86_64")
    }

    /// This system's part of the workspace's target folder.
    pub fn folder_under(self, target: &Path) -> PathBuf {
        (self.cross_triple()).map_or_else(|| target.to_owned(), |triple| target.join(triple))
    }

    pub fn program(self, name: &str) -> String {
        match self {
            Self::Linux | Self::Macos => name.to_owned(),
            Self::Windows => format!("{name}.exe"),
        }
    }

    pub fn library(self, name: &str) -> String {
        match self {
            Self::Linux => format!("lib{name}.so"),
            Self::Macos => format!("lib{name}.dylib"),
            Self::Windows => format!("{name}.dll"),
        }
    }
}
