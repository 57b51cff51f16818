//! Kit and pad files.

use batterhead_dsp::kit::{Kit, Pad, Preset, Sound, factory};
use batterhead_dsp::model::Model;
use batterhead_measure::cases::seeded;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::stage::{Stage, kit_file, kit_of, merged, note};
use crate::streams::busy_kit;

#[test]
fn every_kit_and_pad_is_read_back_as_it_was_written() {
    for kit in factory::KITS
        .iter()
        .map(|known| known.kit())
        .chain([busy_kit(), Kit::default()])
    {
        assert_eq!(
            Kit::from_json(kit.to_json().unwrap().as_bytes()).unwrap(),
            kit
        );
        for pad in kit.pads {
            assert_eq!(
                Pad::from_json(pad.to_json().unwrap().as_bytes()).unwrap(),
                pad
            );
        }
    }
}

#[test]
fn every_file_in_the_presets_folder_is_a_factory_kit_of_that_name() {
    let folder =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../presets/kits")).unwrap();
    for path in folder.map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(
            factory::kit_named(name).map(|kit| kit.name).as_deref(),
            Some(name)
        );
    }
}

#[test]
fn a_kit_holds_an_imported_drum_whole() {
    let mut sound = Sound::new(Model::Physical);
    sound.knobs[Model::Physical.knob_named("damp").unwrap()] = 1.7;
    let drum = sound.exported().unwrap();
    let mut kit = Kit::default();
    kit.pads[15] = Pad::from_json(drum.to_json().unwrap().as_bytes()).unwrap();
    let reopened = Kit::from_json(kit.to_json().unwrap().as_bytes()).unwrap();
    assert_eq!(
        reopened.pads[15].sound.as_ref().unwrap().exported(),
        Some(drum)
    );
}

#[test]
fn a_kit_as_people_type_it_equals_the_clean_one() {
    let clean = json!([{"model": "physical", "knobs": {"size": 0.35, "qual": 2}, "level": -6, "chokeGroup": 1, "retrigger": "cut",
        "notes": [36, 38, {"note": "snare-rim", "offsets": {"b.tune": 100}}], "macros": {"tune": {"size": -20, "damp": 5}, "tone": {"air": 5}}}]);
    let typed = json!([{"Model": "Physical", "knobs": {"SIZE": "0.35 m", "Qual": "High", "air": null}, "level": "-6 dB", "chokegroup": 1.0, "retrigger": " Cut ",
        "pan": null, "notes": [36.0, "38", {"Note": "Snare-Rim", "offsets": {"B.TUNE": 100}}], "macros": {"tone": {"air": 5}, "Tune": {"damp": 5, "size": "-20 %"}}}]);
    assert_eq!(kit_of(typed), kit_of(clean));
}

