//! Building the products: `Batterhead.clap`, `Batterhead.vst3` and the command line.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

/// The package that `bundler.toml` names the bundles of.
const PLUGIN: &str = "batterhead-plugin";

const COMMAND_LINE: &str = "batterhead";

/// What is shipped. Cargo is always given both, so that it compiles what they share only once.
pub const PACKAGES: [&str; 2] = [PLUGIN, COMMAND_LINE];

/// Which products a task needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Products {
    Bundles,
    All,
}

/// A plugin format.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    Clap,
    Vst3,
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Clap, Self::Vst3];

    /// This format's bundle in a folder. It is a file or a folder, by format and system.
    pub fn bundle_in(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Clap => "Batterhead.clap",
            Self::Vst3 => "Batterhead.vst3",
        })
    }
}

/// The command line in a folder.
pub fn command_line_in(folder: &Path) -> PathBuf {
    folder.join(format!("{COMMAND_LINE}{EXE_SUFFIX}"))
}

/// Builds products for release, and returns the folder that holds them.
pub fn build(target: &Path, products: Products) -> Result<PathBuf> {
    let mut arguments = vec!["--release".to_owned()];
    if products == Products::Bundles {
        arguments.push("--lib".to_owned());
    }
    nice_plug_xtask::build(&PACKAGES.map(str::to_owned), &arguments)?;
    let folder = target.join("bundled");
    // The bundler adds to what is there, so files of an earlier build would ship.
    for format in Format::ALL {
        remove(&format.bundle_in(&folder))?;
    }
    nice_plug_xtask::bundle(target, PLUGIN, &arguments, false)?;
    remove(&command_line_in(&folder))?;
    if products == Products::All {
        fs::copy(
            command_line_in(&target.join("release")),
            command_line_in(&folder),
        )?;
    }
    Ok(folder)
}

/// Removes a bundle, and tells whether there was one. A link goes, but not what it points to.
pub fn remove(bundle: &Path) -> Result<bool> {
    let removal = if bundle.is_dir() {
        fs::remove_dir_all(bundle)
    } else {
        fs::remove_file(bundle)
    };
    match removal {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot remove {}", bundle.display())),
    }
}
