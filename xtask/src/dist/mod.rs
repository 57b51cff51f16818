//! The archive that a user downloads: both bundles, the command line, the manual and the licences.

mod licences;

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::bundle::{self, Format};
use crate::{song, tools};

/// What is copied from the workspace's root as it is.
const DOCUMENTS: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE", "docs"];

/// What each system's users unpack without a second thought.
const EXTENSION: &str = if cfg!(target_os = "linux") {
    "tar.gz"
} else {
    "zip"
};

/// Packs the built products into `target/dist`, once they have played after being unpacked.
pub fn make(products: &Path, target: &Path) -> Result<()> {
    let name = format!("batterhead-{}-{OS}-{ARCH}", env!("CARGO_PKG_VERSION"));
    let output = target.join("dist");
    fs::create_dir_all(&output)?;
    let staging = tempfile::tempdir_in(&output)?;
    gather(products, &staging.path().join(&name))?;
    let file_name = format!("{name}.{EXTENSION}");
    tools::run(tar(staging.path()).args(["-acf", &file_name, &name]))?;

    let (packed, elsewhere) = (staging.path().join(&file_name), tempfile::tempdir()?);
    tools::run(tar(elsewhere.path()).arg("-xf").arg(&packed))?;
    song::check_groove(&elsewhere.path().join(&name)).context("the unpacked archive failed")?;

    let archive = output.join(file_name);
    fs::rename(packed, &archive)?;
    println!("Made {}", archive.display());
    Ok(())
}

fn gather(products: &Path, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for format in Format::ALL {
        tools::copy(&format.bundle_in(products), &format.bundle_in(folder))?;
    }
    tools::copy(
        &bundle::command_line_in(products),
        &bundle::command_line_in(folder),
    )?;
    for document in DOCUMENTS {
        tools::copy(Path::new(document), &folder.join(document))?;
    }
    Ok(fs::write(
        folder.join("THIRD-PARTY-LICENSES.txt"),
        licences::notice()?,
    )?)
}

/// The system's own `tar`. On Windows the path may lead first to Git's, which knows no zip files.
fn tar(folder: &Path) -> Command {
    let of_windows =
        env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32/tar.exe"));
    let mut command = Command::new(of_windows.unwrap_or_else(|| PathBuf::from("tar")));
    command.current_dir(folder);
    command
}