#[test]
fn a_bad_pad_is_refused_with_its_field_its_value_and_what_is_allowed() {
    for (fields, expected) in [
        (
            json!({"model": "kick707"}),
            ["pads[1].model", "kick707", "kick808"],
        ),
        (
            json!({"model": null, "knobs": {"tune": 1}}),
            ["pads[1].model", "missing", "knobs"],
        ),
        (json!({"levle": -3}), ["pads[1]", "levle", "level"]),
        (
            json!({"level": 40}),
            ["pads[1].level", "40", "-60 to 12 dB"],
        ),
        (
            json!({"knobs": {"tune": 55}}),
            ["pads[1].knobs.tune", "55", "0 to 1"],
        ),
        (
            json!({"knobs": {"tune": true}}),
            ["pads[1].knobs.tune", "true", "0 to 1"],
        ),
        (
            json!({"knobs": {"pitch": 1}}),
            ["pads[1].knobs", "pitch", "tune, decay"],
        ),
        (json!({"output": 17}), ["pads[1].output", "17", "1 to 16"]),
        (
            json!({"notes": [36, 128]}),
            ["pads[1].notes[1]", "128", "0 to 127"],
        ),
        (
            json!({"notes": [36, {"note": 36}]}),
            ["pads[1].notes[1]", "36", "twice"],
        ),
        (
            json!({"notes": [{"note": 36, "offsets": {"tune": 2}}]}),
            ["pads[1].notes[0].offsets.tune", "2", "-1 to 1"],
        ),
        (
            json!({"keys": {"low": 60, "high": 50, "root": 55}}),
            ["pads[1].keys.high", "50", "60 to 127"],
        ),
        (
            json!({"cutoff": "25 kHz"}),
            ["pads[1].cutoff", "25000", "20 to 20000 Hz"],
        ),
        (
            json!({"distortionType": "fuzz"}),
            ["pads[1].distortionType", "fuzz", "warm, clip"],
        ),
        (
            json!({"macros": {"tone": {"channel.gate": 5}}}),
            ["pads[1].macros.tone.channel.gate", "cannot", "hit"],
        ),
        (
            json!({"macros": {"tone": {"channel.cutof": 5}}}),
            ["pads[1].macros.tone", "cutof", "cutoff"],
        ),
        (
            json!({"macros": {"boom": {}}}),
            ["pads[1].macros", "boom", "punch"],
        ),
        (
            json!({"model": "physical", "macros": {"tone": {"qual": 5}}}),
            ["pads[1].macros.tone.qual", "cannot", "hit"],
        ),
        (json!({"drum": {}}), ["pads[1].drum", "physical", "kick808"]),
        (
            json!({"model": "physical", "drum": {"version": 99}}),
            ["pads[1].drum", "version", "99"],
        ),
    ] {
        let pad = merged(json!({"model": "kick808"}), fields.clone());
        let error = Kit::from_value(&kit_file(json!([null, pad])))
            .unwrap_err()
            .to_string();
        assert!(
            expected.iter().all(|part| error.contains(part)),
            "{fields}: {error}"
        );
    }
}

#[test]
fn a_file_of_the_wrong_kind_or_version_says_so() {
    for (file, expected) in [
        (
            json!({"format": "batterhead-kit", "version": 3}),
            "3 is from a newer release",
        ),
        (
            json!({"format": "batterhead-pad", "version": 1}),
            "a pad file",
        ),
        (json!({"format": "hydrogen", "version": 1}), "hydrogen"),
        (json!({"pads": []}), "format"),
        (kit_file(json!(vec![Value::Null; 33])), "holds 32"),
    ] {
        let error = Kit::from_value(&file).unwrap_err().to_string();
        assert!(error.contains(expected), "{file}: {error}");
    }
}

/// A JSON pointer to everything in a value.
fn pointers(value: &Value, here: String) -> Vec<String> {
    let children = match value {
        Value::Array(items) => Vec::from_iter(
            items
                .iter()
                .enumerate()
                .map(|(index, item)| (index.to_string(), item)),
        ),
        Value::Object(fields) => {
            Vec::from_iter(fields.iter().map(|(key, item)| (key.clone(), item)))
        }
        _ => Vec::new(),
    };
    children
        .into_iter()
        .flat_map(|(step, item)| pointers(item, format!("{here}/{step}")))
        .chain([here.clone()])
        .collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_kit_with_any_field_changed_is_refused_or_plays_and_saves(
        place: prop::sample::Index,
        replacement in prop::sample::select(vec![json!(null), json!(0), json!(-1), json!(0.5), json!(127), json!(1e300), json!("x"), json!([]), json!({})]),
    ) {
        let mut file = busy_kit().to_value().unwrap();
        let pointer = place.get(&pointers(&file, String::new())).clone();
        *file.pointer_mut(&pointer).unwrap() = replacement;
        if let Ok(kit) = Preset::from_value(&file).and_then(Preset::into_kit) {
            prop_assert_eq!(&Kit::from_value(&kit.to_value().unwrap()).unwrap(), &kit);
            let mut stage = Stage::new(&kit);
            (35..52).for_each(|key| _ = stage.send(note(key)));
            stage.remote.set_groove_playing(true);
            // The meter is read before the ceiling, which would hide anything.
            prop_assert!(stage.wait(0.01).remote.take_output_peak() < 30.0);
        }
    }
}
