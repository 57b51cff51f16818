//! `batterhead render`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use batterhead_dsp::engine::{CEILING_KNEE, MixControllers, Settings};
use batterhead_dsp::kit::{KitKnob, NoteMap, factory};
use batterhead_offline::render::{Export, Outcome, Survey};
use batterhead_offline::song::{DRUM_CHANNEL, Lineup, Song};
use clap::{Args, ValueEnum, value_parser};

use crate::assignment::{self, Assignment};
use crate::options::{self, USUAL_RATE_HZ};
use crate::output::Output;
use crate::text::printable;

/// Work that is over sooner than this needs no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(300);

#[derive(Args)]
pub struct Arguments {
    /// A Standard MIDI File [default: the kit's own pattern, or the built-in groove]
    #[arg(value_name = "SONG.mid")]
    song: Option<PathBuf>,
    /// A factory kit or a kit file
    #[arg(long, value_name = "NAME|FILE", default_value = factory::KITS[0].name)]
    kit: PathBuf,
    /// Move one of the kit's controls, as in master=-3, kit_tune=20 or pad_1_decay=0.7
    #[arg(long, value_name = "CONTROL=VALUE")]
    set: Vec<Assignment>,
    /// How the file's keys are numbered
    #[arg(long, default_value = "gm", ignore_case = true)]
    map: Map,
    /// The channel to play [default: the drum parts, or all if there are none]
    #[arg(long, value_name = "N|all", value_parser = parse_channel)]
    channel: Option<Channels>,
    /// The value of CC4 at which the hi-hat is fully closed
    #[arg(long, value_name = "N", default_value_t = Settings::default().pedal_closed, value_parser = value_parser!(u8).range(1..=127))]
    pedal_closed: u8,
    /// Ignore the file's volume, pan and expression (CC7, CC10 and CC11)
    #[arg(long)]
    ignore_mix_controllers: bool,
    /// Samples rendered at a time, which changes none of them
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = value_parser!(u32).range(1..=65_536))]
    block: u32,
    /// Also write a file for each pad that sounds, the echo, the overheads and the room into this folder
    #[arg(long, value_name = "DIR")]
    stems: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Map {
    /// General MIDI
    Gm,
    /// Roland's electronic kits
    Roland,
    /// Alesis's
    Alesis,
    /// Yamaha's DTXPLORER and its kin
    Yamaha,
}

/// One channel, counted from 0, or all.
#[derive(Clone, Copy)]
struct Channels(Option<u8>);

fn parse_channel(text: &str) -> Result<Channels, &'static str> {
    match text.parse::<u8>() {
        Ok(number @ 1..=16) => Ok(Channels(Some(number - 1))),
        _ if text.eq_ignore_ascii_case("all") => Ok(Channels(None)),
        _ => Err("a channel is a number from 1 to 16, or \"all\""),
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    (arguments.output).check(arguments.song.iter().chain([&arguments.kit]))?;
    let mut kit = options::find_kit(&arguments.kit)?;
    assignment::set_controls(&mut kit, &arguments.set)?;
    let mut song = arguments
        .song
        .as_deref()
        .map_or_else(|| Ok(Song::pattern_of(&kit)), Song::load)?;
    let lineup = match arguments.channel {
        Some(_) => Lineup::default(),
        None => song.keep_drum_parts(),
    };
    let settings = Settings {
        map: match arguments.map {
            Map::Gm => NoteMap::Gm,
            Map::Roland => NoteMap::Roland,
            Map::Alesis => NoteMap::Alesis,
            Map::Yamaha => NoteMap::Yamaha,
        },
        channel: arguments.channel.and_then(|chosen| chosen.0),
        pedal_closed: arguments.pedal_closed,
        mix_controllers: match arguments.ignore_mix_controllers {
            true => MixControllers::Ignore,
            false => MixControllers::Obey,
        },
        ..Settings::default()
    };
    let export = Export {
        song: &song,
        kit: &kit,
        settings,
        format: arguments.output.format(USUAL_RATE_HZ),
        block: arguments.block as usize,
        mix: &arguments.output.path,
        stems: arguments.stems.as_deref(),
    };

    let survey = export.survey();
    let left_out = left_out(&survey, &lineup, arguments);
    if survey.played == 0 {
        let name = arguments
            .song
            .as_ref()
            .map_or("the built-in groove".into(), |path| path.to_string_lossy());
        let reasons = if left_out.is_empty() {
            "the file has no notes".to_owned()
        } else {
            left_out.join("; ")
        };
        bail!("{name}: no notes to play: {reasons}");
    }
    without_drums(&lineup)
        .iter()
        .chain(&left_out)
        .for_each(|reason| eprintln!("note: {reason}"));

    let bar = options::progress_bar(survey.last_sample)?;
    let (start, mut next_look) = (Instant::now(), 0);
    let outcome = export.write(&survey, |frames| {
        if frames >= next_look {
            next_look = frames + u64::from(export.format.sample_rate_hz);
            if start.elapsed() > QUIET_TIME {
                bar.set_position(frames);
            }
        }
    });
    bar.finish_and_clear();
    report(&export, &survey, &outcome?)
}

