//! `render` reads MIDI files: the right notes at the right times, or a message with the cause.

use serde_json::json;

use crate::desk::{Desk, END_OF_TRACK, MILLISECONDS, midi_file, song};

const HIT: &[u8] = &[0x99, 37, 100];
const HALF_SPEED: &[u8] = &[0xFF, 0x51, 3, 0x0F, 0x42, 0x40];

/// The milliseconds at which sound follows silence when a file is played on a very short voice.
fn onsets(file: &[u8], options: &str) -> Vec<usize> {
    let desk = Desk::new();
    desk.write("song.mid", file);
    desk.write_kit(
        "click.json",
        json!([{"model": "rim808", "notes": [37], "level": -6}]),
    );
    let left = desk
        .audio_of(&format!("render song.mid --kit click.json {options}"))
        .left();
    let sounding = Vec::from_iter(
        left.chunks(48)
            .map(|millisecond| millisecond.iter().any(|&sample| sample != 0.0)),
    );
    (0..sounding.len())
        .filter(|&now| sounding[now] && (now == 0 || !sounding[now - 1]))
        .collect()
}

#[test]
fn a_tempo_track_times_the_other_tracks() {
    let file = midi_file(
        1,
        MILLISECONDS,
        &[
            &[(100, HIT), (500, HIT), (500, HIT)],
            &[(500, HALF_SPEED)],
            &[(850, HIT)],
        ],
    );
    assert_eq!(onsets(&file, ""), [100, 700, 1200, 1700]);
}

#[test]
fn the_tracks_of_format_2_follow_each_other_with_their_own_tempo() {
    let file = midi_file(
        2,
        MILLISECONDS,
        &[
            &[(0, HALF_SPEED), (100, HIT), (400, END_OF_TRACK)],
            &[(300, HIT)],
            &[(300, HIT)],
        ],
    );
    assert_eq!(onsets(&file, ""), [200, 1300, 1600]);
}

#[test]
fn smpte_time_ignores_tempo() {
    let at_fps = |fps: i8, ticks_per_frame, ticks| {
        onsets(
            &midi_file(
                0,
                [-fps as u8, ticks_per_frame],
                &[&[(0, HALF_SPEED), (ticks, HIT)]],
            ),
            "",
        )
    };
    assert_eq!(
        [at_fps(25, 40, 1500), at_fps(24, 4, 48), at_fps(29, 10, 900)],
        [[1500], [500], [3003]]
    );
}

#[test]
fn running_status_carries_past_text_and_system_messages() {
    let again: &[u8] = &[37, 100];
    let file = song(&[
        (0, HIT),
        (0, b"\xFF\x01\x02hi"),
        (300, again),
        (0, &[0xF0, 2, 0x7E, 0xF7]),
        (300, again),
        (300, &[37, 0]),
    ]);
    assert_eq!(onsets(&file, ""), [0, 300, 600]);
}

#[test]
fn foreign_chunks_padding_and_a_riff_wrapper_change_nothing() {
    let plain = song(&[(250, HIT)]);
    let size = |extra: usize| ((plain.len() + extra) as u32).to_le_bytes();
    for file in [
        [&plain[..14], b"Junk\0\0\0\x02ab", &plain[14..]].concat(),
        [&plain[..], b"\0\0\0"].concat(),
        [&b"RIFF"[..], &size(12), b"RMIDdata", &size(0), &plain].concat(),
    ] {
        assert_eq!(onsets(&file, ""), [250]);
    }
}

#[test]
fn channel_10_plays_alone_if_it_has_notes() {
    let band = song(&[(0, &[0x90, 37, 100]), (300, HIT), (300, &[0x91, 37, 100])]);
    assert_eq!(onsets(&band, ""), [300]);
    assert_eq!(onsets(&band, "--channel 2"), [600]);
    assert_eq!(onsets(&band, "--channel all"), [0, 300, 600]);
    assert_eq!(
        onsets(&song(&[(0, &[0x90, 37, 100]), (300, &[0x91, 37, 100])]), ""),
        [0, 300]
    );
}

#[test]
fn note_lengths_and_program_changes_do_not_change_the_sound() {
    let desk = Desk::new();
    let [short, medium, long] = [0, 100, 5000].map(|length| {
        desk.write(
            "song.mid",
            song(&[
                (0, &[0xC9, (length % 127) as u8]),
                (0, &[0x99, 46, 100]),
                (length, &[0x89, 46, 0]),
            ]),
        );
        desk.audio_of("render song.mid").samples
    });
    assert!(short == medium && short == long);
}

#[test]
fn the_roland_map_and_the_pedals_closed_point_reach_the_engine() {
    let desk = Desk::new();
    let played = |key: u8, pedal: u8, options: &str| {
        desk.write(
            "song.mid",
            song(&[(0, &[0xB9, 4, pedal]), (0, &[0x99, key, 100])]),
        );
        desk.audio_of(&format!("render song.mid --kit kit.json {options}"))
            .samples
    };
    assert!(played(58, 0, "--map roland") == played(43, 0, ""));
    assert!(
        played(46, 60, "--pedal-closed 120") == played(46, 45, "")
            && played(46, 60, "") != played(46, 45, "")
    );
}

#[test]
fn notes_that_are_not_heard_are_reported() {
    let desk = Desk::new();
    desk.write(
        "song.mid",
        song(&[
            (0, &[0x99, 36, 100]),
            (1, &[0x99, 1, 100]),
            (1, &[0x99, 1, 100]),
            (1, &[0x90, 36, 100]),
        ]),
    );
    let said = desk.run("render song.mid -o out.wav");
    assert!(
        said.contains("1 (2×)") && said.contains("1 note is not on channel 10"),
        "{said}"
    );
}

#[test]
fn a_file_that_cannot_be_played_is_refused_with_its_cause() {
    let desk = Desk::new();
    for (file, cause) in [
        (Vec::new(), "empty"),
        (b"RIFF\x04\0\0\0WAVE".to_vec(), "not a MIDI file"),
        (song(&[]), "the file has no notes"),
        (song(&[(0, &[0x99, 1, 100])]), "no pad"),
        (
            song(&[(0, HIT), (0, &[0x99, 200, 100])]),
            "event 2 of track 1",
        ),
        (midi_file(0, [0x80, 4], &[&[(0, HIT)]]), "header"),
        (midi_file(0, [0, 0], &[&[(0, HIT)]]), "division of 0"),
        (song(&[(0, b"\xFF\x51\x03\0\0\0"), (9, HIT)]), "tempo"),
        (song(&[(0x0FFF_FFFF, &[0x99, 36, 100])]), "minutes"),
    ] {
        desk.write("bad.mid", file);
        desk.refuse("render bad.mid --stems stems -o out.wav", &[cause]);
    }
    desk.refuse("render missing.mid -o out.wav", &["missing.mid"]);
}

#[test]
fn a_file_cut_short_anywhere_is_called_truncated() {
    let desk = Desk::new();
    let whole = midi_file(
        1,
        MILLISECONDS,
        &[
            &[(0, HIT), (0, END_OF_TRACK)],
            &[(9, HIT), (0, END_OF_TRACK)],
        ],
    );
    for length in 4..whole.len() {
        desk.write("cut.mid", &whole[..length]);
        desk.refuse("render cut.mid -o out.wav", &["cut.mid", "truncated"]);
    }
}
