//! Standard MIDI Files, read lazily: tracks are merged and ticks become seconds on the way.

use std::iter;

use batterhead_dsp::engine::Event;
use itertools::Itertools;
use midly::{EventIter, Format, Fps, Header, MetaMessage, Timing, TrackEventKind};

use crate::error::MidiError;

/// The tempo until a file sets one: 120 quarter notes a minute.
const DEFAULT_MICROSECONDS_PER_BEAT: u32 = 500_000;

/// Reads every event once, so that playing cannot fail half way.
pub(super) fn check(bytes: &[u8]) -> Result<(), MidiError> {
    let (header, mut chunks) = midly::parse(bytes).map_err(|_| match bytes {
        [] => MidiError::Empty,
        [b'M', b'T', b'h', b'd', ..] => MidiError::Header,
        _ => MidiError::NotMidi,
    })?;
    if matches!(header.timing, Timing::Timecode(_, 0))
        || header.timing == Timing::Metrical(0.into())
    {
        return Err(MidiError::NoTimeDivision);
    }
    let declared = chunks.size_hint().0;
    for track in 1..=usize::from(u16::MAX) {
        match chunks.next() {
            Some(Ok(events)) => {
                for (event, read) in (1..).zip(read_track(events)) {
                    let read = read.map_err(|_| MidiError::Damaged { track, event })?;
                    if read.kind == TrackEventKind::Meta(MetaMessage::Tempo(0.into())) {
                        return Err(MidiError::NoTempo { track, event });
                    }
                }
            }
            _ if track <= declared => return Err(MidiError::Truncated { track, declared }),
            // Some programs pad their files.
            _ => break,
        }
    }
    Ok(())
}

/// The events of a file that has passed [`check`], with their times in seconds.
pub(super) fn events(bytes: &[u8]) -> impl Iterator<Item = (f64, Event)> {
    midly::parse(bytes)
        .into_iter()
        .flat_map(|(Header { format, timing }, chunks)| {
            let tracks = chunks
                .map_while(Result::ok)
                .take(usize::from(u16::MAX))
                .map(|events| read_track(events).map_while(Result::ok));
            let merged: Box<dyn Iterator<Item = Ticked<'_>>> = match format {
                Format::Sequential => Box::new(tracks.flatten()),
                Format::SingleTrack | Format::Parallel => Box::new(
                    tracks
                        .enumerate()
                        .map(|(track, events)| events.map(move |event| (track, event)))
                        .kmerge_by(|(a_track, a), (b_track, b)| {
                            (a.tick, a_track) < (b.tick, b_track)
                        })
                        .map(|(_, event)| event),
                ),
            };
            let mut clock = Clock::new(timing, 0.0);
            merged.filter_map(move |Ticked { tick, kind }| {
                let seconds = clock.seconds_at(tick);
                match kind {
                    TrackEventKind::Meta(MetaMessage::Tempo(tempo)) => {
                        clock.set_tempo(tick, tempo.as_int())
                    }
                    // Each track of a format 2 file is a piece of its own, with its own tempo.
                    TrackEventKind::Meta(MetaMessage::EndOfTrack)
                        if format == Format::Sequential =>
                    {
                        clock = Clock::new(timing, seconds)
                    }
                    TrackEventKind::Midi { .. } => {
                        let mut message = [0; 3];
                        kind.as_live_event()?.write(&mut &mut message[..]).ok()?;
                        return Some((seconds, Event::from_midi(&message)?));
                    }
                    _ => {}
                }
                None
            })
        })
}

/// An event, and the ticks since its track began.
struct Ticked<'a> {
    tick: u64,
    kind: TrackEventKind<'a>,
}

/// A track up to and including its end, which is supplied if the file leaves it out.
fn read_track(mut events: EventIter<'_>) -> impl Iterator<Item = midly::Result<Ticked<'_>>> {
    const END: TrackEventKind<'_> = TrackEventKind::Meta(MetaMessage::EndOfTrack);
    let mut tick = 0;
    let read = iter::repeat_with(move || {
        // The standard has meta and system events cancel running status, but real files carry on.
        let status = events.running_status();
        let event = events.next().transpose()?;
        *events.running_status_mut() = events.running_status().or(status);
        tick += event.map_or(0, |event| u64::from(event.delta.as_int()));
        Ok(Ticked {
            tick,
            kind: event.map_or(END, |event| event.kind),
        })
    });
    read.take_while_inclusive(|event| event.as_ref().is_ok_and(|event| event.kind != END))
}

/// Turns ticks into seconds. It counts from the last tempo change, so that errors do not pile up.
struct Clock {
    timing: Timing,
    microseconds_per_beat: u32,
    since_tick: u64,
    since_seconds: f64,
}

impl Clock {
    fn new(timing: Timing, since_seconds: f64) -> Self {
        Self {
            timing,
            microseconds_per_beat: DEFAULT_MICROSECONDS_PER_BEAT,
            since_tick: 0,
            since_seconds,
        }
    }

    fn seconds_at(&self, tick: u64) -> f64 {
        let ticks = (tick - self.since_tick) as f64;
        self.since_seconds
            + match self.timing {
                Timing::Metrical(per_beat) => {
                    ticks * f64::from(self.microseconds_per_beat)
                        / (f64::from(per_beat.as_int()) * 1e6)
                }
                Timing::Timecode(Fps::Fps29, per_frame) => {
                    ticks * 1001.0 / (30_000.0 * f64::from(per_frame))
                }
                Timing::Timecode(fps, per_frame) => {
                    ticks / (f64::from(fps.as_int()) * f64::from(per_frame))
                }
            }
    }

    fn set_tempo(&mut self, tick: u64, microseconds_per_beat: u32) {
        *self = Self {
            microseconds_per_beat,
            since_tick: tick,
            since_seconds: self.seconds_at(tick),
            ..*self
        };
    }
}
