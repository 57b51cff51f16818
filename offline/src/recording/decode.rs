//! From an audio file's bytes to its channels.

use std::io::{Cursor, ErrorKind};

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::limits::check_size;
use super::wave;
use crate::error::AudioError;
use crate::kind::is_wav;

/// At least one channel, all of one length.
pub struct Audio {
    pub channels: Vec<Vec<f32>>,
    pub rate_hz: f64,
}

/// A file that breaks off gives what it has.
pub fn decode(file: Vec<u8>) -> Result<Audio, AudioError> {
    if !is_wav(&file) {
        return decode_stream(file);
    }
    let contents = wave::open(&file)?;
    decode_stream(contents.stream).map_err(|error| match error {
        AudioError::NotAudio => contents.refusal,
        other => other,
    })
}

/// The decoder's own reason, unless that is only that it found no audio.
fn refusal(error: Error) -> AudioError {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => AudioError::NotAudio,
        Error::Unsupported(reason) if reason.contains("(probe)") => AudioError::NotAudio,
        other => AudioError::Unreadable(other.to_string()),
    }
}

fn decode_stream(stream: Vec<u8>) -> Result<Audio, AudioError> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(stream)), Default::default());
    let mut format = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(refusal)?;
    let (track_id, parameters) = format
        .default_track(TrackType::Audio)
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
        .ok_or(AudioError::NotAudio)?;
    let rate_hz = f64::from(parameters.sample_rate.ok_or(AudioError::NotAudio)?);
    check_size(0, rate_hz)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(refusal)?;

    let (mut channels, mut planes) = (Vec::<Vec<f32>>::new(), Vec::<Vec<f32>>::new());
    let (mut length, mut fault) = (0, None);
    while let Ok(Some(packet)) = format.next_packet() {
        if packet.track_id != track_id {
            continue;
        }
        match decoder.decode(&packet) {
            Ok(audio) => audio.copy_to_vecs_planar(&mut planes),
            Err(error) => {
                fault = Some(error);
                continue;
            }
        }
        let has_gap = fault.take().is_some() || planes.len() != channels.len();
        if has_gap && length > 0 {
            let seconds = length as f64 / rate_hz;
            return Err(AudioError::Damaged { seconds });
        }
        channels.resize(planes.len(), Vec::new());
        for (channel, plane) in channels.iter_mut().zip(&planes) {
            channel.extend(plane);
        }
        length = channels.first().map_or(0, Vec::len);
        check_size(length, rate_hz)?;
    }
    if length == 0 {
        return Err(fault.map_or(AudioError::NotAudio, refusal));
    }
    Ok(Audio { channels, rate_hz })
}
