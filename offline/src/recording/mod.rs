//! One hit, out of whatever audio file people have.

mod clean;
mod decode;
mod limits;

use std::path::Path;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

pub use self::limits::MOST_SECONDS;
use self::limits::check_size;
pub use crate::error::AudioError;
use crate::error::{About, Error};
use crate::signal::level::{envelope, peak, power_db};
pub use crate::signal::units::RATE_HZ;

/// A hit has begun when it passes this share of its peak.
const ONSET_SHARE: f32 = 0.05;

/// What is kept ahead of that moment: half a millisecond.
const LEAD_SAMPLES: usize = 24;

/// What is resampled ahead of that moment, so that the filter sees the whole attack.
const MARGIN_SECONDS: f64 = 0.005;

/// Converters and resamplers are flat up to about this share of their rate.
const USABLE_SHARE: f64 = 0.45;

/// A peak under -100 dBFS is dither.
const SILENT_PEAK: f32 = 1e-5;

/// Float files may hold 32-bit integers unscaled. Anything larger is damage.
const LARGEST_SAMPLE: f32 = 4e9;

/// Less than 2 ms is a click, with nothing in it to measure.
const FEWEST_SAMPLES: usize = 96;

/// The level at which a hit ends is taken over 50 ms, or over its last eighth if that is less.
const ENDING_SAMPLES: usize = 2400;

/// A hit that ends above this, relative to its loudest, was stopped or faded rather than over.
const DIED_AWAY_DB: f64 = -70.0;

/// One hit in mono at [`RATE_HZ`], at its own level and with no offset.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    /// From half a millisecond before the hit to its end, the next hit or the noise floor.
    pub samples: Vec<f32>,
    /// The largest magnitude among the samples.
    pub peak: f32,
    /// Above this, the rate that it came at left nothing to measure.
    pub bandwidth_hz: f64,
    /// Whether the waveform has flat tops.
    pub is_clipped: bool,
    /// The level of its end, relative to its loudest.
    pub ending_db: f64,
    /// How long after this hit another began, which was left out.
    pub next_hit_seconds: Option<f64>,
}

impl Recording {
    /// Reads the first hit of a WAV, FLAC, AIFF, Ogg Vorbis or MP3 file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (samples, rate_hz) = decode::mono(path).about(path)?;
        Self::from_samples(&samples, rate_hz).about(path)
    }

    /// Takes the first hit of some mono audio.
    pub fn from_samples(samples: &[f32], rate_hz: f64) -> Result<Self, AudioError> {
        check_size(samples.len(), rate_hz)?;
        let is_sound = |sample: &f32| sample.abs() <= LARGEST_SAMPLE;
        if let Some(index) = samples.iter().position(|sample| !is_sound(sample)) {
            let seconds = index as f64 / rate_hz;
            return Err(AudioError::Damaged { seconds });
        }
        let sound = clean::without_silence(samples);
        let mut hit = sound.to_vec();
        clean::remove_offset(&mut hit);
        if peak(&hit) < SILENT_PEAK {
            return Err(AudioError::Silent);
        }

        let start = first_loud_sample(&hit);
        let next_hit = clean::next_hit(&hit[start..], rate_hz);
        if let Some(length) = next_hit {
            hit = clean::without_silence(&sound[..start + length]).to_vec();
            clean::remove_offset(&mut hit);
        }
        if let Some(length) = clean::above_noise(&hit[start..], rate_hz) {
            hit.truncate(start + length);
        }
        let is_clipped = clean::is_clipped(&hit);
        let margin = (MARGIN_SECONDS * rate_hz) as usize;
        let hit = resampled(with_lead(&hit, margin), rate_hz);
        let samples = with_lead(&hit, LEAD_SAMPLES);
        if samples.len() < FEWEST_SAMPLES {
            return Err(AudioError::TooShort);
        }
        Ok(Self {
            peak: peak(&samples),
            bandwidth_hz: USABLE_SHARE * rate_hz.min(RATE_HZ),
            is_clipped,
            ending_db: ending_db(&samples),
            next_hit_seconds: next_hit.map(|length| length as f64 / rate_hz),
            samples,
        })
    }

    /// Whether it stops before it has died away, and so says nothing of the tail.
    pub fn is_cut_short(&self) -> bool {
        self.ending_db > DIED_AWAY_DB
    }
}

/// Where a hit at [`RATE_HZ`] starts: half a millisecond before its first sample above 5 % of the
/// peak, or 0 if there is no room for that.
pub fn onset(samples: &[f32]) -> usize {
    first_loud_sample(samples).saturating_sub(LEAD_SAMPLES)
}

fn first_loud_sample(samples: &[f32]) -> usize {
    let threshold = ONSET_SHARE * peak(samples);
    let is_loud = |sample: &f32| sample.abs() > threshold;
    samples.iter().position(is_loud).unwrap_or(0)
}

/// The hit with exactly `lead` samples ahead of its first loud one.
fn with_lead(samples: &[f32], lead: usize) -> Vec<f32> {
    let first = first_loud_sample(samples);
    let mut hit = vec![0.0; lead.saturating_sub(first)];
    hit.extend(&samples[first.saturating_sub(lead)..]);
    hit
}

fn resampled(samples: Vec<f32>, rate_hz: f64) -> Vec<f32> {
    /// Long enough for a filter that is flat to 20 kHz from 44.1 kHz.
    const CHUNK: usize = 1024;
    let (from, to) = (rate_hz.round() as usize, RATE_HZ as usize);
    if from == to {
        return samples;
    }
    let input = InterleavedSlice::new(&samples, 1, samples.len()).expect("the length is its own");
    Fft::<f32>::new(from, to, CHUNK, 1, FixedSync::Input)
        .expect("the rate was checked")
        .process_all(&input, samples.len(), None)
        .expect("both have one channel")
        .take_data()
}

fn ending_db(samples: &[f32]) -> f64 {
    let frame = ENDING_SAMPLES.min(samples.len() / 8);
    let last = envelope(&samples[samples.len() - frame..], frame)[0];
    power_db(f64::from(last / peak(&envelope(samples, frame))))
}
