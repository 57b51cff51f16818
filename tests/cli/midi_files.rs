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
fn an_event_that_a_drum_has_no_use_for_cannot_stop_a_song() {
    let oddities: [&[u8]; _] = [
        &[0xB0, 7, 200],
        &[0xB9, 200, 1],
        &[0xC9, 255],
        &[0xE9, 128, 128],
        &[0x99, 200, 100],
        &[0x89, 37, 255],
        b"\xFF\x21\x01\xC8",
        b"\xFF\x20\x01\x10",
        b"\xFF\x54\x05\x60\0\0\x63\x6E",
        b"\xFF\x59\x01\x20",
        b"\xFF\x51\0",
        b"\xF0\x02\xFF\x90",
        b"\xF7\x01\xF8",
        &[0xF2, 1, 2],
        &[0xFE],
    ];
    for oddity in oddities {
        let file = song(&[(0, HIT), (100, oddity), (200, HIT)]);
        assert_eq!(onsets(&file, ""), [0, 300], "{oddity:02X?}");
    }
}

#[test]
fn a_velocity_past_its_top_is_the_hardest() {
    let desk = Desk::new();
    let [hardest, over, far_over] = [127, 128, 255].map(|velocity| {
        desk.write("song.mid", song(&[(0, &[0x99, 38, velocity])]));
        desk.audio_of("render song.mid --kit tr808").samples
    });
    assert!(hardest == over && hardest == far_over);
}

#[test]
fn a_whole_track_plays_even_if_its_stated_length_is_off() {
    let tracks = [100, 400].map(|ticks| [(ticks, HIT), (0, END_OF_TRACK)]);
    let plain = midi_file(1, MILLISECONDS, &[&tracks[0], &tracks[1]]);
    let track_bytes = (plain.len() - 14) / 2;
    for low_byte_of_length in [21, 21 + track_bytes] {
        for error in [-3, -1, 1, 3, 100] {
            let mut file = plain.clone();
            file[low_byte_of_length] = file[low_byte_of_length].wrapping_add_signed(error);
            assert_eq!(onsets(&file, ""), [100, 400], "{error}");
        }
    }
    let leftovers = [&plain[..], b"MTrk\0\0\0\x20\0\x25"].concat();
    assert_eq!(onsets(&leftovers, ""), [100, 400]);
}

const GM2_ON: &[u8] = b"\xF0\x05\x7E\x7F\x09\x03\xF7";
const GS_RESET: &[u8] = b"\xF0\x0A\x41\x10\x42\x12\x40\0\x7F\0\x41\xF7";
const XG_ON: &[u8] = b"\xF0\x08\x43\x10\x4C\0\0\x7E\0\xF7";

fn gs_rhythm_part(block: u8, map: u8) -> [u8; 12] {
    let checksum = (0x40 + block + 0x15 + map).wrapping_neg() & 0x7F;
    [
        0xF0, 10, 0x41, 0x10, 0x42, 0x12, 0x40, block, 0x15, map, checksum, 0xF7,
    ]
}

fn xg_part_mode(part: u8, mode: u8) -> [u8; 10] {
    [0xF0, 8, 0x43, 0x10, 0x4C, 0x08, part, 0x07, mode, 0xF7]
}

#[test]
fn drum_parts_follow_gs_xg_and_gm2_messages() {
    let cases: [(&[&[u8]], &[usize]); _] = [
        (&[GS_RESET, &gs_rhythm_part(0x1A, 2)], &[10, 11]),
        (&[&gs_rhythm_part(0x19, 1)], &[9, 10]),
        (&[&gs_rhythm_part(0x11, 1), &gs_rhythm_part(0x10, 0)], &[1]),
        (&[&gs_rhythm_part(0x1F, 1), GS_RESET], &[10]),
        (&[XG_ON, &[0xB8, 0, 127]], &[9, 10]),
        (
            &[XG_ON, &[0xB8, 0, 127], &[0xB8, 0, 0], &[0xB9, 0, 0]],
            &[10],
        ),
        (&[XG_ON, &xg_part_mode(10, 2), &xg_part_mode(9, 0)], &[11]),
        (&[GS_RESET, &[0xB1, 0, 127]], &[10]),
        (&[GM2_ON, &[0xBA, 0, 120], &[0xB9, 0, 121]], &[11]),
    ];
    // Channel n strikes at n tenths of a second.
    let notes = Vec::from_iter((0x90..=0x9F).map(|status| [status, 37, 100]));
    for (set_up, channels) in cases {
        let first = Vec::from_iter(set_up.iter().map(|&message| (0, message)));
        let second = Vec::from_iter(notes.iter().map(|note| (100, &note[..])));
        let file = midi_file(1, MILLISECONDS, &[&first, &second]);
        let heard = Vec::from_iter(onsets(&file, "").iter().map(|onset| onset / 100));
        assert_eq!(heard, channels, "{set_up:02X?}");
    }
}

#[test]
fn a_channel_plays_only_while_it_is_a_drum_part() {
    let note: &[u8] = &[0x92, 37, 100];
    let file = song(&[
        (0, XG_ON),
        (0, note),
        (100, &[0xB2, 0, 127]),
        (100, note),
        (100, &[0xB2, 0, 0]),
        (100, note),
    ]);
    assert_eq!(onsets(&file, ""), [200]);
    assert_eq!(onsets(&file, "--channel 3"), [0, 200, 400]);
}

#[test]
fn a_song_with_no_drum_part_says_that_everything_was_played() {
    let desk = Desk::new();
    desk.write("song.mid", song(&[(0, &[0x90, 38, 100])]));
    let said = desk.run("render song.mid -o out.wav");
    assert!(
        said.contains("channel 10 is empty") && said.contains("all channels"),
        "{said}"
    );
    for quiet in ["render song.mid --channel all", "render --kit tr808"] {
        assert!(!desk.run(&format!("{quiet} -o out.wav")).contains("channel"));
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
            song(&[(0, b"\xFF\x01\0"), (0, &[37, 100])]),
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
