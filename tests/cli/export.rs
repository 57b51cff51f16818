//! What `render` writes.

use batterhead_measure::level::{peak, residual_db};
use hound::SampleFormat;
use serde_json::json;

use crate::desk::{Desk, song};

#[test]
fn the_built_in_groove_is_stereo_float_unclipped_and_the_same_at_any_block_size() {
    let desk = Desk::new();
    let demo = desk.audio_of("render");
    assert_eq!(
        (
            demo.spec.channels,
            demo.spec.sample_rate,
            demo.spec.sample_format
        ),
        (2, 48_000, SampleFormat::Float)
    );
    assert!((0.25..0.944).contains(&peak(&demo.samples)) && demo.left().len() > 8 * 48_000);
    for block in [1, 37, 64, 4096] {
        assert!(
            desk.audio_of(&format!("render --block {block}")).samples == demo.samples,
            "at block size {block}"
        );
    }
}

#[test]
fn an_export_holds_the_whole_tail_and_no_more() {
    let desk = Desk::new();
    desk.write_kit(
        "long.json",
        json!([{"model": "kick808", "knobs": {"sustain": 1}, "notes": [36], "level": -6}]),
    );
    // A late controller, a note that no pad takes and a long silence follow the only hit.
    desk.write(
        "song.mid",
        song(&[
            (500, &[0x99, 36, 127]),
            (60_000, &[0xB9, 4, 0]),
            (60_000, &[0x99, 1, 1]),
            (600_000, &[0x89, 36, 0]),
        ]),
    );
    let left = desk.audio_of("render song.mid --kit long.json").left();
    let bare = desk.audio_of("hit kick808 --set sustain=1").samples;
    assert!(bare.len() > 3 * 48_000 && peak(&bare[bare.len() - 1000..]) < 1e-3);
    assert_eq!(left.len(), 24_000 + bare.len());
    assert_ne!(left.last(), Some(&0.0));
}

#[test]
fn stems_with_awkward_names_stay_in_their_folder_and_sum_to_the_mix() {
    let desk = Desk::new();
    let names = [
        "14\" Tom",
        "a/b",
        "../x",
        "Bombo ñ",
        "Same",
        "Same",
        "",
        "C:\\nul\n.",
        &"é".repeat(300),
    ];
    let pads = names.iter().zip(36..).map(|(name, key)| json!({"name": name, "model": "tom808", "notes": [key], "level": -15, "pan": key, "output": 1}));
    desk.write_kit(
        "names.json",
        pads.chain([json!({"name": "Unused", "model": "clap909", "notes": [99]})])
            .collect(),
    );
    let notes = Vec::from_iter((36..45).map(|key| [0x99, key, 100]));
    desk.write(
        "song.mid",
        song(&Vec::from_iter(notes.iter().map(|note| (40, &note[..])))),
    );
    let alone = desk.audio_of("render song.mid --kit names.json").samples;
    let mix = desk
        .audio_of("render song.mid --kit names.json --stems new/stems")
        .samples;
    assert!(mix == alone);

    let files = desk.names("new/stems");
    assert_eq!(desk.names("new"), ["stems"]);
    assert_eq!(
        files[..7],
        [
            "01 14_ Tom.wav",
            "02 a_b.wav",
            "03 .._x.wav",
            "04 Bombo ñ.wav",
            "05 Same.wav",
            "06 Same.wav",
            "07.wav"
        ]
    );
    assert_eq!(files.len(), names.len());
    let mut sum = vec![0.0; mix.len()];
    for stem in files
        .iter()
        .map(|file| desk.audio(&format!("new/stems/{file}")).samples)
    {
        assert!(stem.len() == mix.len() && peak(&stem) > 0.01);
        sum.iter_mut()
            .zip(stem)
            .for_each(|(sum, sample)| *sum += sample);
    }
    assert!(residual_db(&mix, &sum) < -120.0);
}

#[test]
fn integer_depths_round_the_same_samples() {
    let desk = Desk::new();
    desk.write("song.mid", song(&[(0, &[0x99, 38, 100])]));
    let float = desk.audio_of("render song.mid --rate 44100").samples;
    for bits in [16, 24] {
        let audio = desk.audio_of(&format!("render song.mid --rate 44100 --bits {bits}"));
        assert_eq!(
            (
                audio.spec.bits_per_sample,
                audio.spec.sample_rate,
                audio.samples.len()
            ),
            (bits, 44_100, float.len())
        );
        assert!(
            audio
                .samples
                .iter()
                .zip(&float)
                .all(|(a, b)| (a - b).abs() <= 0.5_f32.powi(bits.into()))
        );
    }
}

