//! The licences of every crate that is built into the products.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use cargo_metadata::{MetadataCommand, Package};
use spdx::{Expression, Licensee, ParseMode};
use walkdir::WalkDir;

use crate::bundle::PACKAGES;
use crate::system::System;
use crate::tools;

/// Those that allow shipping under MIT terms, best first. A crate that offers none stops the task.
const ACCEPTED: [&str; 12] = [
    "MIT",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "ISC",
    "Zlib",
    "0BSD",
    "BSL-1.0",
    "Unlicense",
    "Unicode-3.0",
    "OFL-1.1",
    "MPL-2.0",
];

/// How the names of licence files begin.
const FILE_NAMES: [&str; 6] = ["licen", "unlicen", "copying", "copyright", "notice", "ofl"];

/// A typeface keeps its own licence beside it, one folder down.
const FOLDER_LEVELS: usize = 2;

const INTRODUCTION: &str = "\
Batterhead is built from the crates below, unmodified, and from Rust's standard library (MIT or
Apache-2.0). The source of each crate is published on crates.io under this name and version.
";

/// A list of the crates, and then each different text once, under the crates that it is from.
pub fn notice(system: System) -> Result<String> {
    let mut notice = format!("{INTRODUCTION}\n");
    let mut users_of_text = BTreeMap::<String, BTreeSet<String>>::new();
    for package in shipped_packages(system)? {
        let title = format!("{} {}", package.name, package.version);
        let offered = package.license.as_deref().unwrap_or_default();
        let chosen = choose(offered).with_context(|| format!("{title} is under {offered:?}"))?;
        writeln!(notice, "{title}: {offered}")?;
        let mut texts = own_texts(&package)?;
        if texts.is_empty() {
            let holders = package.authors.iter().chain(&package.repository);
            holders
                .into_iter()
                .try_for_each(|holder| writeln!(notice, "    {holder}"))?;
            texts.extend(chosen.iter().map(|licence| licence.text().to_owned()));
        }
        for text in texts {
            let users = users_of_text.entry(text.trim().replace('\r', ""));
            users.or_default().insert(title.clone());
        }
    }
    for (text, users) in users_of_text {
        let users = Vec::from_iter(users).join("\n");
        writeln!(notice, "\n{:=<80}\n{users}\n{:-<80}\n{text}", "", "")?;
    }
    Ok(notice)
}

/// Cargo's metadata also lists what only tests, tasks and other features need, so the tree decides.
fn shipped_packages(system: System) -> Result<Vec<Package>> {
    let triple = system.cross_triple().unwrap_or("host-tuple");
    let mut tree = tools::cargo();
    tree.args(["tree", "--edges=normal,no-proc-macro", "--prefix=none"]);
    tree.args(["--target", triple]);
    let tree = tools::run_quietly(tree.args(PACKAGES.map(|name| format!("--package={name}"))))?;
    let shipped = BTreeSet::from_iter(tree.lines());
    let for_this_system = [format!("--filter-platform={triple}")];
    let mut packages = MetadataCommand::new()
        .other_options(for_this_system)
        .exec()?
        .packages;
    // Our own crates' lines go on with their paths, and so are left out.
    packages.retain(|package| shipped.contains(&*format!("{} v{}", package.name, package.version)));
    Ok(packages)
}

/// The accepted licences that together satisfy what a crate offers.
fn choose(offered: &str) -> Result<Vec<spdx::LicenseId>> {
    let accepted = ACCEPTED.map(|id| Licensee::parse(id).expect("an SPDX identifier"));
    let needed =
        Expression::parse_mode(offered, ParseMode::LAX)?.minimized_requirements(&accepted)?;
    Ok(needed.iter().filter_map(|it| it.license.id()).collect())
}

fn own_texts(package: &Package) -> Result<Vec<String>> {
    let folder = package.manifest_path.parent().context("no folder")?;
    let mut texts = Vec::new();
    for entry in WalkDir::new(folder).max_depth(FOLDER_LEVELS) {
        let path = entry?.into_path();
        let is_licence = path.strip_prefix(folder)?.iter().any(|name| {
            let name = name.to_string_lossy().to_lowercase();
            FILE_NAMES.iter().any(|start| name.starts_with(start))
        });
        if is_licence && path.is_file() {
            texts.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
        }
    }
    Ok(texts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_is_shipped_only_under_accepted_licences() {
        let names = |offered| Vec::from_iter(choose(offered).unwrap().iter().map(|it| it.name));
        assert_eq!(names("Apache-2.0/MIT"), ["MIT"]);
        assert_eq!(
            names("(GPL-2.0-only OR MIT) AND OFL-1.1"),
            ["MIT", "OFL-1.1"]
        );
        assert!(choose("MIT AND GPL-3.0-only").is_err() && choose("").is_err());
    }

    #[test]
    fn the_notice_covers_the_typeface_and_the_decoders_but_not_the_tests() {
        let notice = notice(System::HERE).unwrap();
        for part in [
            "\nnice-plug ",
            "\nclap ",
            "The Inter Project",
            "Mozilla Public License",
        ] {
            assert!(notice.contains(part), "{part}");
        }
        assert!(!notice.contains("\nproptest ") && !notice.contains("\nbatterhead"));
    }
}
