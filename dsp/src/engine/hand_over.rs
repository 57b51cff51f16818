//! How a built kit, or a preview, reaches the audio thread, and how the one that it replaces gets away.
//!
//! Both ends use only `try_send` and `try_recv`, because waking a parked peer takes a mutex. And
//! since `try_recv` spins while a send is half done, the engine looks only between offers, and an
//! offer waits while it looks.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, fence};

use crossbeam_channel::{Receiver, Sender, bounded};

/// Between two clear-outs the engine can take the parcel that was waiting and the one that follows.
const RETIRED_CAPACITY: usize = 2;

/// Something that is handed over.
pub(super) trait Parcel: Sized {
    /// Takes the place of one that was never played.
    fn succeed(&mut self, _unheard: Self) {}
}

/// Both ends of both channels. Each side holds a twin, so neither ever disconnects.
pub(super) struct HandOver<T> {
    pub sample_rate_hz: f64,
    fresh: Queue<T>,
    retired: Queue<T>,
    /// Rises before an offer and again after it, so it is odd while one is being made.
    offers: Arc<AtomicU64>,
    /// Its value when the engine last looked.
    seen: u64,
    /// Written by the audio thread.
    is_looking: Arc<AtomicBool>,
}

struct Queue<T> {
    sender: Sender<Box<T>>,
    receiver: Receiver<Box<T>>,
}

impl<T> Queue<T> {
    fn new(capacity: usize) -> Self {
        let (sender, receiver) = bounded(capacity);
        Self { sender, receiver }
    }

    fn twin(&self) -> Self {
        let (sender, receiver) = (self.sender.clone(), self.receiver.clone());
        Self { sender, receiver }
    }
}

impl<T: Parcel> HandOver<T> {
    pub fn new(sample_rate_hz: f64) -> Self {
        Self {
            sample_rate_hz,
            fresh: Queue::new(1),
            retired: Queue::new(RETIRED_CAPACITY),
            offers: Arc::default(),
            seen: 0,
            is_looking: Arc::default(),
        }
    }

    /// The same, for the other side.
    pub fn twin(&self) -> Self {
        Self {
            fresh: self.fresh.twin(),
            retired: self.retired.twin(),
            offers: Arc::clone(&self.offers),
            is_looking: Arc::clone(&self.is_looking),
            ..*self
        }
    }

    /// Off the audio thread, and one caller at a time: frees what has been retired, and puts `parcel`
    /// in place of any that is still waiting.
    pub fn offer(&self, mut parcel: Box<T>) {
        self.offers.fetch_add(1, SeqCst);
        while self.is_looking.load(SeqCst) {
            std::thread::yield_now();
        }
        loop {
            self.retired.receiver.try_iter().for_each(drop);
            (self.fresh.receiver.try_iter()).for_each(|unheard| parcel.succeed(*unheard));
            match self.fresh.sender.try_send(parcel) {
                Ok(()) => break,
                Err(refused) => parcel = refused.into_inner(),
            }
        }
        self.offers.fetch_add(1, SeqCst);
    }

    /// Whether a kit is on its way. If so, positions that have just been read may be meant for it.
    pub fn is_waiting(&self) -> bool {
        fence(Acquire);
        self.offers.load(Relaxed) != self.seen
    }

    /// On the audio thread: the waiting parcel, if there is one. Give the old one to [`Self::retire`].
    pub fn take(&mut self) -> Option<Box<T>> {
        if self.offers.load(Relaxed) == self.seen {
            return None;
        }
        self.is_looking.store(true, SeqCst);
        let (offers, mut parcel) = (self.offers.load(SeqCst), None);
        if offers.is_multiple_of(2) && !self.retired.sender.is_full() {
            (self.seen, parcel) = (offers, self.fresh.receiver.try_recv().ok());
        }
        self.is_looking.store(false, SeqCst);
        parcel
    }

    pub fn retire(&self, old: Box<T>) {
        // There was room, and only this thread sends. Even so, a leak beats a free here.
        std::mem::forget(self.retired.sender.try_send(old));
    }
}
