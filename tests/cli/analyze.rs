//! `analyze` measures recordings, documents and models.

use serde_json::Value;

use crate::desk::Desk;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_recording_gets_every_table_but_those_of_a_document() {
    let text = Desk::new().run("analyze tom.flac");
    for part in [
        "tom.flac",
        "Attack balance",
        "Partials",
        "Pitch glide",
        "Envelope",
        "Band spectrum",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    assert!(!text.contains("Modes") && !text.contains("NaN"), "{text}");
}

#[test]
fn a_document_adds_physics_that_agrees_with_its_sound() {
    let desk = Desk::new();
    let text = desk.run("analyze drum.json");
    for part in [
        "Modes of the batter head",
        "Contact",
        "Energy decay",
        "Frequency response",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
    let report = desk.json_of("analyze physical --velocity 0.2");
    let (hit, physics) = (&report["hits"][0], &report["hits"][0]["physics"]);
    let list = |value: &Value| value.as_array().unwrap().clone();
    // The air barely moves the (0,2) mode, and it has no twin to beat with.
    let modes = list(&physics["batterModes"]);
    let mode = modes
        .iter()
        .find(|mode| mode["azimuthalOrder"] == 0 && mode["radialOrder"] == 2)
        .unwrap();
    let is_heard = |partial: &Value| {
        let ratio = |key| number(&partial[key]) / number(&mode[key]);
        (ratio("frequencyHz") - 1.0).abs() < 0.01 && (ratio("t60Seconds") - 1.0).abs() < 0.1
    };
    assert!(
        list(&hit["partials"]).iter().any(is_heard),
        "{mode} {}",
        hit["partials"]
    );
    let energies = Vec::from_iter(
        list(&physics["energy"])
            .iter()
            .map(|now| number(&now["totalJ"])),
    );
    assert!(energies[0] > 0.0 && energies.is_sorted_by(|a, b| a > b));
    let contact = |key| number(&physics["contact"][key]);
    let mean_force_n = contact("impulseNS") / contact("dwellSeconds");
    assert!((0.3..0.8).contains(&(mean_force_n / contact("peakForceN"))));
}

#[test]
fn harder_takes_glide_further_and_normalised_takes_are_pointed_out() {
    let desk = Desk::new();
    for velocity in ["0.4", "0.7", "1"] {
        desk.run(&format!("hit physical --at 0:{velocity} -o {velocity}.wav"));
    }
    let report = desk.json_of("analyze 0.7.wav 1.wav 0.4.wav");
    let mut trends = report["trends"].as_array().unwrap().iter();
    let glide = trends.find(|trend| trend["feature"] == "glide").unwrap();
    assert!(number(&glide["rankCorrelation"]) > 0.99, "{glide}");
    let text = desk.run("analyze 0.4.wav 0.7.wav 1.wav");
    assert!(text.contains("Correlation with loudness") && !text.contains("note:"));
    assert!(
        desk.run("analyze tom.flac tom.ogg tom.mp3")
            .contains("peak at one level")
    );
}

#[cfg(unix)]
#[test]
fn a_name_in_the_plot_stays_text() {
    let desk = Desk::new();
    let name = "<script>&\u{1b}.flac";
    desk.write(name, desk.read("tom.flac"));
    let text = desk.run(&format!("analyze {name} physical --plot out.svg"));
    let plot = String::from_utf8(desk.read("out.svg")).unwrap();
    assert!(
        plot.contains("&lt;script&gt;&amp;\u{FFFD}.flac") && plot.contains("Frequency response")
    );
    assert!(!plot.contains("<script") && !plot.contains("NaN") && !text.contains('\u{1b}'));
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let desk = Desk::new();
    desk.run("hit kick808 --rate 8000 --seconds 61 -o long.wav");
    desk.run("hit kick808 --at 2:1 --seconds 1 -o silent.wav");
    desk.write("notes.wav", "Tune the floor tom lower.");
    desk.write("empty.mp3", "");
    desk.write("sound.svg", desk.read("tom.flac"));
    for (hit, cause) in [
        ("long.wav", "60 seconds"),
        ("silent.wav", "is silent"),
        ("notes.wav", "not a WAV"),
        ("empty.mp3", "not a WAV"),
        ("absent.wav", "os error 2"),
        ("kick807", "kick808"),
        ("kit.json", "a pad or a drum"),
    ] {
        desk.refuse(
            &format!("analyze tom.flac {hit} --plot out.svg"),
            &[hit, cause],
        );
    }
    desk.refuse("analyze --plot tom.ogg tom.flac", &["tom.ogg", ".svg"]);
    desk.refuse("analyze sound.svg --plot sound.svg", &["an input"]);
}
