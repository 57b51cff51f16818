//! Drum, pad and kit files as people save and type them.

use serde_json::{Value, json};

use crate::desk::Desk;

const FIXTURES: [&str; 3] = ["kit.json", "pad.json", "drum.json"];

/// The document with every number and truth value rewritten.
fn rewritten(value: &Value, rewrite: fn(&Value) -> Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| rewritten(item, rewrite)).collect(),
        Value::Object(fields) => {
            let field =
                |(key, value): (&String, _)| (key.to_uppercase(), rewritten(value, rewrite));
            Value::Object(fields.iter().map(field).collect())
        }
        Value::Number(_) | Value::Bool(_) => rewrite(value),
        Value::Null | Value::String(_) => value.clone(),
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_typed() {
    let desk = Desk::new();
    for name in FIXTURES {
        let clean = desk.run(&format!("check {name} --print"));
        let text = String::from_utf8(desk.read(name)).unwrap();
        let value: Value = text.parse().unwrap();
        let for_windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let typed = |rewrite| rewritten(&value, rewrite).to_string().into_bytes();
        for bytes in [
            for_windows
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect(),
            for_windows.into_bytes(),
            typed(|it| it.as_f64().map_or(it.clone(), Value::from)),
            typed(|it| format!(" {it} ").to_uppercase().into()),
        ] {
            desk.write("typed.json", bytes);
            assert_eq!(desk.run("check typed.json --print"), clean, "{name}");
        }
    }
}

#[test]
fn names_in_any_script_or_in_digits_are_kept() {
    let desk = Desk::new();
    let names = [json!("太鼓"), json!("طبلة 🥁"), json!(808)];
    let pads = names.map(|name| json!({"name": name, "model": "kick808"}));
    desk.write_kit("names.json", json!(pads));
    desk.run("check names.json -o names.json");
    let listed = desk.run("list pads names.json");
    assert!(
        ["太鼓", "طبلة 🥁", " 808 "]
            .iter()
            .all(|name| listed.contains(name)),
        "{listed}"
    );
}

#[test]
fn a_slip_is_refused_with_its_place_and_its_cause() {
    let desk = Desk::new();
    let pad = |fields: &str| {
        format!(
            "{{\"format\": \"batterhead-pad\", \"version\": 1, \"model\": \"physical\",\n{fields}}}"
        )
    };
    for (text, expected) in [
        (" \r\n".to_owned(), ["slip.json", "empty"]),
        (pad("\"pan\": 3,"), ["line 2", "trailing comma"]),
        (pad("\"pan\": NaN"), ["line 2", "NaN"]),
        (pad("// wide\n\"pan\": 3"), ["line 2", "// wide"]),
        (pad("“pan”: 3"), ["line 2", "“pan”"]),
        (pad("\"knobs\": {"), ["line 2", "cut short"]),
        (
            pad("\"knobs\": {\"air\": 0, \"Air \": 1}"),
            ["line 2", "given twice"],
        ),
        (pad("\"levle\": 3"), ["levle", "`level`"]),
        (pad("\"output\": 1.5"), ["output: 1.5", "whole number"]),
        (pad("\"output\": 300"), ["output: 300", "range"]),
        (pad("\"mute\": \"maybe\""), ["mute:", "true or false"]),
        (
            pad("\"knobs\": {\"b.tune\": \"1,250\"}"),
            ["knobs.b.tune", "thousands"],
        ),
        (pad("\"\\u001b[2J\": 1"), ["unknown field", "`\u{FFFD}[2J`"]),
    ] {
        desk.write("slip.json", text);
        desk.refuse("check slip.json", &expected);
    }
}

#[test]
fn a_file_past_a_limit_is_refused_with_that_limit() {
    let desk = Desk::new();
    for (text, limit) in [
        (" ".repeat(40 << 20), "8 MB"),
        ("[".repeat(1 << 20), "32 levels"),
        (format!("[{}", "0,".repeat(1 << 20)), "500000 values"),
    ] {
        desk.write("huge.json", text);
        desk.refuse("check huge.json", &["huge.json", limit]);
    }
    desk.write("huge.mid", vec![0; 40 << 20]);
    desk.refuse("render huge.mid -o out.wav", &["huge.mid", "32 MB"]);
}
