//! The knob reference in the docs is what the knob tables say.

use std::path::Path;
use std::{env, fs};

use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;

/// The page is written by hand up to this line, and generated after it.
const MARKER: &str = "<!-- Generated from the knob tables: UPDATE_DOCS=1 cargo test -p batterhead-dsp --test machines reference -->";

fn reference() -> String {
    let mut text = String::new();
    for model in Model::all() {
        text += &format!(
            "\n### `{}`\n\n{}.\n\n",
            model.id(),
            model.summary().trim_end_matches('.')
        );
        text += "| Knob | Label | Range | Default | Host parameter | Effect |\n|-|-|-|-|-|-|\n";
        text.extend(model.knobs().iter().map(|knob| {
            format!(
                "| `{}` | {} | {} | {} | {} | {} |\n",
                knob.id,
                knob.label,
                knob.range_text(),
                knob.format(knob.default),
                knob.role.map_or("none", Role::name),
                knob.help
            )
        }));
    }
    text
}

#[test]
fn the_knob_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/voices.md");
    let page = fs::read_to_string(&path).unwrap();
    let (prose, _) = page.split_once(MARKER).expect("the page has its marker");
    let current = format!("{prose}{MARKER}\n{}", reference());
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, current).unwrap();
    } else {
        assert!(
            page.lines().eq(current.lines()),
            "docs/voices.md is stale. {MARKER}"
        );
    }
}
