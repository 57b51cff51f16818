//! One hit, out of whatever audio file people have.

mod background;
mod channels;
mod clean;
mod decode;
mod floor;
mod limits;
mod note;
mod split;
mod start;
mod wave;

use std::ops::Range;
use std::path::Path;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

pub use self::channels::Correlation;
pub use self::limits::MOST_SECONDS;
use self::limits::{MOST_FILE_BYTES, check_size};
pub use self::note::Note;
use self::start::first_loud_sample;
pub use crate::error::AudioError;
use crate::error::{About, Error};
use crate::files;
use crate::signal::level::{amplitude_of, envelope, peak, power_db};
pub use crate::signal::units::RATE_HZ;

/// What is kept ahead of a hit's first loud sample: half a millisecond.
const LEAD_SAMPLES: usize = 24;

/// What is resampled ahead of that sample, so that the filter sees the whole attack.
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

/// One that ends above this has lost a part that is plainly heard.
const STILL_LOUD_DB: f64 = -30.0;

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
    /// How far into the audio it began, if a quieter sound came first, which was left out.
    pub late_start_seconds: Option<f64>,
    /// Whether rumble, noise or another ring was taken out from under it.
    pub had_background: bool,
    /// The only channel that was taken, counted from 0, if their sum would have cancelled.
    pub channel: Option<usize>,
    /// How alike left and right were, if it was in stereo.
    pub correlation: Option<Correlation>,
}

impl Recording {
    /// Reads the hit in a WAV, FLAC, AIFF, Ogg Vorbis or MP3 file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let file = File::read(path)?;
        file.hit_in(0..file.mono.samples.len()).about(path)
    }

    /// Reads each of a file's hits, if it has several separate ones, or else like [`Self::read`].
    pub fn read_each(path: &Path) -> Result<Vec<Self>, Error> {
        let file = File::read(path)?;
        let whole = file.hit_in(0..file.mono.samples.len()).about(path)?;
        let spans = split::hits(&clean::without_offset(&file.mono.samples), file.rate_hz);
        let each = Vec::from_iter(spans.into_iter().flat_map(|span| file.hit_in(span)));
        Ok(if each.len() > 1 { each } else { vec![whole] })
    }

    /// A hit that was rendered at [`RATE_HZ`], and so needs no cleaning.
    pub fn of_render(samples: Vec<f32>) -> Self {
        let mut samples = with_lead(&samples, first_loud_sample(&samples), LEAD_SAMPLES);
        samples.resize(samples.len().max(FEWEST_SAMPLES), 0.0);
        Self {
            peak: peak(&samples),
            bandwidth_hz: USABLE_SHARE * RATE_HZ,
            is_clipped: false,
            ending_db: ending_db(&samples),
            next_hit_seconds: None,
            late_start_seconds: None,
            had_background: false,
            channel: None,
            correlation: None,
            samples,
        }
    }

    /// The same at another level.
    pub fn louder(mut self, gain_db: f64) -> Self {
        let gain = amplitude_of(gain_db) as f32;
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        self.peak *= gain;
        self
    }

    /// Takes the strongest hit of some mono audio, or the first of several that are about equal.
    pub fn from_samples(samples: &[f32], rate_hz: f64) -> Result<Self, AudioError> {
        check_size(samples.len(), rate_hz)?;
        let is_sound = |sample: &f32| sample.abs() <= LARGEST_SAMPLE;
        if let Some(index) = samples.iter().position(|sample| !is_sound(sample)) {
            let seconds = index as f64 / rate_hz;
            return Err(AudioError::Damaged { seconds });
        }
        let span = clean::sounding(samples);
        let sound = &samples[span.clone()];
        let mut hit = clean::without_offset(sound);
        if peak(&hit) < SILENT_PEAK {
            return Err(AudioError::Silent);
        }

        let start = start::find(&hit, rate_hz);
        let end = clean::next_hit(&hit[start.attack_sample..], rate_hz)
            .map(|length| start.attack_sample + length);
        if let Some(end) = end {
            hit = clean::without_offset(&sound[..clean::sounding(&sound[..end]).end]);
        }
        let first = start.sample.min(hit.len());
        let is_clipped = clean::is_clipped(&hit[first.saturating_sub(1)..]);
        let background = background::remove(&mut hit, first, rate_hz);
        if let Some(length) = floor::length_above(&hit[first..], background.kept_power, rate_hz) {
            hit.truncate(first + length);
        }
        let margin = (MARGIN_SECONDS * rate_hz) as usize;
        let hit = resampled(with_lead(&hit, first, margin), rate_hz, RATE_HZ);
        // Resampling may move the first loud sample, unless a background hides it anyway.
        let first = if start.follows_a_sound {
            (margin as f64 * RATE_HZ / rate_hz).round() as usize
        } else {
            first_loud_sample(&hit)
        };
        let samples = with_lead(&hit, first.min(hit.len()), LEAD_SAMPLES);
        if samples.len() < FEWEST_SAMPLES {
            return Err(AudioError::TooShort);
        }
        Ok(Self {
            peak: peak(&samples),
            bandwidth_hz: USABLE_SHARE * rate_hz.min(RATE_HZ),
            is_clipped,
            ending_db: ending_db(&samples),
            next_hit_seconds: end.map(|end| (end - start.sample) as f64 / rate_hz),
            late_start_seconds: (start.follows_a_sound)
                .then(|| (span.start + start.sample) as f64 / rate_hz),
            had_background: background.was_removed,
            channel: None,
            correlation: None,
            samples,
        })
    }

    /// Whether it stops before it has died away, and so says nothing of the tail.
    pub fn is_cut_short(&self) -> bool {
        self.ending_db > DIED_AWAY_DB
    }

    /// What was left out of it, and what is wrong with it.
    pub fn notes(&self) -> impl Iterator<Item = Note> + use<> {
        let ending_db = self.ending_db;
        let notes = [
            self.channel
                .map(|index| Note::OneChannel { number: index + 1 }),
            self.late_start_seconds
                .map(|seconds| Note::EarlierSound { seconds }),
            self.next_hit_seconds
                .map(|seconds| Note::NextHit { seconds }),
            self.had_background.then_some(Note::Background),
            self.is_clipped.then_some(Note::Clipped),
            (ending_db > STILL_LOUD_DB).then_some(Note::CutShort { ending_db }),
        ];
        notes.into_iter().flatten()
    }
}

