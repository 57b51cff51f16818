//! A block's notes and parameter changes, which come in separate lists, in order of time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use batterhead_dsp::kit::Control;
use vst3::ComRef;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::kResultOk;

use super::ids::Controller;

/// One list for every parameter. Ardour does send them all in one block.
const MOST_QUEUES: usize = Control::COUNT + Controller::COUNT as usize;

/// How far ahead it looks for a note that the host has listed out of order.
const NOTES_AHEAD: usize = 1024;

pub enum Item {
    Change { id: ParamID, value: f32 },
    Event(Event),
}

/// Where an item is in the host's lists. On one sample, a change goes before a note.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Point { queue: i32, index: i32 },
    Event { index: i32 },
}

/// Holds only the next item of each list, so there is room for a block of any size.
pub struct Schedule(BinaryHeap<Reverse<(usize, Place)>>);

impl Schedule {
    pub fn new() -> Self {
        Self(BinaryHeap::with_capacity(MOST_QUEUES + NOTES_AHEAD))
    }

    /// Each item with its sample, which is within the block.
    pub unsafe fn of<'a>(&'a mut self, data: &'a ProcessData, frames: usize) -> Items<'a> {
        self.0.clear();
        let mut items = Items {
            waiting: &mut self.0,
            changes: unsafe { ComRef::from_raw(data.inputParameterChanges) },
            events: unsafe { ComRef::from_raw(data.inputEvents) },
            last_frame: frames.saturating_sub(1),
        };
        let queues = items
            .changes
            .map_or(0, |list| unsafe { list.getParameterCount() });
        for queue in 0..queues.min(MOST_QUEUES as i32) {
            items.add(Place::Point { queue, index: 0 });
        }
        let events = items
            .events
            .map_or(0, |list| unsafe { list.getEventCount() });
        for index in 0..events.min(NOTES_AHEAD as i32) {
            items.add(Place::Event { index });
        }
        items
    }
}

pub struct Items<'a> {
    waiting: &'a mut BinaryHeap<Reverse<(usize, Place)>>,
    changes: Option<ComRef<'a, IParameterChanges>>,
    events: Option<ComRef<'a, IEventList>>,
    last_frame: usize,
}

impl Items<'_> {
    fn add(&mut self, place: Place) {
        if let Some((offset, _)) = self.read(place) {
            let frame = usize::try_from(offset).unwrap_or(0).min(self.last_frame);
            self.waiting.push(Reverse((frame, place)));
        }
    }

    /// An item and the host's offset for it, unless its list ends before it.
    fn read(&self, place: Place) -> Option<(i32, Item)> {
        match place {
            Place::Point { queue, index } => unsafe {
                let queue = ComRef::from_raw(self.changes?.getParameterData(queue))?;
                let (id, mut offset, mut value) = (queue.getParameterId(), 0, 0.0);
                let exists = index < queue.getPointCount()
                    && queue.getPoint(index, &mut offset, &mut value) == kResultOk;
                let value = value as f32;
                exists.then_some((offset, Item::Change { id, value }))
            },
            Place::Event { index } => unsafe {
                let (events, mut event) = (self.events?, mem::zeroed());
                let exists = index < events.getEventCount()
                    && events.getEvent(index, &mut event) == kResultOk;
                exists.then_some((event.sampleOffset, Item::Event(event)))
            },
        }
    }
}

impl Iterator for Items<'_> {
    type Item = (usize, Item);

    fn next(&mut self) -> Option<Self::Item> {
        let Reverse((frame, place)) = self.waiting.pop()?;
        self.add(match place {
            Place::Point { queue, index } => Place::Point {
                queue,
                index: index + 1,
            },
            Place::Event { index } => Place::Event {
                index: index + NOTES_AHEAD as i32,
            },
        });
        Some((frame, self.read(place)?.1))
    }
}
