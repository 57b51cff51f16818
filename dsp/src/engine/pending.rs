//! Notes that have arrived for the next sample.
//!
//! They wait until that sample is rendered, so that controllers and automation on the same sample
//! come first, and so that the order in which a host lists simultaneous notes never matters.

use arrayvec::ArrayVec;

use crate::kit::{Kit, Note, NoteMap, PAD_COUNT};

/// The keys that MIDI has.
const KEY_COUNT: usize = 128;

/// More strokes on one sample than this could not get a voice anyway.
const MOST_STROKES: usize = 128;

/// Who asked for a stroke.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Request {
    Key(u8),
    Audition { pad: usize },
}

/// A note on one pad.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub pad: usize,
    pub note: Note,
    pub velocity: f32,
}

struct Waiting {
    request: Request,
    velocity: f32,
}

#[derive(Default)]
pub(super) struct Pending {
    /// Sorted, and each request at most once, so there is room for all.
    requests: ArrayVec<Waiting, { KEY_COUNT + PAD_COUNT }>,
}

impl Pending {
    /// A request that is already there keeps the higher velocity.
    pub fn add(&mut self, request: Request, velocity: f32) {
        match self
            .requests
            .binary_search_by_key(&request, |known| known.request)
        {
            Ok(place) => {
                let known = &mut self.requests[place];
                known.velocity = known.velocity.max(velocity);
            }
            Err(place) => {
                _ = self
                    .requests
                    .try_insert(place, Waiting { request, velocity })
            }
        }
    }

    pub fn withdraw(&mut self, key: u8) {
        self.requests
            .retain(|known| known.request != Request::Key(key));
    }

    pub fn clear(&mut self) {
        self.requests.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.requests.is_empty()
    }

    /// Empties the list into strokes. Of rival notes in a choke group only the highest plays, so an
    /// open hat written over a closed one is heard; and one note plays a pad once, at its loudest.
    pub fn take(&mut self, kit: &Kit, map: NoteMap) -> ArrayVec<Due, MOST_STROKES> {
        let mut strokes = ArrayVec::<Due, MOST_STROKES>::new();
        let mut add = |due: Due| match strokes
            .iter_mut()
            .find(|known| (known.pad, known.note) == (due.pad, due.note))
        {
            Some(known) => known.velocity = known.velocity.max(due.velocity),
            None => _ = strokes.try_push(due),
        };
        for Waiting { request, velocity } in self.requests.drain(..) {
            match request {
                Request::Audition { pad } => add(Due {
                    pad,
                    note: kit.pads[pad].own_trigger().note,
                    velocity,
                }),
                Request::Key(key) => {
                    let Some(note) = kit.note_for(map, key) else {
                        continue;
                    };
                    let pads = (0..PAD_COUNT).filter(|&pad| kit.pads[pad].trigger(note).is_some());
                    pads.for_each(|pad| {
                        add(Due {
                            pad,
                            note,
                            velocity,
                        })
                    });
                }
            }
        }
        let group = |due: &Due| kit.pads[due.pad].choke_group;
        let rank = |due: &Due| (due.note.general_midi_key(), due.note);
        let beaten = |due: &Due| {
            group(due).is_some()
                && strokes
                    .iter()
                    .any(|rival| group(rival) == group(due) && rank(rival) > rank(due))
        };
        strokes.iter().filter(|due| !beaten(due)).copied().collect()
    }
}
