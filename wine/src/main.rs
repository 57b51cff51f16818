//! The Windows program that `cargo xtask check-wine` runs: our two hosts, and a user's hands.

#[cfg(windows)]
mod desktop;
#[cfg(windows)]
mod editor;
#[cfg(windows)]
mod plugin;

/// `play FORMAT BUNDLE FOLDER` writes each factory kit's pattern, and `edit FORMAT BUNDLE`
/// uses the editor.
#[cfg(windows)]
fn main() -> anyhow::Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let words = Vec::from_iter(arguments.iter().map(String::as_str));
    match words[..] {
        ["play", format, bundle, folder] => {
            plugin::play_kits(&mut *plugin::load(format, bundle)?, folder.as_ref())
        }
        ["edit", format, bundle] => editor::check(plugin::load(format, bundle)?),
        _ => anyhow::bail!("run `cargo xtask check-wine`"),
    }
}

#[cfg(not(windows))]
fn main() -> Result<(), &'static str> {
    Err("this is a Windows program: run `cargo xtask check-wine`")
}
