//! WAV files as samplers and recorders write them, and takes from more than one microphone.

use crate::desk::Desk;

const RATE_HZ: u32 = 48_000;

fn chunk(id: &[u8], body: &[u8]) -> Vec<u8> {
    let padding = vec![0; body.len() % 2];
    [id, &(body.len() as u32).to_le_bytes(), body, &padding].concat()
}

/// The first sixteen bytes of a `fmt` chunk.
fn format(code: u16, channels: u16, sample_bytes: u16, bits: u16) -> Vec<u8> {
    let frame_bytes = channels * sample_bytes;
    let pieces: [&[u8]; _] = [
        &code.to_le_bytes(),
        &channels.to_le_bytes(),
        &RATE_HZ.to_le_bytes(),
        &(RATE_HZ * u32::from(frame_bytes)).to_le_bytes(),
        &frame_bytes.to_le_bytes(),
        &bits.to_le_bytes(),
    ];
    pieces.concat()
}

fn wav(format: &[u8], data: &[u8]) -> Vec<u8> {
    let body = [&b"WAVE"[..], &chunk(b"fmt ", format), &chunk(b"data", data)];
    chunk(b"RIFF", &body.concat())
}

/// Sixteen bits, at the top of wider samples.
fn pcm(samples: &[f32], sample_bytes: usize) -> Vec<u8> {
    let bytes = |sample: &f32| (((sample * 32_767.0) as i32) << 16).to_le_bytes();
    let wide = samples.iter().map(bytes);
    wide.flat_map(|it| it.into_iter().skip(4 - sample_bytes))
        .collect()
}

/// A desk with a hit in `plain.wav`, and its samples.
fn desk_with_hit() -> (Desk, Vec<f32>) {
    let desk = Desk::new();
    let samples = desk
        .audio_of("hit physical --at 0:0.6 --seconds 0.5")
        .samples;
    desk.write("plain.wav", wav(&format(1, 1, 2, 16), &pcm(&samples, 2)));
    (desk, samples)
}

#[track_caller]
fn assert_measures_as(desk: &Desk, plain: &str, file: &[u8], case: &str) {
    desk.write("odd.wav", file);
    let report = desk.json_of(&format!("analyze {plain} odd.wav"));
    for key in [
        "pitchHz",
        "peakDb",
        "t60Seconds",
        "attackBalanceDb",
        "seconds",
    ] {
        let [wanted, got] = [0, 1].map(|hit| report["hits"][hit][key].as_f64().unwrap());
        assert!(
            (got / wanted - 1.0).abs() < 0.01,
            "{case}: {key} is {got}, not {wanted}"
        );
    }
}

#[test]
fn long_formats_and_unusual_depths_are_read() {
    let (desk, samples) = desk_with_hit();
    for extra in [2, 4, 5, 24, 34] {
        let long = [format(1, 1, 2, 16), vec![0; extra]].concat();
        assert_measures_as(&desk, "plain.wav", &wav(&long, &pcm(&samples, 2)), "long");
    }
    for (bytes, bits) in [(2, 12), (3, 18), (3, 20), (4, 20), (4, 24)] {
        let (data, case) = (
            pcm(&samples, bytes.into()),
            format!("{bits} bits in {bytes} bytes"),
        );
        assert_measures_as(
            &desk,
            "plain.wav",
            &wav(&format(1, 1, bytes, bits), &data),
            &case,
        );
        let extension = [22, 0, bits as u8, 0, 4, 0, 0, 0];
        let guid = b"\x01\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71";
        let extensible = [&format(0xFFFE, 1, bytes, 8 * bytes)[..], &extension, guid].concat();
        assert_measures_as(&desk, "plain.wav", &wav(&extensible, &data), &case);
    }
}

#[test]
fn sizes_that_are_off_or_were_never_filled_in_do_no_harm() {
    let (desk, _) = desk_with_hit();
    let plain = desk.read("plain.wav");
    for place in [4, 40] {
        let right = u32::from_le_bytes(*plain[place..].first_chunk().unwrap());
        for size in [right - 8, right - 1, right + 1, right + 8, 0, u32::MAX] {
            let mut file = plain.clone();
            file[place..][..4].copy_from_slice(&size.to_le_bytes());
            assert_measures_as(&desk, "plain.wav", &file, &format!("{size} at {place}"));
        }
    }
}

#[test]
fn rf64_and_bw64_are_read_up_to_their_64_bit_length() {
    let (desk, samples) = desk_with_hit();
    let data = pcm(&samples, 2);
    let sizes = [data.len() + 180, data.len(), samples.len()].map(|it| (it as u64).to_le_bytes());
    for id in [b"RF64", b"BW64"] {
        let pieces: [&[u8]; _] = [
            id,
            b"\xFF\xFF\xFF\xFFWAVE",
            &chunk(b"ds64", &[sizes.as_flattened(), &[0; 4]].concat()),
            &chunk(b"fmt ", &format(1, 1, 2, 16)),
            b"data\xFF\xFF\xFF\xFF",
            &data,
            &chunk(b"iXML", &[b'~'; 100]),
        ];
        assert_measures_as(&desk, "plain.wav", &pieces.concat(), "64-bit");
    }
}

#[test]
fn compressed_data_in_a_wav_is_read_or_named() {
    let desk = Desk::new();
    for (code, name) in [(0x55, "tom.mp3"), (0x674F, "tom.ogg"), (0xF1AC, "tom.flac")] {
        assert_measures_as(
            &desk,
            name,
            &wav(&format(code, 1, 1, 0), &desk.read(name)),
            name,
        );
    }
    for (file, cause) in [
        (wav(&format(0x31, 1, 65, 0), &[0; 650]), "GSM 6.10"),
        (wav(&format(0x6771, 1, 1, 0), &[0; 650]), "Ogg Vorbis"),
        (wav(&format(0x1234, 1, 1, 0), &[0; 650]), "0x1234"),
        (
            wav(&format(3, 1, 2, 16), &[0; 650]),
            "must be 32 or 64 bits",
        ),
        (chunk(b"RIFF", b"WAVE"), "header"),
    ] {
        desk.write("odd.wav", file);
        desk.refuse("analyze odd.wav", &["odd.wav", cause]);
    }
}

#[test]
fn spaced_or_inverted_microphones_measure_as_one_of_them() {
    let (desk, samples) = desk_with_hit();
    for (delay, gain) in [
        (0, -1.0),
        (10, 1.0),
        (48, 0.5),
        (144, 1.0),
        (144, -0.8),
        (960, 1.0),
    ] {
        let late = std::iter::repeat_n(&0.0, delay).chain(&samples);
        let frames = samples
            .iter()
            .zip(late)
            .flat_map(|(&left, right)| [left, gain * right]);
        let file = wav(&format(1, 2, 2, 16), &pcm(&Vec::from_iter(frames), 2));
        assert_measures_as(&desk, "plain.wav", &file, &format!("{delay} late"));
    }
    assert!(desk.run("analyze odd.wav").contains("only channel 1"));
}
