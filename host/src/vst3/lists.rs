//! A block's notes and parameter changes, as the plugin reads them.

use std::cell::{Cell, RefCell};
use std::ptr;

use vst3::Steinberg::Vst::*;
use vst3::Steinberg::{kInvalidArgument, kNotImplemented, kResultOk, tresult};
use vst3::{Class, ComWrapper};

use super::lend;
use crate::player::EVENT_CAPACITY;

/// Room for one parameter's changes in a block, before the host's side allocates.
const POINT_CAPACITY: usize = 16;

pub struct Lists {
    pub notes: RefCell<Vec<Event>>,
    /// One for every parameter, of which the first `used` are in this block.
    queues: Vec<ComWrapper<Queue>>,
    used: Cell<usize>,
}

struct Queue {
    id: Cell<ParamID>,
    points: RefCell<Vec<(i32, f64)>>,
}

impl Class for Lists {
    type Interfaces = (IEventList, IParameterChanges);
}

impl Class for Queue {
    type Interfaces = (IParamValueQueue,);
}

impl Lists {
    pub fn new(parameter_count: usize) -> Self {
        let queue = |_| {
            ComWrapper::new(Queue {
                id: Cell::new(kNoParamId),
                points: RefCell::new(Vec::with_capacity(POINT_CAPACITY)),
            })
        };
        Self {
            notes: RefCell::new(Vec::with_capacity(EVENT_CAPACITY)),
            queues: (0..parameter_count).map(queue).collect(),
            used: Cell::new(0),
        }
    }

    pub fn clear(&self) {
        self.notes.borrow_mut().clear();
        for queue in &self.queues[..self.used.take()] {
            queue.points.borrow_mut().clear();
        }
    }

    pub fn add_point(&self, id: ParamID, frame: i32, value: f64) {
        let used = &self.queues[..self.used.get()];
        let known = used.iter().find(|queue| queue.id.get() == id);
        let queue = known.unwrap_or_else(|| &self.queues[self.used.replace(used.len() + 1)]);
        queue.id.set(id);
        queue.points.borrow_mut().push((frame, value));
    }
}

impl IEventListTrait for Lists {
    unsafe fn getEventCount(&self) -> i32 {
        self.notes.borrow().len() as i32
    }

    unsafe fn getEvent(&self, index: i32, place: *mut Event) -> tresult {
        let Some(&event) = self.notes.borrow().get(index as usize) else {
            return kInvalidArgument;
        };
        unsafe { place.write(event) };
        kResultOk
    }

    unsafe fn addEvent(&self, _: *mut Event) -> tresult {
        kNotImplemented
    }
}

impl IParameterChangesTrait for Lists {
    unsafe fn getParameterCount(&self) -> i32 {
        self.used.get() as i32
    }

    unsafe fn getParameterData(&self, index: i32) -> *mut IParamValueQueue {
        let queue = self.queues[..self.used.get()].get(index as usize);
        queue.map_or(ptr::null_mut(), lend)
    }

    unsafe fn addParameterData(&self, _: *const ParamID, _: *mut i32) -> *mut IParamValueQueue {
        ptr::null_mut()
    }
}

impl IParamValueQueueTrait for Queue {
    unsafe fn getParameterId(&self) -> ParamID {
        self.id.get()
    }

    unsafe fn getPointCount(&self) -> i32 {
        self.points.borrow().len() as i32
    }

    unsafe fn getPoint(&self, index: i32, frame: *mut i32, value: *mut f64) -> tresult {
        let Some(&point) = self.points.borrow().get(index as usize) else {
            return kInvalidArgument;
        };
        unsafe { (*frame, *value) = point };
        kResultOk
    }

    unsafe fn addPoint(&self, _: i32, _: f64, _: *mut i32) -> tresult {
        kNotImplemented
    }
}
