//! What `fit` prints.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use batterhead_offline::fit::Options;
use batterhead_offline::matching::folder::{Reason, Report};
use batterhead_offline::matching::{FittedTake, Matched};
use tabwriter::TabWriter;

use crate::text::printable;

/// Files that are no recordings are named up to this many.
const MOST_NAMED: usize = 10;

fn model_of(matched: &Matched) -> &'static str {
    matched
        .pad
        .sound
        .as_ref()
        .map_or("", |sound| sound.model().id())
}

fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

pub fn of_pad(output: &Path, matched: &Matched, options: &Options) -> Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}: {}", output.display(), model_of(matched))?;
    let heard = options.model.map_or(
        format!("Heard as: {}. ", matched.guess.instrument.name()),
        |_| String::new(),
    );
    writeln!(
        out,
        "{heard}{} in {}.",
        counted(matched.strengths, "strength"),
        counted(matched.takes, "take")
    )?;
    for FittedTake {
        take,
        velocity,
        distance,
    } in &matched.fitted
    {
        let name = printable(&take.label());
        take.notes
            .iter()
            .for_each(|note| eprintln!("note: {name}: {note}"));
        writeln!(
            out,
            "\n{name}, at velocity {velocity:.2}: {}",
            distance.closeness()
        )?;
        for term in distance
            .terms()
            .into_iter()
            .filter(|term| matched.has_pitch() || !term.is_of_pitch)
        {
            if let Some(value) = term.value {
                writeln!(out, "{:24}{value:>8.1} {}", term.name, term.unit)?;
            }
        }
        if let Some(miss) = distance.far_off() {
            let advice = options
                .model
                .map_or("name another with --model", |_| "leave out --model");
            eprintln!(
                "note: {name}: the fit is far off, by {miss}; {advice}, or try a cleaner recording"
            );
        }
    }
    Ok(())
}

pub fn of_kit(output: &Path, report: &Report) -> Result<()> {
    let mut out = TabWriter::new(io::stdout().lock());
    writeln!(
        out,
        "{}\n\nPad\tKeys\tName\tHeard as\tModel\tTakes\tStrengths\tBands, dB\tHow close\tHardest take",
        output.display()
    )?;
    for placed in &report.placed {
        let (matched, distance) = (&placed.matched, placed.matched.distance());
        let keys = Vec::from_iter(placed.keys.iter().map(u8::to_string)).join(" ");
        writeln!(
            out,
            "{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.1}\t{}\t{}",
            placed.pad + 1,
            if keys.is_empty() { "pedal" } else { &keys },
            printable(&matched.pad.name),
            matched.guess.instrument.name(),
            model_of(matched),
            matched.takes,
            matched.strengths,
            distance.bands_db,
            distance.closeness(),
            printable(&matched.fitted[0].take.label()),
        )?;
    }
    if !report.left_out.is_empty() {
        writeln!(out, "\nLeft out")?;
    }
    let (others, recordings): (Vec<_>, Vec<_>) = report
        .left_out
        .iter()
        .partition(|it| it.reason == Reason::NotARecording);
    for left_out in recordings.iter().chain(others.iter().take(MOST_NAMED)) {
        writeln!(
            out,
            "{}: {}",
            printable(&left_out.path.to_string_lossy()),
            left_out.reason
        )?;
    }
    if others.len() > MOST_NAMED {
        writeln!(
            out,
            "and {} more that are not named as recordings",
            others.len() - MOST_NAMED
        )?;
    }
    Ok(out.flush()?)
}
