//! `fit` learns cymbals and hand percussion.

use batterhead_measure::level::{energy, peak, rms_db};
use serde_json::Value;

use crate::desk::Desk;

fn saved(desk: &Desk, name: &str) -> Value {
    serde_json::from_slice(&desk.read(name)).unwrap()
}

fn first_way(desk: &Desk, name: &str) -> Value {
    saved(desk, name)["body"]["ways"][0].take()
}

#[test]
fn each_model_finds_its_own_kind_again_and_the_same_way_every_time() {
    let desk = Desk::new();
    for (sound, model) in [
        ("Splash", "cymbal"),
        ("Cowbell", "struck"),
        ("Shaker", "rattle"),
    ] {
        desk.run(&format!("hit {sound} --seconds 1.5 -o take.wav"));
        for name in ["first.json", "second.json"] {
            desk.run(&format!(
                "fit take.wav --model {model} -o {name} --audio fitted.wav"
            ));
        }
        assert_eq!(desk.read("first.json"), desk.read("second.json"));
        assert!(desk.read("first.json").len() < 15_000, "{sound}");
        let distance = desk.json_of("compare take.wav fitted.wav");
        for (term, most) in [("bandsDb", 3.5), ("envelopeDb", 3.0)] {
            assert!(
                distance[term].as_f64().unwrap() <= most,
                "{sound}: {distance}"
            );
        }
        // At its pad's level, it is as loud as the recording.
        let [take, fitted] =
            ["take.wav", "fitted.wav"].map(|name| energy(&desk.audio(name).samples));
        let level_db = saved(&desk, "first.json")["level"].as_f64().unwrap_or(0.0);
        assert!(
            (10.0 * (fitted / take).log10() + level_db).abs() < 2.0,
            "{sound}"
        );
    }
}

#[test]
fn a_bell_keeps_its_note_a_scrape_its_ridges_and_a_stereo_take_its_width() {
    let desk = Desk::new();
    desk.run("hit struck -o bar.wav");
    desk.run("fit bar.wav --model struck -o bar.json");
    let bar = first_way(&desk, "bar.json");
    assert!((bar["pitchHz"].as_f64().unwrap() - 880.0).abs() < 0.5 && bar["correlation"].is_null());

    desk.run("hit Guiro -o ridges.wav");
    desk.run("fit ridges.wav --model rattle -o ridges.json");
    let hz = first_way(&desk, "ridges.json")["collisions"]["hz"]
        .as_f64()
        .unwrap();
    assert!((50.0..63.0).contains(&hz), "{hz}");

    desk.run("hit cymbal --set width=0.3 --seconds 1 -o wide.wav");
    desk.run("fit wide.wav --model cymbal -o wide.json");
    let top = first_way(&desk, "wide.json")["correlation"][5]
        .as_f64()
        .unwrap();
    assert!((0.63..0.79).contains(&top), "{top}");
}

#[test]
fn strengths_are_told_from_repeats() {
    let desk = Desk::new();
    for (name, at) in [("soft", "0:0.4"), ("hard", "0:1"), ("again", "0.01:1")] {
        desk.run(&format!("hit struck --at {at} -o {name}.wav"));
    }
    desk.run("fit hard.wav soft.wav again.wav --model struck -o out.json");
    let way = first_way(&desk, "out.json");
    let velocities = Vec::from_iter(
        way["strengths"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["velocity"].as_f64().unwrap()),
    );
    assert!(
        (velocities[0] - 0.4).abs() < 0.06 && velocities.last() == Some(&1.0),
        "{velocities:?}"
    );
}

#[test]
fn an_added_opening_leaves_the_first_as_it_was() {
    let desk = Desk::new();
    for (name, decay) in [("closed", 0.2), ("open", 0.6)] {
        desk.run(&format!(
            "hit cymbal --set sizzle=0.8 --set bloom=0 --set decay={decay} -o {name}.wav"
        ));
    }
    desk.run("fit closed.wav --model cymbal -o hat.json --audio before.wav");
    desk.run("fit open.wav --add-to hat.json -o hat.json");
    let hat = saved(&desk, "hat.json");
    let open = &hat["body"]["ways"][1]["knobs"]["decay"];
    desk.run("hit hat.json -o after.wav");
    desk.run(&format!("hit hat.json --set decay={open} -o opened.wav"));
    for (pair, most) in [("before.wav after.wav", 3.0), ("open.wav opened.wav", 3.5)] {
        let distance = desk.json_of(&format!("compare {pair}"));
        assert!(
            distance["bandsDb"].as_f64().unwrap() < most,
            "{pair}: {distance}"
        );
    }
    let rise_db = |names: [&str; 2]| {
        let [closed, open] = names.map(|name| rms_db(&desk.audio(name).samples[..4_800]));
        open - closed
    };
    assert!(
        (rise_db(["after.wav", "opened.wav"]) - rise_db(["closed.wav", "open.wav"])).abs() < 2.0
    );
    assert!(peak(&desk.audio("opened.wav").samples) < 1.0);

    let said = desk.run("fit open.wav --add-to hat.json -o again.json");
    assert!(
        said.contains("replaces the way that hat.json has"),
        "{said}"
    );

    desk.run("check tr808 -o kit.json");
    desk.refuse(
        "fit open.wav --add-to kit.json -o out.json",
        &["kit.json", "a pad or a drum is needed"],
    );
    desk.refuse("fit open.wav --strike 0 -o out.json", &["--add-to"]);
}

#[test]
fn a_click_a_tone_and_a_cut_off_hit_each_give_a_pad_that_plays() {
    let desk = Desk::new();
    for take in [
        "clave808 --set decay=0 --seconds 0.004",
        "synth --set hold=1 --set noise=0 --seconds 1",
        "cymbal --seconds 0.05 --rate 8000",
    ] {
        desk.run(&format!("hit {take} -o take.wav"));
        for model in ["cymbal", "struck", "rattle"] {
            desk.run(&format!(
                "fit take.wav --model {model} -o out.json --audio out.wav"
            ));
            let peak = peak(&desk.audio("out.wav").samples);
            assert!((0.2..=1.0).contains(&peak), "{take} as {model}: {peak}");
        }
    }
}
