//! Building `Batterhead.clap` and `Batterhead.vst3`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

/// The package that `bundler.toml` names the bundles of.
const PACKAGE: &str = "batterhead-plugin";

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

/// Builds both bundles for release, and returns the folder that holds them.
pub fn build(target: &Path) -> Result<PathBuf> {
    let arguments = ["--release".to_owned()];
    nice_plug_xtask::build(&[PACKAGE.to_owned()], &arguments)?;
    let folder = target.join("bundled");
    // The bundler adds to what is there, so files of an earlier build would ship.
    for format in Format::ALL {
        remove(&format.bundle_in(&folder))?;
    }
    nice_plug_xtask::bundle(target, PACKAGE, &arguments, false)?;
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
