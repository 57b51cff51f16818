//! Keeps the framework's shared worker thread from taking the host down.
//!
//! On Linux, the VST3 wrapper queues a task for that thread at every automated change. The thread
//! quits if it meets a task whose instance has gone, and the framework then aborts the process when
//! the last instance goes. So an instance waits for its tasks before it lets itself be destroyed.
//! Nothing else may be queued there.

use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use nice_plug::prelude::{AsyncExecutor, Plugin};

/// Far longer than a full queue takes, and short enough not to look like a hang.
const PATIENCE: Duration = Duration::from_secs(2);

/// Lets the worker run: to make room in its queue, or to let go of the instance after the marker.
const PAUSE: Duration = Duration::from_millis(1);

/// A task that only tells when its turn has come, and so that all before it are done.
pub struct Marker(Sender<()>);

impl Marker {
    pub fn reach(self) {
        // The instance may have given up waiting.
        _ = self.0.send(());
    }
}

/// An instance's way into the worker's queue.
pub struct Worker(Box<dyn Fn(Marker) + Send>);

impl Worker {
    pub fn new<P: Plugin<BackgroundTask = Marker>>(executor: AsyncExecutor<P>) -> Self {
        Self(Box::new(move |marker| executor.execute_background(marker)))
    }

    /// Waits until every task that has been queued is done. Not for the audio thread.
    pub fn drain(&self) {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            let (sender, receiver) = mpsc::channel();
            (self.0)(Marker(sender));
            // A full queue drops the marker, which ends this wait at once.
            let reached = receiver.recv_timeout(PATIENCE).is_ok();
            thread::sleep(PAUSE);
            if reached {
                return;
            }
        }
    }
}
