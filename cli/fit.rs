//! `batterhead fit`.

mod report;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use batterhead_dsp::bare;
use batterhead_dsp::body::{self, MOST_WAYS};
use batterhead_dsp::kit::{Pad, Preset, Sound, Source};
use batterhead_dsp::knob::read_number;
use batterhead_dsp::model::Model;
use batterhead_dsp::physical::TimedHit;
use batterhead_offline::files::{self, Kind};
use batterhead_offline::fit::{self, Options, Progress};
use batterhead_offline::matching::folder::{FolderProgress, match_folder};
use batterhead_offline::matching::{add_way, match_files};
use batterhead_offline::recording::RATE_HZ;
use batterhead_offline::wav::{self, Depth, Format};
use clap::Args;
use clap::builder::BoolishValueParser;

use crate::options::{self, USUAL_RATE_HZ};

const METRES_PER_INCH: f64 = 0.0254;

#[derive(Args)]
pub struct Arguments {
    /// Any number of takes of one instrument, or a folder of samples to make a kit of
    #[arg(value_name = "RECORDING|FOLDER", required = true)]
    recordings: Vec<PathBuf>,
    /// The model to fit, or `auto` for the one that suits what is heard
    #[arg(long, value_name = "MODEL", default_value = "auto", value_parser = parse_model)]
    model: Choice,
    /// The drum's or the cymbal's diameter, if it is known: in metres, or as `14in` or `36cm`
    #[arg(long, value_name = "LENGTH", value_parser = |text: &str| parse_length(text, fit::DIAMETERS_M))]
    size: Option<f64>,
    /// Its depth, likewise
    #[arg(long, value_name = "LENGTH", value_parser = |text: &str| parse_length(text, fit::DEPTHS_M))]
    depth: Option<f64>,
    /// Whether it has snare wires [default: as it sounds]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    wires: Option<bool>,
    /// Add the result to the body of this pad, as another opening of a hi-hat or another way of playing
    #[arg(long, value_name = "PAD.json", conflicts_with = "model")]
    add_to: Option<PathBuf>,
    /// Where the added way is struck, from 0 (a cymbal's bell) to 1 (its edge) [default: as the pad is]
    #[arg(long, value_name = "0..1", requires = "add_to", value_parser = parse_strike)]
    strike: Option<f64>,
    /// The pad or the kit to write or, with `--model physical`, the drum document
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
    /// Also write what `batterhead hit OUT.json` gives
    #[arg(long, value_name = "OUT.wav")]
    audio: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Choice {
    Auto,
    Only(Model),
}

fn parse_model(text: &str) -> Result<Choice, String> {
    if text.trim().eq_ignore_ascii_case("auto") {
        return Ok(Choice::Auto);
    }
    text.parse()
        .map(Choice::Only)
        .map_err(|error| format!("{error}, or auto"))
}

fn parse_strike(text: &str) -> Result<f64, String> {
    let strike = read_number(text).filter(|strike| (0.0..=1.0).contains(strike));
    strike.ok_or_else(|| "it must be a number from 0 to 1".to_owned())
}

fn parse_length(text: &str, allowed_m: RangeInclusive<f64>) -> Result<f64, String> {
    let units = [
        ("in", METRES_PER_INCH),
        ("\"", METRES_PER_INCH),
        ("cm", 0.01),
        ("m", 1.0),
        ("", 1.0),
    ];
    let in_unit = |(unit, metres): (&str, f64)| {
        Some(text.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()? * metres)
    };
    let length_m = units
        .into_iter()
        .find_map(in_unit)
        .filter(|length_m| allowed_m.contains(length_m));
    length_m.ok_or_else(|| {
        format!(
            "it must be from {} to {} m; for inches write 14in",
            allowed_m.start(),
            allowed_m.end()
        )
    })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let earlier = arguments.add_to.as_deref().map(read_earlier).transpose()?;
    let options = Options {
        model: match arguments.model {
            Choice::Auto => earlier
                .as_ref()
                .and_then(|pad| Some(pad.sound.as_ref()?.model())),
            Choice::Only(model) => Some(model),
        },
        diameter_m: arguments.size,
        depth_m: arguments.depth,
        wires: arguments.wires,
    };
    match &arguments.recordings[..] {
        [folder] if folder.is_dir() => fit_kit(folder, arguments, &options),
        paths if let Some(folder) = paths.iter().find(|path| path.is_dir()) => {
            bail!(
                "{}: a folder becomes a whole kit, so give it alone",
                folder.display()
            )
        }
        _ => fit_pad(arguments, &options, earlier),
    }
}

fn fit_kit(folder: &Path, arguments: &Arguments, options: &Options) -> Result<()> {
    if *options != Options::default() || arguments.audio.is_some() {
        bail!(
            "{}: a folder becomes a whole kit, which takes no option but -o",
            folder.display()
        );
    }
    files::check_writable(&arguments.output, Kind::Kit)?;
    let progress = FolderProgress::default();
    let found = with_a_bar(|| progress.fraction(), || match_folder(folder, &progress))??;
    files::save_preset(&arguments.output, &Preset::Kit(Box::new(found.kit.clone())))?;
    report::of_kit(&arguments.output, &found)
}

fn fit_pad(arguments: &Arguments, options: &Options, earlier: Option<Pad>) -> Result<()> {
    let Arguments {
        recordings,
        output,
        audio,
        ..
    } = arguments;
    let is_drums = options.depth_m.is_some() || options.wires.is_some();
    match options.model {
        None | Some(Model::Physical) => {}
        Some(Model::Body(body::Kind::Cymbal)) if !is_drums => {}
        Some(_) if !is_drums && options.diameter_m.is_none() => {}
        Some(_) => bail!(
            "--size, --depth and --wires are for the physical drum only, and --size for a cymbal"
        ),
    }
    if let Some(audio) = audio {
        files::keep_apart(audio, output, "the fitted sound")?;
    }
    let audio_file = audio.iter().map(|audio| (audio, Kind::Wav));
    for (written, kind) in audio_file.chain([(output, Kind::Sound)]) {
        (recordings.iter())
            .try_for_each(|recording| files::keep_apart(written, recording, "a recording"))?;
        files::check_writable(written, kind)?;
    }

    let progress = Progress::default();
    let matched = with_a_bar(
        || progress.fraction(),
        || match_files(recordings, options, &progress),
    )??;
    let mut pad = matched.pad.clone();
    if let Some((mut earlier, path)) = earlier.zip(arguments.add_to.as_ref()) {
        let ways = ways_of(&earlier);
        add_way(&mut earlier, &pad, arguments.strike).with_context(|| {
            format!(
                "{}: body.ways: it has {MOST_WAYS} already, which is the most",
                path.display()
            )
        })?;
        if ways_of(&earlier) == ways {
            eprintln!(
                "note: this replaces the way that {} has at the same Strike and Decay",
                path.display()
            );
        }
        pad = earlier;
    }
    let drum = pad
        .sound
        .as_ref()
        .and_then(Sound::exported)
        .filter(|_| options.model.is_some());
    files::save_preset(
        output,
        &drum.map_or_else(
            || Preset::Pad(Box::new(pad.clone())),
            |it| Preset::Drum(Box::new(it)),
        ),
    )?;
    if let Some((audio, heard)) = audio.as_ref().zip(pad.heard()) {
        let format = Format {
            sample_rate_hz: USUAL_RATE_HZ,
            depth: Depth::Float32,
        };
        let hit = TimedHit {
            sample: 0,
            velocity: 1.0,
        };
        wav::write_take(audio, format, &bare::play(&heard, RATE_HZ, &[hit], None)?)?;
    }
    report::of_pad(output, &matched, options)
}

fn ways_of(pad: &Pad) -> usize {
    match pad.sound.as_ref().map(|sound| &sound.source) {
        Some(Source::Body(body)) => body.ways.len(),
        _ => 0,
    }
}

/// The pad that `--add-to` names.
fn read_earlier(path: &Path) -> Result<Pad> {
    let named = || path.display().to_string();
    let pad = files::load_preset(path)?.into_pad().with_context(named)?;
    if !matches!(pad.sound.as_ref().map(Sound::model), Some(Model::Body(_))) {
        bail!(
            "{}: model: --add-to needs a cymbal, struck or rattle pad",
            named()
        );
    }
    Ok(pad)
}

fn with_a_bar<T: Send>(fraction: impl Fn() -> f32, work: impl FnOnce() -> T + Send) -> Result<T> {
    const TICKS: u64 = 1000;
    let bar = options::progress_bar(TICKS)?;
    let outcome = std::thread::scope(|scope| {
        let worker = scope.spawn(work);
        while !worker.is_finished() {
            bar.set_position((fraction() * TICKS as f32) as u64);
            std::thread::sleep(Duration::from_millis(20));
        }
        worker.join()
    });
    bar.finish_and_clear();
    outcome.map_err(|_| anyhow!("the fit failed"))
}
