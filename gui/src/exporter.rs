//! Writing one-shots, on a thread that does not need the window.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, JoinHandle};

use batterhead_offline::Error;
use batterhead_offline::one_shots::OneShots;
use batterhead_offline::wav::Format;

use crate::session::Session;

/// How often the window shows how far an export has come.
const REFRESH_SECONDS: f32 = 0.1;

/// Runs one export at a time. Dropping it stops the export after the hit that is being played, and
/// waits for that, so that no code outlives the plugin.
#[derive(Default)]
pub struct Exporter(Option<Running>);

struct Running {
    folder: PathBuf,
    file_count: usize,
    progress: Arc<Progress>,
    thread: JoinHandle<Result<(), Error>>,
}

#[derive(Default)]
struct Progress {
    /// Written by the export's thread.
    hits_played: AtomicUsize,
    /// Written by the owner.
    abandoned: AtomicBool,
}

impl Exporter {
    pub fn start(plan: OneShots, folder: PathBuf, format: Format) -> Self {
        let progress = Arc::<Progress>::default();
        let (shared, target) = (Arc::clone(&progress), folder.clone());
        let after_hit = move || {
            shared.hits_played.fetch_add(1, Relaxed);
            match shared.abandoned.load(Relaxed) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        Self(Some(Running {
            file_count: plan.paths(&folder).len(),
            folder,
            progress,
            thread: thread::spawn(move || plan.write(&target, format, after_hit)),
        }))
    }

    /// Whether an export is running, or has yet to be reported on.
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// From 0 to 1, while it is busy.
    pub fn share_done(&self) -> Option<f32> {
        let running = self.0.as_ref()?;
        let played = running.progress.hits_played.load(Relaxed);
        Some(played as f32 / running.file_count.max(1) as f32)
    }

    /// Says what an export that has ended wrote, or why not.
    pub fn report(&mut self, session: &mut Session, context: &egui::Context) {
        if self.is_busy() {
            context.request_repaint_after_secs(REFRESH_SECONDS);
        }
        let Some(ended) = self.0.take_if(|running| running.thread.is_finished()) else {
            return;
        };
        let (count, folder) = (ended.file_count, ended.folder.display());
        match ended.thread.join() {
            Ok(Ok(())) => session.report(format!("Exported {count} WAV files to {folder}")),
            Ok(Err(error)) => session.fail(error),
            Err(_) => session.fail(format!("The export to {folder} broke off.")),
        }
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        if let Some(running) = self.0.take() {
            running.progress.abandoned.store(true, Relaxed);
            running.thread.join().ok();
        }
    }
}