#[test]
fn a_mix_that_reaches_the_ceiling_says_how_to_clear_it() {
    let desk = Desk::new();
    let said = desk.run("render --set master=12 -o out.wav");
    // The level that it reports is that before the ceiling.
    let peak_db = |said: &str| -> f32 {
        let words = said.split_once("peak ").unwrap().1;
        words.split_once(' ').unwrap().0.parse().unwrap()
    };
    let quiet = desk.run("render --set master=-12 -o quiet.wav");
    let quiet_db = 20.0 * peak(&desk.audio("quiet.wav").samples).log10();
    assert!((peak_db(&quiet) - quiet_db).abs() < 0.1, "{quiet}");
    assert!(
        peak_db(&said) > 0.0 && (peak_db(&said) - quiet_db - 24.0).abs() < 0.1,
        "{said}"
    );
    let advice = said
        .split_whitespace()
        .find(|word| word.starts_with("master="))
        .unwrap();
    let cleared = desk.run(&format!("render --set {advice} -o out.wav"));
    assert!(
        !cleared.contains("ceiling") && (-2.0..0.0).contains(&peak_db(&cleared)),
        "{cleared}"
    );
}

#[test]
fn a_failed_export_leaves_every_file_as_it_was() {
    let desk = Desk::new();
    desk.run("hit kick808 -o out.wav");
    desk.write("song.mid", song(&[(0, &[0x99, 36, 100])]));
    let inputs = || ["out.wav", "song.mid", "kit.json"].map(|name| desk.read(name));
    let before = inputs();
    for (arguments, expected) in [
        ("--set master=-60 --stems a/b -o out.wav", "muted"),
        ("--kit tr-nothing -o out.wav", "studio"),
        ("--kit drum.json -o out.wav", "a kit is needed"),
        ("--set pad_1_air=1 -o out.wav", "no such knob"),
        ("--rate 1000 -o out.wav", "8000 to 384000"),
        ("--block 0 -o out.wav", "--block"),
        ("--channel 17 -o out.wav", "1 to 16"),
        ("--stems song.mid -o out.wav", "song.mid"),
        ("--stems stems -o nowhere/out.wav", "nowhere"),
        ("-o .", "not an ordinary file"),
        ("-o ./song.mid", "an input"),
        ("--kit kit.json -o kit.json", "an input"),
    ] {
        desk.refuse(&format!("render song.mid {arguments}"), &[expected]);
    }
    desk.write_kit(
        "unnamed.json",
        json!([{"name": "", "model": "kick808", "notes": [36]}]),
    );
    desk.refuse(
        "render song.mid --kit unnamed.json --stems . -o 01.wav",
        &["a stem"],
    );
    assert!(inputs() == before);
}

#[test]
fn the_microphones_and_shaken_drums_have_stems_only_if_they_sound_and_all_sum_to_the_mix() {
    let desk = Desk::new();
    let drum = |name, key, wires| json!({"name": name, "model": "physical", "knobs": {"damp": 3, "wires": wires}, "notes": [key], "level": -12});
    desk.write_kit(
        "kit.json",
        json!([drum("Tom", 45, 0.0), drum("Snare", 38, 1.0)]),
    );
    for (key, set, expected) in [
        (
            45,
            "room=-9",
            &["01 Tom", "02 Snare", "34 Overheads", "35 Room"][..],
        ),
        (38, "room=-60", &["02 Snare", "34 Overheads"]),
    ] {
        desk.write("song.mid", song(&[(0, &[0x99, key, 127])]));
        let mix = desk.audio_of(&format!(
            "render song.mid --kit kit.json --set overheads=-6 --set sympathy=50 --set {set} --stems {key}"
        ));
        let names = desk.names(&key.to_string());
        assert_eq!(
            names,
            Vec::from_iter(expected.iter().map(|name| format!("{name}.wav")))
        );
        let mut sum = vec![0.0; mix.samples.len()];
        for name in names {
            let stem = desk.audio(&format!("{key}/{name}")).samples;
            sum.iter_mut()
                .zip(stem)
                .for_each(|(sum, sample)| *sum += sample);
        }
        assert!(residual_db(&mix.samples, &sum) < -120.0);
    }
}

#[test]
fn a_stem_from_an_earlier_render_stays_and_is_named() {
    let desk = Desk::new();
    let render = |key: u8| {
        desk.write("song.mid", song(&[(0, &[0x99, key, 100])]));
        desk.run("render song.mid --kit tr808 --stems stems -o mix.wav")
    };
    assert!(!render(36).contains("earlier") && !render(36).contains("earlier"));
    desk.write("stems/vocal.wav", "");
    let said = render(38);
    assert!(
        said.contains("01 Kick.wav is from an earlier render") && !said.contains("vocal"),
        "{said}"
    );
    assert_eq!(desk.names("stems").len(), 3);
}
