//! The `batterhead` command line.

mod analyze;
mod assignment;
mod check;
mod compare;
mod fit;
mod hit;
mod list;
mod options;
mod output;
mod pattern;
mod render;
mod subject;
mod text;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A drum synthesiser with no samples.
#[derive(Parser)]
#[command(name = "batterhead", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a MIDI file, or the built-in groove, on a kit and write a WAV file
    Render(render::Arguments),
    /// Write one bare voice, before level, pan and ceiling
    Hit(hit::Arguments),
    /// Check a kit, pad or drum file, and print or save it in the current version
    Check(check::Arguments),
    /// Write a kit's pattern as a MIDI file
    Pattern(pattern::Arguments),
    /// List the factory kits and sounds, the models, a model's knobs or a kit's pads
    List(list::Arguments),
    /// Measure the partials, glide, envelope and spectrum of recordings, drums or models
    Analyze(analyze::Arguments),
    /// Give the distance between two hits, term by term
    Compare(compare::Arguments),
    /// Turn recordings of a drum into a playable drum
    Fit(fit::Arguments),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Render(arguments) => render::run(&arguments),
        Command::Hit(arguments) => hit::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Pattern(arguments) => pattern::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Analyze(arguments) => analyze::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Fit(arguments) => fit::run(&arguments),
    };
    // A reader such as `head` may stop listening, which is no failure.
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("error: {}", text::printable(&format!("{error:#}")));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