/// A file's audio, in mono.
struct File {
    mono: channels::Mono,
    rate_hz: f64,
    correlation: Option<Correlation>,
}

impl File {
    fn read(path: &Path) -> Result<Self, Error> {
        let audio = decode::decode(files::read(path, MOST_FILE_BYTES)?).about(path)?;
        Ok(Self {
            rate_hz: audio.rate_hz,
            correlation: Correlation::of(&audio.channels, audio.rate_hz),
            mono: channels::to_mono(audio.channels),
        })
    }

    fn hit_in(&self, span: Range<usize>) -> Result<Recording, AudioError> {
        Ok(Recording {
            channel: self.mono.channel,
            correlation: self.correlation.clone(),
            ..Recording::from_samples(&self.mono.samples[span], self.rate_hz)?
        })
    }
}

/// Where a lone hit at [`RATE_HZ`] starts: half a millisecond before its first sample above 5 % of the
/// peak, or 0 if there is no room for that.
pub fn onset(samples: &[f32]) -> usize {
    first_loud_sample(samples).saturating_sub(LEAD_SAMPLES)
}

/// The hit with exactly `lead` samples ahead of the one at `first`.
fn with_lead(samples: &[f32], first: usize, lead: usize) -> Vec<f32> {
    let mut hit = vec![0.0; lead.saturating_sub(first)];
    hit.extend(&samples[first.saturating_sub(lead)..]);
    hit
}

/// Mono audio at another rate. Both rates must be at least 1 Hz.
pub fn resampled(samples: Vec<f32>, from_hz: f64, to_hz: f64) -> Vec<f32> {
    /// Long enough for a filter that is flat to 20 kHz from 44.1 kHz.
    const CHUNK: usize = 1024;
    let (from, to) = (from_hz.round() as usize, to_hz.round() as usize);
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
