//! The archives that a user downloads: both bundles, the command line, the manual and the licences.

mod licences;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::bundle::{self, Format, Products};
use crate::needs::{self, Need};
use crate::system::{System, WINDOWS_TRIPLE};
use crate::{song, tools};

/// What is copied from the workspace's root as it is.
const DOCUMENTS: [&str; 4] = ["README.md", "CHANGELOG.md", "LICENSE", "docs"];

/// The `tar` of macOS and Windows, which also writes zip files, by its name on Linux.
const ZIPPING_TAR: &str = "bsdtar";

pub const WINDOWS_COMPILER: &str = "x86_64-w64-mingw32-gcc";

/// What Linux needs to make the Windows archive.
pub const WINDOWS_NEEDS: [Need; 3] = [
    Need::Target(WINDOWS_TRIPLE),
    Need::Program {
        name: WINDOWS_COMPILER,
        debian_package: "gcc-mingw-w64-x86-64-win32",
    },
    Need::Program {
        name: ZIPPING_TAR,
        debian_package: "libarchive-tools",
    },
];

/// Makes this system's archive in `target/dist`, and on Linux the Windows one as well.
pub fn make(target: &Path) -> Result<()> {
    pack(target, System::HERE)?;
    if System::HERE == System::Linux {
        match needs::require(&WINDOWS_NEEDS) {
            Ok(()) => pack(target, System::Windows)?,
            Err(missing) => eprintln!("Made no archive for Windows, because {missing}"),
        }
    }
    Ok(())
}

/// An archive for this system is kept only once it has played after being unpacked.
fn pack(target: &Path, system: System) -> Result<()> {
    let products = bundle::build(target, system, Products::All)?;
    let (version, processor) = (env!("CARGO_PKG_VERSION"), system.processor());
    let name = format!("batterhead-{version}-{}-{processor}", system.name());
    let output = target.join("dist");
    fs::create_dir_all(&output)?;
    let staging = tempfile::tempdir_in(&output)?;
    gather(&products, system, &staging.path().join(&name))?;
    // What each system's users unpack without a second thought.
    let file_name = match system {
        System::Linux => format!("{name}.tar.gz"),
        System::Macos | System::Windows => format!("{name}.zip"),
    };
    tools::run(tar(system, staging.path()).args(["-acf", &file_name, &name]))?;

    let packed = staging.path().join(&file_name);
    if system == System::HERE {
        let elsewhere = tempfile::tempdir()?;
        tools::run(tar(system, elsewhere.path()).arg("-xf").arg(&packed))?;
        song::check_groove(&elsewhere.path().join(&name)).context("the unpacked archive failed")?;
    }
    let archive = output.join(file_name);
    fs::rename(packed, &archive)?;
    println!("Made {}", archive.display());
    Ok(())
}

fn gather(products: &Path, system: System, folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    for format in Format::ALL {
        tools::copy(&format.bundle_in(products), &format.bundle_in(folder))?;
    }
    tools::copy(
        &bundle::command_line_in(products, system),
        &bundle::command_line_in(folder, system),
    )?;
    for document in DOCUMENTS {
        tools::copy(Path::new(document), &folder.join(document))?;
    }
    Ok(fs::write(
        folder.join("THIRD-PARTY-LICENSES.txt"),
        licences::notice(system)?,
    )?)
}

/// On Windows the path may lead first to Git's `tar`, which knows no zip files.
fn tar(system: System, folder: &Path) -> Command {
    let program = match env::var_os("SystemRoot") {
        Some(root) => Path::new(&root).join("System32/tar.exe"),
        None if system != System::HERE => PathBuf::from(ZIPPING_TAR),
        None => PathBuf::from("tar"),
    };
    let mut command = Command::new(program);
    command.current_dir(folder);
    command
}
