//! The arguments that say where and how audio is written.

use std::path::PathBuf;

use anyhow::Result;
use batterhead_dsp::hit::SAMPLE_RATES_HZ;
use batterhead_offline::files::{self, Kind};
use batterhead_offline::wav::{Depth, Format};
use clap::{Args, ValueEnum};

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

    /// Refuses, before any work, a file that the command reads and one that cannot take a WAV.
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        for input in inputs.into_iter().filter(|input| input.is_file()) {
            files::keep_apart(&self.path, input, "an input")?;
        }
        Ok(files::check_replaceable(&self.path, Kind::Wav)?)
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
