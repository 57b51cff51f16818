//! From an audio file to mono samples.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::limits::check_size;
use crate::error::{AudioError, Cause};
use crate::signal::level::energy;

/// A mix with less than this share of the first channel's energy has cancelled, as when one side
/// is wired backwards. One live channel of two gives a quarter.
const CANCELLED_SHARE: f64 = 0.05;

/// The mean of a file's channels, and their rate. A file that breaks off gives what it has.
pub fn mono(path: &Path) -> Result<(Vec<f32>, f64), Cause> {
    let source = MediaSourceStream::new(Box::new(File::open(path)?), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(|error| match error {
            Error::IoError(error) if error.kind() != ErrorKind::UnexpectedEof => Cause::Io(error),
            _ => AudioError::NotAudio.into(),
        })?;
    let (track_id, parameters) = format
        .default_track(TrackType::Audio)
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
        .ok_or(AudioError::NotAudio)?;
    let rate_hz = f64::from(parameters.sample_rate.ok_or(AudioError::NotAudio)?);
    check_size(0, rate_hz)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(AudioError::Encoding)?;

    let (mut mix, mut first_channel, mut interleaved) = (Vec::new(), Vec::new(), Vec::new());
    let mut has_gap = false;
    loop {
        let packet = match format.next_packet() {
            Ok(Some(packet)) if packet.track_id == track_id => packet,
            Ok(Some(_)) => continue,
            Err(Error::IoError(error)) if error.kind() != ErrorKind::UnexpectedEof => {
                return Err(error.into());
            }
            Ok(None) | Err(_) => break,
        };
        let Ok(audio) = decoder.decode(&packet) else {
            has_gap = !mix.is_empty();
            continue;
        };
        if has_gap {
            let seconds = mix.len() as f64 / rate_hz;
            return Err(AudioError::Damaged { seconds }.into());
        }
        let channels = audio.spec().channels().count().max(1);
        audio.copy_to_vec_interleaved::<f32>(&mut interleaved);
        let frames = interleaved.chunks_exact(channels);
        first_channel.extend(frames.clone().map(|frame| frame[0]));
        mix.extend(frames.map(|frame| frame.iter().sum::<f32>() / channels as f32));
        check_size(mix.len(), rate_hz)?;
    }
    if mix.is_empty() {
        return Err(AudioError::NotAudio.into());
    }
    let has_cancelled = energy(&mix) < CANCELLED_SHARE * energy(&first_channel);
    Ok((if has_cancelled { first_channel } else { mix }, rate_hz))
}
