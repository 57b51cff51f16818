//! A thread for work that would hold up a frame.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// Runs one job at a time, and repaints the window when one ends. Of the jobs that wait meanwhile,
/// only the newest runs. Dropping it waits for the thread, so that no code outlives the plugin.
pub struct Worker<T> {
    jobs: Option<Sender<(u64, Job<T>)>>,
    results: Receiver<(u64, T)>,
    thread: Option<JoinHandle<()>>,
    started: u64,
    finished: u64,
}

impl<T: Send + 'static> Worker<T> {
    pub fn new(context: &egui::Context) -> Self {
        let (jobs, waiting) = mpsc::channel::<(u64, Job<T>)>();
        let (done, results) = mpsc::channel();
        let context = context.clone();
        let thread = thread::spawn(move || {
            while let Ok(oldest) = waiting.recv() {
                let (number, job) = waiting.try_iter().last().unwrap_or(oldest);
                if done.send((number, job())).is_ok() {
                    context.request_repaint();
                }
            }
        });
        Self {
            jobs: Some(jobs),
            results,
            thread: Some(thread),
            started: 0,
            finished: 0,
        }
    }

    pub fn start(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        let number = self.started + 1;
        let sent = (self.jobs.as_ref()).map(|jobs| jobs.send((number, Box::new(job))));
        if let Some(Ok(())) = sent {
            self.started = number;
        }
    }

    /// The newest result since the last call.
    pub fn take_result(&mut self) -> Option<T> {
        let (number, result) = self.results.try_iter().last()?;
        self.finished = number;
        Some(result)
    }

    /// Whether the newest job's result has yet to be taken.
    pub fn is_busy(&self) -> bool {
        self.finished != self.started
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            // A job's panic has been printed already, and must not take the host down.
            thread.join().ok();
        }
    }
}
