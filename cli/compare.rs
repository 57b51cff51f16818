//! `batterhead compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use batterhead_offline::analysis::{Distance, Features};
use clap::Args;

use crate::subject::{self, Measuring, Subject};

#[derive(Args)]
pub struct Arguments {
    /// The reference: an audio file, a drum document, a pad file or a model
    #[arg(value_name = "A")]
    reference: PathBuf,
    /// The hit to set against it
    #[arg(value_name = "B")]
    candidate: PathBuf,
    #[command(flatten)]
    measuring: Measuring,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let measure = |path| {
        Subject::find(path, arguments.measuring.velocity).map(|hit| Features::of(&hit.recording))
    };
    let distance = Distance::between(
        &measure(&arguments.reference)?,
        &measure(&arguments.candidate)?,
    );
    if arguments.measuring.json {
        subject::print_json(distance)
    } else {
        Ok(write!(io::stdout(), "{distance}")?)
    }
}
