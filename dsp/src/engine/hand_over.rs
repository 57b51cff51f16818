//! How a built kit reaches the audio thread, and how the one that it replaces gets away.
//!
//! Both ends use only `try_send` and `try_recv`, because waking a parked peer takes a mutex. And
//! since `try_recv` spins while a send is half done, the engine waits for a counter to rise first.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, fence};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::rig::Rig;

/// Between two clear-outs the engine can take the rig that was waiting and the one that follows.
const RETIRED_CAPACITY: usize = 2;

/// Both ends of both channels. Each side holds a clone, so neither ever disconnects.
#[derive(Clone)]
pub(super) struct HandOver {
    pub sample_rate_hz: f64,
    fresh: Channel,
    retired: Channel,
    /// Rises before an offer and again after it, so it is odd while one is being made.
    offers: Arc<AtomicU64>,
    /// Its value when the engine last looked.
    seen: u64,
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
}

impl HandOver {
    pub fn new(sample_rate_hz: f64) -> Self {
        Self {
            sample_rate_hz,
            fresh: Channel::new(1),
            retired: Channel::new(RETIRED_CAPACITY),
            offers: Arc::default(),
            seen: 0,
        }
    }

    /// Off the audio thread, and one caller at a time: frees what has been retired, and puts `rig`
    /// in place of any that is still waiting.
    pub fn offer(&self, mut rig: Box<Rig>) {
        self.offers.fetch_add(1, SeqCst);
        loop {
            self.retired.receiver.try_iter().for_each(drop);
            (self.fresh.receiver.try_iter()).for_each(|unheard| rig.succeed(*unheard));
            match self.fresh.sender.try_send(rig) {
                Ok(()) => break,
                Err(refused) => rig = refused.into_inner(),
            }
        }
        self.offers.fetch_add(1, SeqCst);
    }

    /// Whether a kit is on its way. If so, positions that have just been read may be meant for it.
    pub fn is_waiting(&self) -> bool {
        fence(Acquire);
        self.offers.load(Relaxed) != self.seen
    }

    /// On the audio thread: the waiting rig, if there is one. Give the old one to [`Self::retire`].
    pub fn take(&mut self) -> Option<Box<Rig>> {
        let offers = self.offers.load(Acquire);
        if offers == self.seen || offers % 2 == 1 || self.retired.sender.is_full() {
            return None;
        }
        self.seen = offers;
        self.fresh.receiver.try_recv().ok()
    }

    pub fn retire(&self, old: Box<Rig>) {
        // There was room, and only this thread sends. Even so, a leak beats a free here.
        std::mem::forget(self.retired.sender.try_send(old));
    }
}
