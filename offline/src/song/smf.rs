//! Standard MIDI Files, read lazily: tracks are merged and ticks become seconds on the way.

use itertools::{Either, Itertools};

use super::clock::{Clock, DEFAULT_MICROSECONDS_PER_BEAT, Division};
use super::track::{Fault, Message, Ticked, Track};
use crate::error::MidiError;

/// A chunk begins with four letters and its length.
const CHUNK_HEAD_BYTES: usize = 8;

/// As many as a header can count.
const MOST_TRACKS: usize = u16::MAX as usize;

/// A file whose every event has been read once, so that playing cannot fail half way.
#[derive(Clone, Debug)]
pub struct Smf {
    bytes: Vec<u8>,
    /// In format 2, each track is a piece of its own, with its own tempo.
    is_sequential: bool,
    division: Division,
    tracks: Vec<Chunk>,
}

/// Where a chunk's body is said to be.
#[derive(Clone, Copy, Debug)]
struct Chunk {
    id: [u8; 4],
    start: usize,
    length: usize,
}

impl Chunk {
    fn at(bytes: &[u8], position: usize, length_of: fn([u8; 4]) -> u32) -> Option<Self> {
        let (&id, rest) = bytes.get(position..)?.split_first_chunk()?;
        Some(Self {
            id,
            start: position + CHUNK_HEAD_BYTES,
            length: length_of(*rest.first_chunk()?) as usize,
        })
    }

    fn end(self) -> usize {
        self.start.saturating_add(self.length)
    }

    fn events(self, bytes: &[u8]) -> Track<'_> {
        Track::new(&bytes[self.start..], self.length)
    }
}

impl Smf {
    pub fn read(bytes: Vec<u8>) -> Result<Self, MidiError> {
        if bytes.is_empty() {
            return Err(MidiError::Empty);
        }
        let start = header_position(&bytes).ok_or(MidiError::NotMidi)?;
        let header = Chunk::at(&bytes, start, u32::from_be_bytes).ok_or(MidiError::Header)?;
        let Some(&[_, format @ 0..=2, many, few, coarse, fine, ..]) =
            bytes.get(header.start..header.end())
        else {
            return Err(MidiError::Header);
        };
        Ok(Self {
            is_sequential: format == 2,
            division: Division::read([coarse, fine])?,
            tracks: find_tracks(&bytes, header.end(), u16::from_be_bytes([many, few]).into())?,
            bytes,
        })
    }

    /// Every message in order, with its time in seconds.
    pub fn messages(&self) -> impl Iterator<Item = (f64, Message<'_>)> {
        let tracks = (self.tracks.iter()).map(|it| it.events(&self.bytes).map_while(Result::ok));
        let merged = if self.is_sequential {
            Either::Left(tracks.flatten())
        } else {
            let numbered = tracks
                .enumerate()
                .map(|(track, events)| events.map(move |event| (track, event)));
            let in_order = numbered
                .kmerge_by(|(a_track, a), (b_track, b)| (a.tick, a_track) < (b.tick, b_track));
            Either::Right(in_order.map(|(_, event)| event))
        };
        let mut clock = Clock::new(self.division, 0.0);
        merged.map(move |Ticked { tick, message }| {
            let seconds = clock.seconds_at(tick);
            match message {
                Message::Tempo {
                    microseconds_per_beat,
                } => clock.set_tempo(tick, microseconds_per_beat),
                Message::End if self.is_sequential => {
                    clock = Clock::new(self.division, seconds);
                    let microseconds_per_beat = DEFAULT_MICROSECONDS_PER_BEAT;
                    return (
                        seconds,
                        Message::Tempo {
                            microseconds_per_beat,
                        },
                    );
                }
                _ => {}
            }
            (seconds, message)
        })
    }
}

/// At the start, or inside the RIFF wrapper of an `.rmi` file.
fn header_position(bytes: &[u8]) -> Option<usize> {
    let mut position = 0;
    if bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"RMID") {
        let chunk_at = |position| Chunk::at(bytes, position, u32::from_le_bytes);
        let next = |chunk: &Chunk| chunk_at(chunk.end().checked_next_multiple_of(2)?);
        let mut chunks = std::iter::successors(chunk_at(12), next);
        position = chunks.find(|chunk| &chunk.id == b"data")?.start;
    }
    bytes[position..].starts_with(b"MThd").then_some(position)
}

fn find_tracks(
    bytes: &[u8],
    mut position: usize,
    declared: usize,
) -> Result<Vec<Chunk>, MidiError> {
    let chunk_at = |position| Chunk::at(bytes, position, u32::from_be_bytes);
    let mut tracks = Vec::new();
    while let Some(chunk) = chunk_at(position).filter(|_| tracks.len() < MOST_TRACKS) {
        let (track, is_extra) = (tracks.len() + 1, tracks.len() >= declared);
        position = match &chunk.id {
            b"MTrk" => match check_track(chunk.events(bytes), track, declared) {
                Ok(length) => {
                    tracks.push(chunk);
                    // Stated lengths are often a few bytes off.
                    let end = chunk.start + length;
                    let is_next = bytes[end..].starts_with(b"MTrk");
                    if is_next { end } else { end.max(chunk.end()) }
                }
                // Some programs leave what was in the file before.
                Err(_) if is_extra => break,
                Err(error) => return Err(error),
            },
            b"MThd" if is_extra => break,
            _ => chunk.end(),
        };
    }
    if tracks.len() < declared {
        let track = tracks.len() + 1;
        return Err(MidiError::Truncated { track, declared });
    }
    Ok(tracks)
}

/// The track's true length in bytes, if all of it can be played.
fn check_track(mut events: Track<'_>, track: usize, declared: usize) -> Result<usize, MidiError> {
    for (event, read) in (1..).zip(&mut events) {
        match read.map(|read| read.message) {
            Err(Fault::Truncated) => return Err(MidiError::Truncated { track, declared }),
            Err(Fault::Damaged) => return Err(MidiError::Damaged { track, event }),
            Ok(Message::Tempo {
                microseconds_per_beat: 0,
            }) => return Err(MidiError::NoTempo { track, event }),
            Ok(_) => {}
        }
    }
    Ok(events.position())
}
