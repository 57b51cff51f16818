//! `check` and `list`, and the fixtures, which every release must load.

use batterhead_dsp::kit::factory;
use batterhead_dsp::model::Model;
use batterhead_measure::level::{peak, residual_db};
use serde_json::{Value, json};

use crate::desk::Desk;

fn json_of(bytes: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(bytes.as_ref()).unwrap()
}

/// Whether `printed` says everything that `file` says.
fn keeps(printed: &Value, file: &Value) -> bool {
    match file {
        Value::Object(fields) => fields
            .iter()
            .all(|(key, field)| keeps(&printed[key], field)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .all(|(index, item)| keeps(&printed[index], item)),
        Value::Number(number) => printed.as_f64() == number.as_f64(),
        _ => printed == file,
    }
}

#[test]
fn the_fixtures_load_and_lose_nothing() {
    let desk = Desk::new();
    for kind in ["kit", "pad", "drum"] {
        let name = format!("{kind}.json");
        assert_eq!(
            desk.run(&format!("check {name}")),
            format!("{name}: a valid {kind}\n")
        );
        let mut file = json_of(desk.read(&name));
        let printed = json_of(desk.run(&format!("check {name} --print")));
        assert!(printed["version"].as_i64() >= file["version"].as_i64());
        file["version"] = printed["version"].clone();
        assert!(keeps(&printed, &file), "{name}");
    }
    assert!(peak(&desk.audio_of("render --kit kit.json").samples) > 0.1);
}

#[test]
fn a_drum_exported_with_turned_knobs_sounds_like_those_knobs() {
    let desk = Desk::new();
    let knobs = "--set b.tune=2000 --set DAMP=0.6 --set d.tilt=1.5 --set size=14in";
    desk.write(
        "turned.json",
        desk.run(&format!("check drum.json {knobs} --print")),
    );
    let turned = desk
        .audio_of(&format!("hit drum.json {knobs} --seconds 0.5"))
        .samples;
    assert!(
        residual_db(
            &turned,
            &desk.audio_of("hit turned.json --seconds 0.5").samples
        ) < -100.0
    );
    assert!(
        residual_db(
            &turned,
            &desk.audio_of("hit drum.json --seconds 0.5").samples
        ) > -10.0
    );
}

#[test]
fn a_short_file_saved_over_a_long_one_is_whole() {
    let desk = Desk::new();
    desk.run("check kick808 --set tune=0.25 -o drum.json");
    desk.run("check drum.json --set decay=0.75 -o drum.json");
    assert!(keeps(
        &json_of(desk.read("drum.json")),
        &json!({"model": "kick808", "knobs": {"tune": 0.25, "decay": 0.75}})
    ));
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_the_place() {
    let desk = Desk::new();
    desk.write("cut.json", &desk.read("kit.json")[..200]);
    desk.refuse("check cut.json", &["cut.json", "line"]);
    let mut kit = json_of(desk.read("kit.json"));
    kit["pads"][3]["drum"]["strike"]["radius01"] = json!(1.5);
    desk.write("bad.json", kit.to_string());
    desk.refuse(
        "check bad.json -o out.json",
        &["bad.json", "pads[3].drum.strike.radius01", "1.5"],
    );
}

#[test]
fn lists_name_every_kit_model_knob_and_pad() {
    let desk = Desk::new();
    let starts_a_line = |text: &str, name: &str| {
        text.lines()
            .any(|line| line.split(' ').next() == Some(name))
    };
    let (kits, models, both) = (
        desk.run("list kits"),
        desk.run("list models"),
        desk.run("list"),
    );
    assert!(
        factory::KITS
            .iter()
            .all(|kit| starts_a_line(&kits, kit.name) && starts_a_line(&both, kit.name))
    );
    for model in Model::all() {
        let knobs = desk.run(&format!("list knobs {}", model.id()));
        assert!(
            starts_a_line(&models, model.id())
                && model
                    .knobs()
                    .iter()
                    .all(|knob| starts_a_line(&knobs, knob.id))
        );
    }
    assert!(
        desk.run("list pads kit.json")
            .contains("60 to 84 as pitches, root 69")
    );
    desk.refuse("list knobs tuba", &["tuba", "physical"]);
}
