//! What can be wrong with audio.

use batterhead_dsp::hit::SAMPLE_RATES_HZ;

/// Why some audio cannot be taken as a hit.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum AudioError {
    #[error("this is not a WAV, FLAC, AIFF, Ogg Vorbis or MP3 file with audio in it")]
    NotAudio,
    #[error("the audio cannot be read ({0}); save it as plain WAV or FLAC")]
    Unreadable(String),
    #[error(
        "this WAV file holds {name} (format {code:#06x}) that cannot be read; save it as plain WAV or FLAC"
    )]
    Encoding { name: &'static str, code: u16 },
    #[error("the audio is damaged at {seconds:.2} s")]
    Damaged { seconds: f64 },
    #[error("the sample rate of {0} Hz is outside the allowed range, {lowest} to {highest} Hz",
        lowest = SAMPLE_RATES_HZ.start(), highest = SAMPLE_RATES_HZ.end())]
    Rate(f64),
    #[error("the audio is longer than the limit of {most_seconds} seconds; trim it to one hit")]
    TooLong { most_seconds: f64 },
    #[error("the sound lasts under 2 ms, which is too short to measure")]
    TooShort,
    #[error("the audio is silent")]
    Silent,
}
