//! A file's volume, pan, expression and tempo reach the engine.

use batterhead_measure::level::peak;
use serde_json::json;

use crate::desk::{Desk, MILLISECONDS, midi_file, song};

const HIT: &[u8] = &[0x99, 37, 100];
const UNUSED_CC: u8 = 20;

/// The peaks, left and right, in each of the first four half seconds.
fn peaks(file: &[u8], options: &str) -> [[f32; 2]; 4] {
    let desk = Desk::new();
    desk.write("song.mid", file);
    let pad = json!({"model": "clave808", "notes": [37], "level": -12, "variation": 0});
    desk.write_kit("one.json", json!([pad]));
    let mut samples = desk
        .audio_of(&format!("render song.mid --kit one.json {options}"))
        .samples;
    samples.resize(4 * 48_000, 0.0);
    std::array::from_fn(|half| {
        let frames = samples[half * 48_000..][..48_000].chunks(2);
        [0, 1].map(|side| peak(&Vec::from_iter(frames.clone().map(|frame| frame[side]))))
    })
}

/// A hit each half second, every one after a value of a controller.
fn moving(controller: u8, values: [u8; 4]) -> Vec<u8> {
    let moves = values.map(|value| [0xB9, controller, value]);
    let bars = moves
        .iter()
        .map(|it| [(0, &it[..]), (0, HIT), (500, &[0x89, 37, 0])]);
    song(&Vec::from_iter(bars.flatten()))
}

#[track_caller]
fn assert_db(level: f32, reference: f32, expected_db: f32) {
    let db = 20.0 * (level / reference).log10();
    assert!((db - expected_db).abs() < 0.1, "{db} dB, not {expected_db}");
}

#[test]
fn volume_and_expression_fade_the_hits_from_unity_to_silence() {
    let plain = peaks(&moving(UNUSED_CC, [0; 4]), "").map(|[left, _]| left);
    for controller in [7, 11] {
        let levels = peaks(&moving(controller, [127, 64, 32, 0]), "").map(|[left, _]| left);
        assert_eq!([levels[0], levels[3]], [plain[0], 0.0]);
        assert_db(levels[1], plain[1], -11.9);
        assert_db(levels[2], plain[2], -23.9);
    }
}

#[test]
fn pan_moves_the_hits_from_left_to_right() {
    let [left, right, middle, partly] = peaks(&moving(10, [0, 127, 64, 32]), "");
    assert!(left[1] < 1e-3 * left[0] && right[0] < 1e-3 * right[1]);
    assert_db(middle[0], middle[1], 0.0);
    assert!(partly[0] > 1.5 * partly[1] && partly[1] > 0.0);
}

#[test]
fn they_can_be_ignored() {
    let plain = peaks(&moving(UNUSED_CC, [0; 4]), "");
    for controller in [7, 10, 11] {
        let file = moving(controller, [127, 64, 32, 0]);
        assert_eq!(peaks(&file, "--ignore-mix-controllers"), plain);
    }
}

#[test]
fn each_drum_part_has_its_own_volume_which_may_be_set_long_before() {
    let xg_on = b"\xF0\x08\x43\x10\x4C\0\0\x7E\0\xF7";
    let notes: &[(u32, &[u8])] = &[(500, HIT), (500, &[0x98, 37, 100]), (500, HIT)];
    // The bass's volume and its "all sound off" are none of the drums' business.
    let set_up: &[(u32, &[u8])] = &[
        (0, xg_on),
        (0, &[0xB8, 7, 64]),
        (0, &[0xB1, 7, 0]),
        (200, &[0xB8, 0, 127]),
        (1300, &[0xB1, 120, 0]),
    ];
    let file = midi_file(1, MILLISECONDS, &[notes, set_up]);
    let (heard, plain) = (peaks(&file, ""), peaks(&song(&[(500, HIT); 3]), ""));
    for (half, expected_db) in [(1, 0.0), (2, -11.9), (3, 0.0)] {
        assert_db(heard[half][0], plain[half][0], expected_db);
    }
}

#[test]
fn the_echo_follows_the_files_tempo() {
    let sixty_bpm = b"\xFF\x51\x03\x0F\x42\x40";
    let options = "--set echo_time=1/4 --set pad_1_echo=100";
    let [at_120, at_60] = [song(&[(0, HIT)]), song(&[(0, sixty_bpm), (0, HIT)])].map(|file| {
        let halves = peaks(&file, options).map(|[left, right]| left.max(right));
        (1..4).find(|&half| halves[half] > 0.05 * halves[0])
    });
    assert_eq!([at_120, at_60], [Some(1), Some(2)]);
}
