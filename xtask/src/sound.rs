//! Stereo recordings at the one rate that the tasks use.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use batterhead_host::Stereo;
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

pub const RATE_HZ: f64 = 48_000.0;

/// A usual size for a host's blocks.
pub const BLOCK_FRAMES: usize = 256;

/// Longer than any voice lives after its last hit.
pub const TAIL_FRAMES: usize = 9 * RATE_HZ as usize;

const FORMAT: WavSpec = WavSpec {
    channels: 2,
    sample_rate: RATE_HZ as u32,
    bits_per_sample: 32,
    sample_format: SampleFormat::Float,
};

/// The samples of a bus as a file holds them, left and right in turn.
pub fn interleave([left, right]: &Stereo) -> Vec<f32> {
    let frames = left.iter().zip(right);
    frames.flat_map(|(&left, &right)| [left, right]).collect()
}

/// Interleaved samples, up to the last frame that is not silent.
pub fn without_final_silence(samples: &[f32]) -> &[f32] {
    let last = samples.iter().rposition(|&sample| sample != 0.0);
    &samples[..last.map_or(0, |last| (last + 1).next_multiple_of(2))]
}

/// Reads interleaved samples.
pub fn read(path: &Path) -> Result<Vec<f32>> {
    let name = path.display();
    let mut file = WavReader::open(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(file.spec() == FORMAT, "{name} is {:?}", file.spec());
    Ok(file.samples().collect::<Result<_, _>>()?)
}

/// Writes interleaved samples.
pub fn write(path: &Path, samples: &[f32]) -> Result<(), hound::Error> {
    let mut file = WavWriter::create(path, FORMAT)?;
    samples
        .iter()
        .try_for_each(|&sample| file.write_sample(sample))?;
    file.finalize()
}
