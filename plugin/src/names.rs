//! The names in a host that follow the kit.

use std::collections::BTreeMap;

use batterhead_dsp::kit::{Control, Kit, Note, NoteMap, Pad};
use batterhead_dsp::knob::Role;

const HIGHEST_KEY: u8 = 127;

/// What a piano roll shows beside each key that plays something.
pub type KeyNames = BTreeMap<u8, String>;

pub fn of_keys(kit: &Kit, map: NoteMap) -> KeyNames {
    let entry = |key| {
        let note = kit.note_for(map, key)?;
        let pads = kit.pads.iter().enumerate();
        let answering = pads.filter(|(_, pad)| pad.trigger(note).is_some());
        let names = Vec::from_iter(answering.map(|(index, pad)| of_stroke(index, pad, note)));
        Some((key, names.join(" + ")))
    };
    (0..=HIGHEST_KEY).filter_map(entry).collect()
}

/// Such as `Snare`, `Snare (Rimshot)` or, three semitones above a pitched pad's root, `Bass +3`.
fn of_stroke(index: usize, pad: &Pad, note: Note) -> String {
    let name = match pad.name.trim() {
        "" => format!("Pad {}", index + 1),
        name => name.to_owned(),
    };
    let articulation = pad.trigger(note).map_or("", |answer| answer.name.trim());
    match (pad.keys, note) {
        _ if !articulation.is_empty() => format!("{name} ({articulation})"),
        (Some(range), Note::Key(key)) if key != range.root => {
            format!("{name} {:+}", i16::from(key) - i16::from(range.root))
        }
        (_, Note::Articulation(stroke)) => format!("{name} ({})", stroke.id().replace('-', " ")),
        _ => name,
    }
}

/// A spare goes by the knob that it moves. Every other name is the same on every kit.
pub fn of_parameter(kit: &Kit, control: Control) -> String {
    match (control, kit.knob(control)) {
        (
            Control::Pad {
                pad,
                role: Role::Spare1 | Role::Spare2,
            },
            Some(knob),
        ) => {
            format!("Pad {} {}", pad + 1, knob.label)
        }
        _ => control.name(),
    }
}
