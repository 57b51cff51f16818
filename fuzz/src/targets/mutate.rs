//! Changes that get past a parser more often than random bytes do.

use batterhead_dsp::physical::Document;
use fastrand::Rng;
use serde_json::{Value, json};

/// Replaces one byte, as often as not with one of `telling`, or now and then adds or drops one.
pub fn bytes(input: &[u8], telling: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut changed = input.to_vec();
    let byte = if random.bool() {
        telling[random.usize(..telling.len())]
    } else {
        random.u8(..)
    };
    let place = random.usize(..=input.len());
    match random.u8(..8) {
        0 => changed.insert(place, byte),
        _ if place == input.len() => changed.push(byte),
        1 => _ = changed.remove(place),
        _ => changed[place] = byte,
    }
    changed
}

/// Changes one value of a JSON text, or several numbers of a drum in it.
pub fn json(input: &[u8], random: &mut Rng) -> Vec<u8> {
    let Ok(mut document) = serde_json::from_slice(input) else {
        return bytes(input, b"{}[]\":,", random);
    };
    change_within(&mut document, random);
    document.to_string().into_bytes()
}

fn change_within(value: &mut Value, random: &mut Rng) {
    if random.bool()
        && let Ok(drum) = Document::from_value(value)
    {
        *value = json!(stretched(drum, random));
        return;
    }
    let children = match value {
        Value::Array(items) => Vec::from_iter(items),
        Value::Object(fields) => Vec::from_iter(fields.values_mut()),
        _ => Vec::new(),
    };
    match random.choice(children).filter(|_| random.u8(..16) > 0) {
        Some(child) => change_within(child, random),
        None => *value = in_place_of(value, random),
    }
}

/// The drum with some of its numbers at, or anywhere between, the ends of their ranges.
fn stretched(mut drum: Document, random: &mut Rng) -> Document {
    let share = random.f64().powi(3);
    drum.for_each_field(|field| {
        if random.f64() < share {
            let position = [0.0, 1.0, random.f64(), random.f64().powi(8)][random.usize(..4)];
            *field.value = field.range.min + (field.range.max - field.range.min) * position;
        }
    });
    drum.repair();
    drum
}

fn in_place_of(value: &Value, random: &mut Rng) -> Value {
    const EDGES: [f64; 12] = [
        0.0, 1.0, -1.0, 12.0, 16.0, 48.0, -48.0, 100.0, -100.0, 127.0, 5e-324, 1e300,
    ];
    const WORDS: [&str; 8] = [
        "",
        "physical",
        "mesh",
        "hertzian",
        "high",
        "cut",
        "ride-edge",
        "ñ\n",
    ];
    match (value, random.u8(..8)) {
        (Value::Bool(truth), 1..) => json!(!truth),
        (Value::Number(number), 4..) => json!(number.as_f64().map(|it| it * 2.0 * random.f64())),
        (Value::Number(_), 1..) => json!(random.choice(EDGES)),
        (Value::String(_), 1..) => json!(random.choice(WORDS)),
        (Value::Array(items), 4..) => json!([&items[..], items].concat()),
        _ => json!(random.choice([json!(null), json!([]), json!({}), json!(value.to_string())])),
    }
}
