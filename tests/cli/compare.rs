//! `compare` gives the distance between two hits, and finds little between forms of the same one.

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::desk::Desk;

/// Requires the spectrum and the envelope within `most_db`, and the pitch within two cents.
#[track_caller]
fn assert_alike(desk: &Desk, a: &str, b: &str, most_db: f64) {
    let distance = desk.json_of(&format!("compare {a} {b}"));
    let term = |key| distance[key].as_f64().unwrap();
    assert!(
        term("bandsDb") <= most_db && term("envelopeDb") <= most_db && term("pitchCents") < 2.0,
        "{b}: {distance}"
    );
}

/// A desk with `clean.wav` on it, and that file's samples.
fn desk_with_hit() -> (Desk, Vec<f32>) {
    let desk = Desk::new();
    desk.run("hit physical --at 0:0.8 -o clean.wav");
    let samples = desk.audio("clean.wav").samples;
    (desk, samples)
}

/// Writes integers, with a gain for each channel. Over 16 bits, the file is of the extensible kind.
fn write_wav(desk: &Desk, samples: &[f32], bits_per_sample: u16, gains: &[f32]) {
    let spec = WavSpec {
        channels: gains.len() as u16,
        sample_rate: 48_000,
        bits_per_sample,
        sample_format: SampleFormat::Int,
    };
    let full_scale = 2_f64.powi(i32::from(bits_per_sample) - 1) - 1.0;
    let mut writer = WavWriter::create(desk.path("other.wav"), spec).unwrap();
    for sample in samples {
        for gain in gains {
            let value = f64::from(sample * gain).clamp(-1.0, 1.0) * full_scale;
            writer.write_sample(value.round() as i32).unwrap();
        }
    }
    writer.finalize().unwrap();
}

#[test]
fn a_model_is_at_no_distance_from_its_own_render_and_far_from_another() {
    let (desk, _) = desk_with_hit();
    assert_alike(&desk, "clean.wav", "physical --velocity 0.8", 0.0);
    assert!(
        desk.json_of("compare kick808 hat606")["bandsDb"]
            .as_f64()
            .unwrap()
            > 20.0
    );
    let text = desk.run("compare tom.flac drum.json");
    assert!(
        text.lines().count() == 10 && text.contains("Invented partials"),
        "{text}"
    );
    desk.refuse("compare tom.flac absent.flac", &["absent.flac"]);
}

#[test]
fn every_format_gives_the_same_hit() {
    let desk = Desk::new();
    assert_alike(&desk, "tom.flac", "tom.aiff", 0.0);
    assert_alike(&desk, "tom.flac", "tom.ogg", 0.5);
    assert_alike(&desk, "tom.flac", "tom.mp3", 0.5);
    desk.write("misnamed.WAV", desk.read("tom.flac"));
    assert_alike(&desk, "tom.flac", "misnamed.WAV", 0.0);
}

#[test]
fn every_depth_level_and_layout_of_channels_gives_the_same_hit() {
    let (desk, samples) = desk_with_hit();
    for (bits, gains) in [
        (16, &[1.0][..]),
        (24, &[0.002, 0.001]),
        (32, &[0.0, 1.0]),
        (16, &[1.0, -1.0]),
        (24, &[0.5; 6]),
    ] {
        write_wav(&desk, &samples, bits, gains);
        assert_alike(&desk, "clean.wav", "other.wav", 0.1);
    }
}

#[test]
fn every_rate_gives_the_same_hit() {
    let desk = Desk::new();
    for rate_hz in [22_050, 44_100, 96_000, 192_000] {
        desk.run(&format!("hit tom808 --rate {rate_hz} -o other.wav"));
        assert_alike(&desk, "tom808", "other.wav", 1.0);
    }
}

#[test]
fn silence_an_offset_and_a_second_hit_change_nothing_and_clipping_little() {
    let (desk, samples) = desk_with_hit();
    let take = [&[0.0; 30_000][..], &samples[..14_400], &samples].concat();
    write_wav(
        &desk,
        &Vec::from_iter(take.iter().map(|sample| sample + 0.1)),
        24,
        &[1.0],
    );
    assert_alike(&desk, "clean.wav", "other.wav", 0.1);
    assert!(
        desk.run("compare clean.wav other.wav")
            .contains("another hit follows")
    );
    write_wav(&desk, &samples, 16, &[2.0]);
    assert_alike(&desk, "clean.wav", "other.wav", 1.0);
}

#[test]
fn extra_chunks_and_a_file_that_breaks_off_are_read() {
    let (desk, samples) = desk_with_hit();
    write_wav(&desk, &samples, 16, &[1.0]);
    let plain = desk.read("other.wav");
    let body = [
        &b"WAVEJUNK\x03\0\0\0abc\0bext\x04\0\0\0note"[..],
        &plain[12..],
        b"LIST\x10\0\0\0INFOINAM\x04\0\0\0Tom\0",
    ]
    .concat();
    desk.write(
        "chunks.wav",
        [b"RIFF", &(body.len() as u32).to_le_bytes(), &body[..]].concat(),
    );
    assert_alike(&desk, "other.wav", "chunks.wav", 0.0);
    desk.write("broken.wav", &plain[..30_001]);
    assert_alike(&desk, "other.wav", "broken.wav", 0.1);
}
