//! MIDI files: whatever is accepted has its events in order of time, and plays.

use std::sync::LazyLock;

use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{Kit, factory};
use batterhead_offline::render::Survey;
use batterhead_offline::song::{Song, TimedEvent};

use super::{Target, mutate, play};

/// A tempo, notes with and without running status, the pedal, a choke, text, a system message and
/// the longest wait that there is.
const TRACK: &[u8] = b"\0\xFF\x51\x03\x07\xA1\x20\0\x99\x24\x64\x10\x26\x7F\0\xB9\x04\x2D\
    \x81\0\x99\x2E\x50\0\xFF\x01\x02hi\x05\x31\x70\x05\xA9\x31\x7F\0\xF0\x02\x7E\xF7\
    \xFF\xFF\xFF\x7F\x99\x30\x01\0\xFF\x2F\0";

/// 480 ticks a beat, and 25 frames of 40 ticks a second.
const DIVISIONS: [[u8; 2]; 2] = [480_u16.to_be_bytes(), [-25_i8 as u8, 40]];

/// Bytes that mean something in a header, a time or an event.
const TELLING_BYTES: &[u8] = b"\0\x01\x02\x2F\x51\x7F\x80\x99\xB9\xE3\xF0\xFF";

/// Every wait is cut to this, so that a short render holds many events.
const MOST_WAIT_FRAMES: u64 = 50;

static KIT: LazyLock<Kit> = LazyLock::new(factory::default_kit);

pub const MIDI: Target = Target {
    seeds: || {
        let track = [b"MTrk", &(TRACK.len() as u32).to_be_bytes()[..], TRACK].concat();
        let file = |[format, tracks]: [u8; 2], division: [u8; 2]| {
            let header = [b"MThd\0\0\0\x06", &[0, format, 0, tracks][..], &division];
            [header.concat(), track.repeat(tracks.into())].concat()
        };
        let layouts = [[0, 1], [1, 2], [2, 2]].into_iter();
        layouts
            .flat_map(|layout| DIVISIONS.map(|division| file(layout, division)))
            .collect()
    },
    mutate: |input, random| mutate::bytes(input, TELLING_BYTES, random),
    check: |input| {
        Song::from_midi(input.into())
            .map(|song| check(song, input))
            .is_ok()
    },
};

fn check(mut song: Song, input: &[u8]) {
    song.keep_drum_parts();
    let rate_hz = play::rate_for(input);
    let settings = Settings::default();
    let events = Vec::from_iter(song.events(rate_hz));
    assert!(events.is_sorted_by_key(|timed| timed.sample));
    let survey = Survey::of(&song, &KIT, settings, rate_hz);
    assert!(survey.last_sample <= events.last().map_or(0, |last| last.sample));

    let hurried = (0..).zip(events).map(|(count, timed)| TimedEvent {
        sample: timed.sample.min(count * MOST_WAIT_FRAMES),
        ..timed
    });
    play::events(KIT.clone(), settings, rate_hz, hurried);
}
