//! `batterhead check`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use batterhead_dsp::kit::{Preset, Sound};
use batterhead_offline::files;
use clap::Args;

use crate::assignment::{self, Assignment};
use crate::options;

#[derive(Args)]
pub struct Arguments {
    /// A kit, pad or drum file; or a factory kit or a model, to start a file from
    #[arg(value_name = "FILE.json")]
    file: PathBuf,
    /// Turn a knob of a drum or a pad, or move a control of a kit
    #[arg(long, value_name = "KNOB=VALUE")]
    set: Vec<Assignment>,
    /// Print it in the current version, with any --set applied
    #[arg(long)]
    print: bool,
    /// Save what --print prints, which is safe even over the file itself
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let name = arguments.file.display().to_string();
    let mut preset = options::find_preset(&arguments.file)?;
    match &mut preset {
        _ if arguments.set.is_empty() => {}
        Preset::Kit(kit) => assignment::set_controls(kit, &arguments.set)?,
        Preset::Pad(pad) => assignment::set_knobs(
            pad.sound
                .as_mut()
                .context("--set: an empty pad has no knobs")?,
            &arguments.set,
        )?,
        Preset::Drum(drum) => {
            let mut sound = Sound::imported((**drum).clone());
            assignment::set_knobs(&mut sound, &arguments.set)?;
            **drum = sound.exported().unwrap_or_default();
        }
    }
    let text = preset.to_json().context(name.clone())?;
    if let Some(path) = &arguments.output {
        files::save_preset(path, &preset)?;
    }
    let report = if arguments.print {
        text.trim_end().to_owned()
    } else {
        format!("{name}: a valid {}", preset.kind())
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}
