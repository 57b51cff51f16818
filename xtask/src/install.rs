//! Putting the bundles into the user's plugin folders, and taking them out again.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::bundle::{self, Format};
use crate::tools;

/// Where hosts look for one user's plugins.
pub struct PluginFolders {
    clap: PathBuf,
    vst3: PathBuf,
}

impl PluginFolders {
    /// The present user's folders, as the CLAP and VST3 specifications place them.
    pub fn of_user() -> Result<Self> {
        let home = || dirs::home_dir().context("cannot find the home folder");
        let named_in = |parent: PathBuf| Self {
            clap: parent.join("CLAP"),
            vst3: parent.join("VST3"),
        };
        Ok(if cfg!(windows) {
            let local = dirs::data_local_dir().context("cannot find %LOCALAPPDATA%")?;
            named_in(local.join("Programs").join("Common"))
        } else if cfg!(target_os = "macos") {
            named_in(home()?.join("Library/Audio/Plug-Ins"))
        } else {
            Self::on_linux(&home()?)
        })
    }

    /// The folders of a Linux user with this home.
    pub fn on_linux(home: &Path) -> Self {
        Self {
            clap: home.join(".clap"),
            vst3: home.join(".vst3"),
        }
    }

    fn folder(&self, format: Format) -> &Path {
        match format {
            Format::Clap => &self.clap,
            Format::Vst3 => &self.vst3,
        }
    }

    /// Where a bundle is once it is installed.
    pub fn bundle(&self, format: Format) -> PathBuf {
        format.bundle_in(self.folder(format))
    }

    /// Copies both bundles from `source`, in place of any that are installed.
    pub fn install(&self, source: &Path) -> Result<()> {
        for format in Format::ALL {
            let installed = self.bundle(format).display().to_string();
            replace(format, source, self.folder(format))
                .with_context(|| format!("cannot install {installed}"))?;
            println!("Installed {installed}");
        }
        Ok(())
    }

    /// Removes both bundles, and nothing else.
    pub fn uninstall(&self) -> Result<()> {
        for installed in Format::ALL.map(|format| self.bundle(format)) {
            if bundle::remove(&installed)? {
                println!("Removed {}", installed.display());
            } else {
                println!("{} is not installed", installed.display());
            }
        }
        Ok(())
    }
}

/// Copies beside the old bundle and then swaps by renaming. A failed copy so leaves the old plugin
/// working, and a running DAW keeps the file that it has mapped: writing over that would crash it.
fn replace(format: Format, source: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let staging = tempfile::tempdir_in(folder)?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    tools::copy(&format.bundle_in(source), &new)?;
    let installed = format.bundle_in(folder);
    if installed.symlink_metadata().is_ok() {
        fs::rename(&installed, &old)?;
    }
    Ok(fs::rename(new, &installed).inspect_err(|_| _ = fs::rename(old, &installed))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIBRARY: &str = "Contents/x86_64-linux/Batterhead.so";

    fn bundles_holding(contents: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let library = Format::Vst3.bundle_in(folder.path()).join(LIBRARY);
        fs::create_dir_all(library.parent().unwrap()).unwrap();
        fs::write(library, contents).unwrap();
        fs::write(Format::Clap.bundle_in(folder.path()), contents).unwrap();
        folder
    }

    fn installed_contents(folders: &PluginFolders) -> [String; 2] {
        let vst3 = folders.bundle(Format::Vst3).join(LIBRARY);
        [folders.bundle(Format::Clap), vst3].map(|file| fs::read_to_string(file).unwrap())
    }

    #[test]
    fn an_update_replaces_the_bundles_and_a_failed_one_keeps_them() {
        let home = tempfile::tempdir().unwrap();
        let folders = PluginFolders::on_linux(home.path());
        folders.install(bundles_holding("first").path()).unwrap();
        folders.install(bundles_holding("second").path()).unwrap();
        assert_eq!(installed_contents(&folders), ["second"; 2]);

        assert!(folders.install(&home.path().join("missing")).is_err());
        assert_eq!(installed_contents(&folders), ["second"; 2]);
    }

    #[test]
    fn uninstalling_leaves_only_other_plugins() {
        let home = tempfile::tempdir().unwrap();
        let folders = PluginFolders::on_linux(home.path());
        folders.install(bundles_holding("ours").path()).unwrap();
        fs::write(folders.clap.join("Other.clap"), "theirs").unwrap();
        folders.uninstall().unwrap();
        folders.uninstall().unwrap();

        let count = |folder| fs::read_dir(folder).unwrap().count();
        assert_eq!([count(&folders.clap), count(&folders.vst3)], [1, 0]);
    }
}
