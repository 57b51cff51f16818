//! `fit` turns a hit back into the sound that made it.

use serde_json::Value;

use crate::desk::{Desk, song};

fn saved(desk: &Desk, name: &str) -> Value {
    serde_json::from_slice(&desk.read(name)).unwrap()
}

#[test]
fn a_drum_is_recovered_in_pitch_decay_and_spectrum() {
    let desk = Desk::new();
    desk.run("hit physical --set size=0.35 --set b.tune=1500 --set damp=0.5 --set hit.r=0.1 --seconds 1.2 -o take.wav");
    let report = desk.run(
        "fit take.wav --model physical --size 35cm --depth 8in -o out.json --audio fitted.wav",
    );
    assert!(
        report.contains("velocity 1.00") && report.contains("Envelope"),
        "{report}"
    );
    let drum = saved(&desk, "out.json");
    assert_eq!(
        [&drum["batter"]["radiusM"], &drum["cavity"]["depthM"]],
        [0.175, 0.2032]
    );
    assert_eq!(
        desk.audio_of("hit out.json").samples,
        desk.audio("fitted.wav").samples
    );

    let distance = desk.json_of("compare take.wav fitted.wav");
    for (term, most) in [("bandsDb", 4.5), ("envelopeDb", 3.0), ("pitchCents", 5.0)] {
        assert!(distance[term].as_f64().unwrap() <= most, "{distance}");
    }
    let [wanted, got] = ["take.wav", "fitted.wav"].map(|name| {
        let report = desk.json_of(&format!("analyze {name}"));
        report["hits"][0]["t60Seconds"].as_f64().unwrap()
    });
    assert!((got / wanted - 1.0).abs() < 0.1, "{got} s, not {wanted} s");
    // It is an instrument, and not one hit: softer is quieter, and it can be retuned.
    let loudness = |arguments: &str| {
        batterhead_measure::level::rms_db(
            &desk
                .audio_of(&format!("hit out.json --seconds 0.5 {arguments}"))
                .samples,
        )
    };
    let full = loudness("");
    assert!((6.0..18.0).contains(&(full - loudness("--at 0:0.25"))));
    assert!((full - loudness("--set size=0.28")).abs() < 10.0);
}

#[test]
fn a_machine_gets_its_knobs_back_the_same_way_every_time() {
    let desk = Desk::new();
    desk.run("hit tom808 --set tune=0.62 --set decay=0.8 --set noise=0.5 -o take.wav");
    for name in ["first.json", "second.json"] {
        desk.run(&format!("fit take.wav --model tom808 -o {name}"));
    }
    assert_eq!(desk.read("first.json"), desk.read("second.json"));
    let pad = saved(&desk, "first.json");
    for (knob, value, slack) in [
        ("tune", 0.62, 0.002),
        ("decay", 0.8, 0.02),
        ("noise", 0.5, 0.1),
    ] {
        assert!(
            (pad["knobs"][knob].as_f64().unwrap() - value).abs() < slack,
            "{pad}"
        );
    }
}

#[test]
fn several_strengths_each_get_a_velocity() {
    let desk = Desk::new();
    desk.run("hit kick909 --at 0:0.4 -o soft.wav");
    desk.run("hit kick909 -o hard.wav");
    let report = desk.run("fit soft.wav hard.wav --model kick909 -o out.json");
    let velocity = |name: &str| -> f64 {
        report
            .split_once(&format!("{name}, at velocity "))
            .unwrap()
            .1[..4]
            .parse()
            .unwrap()
    };
    assert!(
        velocity("hard.wav") == 1.0 && (velocity("soft.wav") - 0.4).abs() < 0.15,
        "{report}"
    );
}

#[test]
fn a_fit_passes_on_the_notes_of_analyze_and_says_when_it_is_far_off() {
    let desk = Desk::new();
    desk.run("hit kick909 --at 0:0.15 --at 0.1:1 --at 0.2:0.8 -o take.wav");
    let notes = |said: &str| {
        let lines = said.lines().filter(|line| line.starts_with("note:"));
        Vec::from_iter(lines.map(str::to_owned))
    };
    let measured = notes(&desk.run("analyze take.wav"));
    assert!(measured[0].contains("the hit is at 0.10 s") && measured[1].contains("another hit"));
    assert_eq!(
        notes(&desk.run("fit take.wav --model kick909 -o out.json")),
        measured
    );
    let said = desk.run("fit take.wav --model clave808 -o out.json");
    assert!(said.contains("take.wav: the fit is far off, by"), "{said}");
}

#[test]
fn bad_requests_are_refused_before_any_work() {
    let desk = Desk::new();
    desk.refuse("fit drum.json -o out.json", &["drum.json"]);
    desk.refuse("fit tom.flac -o tom.flac", &["tom.flac", "a recording"]);
    desk.refuse(
        "fit tom.flac -o out.json --audio out.json",
        &["out.json", "the fitted sound"],
    );
    desk.refuse("fit tom.flac -o nowhere/out.json", &["nowhere/out.json"]);
    desk.refuse(
        "fit tom.flac --size 14 -o out.json",
        &["0.1 to 0.7 m", "14in"],
    );
    desk.refuse(
        "fit tom.flac --model banjo -o out.json",
        &["banjo", "kick808", "auto"],
    );
    desk.refuse(
        "fit tom.flac --model kick808 --size 0.3 -o out.json",
        &["physical drum only"],
    );
    desk.refuse("fit . tom.flac -o out.json", &["give it alone"]);
    desk.refuse("fit . --model cymbal -o out.json", &["no option but -o"]);
}

#[test]
fn a_gated_hat_is_fitted_with_its_gate() {
    let desk = Desk::new();
    desk.run("hit hat606 --set decay=0.76 --set hold=1 -o open-hat.wav");
    for model in ["auto", "hat606"] {
        let said = desk.run(&format!("fit open-hat.wav --model {model} -o out.json"));
        assert!(!said.contains("far off"), "{said}");
    }
}

#[test]
fn hits_of_another_instrument_are_left_out_with_a_note() {
    let desk = Desk::new();
    desk.write(
        "song.mid",
        song(&[(0, &[0x99, 36, 127]), (2_000, &[0x99, 42, 127])]),
    );
    desk.run("render song.mid --kit tr808 -o both.wav");
    let said = desk.run("fit both.wav --model kick808 -o out.json");
    assert!(
        said.contains("another instrument are left out: 1"),
        "{said}"
    );
}
