//! The pads that a kit file borrows from a factory kit, for the notes that its own leave unanswered.

use super::control::PAD_COUNT;
use super::factory::KITS;
use super::note::Note;
use super::pad::Pad;
use super::whole::Kit;
use crate::json;
use crate::model::find_named;

/// Fills the places after the kit's first `own_count` from the factory kit with this name.
pub(super) fn borrow(kit: &mut Kit, own_count: usize, name: &str) -> Result<(), json::Error> {
    let known = KITS.iter().map(|known| (known.name, known));
    let lender =
        find_named(name, "a factory kit", known).map_err(|it| json::Error::field("", it))?;
    let (own, free) = kit.pads.split_at_mut(own_count);
    let borrowed = Vec::from_iter(lender.shared().pads.iter().filter_map(|pad| rest(pad, own)));
    if borrowed.len() > free.len() {
        let count = own_count + borrowed.len();
        let cause = format!("it makes {count} pads in all, and a kit holds {PAD_COUNT}");
        return Err(json::Error::field("", cause));
    }
    free[..borrowed.len()].clone_from_slice(&borrowed);
    Ok(())
}

/// A pad without the notes that `own` pads answer, unless that leaves it none. An articulation
/// counts as answered where the key that stands in for it is.
fn rest(pad: &Pad, own: &[Pad]) -> Option<Pad> {
    let answer = |note| own.iter().any(|pad| pad.trigger(note).is_some());
    let is_free = |note: Note| !answer(note) && !answer(Note::Key(note.general_midi_key()));
    let mut pad = pad.clone();
    pad.notes.retain(|it| is_free(it.note));
    let is_needed = match pad.keys {
        Some(keys) => (keys.low..=keys.high).map(Note::Key).all(is_free),
        None => !pad.notes.is_empty(),
    };
    is_needed.then_some(pad)
}
