//! WAV files that appear whole or not at all.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use batterhead_dsp::bare::Take;
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::error::{About, Cause, Error};
use crate::files::{self, Kind};

/// A WAV file counts its bytes in 32 bits, and its header needs a few of them.
const MOST_DATA_BYTES: u64 = u32::MAX as u64 - 1024;

/// Large enough that writing is not a matter of system calls.
const BUFFER_BYTES: usize = 1 << 17;

/// How samples are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    /// 16-bit integers, rounded to the nearest.
    Int16,
    /// 24-bit integers, rounded to the nearest.
    Int24,
    /// 32-bit floats, exactly as they were rendered.
    #[default]
    Float32,
}

/// What kind of WAV file to write.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// Frames a second.
    pub sample_rate_hz: u32,
    /// How samples are stored.
    pub depth: Depth,
}

impl Format {
    fn spec(self, channels: u16) -> WavSpec {
        let (bits_per_sample, sample_format) = match self.depth {
            Depth::Int16 => (16, SampleFormat::Int),
            Depth::Int24 => (24, SampleFormat::Int),
            Depth::Float32 => (32, SampleFormat::Float),
        };
        WavSpec {
            channels,
            sample_rate: self.sample_rate_hz,
            bits_per_sample,
            sample_format,
        }
    }

    /// Refuses more frames than a file holds.
    pub(crate) fn check_length(self, channels: u16, frames: u64) -> Result<(), Cause> {
        let most_frames =
            MOST_DATA_BYTES / u64::from(channels * self.spec(channels).bits_per_sample / 8);
        if frames > most_frames {
            return Err(Cause::TooLong {
                most_minutes: most_frames / u64::from(self.sample_rate_hz) / 60,
            });
        }
        Ok(())
    }
}

/// Writes a whole mono file. Integer depths clip at full scale.
pub fn write_mono(path: &Path, format: Format, samples: &[f32]) -> Result<(), Error> {
    format.check_length(1, samples.len() as u64).about(path)?;
    let mut writer = Writer::create(path, format, 1)?;
    writer.write(samples.iter().copied())?;
    writer.finish()?.commit()
}

/// Writes what a pad played, in mono unless it is in stereo.
pub fn write_take(path: &Path, format: Format, take: &Take) -> Result<(), Error> {
    let (frames, channels) = (take.left.len(), take.sides().count() as u16);
    format.check_length(channels, frames as u64).about(path)?;
    let mut writer = Writer::create(path, format, channels)?;
    writer.write((0..frames).flat_map(|frame| take.sides().map(move |side| side[frame])))?;
    writer.finish()?.commit()
}

/// A file being written. Dropping it leaves nothing behind.
pub(crate) struct Writer {
    wav: WavWriter<BufWriter<File>>,
    depth: Depth,
    uncommitted: Uncommitted,
}

/// A file that is not yet at its path.
pub(crate) struct Uncommitted {
    file: AtomicWriteFile,
    path: PathBuf,
}

impl Writer {
    pub fn create(path: &Path, format: Format, channels: u16) -> Result<Self, Error> {
        let file = files::create(path, Kind::Wav)?;
        let buffer =
            BufWriter::with_capacity(BUFFER_BYTES, file.as_file().try_clone().about(path)?);
        Ok(Self {
            wav: WavWriter::new(buffer, format.spec(channels)).about(path)?,
            depth: format.depth,
            uncommitted: Uncommitted {
                file,
                path: path.to_owned(),
            },
        })
    }

    /// Appends interleaved samples.
    pub fn write(&mut self, mut samples: impl Iterator<Item = f32>) -> Result<(), Error> {
        let wav = &mut self.wav;
        match self.depth {
            Depth::Int16 => {
                samples.try_for_each(|sample| wav.write_sample(to_integer::<16>(sample)))
            }
            Depth::Int24 => {
                samples.try_for_each(|sample| wav.write_sample(to_integer::<24>(sample)))
            }
            Depth::Float32 => samples.try_for_each(|sample| wav.write_sample(sample)),
        }
        .about(&self.uncommitted.path)
    }

    pub fn finish(self) -> Result<Uncommitted, Error> {
        self.wav.finalize().about(&self.uncommitted.path)?;
        Ok(self.uncommitted)
    }
}

impl Uncommitted {
    pub fn commit(self) -> Result<(), Error> {
        self.file.commit().about(&self.path)
    }
}

fn to_integer<const BITS: u32>(sample: f32) -> i32 {
    let full_scale = 1 << (BITS - 1);
    ((sample * full_scale as f32).round() as i32).clamp(-full_scale, full_scale - 1)
}