/// Says that other instruments' notes are played, if the song has no others.
fn without_drums(lineup: &Lineup) -> Option<String> {
    let tenth = if lineup.other_channels.contains(&DRUM_CHANNEL) {
        "holds another instrument"
    } else {
        "is empty"
    };
    (lineup.drum_channels.is_empty() && lineup.other_notes > 0).then(|| {
        format!("channel 10 {tenth} and no other is a drum part, so all channels were played")
    })
}

/// A sentence for each kind of note that will not be heard.
fn left_out(survey: &Survey, lineup: &Lineup, arguments: &Arguments) -> Vec<String> {
    let mut reasons = Vec::new();
    let (channels, elsewhere) = match arguments.channel {
        Some(Channels(chosen)) => (BTreeSet::from_iter(chosen), survey.on_other_channels),
        None => (lineup.drum_channels.clone(), lineup.other_notes),
    };
    if !channels.is_empty() && elsewhere > 0 {
        let verb = if elsewhere == 1 { "is" } else { "are" };
        let numbers = Vec::from_iter(channels.iter().map(|channel| (channel + 1).to_string()));
        let place = if channels.is_disjoint(&lineup.other_channels) {
            format!("on channel {}", numbers.join(" or "))
        } else {
            "in a drum part".to_owned()
        };
        reasons.push(format!(
            "{} {verb} not {place} (try --channel all)",
            notes(elsewhere)
        ));
    }
    if !survey.unanswered.is_empty() {
        let keys = Vec::from_iter(
            survey
                .unanswered
                .iter()
                .map(|(key, count)| format!("{key} ({count}×)")),
        );
        let count = notes(survey.unanswered.values().sum());
        reasons.push(format!(
            "no pad of {} takes {count}, on keys {}",
            arguments.kit.display(),
            keys.join(", ")
        ));
    }
    reasons
}

fn report(export: &Export<'_>, survey: &Survey, outcome: &Outcome) -> Result<()> {
    let peak_db = options::decibels(outcome.peak);
    if outcome.peak > CEILING_KNEE {
        let over_db = (peak_db - options::decibels(CEILING_KNEE)).ceil();
        let master_db = export.kit.knobs[KitKnob::Master] - f64::from(over_db);
        eprintln!(
            "note: the mix reached the soft ceiling; --set master={master_db} keeps it clear"
        );
    }
    for path in &outcome.older_stems {
        eprintln!(
            "note: {} is from an earlier render, and no part of this mix",
            printable(&path.to_string_lossy())
        );
    }
    let seconds = outcome.frames as f64 / f64::from(export.format.sample_rate_hz);
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{}: {}, {seconds:.2} s, peak {peak_db:.1} dBFS",
        export.mix.display(),
        notes(survey.played)
    )?;
    Ok(outcome
        .stems
        .iter()
        .try_for_each(|stem| writeln!(out, "{}", stem.display()))?)
}

fn notes(count: u64) -> String {
    format!("{count} note{}", if count == 1 { "" } else { "s" })
}
