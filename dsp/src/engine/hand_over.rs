//! How a built kit reaches the audio thread, and how the one that it replaces gets away.
//!
//! Both ends use only `try_send` and `try_recv`, because waking a parked peer takes a mutex.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::json;
use crate::kit::{Kit, PAD_COUNT};
use crate::voice::Prepared;

/// Between two clear-outs the engine can take the rig that was waiting and the one that follows.
const RETIRED_CAPACITY: usize = 2;

/// A kit with all that it needs to play at one sample rate.
pub(super) struct Rig {
    pub kit: Arc<Kit>,
    /// For each physical pad.
    pub drums: [Option<Prepared>; PAD_COUNT],
    pub any_solo: bool,
}

impl Rig {
    pub fn build(kit: Arc<Kit>, sample_rate_hz: f64) -> Result<Box<Self>, json::Error> {
        let mut drums: [Option<Prepared>; PAD_COUNT] = Default::default();
        for (index, pad) in kit.pads.iter().enumerate() {
            if let Some(sound) = &pad.sound {
                let drum = Prepared::new(sound, sample_rate_hz)
                    .map_err(|error| error.within(format!("pads[{index}].drum")))?;
                drums[index] = Some(drum);
            }
        }
        let any_solo = kit.pads.iter().any(|pad| pad.solo && pad.sound.is_some());
        Ok(Box::new(Self {
            kit,
            drums,
            any_solo,
        }))
    }
}

/// Both ends of both channels. Each side holds a clone, so neither ever disconnects.
#[derive(Clone)]
pub(super) struct HandOver {
    pub sample_rate_hz: f64,
    fresh: Channel,
    retired: Channel,
}

#[derive(Clone)]
struct Channel {
    sender: Sender<Box<Rig>>,
    receiver: Receiver<Box<Rig>>,
}

impl Channel {
    fn new(capacity: usize) -> Self {
        let (sender, receiver) = bounded(capacity);
        Self { sender, receiver }
    }

    fn clear(&self) {
        self.receiver.try_iter().for_each(drop);
    }
}

impl HandOver {
    pub fn new(sample_rate_hz: f64) -> Self {
        Self {
            sample_rate_hz,
            fresh: Channel::new(1),
            retired: Channel::new(RETIRED_CAPACITY),
        }
    }

    /// Off the audio thread, and one caller at a time: frees what has been retired, and puts `rig`
    /// in place of any that is still waiting.
    pub fn offer(&self, mut rig: Box<Rig>) {
        loop {
            self.retired.clear();
            self.fresh.clear();
            match self.fresh.sender.try_send(rig) {
                Ok(()) => return,
                Err(refused) => rig = refused.into_inner(),
            }
        }
    }

    /// On the audio thread: swaps in the waiting rig, if there is one, after showing it the old one.
    pub fn accept(&self, current: &mut Box<Rig>, compare: impl FnOnce(&Kit, &Kit)) {
        if self.fresh.receiver.is_empty() || self.retired.sender.is_full() {
            return;
        }
        if let Ok(fresh) = self.fresh.receiver.try_recv() {
            compare(&current.kit, &fresh.kit);
            let old = std::mem::replace(current, fresh);
            // There was room, and only this thread sends. Even so, a leak beats a free here.
            std::mem::forget(self.retired.sender.try_send(old));
        }
    }
}
