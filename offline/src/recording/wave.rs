//! Gets the audio out of a WAV file. `waveadapter` finds it behind the headers that samplers and
//! recorders really write, and it goes on as a stream that the decoder has no quarrel with.

use std::io::Cursor;

use waveadapter::header::read_wav_header;
use waveadapter::{FmtChunk, WavError};

use crate::error::AudioError;

/// How a format code's data is laid out.
enum Layout {
    /// Integers, floats, A-law or µ-law.
    Samples,
    /// ADPCM, whose `fmt` chunk describes its blocks.
    Blocks,
    /// Another format's own stream, which needs no header of the WAV's.
    Stream(&'static str),
    /// Something that no decoder here reads.
    Foreign(&'static str),
}

fn layout_of(format_code: u16) -> Layout {
    match format_code {
        0x0001 | 0x0003 | 0x0006 | 0x0007 => Layout::Samples,
        0x0002 | 0x0011 => Layout::Blocks,
        0x0050 => Layout::Stream("MPEG audio"),
        0x0055 => Layout::Stream("MP3"),
        0x674F..=0x6751 | 0x676F..=0x6771 => Layout::Stream("Ogg Vorbis"),
        0xF1AC => Layout::Stream("FLAC"),
        0x0031 => Layout::Foreign("GSM 6.10"),
        0x0040 => Layout::Foreign("G.721 ADPCM"),
        0x0092 | 0x2000 => Layout::Foreign("AC-3"),
        0x00FF | 0x1610 => Layout::Foreign("AAC"),
        0x0160..=0x0163 => Layout::Foreign("Windows Media Audio"),
        0x2001 => Layout::Foreign("DTS"),
        _ => Layout::Foreign("an unknown encoding"),
    }
}

/// What a WAV file holds.
pub struct Contents {
    pub stream: Vec<u8>,
    /// Why it is refused if the stream proves to be no audio.
    pub refusal: AudioError,
}

pub fn open(file: &[u8]) -> Result<Contents, AudioError> {
    let unreadable = |error: WavError| AudioError::Unreadable(error.to_string());
    let header = read_wav_header(Cursor::new(file)).map_err(unreadable)?;
    let rest = file.get(header.data_offset as usize..).unwrap_or(&[]);
    // A recorder that was cut off has left the length at 0, or at more than it wrote.
    let data = match header.data_length {
        0 if header.chunks_after.is_empty() => rest,
        length => &rest[..length.min(rest.len() as u64) as usize],
    };
    let fmt = header.fmt;
    let code_in_guid = |[low, high, ..]: [u8; 16]| u16::from_le_bytes([low, high]);
    let code = fmt.sub_format().map_or(fmt.format_code, code_in_guid);
    let plain_file = |fmt: &FmtChunk| {
        Ok(Contents {
            stream: plain_file(&fmt.to_bytes().map_err(unreadable)?, data),
            refusal: AudioError::NotAudio,
        })
    };
    match layout_of(code) {
        Layout::Samples => plain_file(&whole_bytes(code, &fmt)),
        Layout::Blocks => plain_file(&fmt),
        Layout::Stream(name) => Ok(Contents {
            stream: data.to_vec(),
            refusal: AudioError::Encoding { name, code },
        }),
        Layout::Foreign(name) => Err(AudioError::Encoding { name, code }),
    }
}

/// Samples of 12 or 20 bits fill their bytes from the top, so they read as the wider kind. Some
/// recorders give 24 bits four bytes.
fn whole_bytes(format_code: u16, fmt: &FmtChunk) -> FmtChunk {
    let bytes = match fmt.bits_per_sample.div_ceil(8) {
        3 if fmt.channels.checked_mul(4) == Some(fmt.block_align) => 4,
        bytes => bytes,
    };
    FmtChunk {
        format_code,
        bits_per_sample: bytes.saturating_mul(8),
        extension: Some(Vec::new()),
        ..*fmt
    }
}

fn plain_file(fmt: &[u8], data: &[u8]) -> Vec<u8> {
    const UNSTATED_LENGTH: [u8; 4] = [0xFF; 4];
    let length = |body: &[u8]| (body.len() as u32).to_le_bytes();
    let pieces: [&[u8]; _] = [
        b"RIFF",
        &UNSTATED_LENGTH,
        b"WAVEfmt ",
        &length(fmt),
        fmt,
        b"data",
        &length(data),
        data,
    ];
    pieces.concat()
}
