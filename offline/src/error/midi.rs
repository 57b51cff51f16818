//! What can be wrong with a MIDI file.

/// Why bytes cannot be played as a MIDI file.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum MidiError {
    #[error("the file is empty")]
    Empty,
    #[error("this is not a MIDI file: it does not begin with \"MThd\"")]
    NotMidi,
    #[error("the MIDI file's header is truncated or damaged")]
    Header,
    #[error("the MIDI file's header gives a time division of 0")]
    NoTimeDivision,
    #[error(
        "the MIDI file is truncated: it should have {declared} track(s), and ends before track {track} does"
    )]
    Truncated { track: usize, declared: usize },
    #[error("the MIDI file is damaged: event {event} of track {track} cannot be read")]
    Damaged { track: usize, event: usize },
    #[error("event {event} of track {track} sets a tempo at which a beat takes no time")]
    NoTempo { track: usize, event: usize },
}
