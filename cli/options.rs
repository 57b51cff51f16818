//! Arguments that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use batterhead_dsp::hit::SAMPLE_RATES_HZ;
use batterhead_dsp::kit::{Control, Kit, Pad, Preset, Sound, factory};
use batterhead_dsp::model::Model;
use batterhead_offline::files;
use batterhead_offline::wav::{Depth, Format};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

/// The rate of anything that has none of its own.
pub const USUAL_RATE_HZ: u32 = 48_000;

/// Where and how audio is written.
#[derive(Args)]
pub struct Output {
    /// The WAV file to write
    #[arg(short = 'o', long = "output", value_name = "OUT.wav")]
    pub path: PathBuf,
    /// Sample rate, from 8000 to 384000 [default: 48000, or in `hit` a drum's own]
    #[arg(long, value_name = "HZ", value_parser = parse_rate)]
    rate: Option<u32>,
    /// Bits a sample; 32 is floating point
    #[arg(long, default_value = "32")]
    bits: Bits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Bits {
    #[value(name = "16")]
    Sixteen,
    #[value(name = "24")]
    TwentyFour,
    #[value(name = "32")]
    ThirtyTwo,
}

impl Output {
    /// The format that was asked for, at `own_rate_hz` if no rate was.
    pub fn format(&self, own_rate_hz: u32) -> Format {
        let depth = match self.bits {
            Bits::Sixteen => Depth::Int16,
            Bits::TwentyFour => Depth::Int24,
            Bits::ThirtyTwo => Depth::Float32,
        };
        Format {
            sample_rate_hz: self.rate.unwrap_or(own_rate_hz),
            depth,
        }
    }

    /// Refuses to write over a file that the command reads.
    pub fn spare(&self, input: &Path) -> Result<()> {
        if input.is_file() {
            files::keep_apart(&self.path, input, "an input")?;
        }
        Ok(())
    }
}

fn parse_rate(text: &str) -> Result<u32, String> {
    let rate = text
        .parse()
        .ok()
        .filter(|hz: &f64| SAMPLE_RATES_HZ.contains(hz) && hz.fract() == 0.0);
    let (lowest, highest) = SAMPLE_RATES_HZ.into_inner();
    rate.map(|hz| hz as u32)
        .ok_or_else(|| format!("a rate is a whole number from {lowest} to {highest} Hz"))
}

/// One `--set NAME=VALUE`.
#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text
            .split_once('=')
            .ok_or("it needs an \"=\", as in decay=0.7")?;
        Ok(Self {
            name: name.trim().to_owned(),
            value: value.to_owned(),
        })
    }
}

impl Assignment {
    fn context(&self) -> String {
        format!("--set {}", self.name)
    }
}

/// Turns a sound's knobs.
pub fn set_knobs(sound: &mut Sound, assignments: &[Assignment]) -> Result<()> {
    for assignment in assignments {
        let index = sound
            .model()
            .knob_named(&assignment.name)
            .context("--set")?;
        let knob = &sound.model().knobs()[index];
        sound.knobs[index] = knob
            .parse(&assignment.value)
            .and_then(|value| knob.check(value))
            .with_context(|| assignment.context())?;
    }
    Ok(())
}

/// Moves a kit's host controls.
pub fn set_controls(kit: &mut Kit, assignments: &[Assignment]) -> Result<()> {
    for assignment in assignments {
        let wanted = assignment.name.to_lowercase().replace([' ', '-'], "_");
        let Some(control) = Control::all().find(|control| control.id() == wanted) else {
            bail!(
                "--set: {:?} is not a control, such as master, kit_tune or pad_3_decay",
                assignment.name
            );
        };
        let knob = kit.knob(control).with_context(|| {
            format!(
                "{}: that pad's model has no such knob",
                assignment.context()
            )
        })?;
        let value = knob
            .parse(&assignment.value)
            .and_then(|value| knob.check(value))
            .with_context(|| assignment.context())?;
        kit.set_value(control, value);
    }
    Ok(())
}

/// A factory kit or a model by its name, or else the file at that path. A file with such a name is
/// reached as `./NAME`.
pub fn find_preset(name: &Path) -> Result<Preset> {
    let text = name.to_string_lossy();
    if let Some(kit) = factory::kit_named(&text) {
        return Ok(Preset::Kit(Box::new(kit)));
    }
    match text.parse() {
        Ok(Model::Physical) => Ok(Preset::Drum(Box::default())),
        Ok(model) => Ok(Preset::Pad(Box::new(Pad::new(Sound::new(model))))),
        Err(_) if name.exists() || name.extension().is_some() => Ok(files::load_preset(name)?),
        Err(_) => bail!(
            "{text:?} is not a file, a factory kit ({}) or a model ({})",
            Vec::from_iter(factory::KITS.iter().map(|kit| kit.name)).join(", "),
            Vec::from_iter(Model::all().map(Model::id)).join(", "),
        ),
    }
}

/// A factory kit or a kit file.
pub fn find_kit(name: &Path) -> Result<Kit> {
    find_preset(name)?
        .into_kit()
        .with_context(|| name.display().to_string())
}

/// The sound of a model, a pad file or a drum document.
pub fn find_sound(name: &Path) -> Result<Sound> {
    let context = || name.display().to_string();
    let pad = find_preset(name)?.into_pad().with_context(context)?;
    pad.sound
        .context("model: is missing, so the pad is empty")
        .with_context(context)
}

/// The strength of a hit.
pub fn parse_velocity(text: &str) -> Result<f64, &'static str> {
    let velocity = text.trim().parse().ok();
    velocity
        .filter(|velocity| (0.0..=1.0).contains(velocity))
        .ok_or("a velocity is a number from 0 to 1; divide a MIDI velocity by 127")
}

/// An amplitude as a level.
pub fn decibels(amplitude: f32) -> f32 {
    20.0 * amplitude.log10()
}

/// A bar on standard error, which is drawn only on a terminal.
pub fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3} %, {eta} left")?;
    Ok(ProgressBar::new(length).with_style(style))
}
