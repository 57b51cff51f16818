//! Notes as the editor names them.

use batterhead_dsp::kit::Note;
pub use batterhead_dsp::knob::pitch::{HIGHEST_KEY, Tuning, is_black, key_hz, key_name};

/// Such as `38 · D2`, or `snare-rim`.
pub fn note_name(note: Note) -> String {
    match note {
        Note::Key(key) => format!("{key} · {}", key_name(key)),
        Note::Articulation(articulation) => articulation.id().to_owned(),
    }
}
