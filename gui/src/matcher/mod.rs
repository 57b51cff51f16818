//! Fitting a pad to recordings, or a kit to a folder of them, on a thread of its own.

mod comparison;
mod job;
mod placing;

use std::path::PathBuf;
use std::sync::Arc;

use batterhead_dsp::kit::{Kit, Sound};
use batterhead_dsp::model::Model;
use egui::Context;

pub use self::comparison::Comparison;
use self::job::PadJob;
pub use self::job::{Failure, Found, Job, PadMatch};
pub use self::placing::Aim;
use crate::session::{Notice, Session};
use crate::worker::Worker;

/// What a whole pad is fitted with.
#[derive(Clone, Copy, PartialEq)]
pub enum Candidates {
    ByListening,
    /// By listening, if the pad is empty.
    PadsModel,
    Physical,
}

/// A result, with what tells whether it has been undone.
struct Placed {
    found: Found,
    before: Arc<Kit>,
    generation: u32,
}

/// Runs one job at a time. Dropping it cancels the job, and waits for its threads.
pub struct Matcher {
    pub candidates: Candidates,
    /// The newest that went into the kit, until it is undone or that kit goes.
    last: Option<Placed>,
    /// What the user last chose to match, and the [`Session::generation`] of its kit.
    chosen: Option<(Aim, u32)>,
    /// With the generation of the kit that it was started in.
    running: Option<(Arc<Job>, u32)>,
    worker: Worker<Result<Found, Failure>>,
    context: Context,
}

impl Matcher {
    pub fn new(context: &Context) -> Self {
        Self {
            candidates: Candidates::ByListening,
            last: None,
            chosen: None,
            running: None,
            worker: Worker::new(context),
            context: context.clone(),
        }
    }

    /// Whether its thread is at work, if only on giving up.
    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn running(&self) -> Option<&Job> {
        self.running.as_ref().map(|(job, _)| &**job)
    }

    pub fn last(&self) -> Option<&Found> {
        self.last.as_ref().map(|last| &last.found)
    }

    /// What a recording for the selected pad would go into.
    pub fn aim(&self, session: &Session) -> Aim {
        let pad = session.selected();
        let chosen = self.chosen.filter(|(aim, generation)| {
            (aim.pad, *generation) == (pad, session.generation())
                && aim.trigger(&session.kit()).is_some()
        });
        chosen.map_or(Aim { pad, note: None }, |(aim, _)| aim)
    }

    pub fn choose(&mut self, aim: Aim, session: &Session) {
        self.chosen = Some((aim, session.generation()));
    }

    /// Starts on takes of one instrument, in place of any job that is running.
    pub fn start_pad(&mut self, paths: Vec<PathBuf>, aim: Aim, session: &Session) {
        let kit = session.kit();
        let present = kit.pads[aim.pad].sound.as_ref().map(Sound::model);
        let model = match (aim.note, self.candidates) {
            (Some(_), _) | (None, Candidates::PadsModel) => present,
            (None, Candidates::ByListening) => None,
            (None, Candidates::Physical) => Some(Model::Physical),
        };
        self.start(Job::Pad(PadJob::new(paths, aim, model, kit)), session);
    }

    /// Likewise, on a whole kit.
    pub fn start_folder(&mut self, path: PathBuf, session: &Session) {
        let progress = Default::default();
        self.start(Job::Folder { path, progress }, session);
    }

    /// Nothing will come of the running job, even if it has just ended.
    pub fn cancel(&mut self) {
        if let Some((job, _)) = self.running.take() {
            job.cancel();
        }
    }

    /// Puts a finished job into the kit, as one step of the history, or says why there is none.
    pub fn take_up_result(&mut self, session: &mut Session) {
        (self.last)
            .take_if(|it| it.generation != session.generation() || it.before == session.kit());
        if (self.running.as_ref()).is_some_and(|(_, it)| *it != session.generation()) {
            self.cancel();
            session.report("The match was cancelled, because another kit was loaded".to_owned());
        }
        // In the middle of a drag, it would be undone together with that.
        if self.context.input(|input| input.pointer.any_down()) {
            return;
        }
        let Some(outcome) = self.worker.take_result() else {
            return;
        };
        let was_cancelled = self.worker.is_busy() || self.running.take().is_none();
        match outcome {
            _ if was_cancelled => {}
            Ok(found) => {
                session.finish_edit();
                let before = session.kit();
                let is_in = found.put_into(session);
                session.finish_edit();
                if is_in {
                    let generation = session.generation();
                    self.last = Some(Placed {
                        found,
                        before,
                        generation,
                    });
                }
            }
            Err(error) => session.fail(error),
        }
    }

    fn start(&mut self, job: Job, session: &Session) {
        let (job, context) = (Arc::new(job), self.context.clone());
        self.cancel();
        self.running = Some((Arc::clone(&job), session.generation()));
        self.worker.start(move || job.run(&context));
        self.context.request_repaint();
    }
}

impl Drop for Matcher {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Found {
    /// Returns whether the kit took it. If not, the notice says why.
    fn put_into(&self, session: &mut Session) -> bool {
        let is_done = |session: &Session| matches!(session.notice, Some(Notice::Done { .. }));
        let found = match self {
            Self::Pad(found) => found,
            Self::Kit(report) => {
                session.report(format!("Matched a kit to {}", report.kit.name));
                session.load(report.kit.clone());
                if is_done(session) {
                    session.mark_unsaved();
                    session.select(0);
                }
                return is_done(session);
            }
        };
        let (aim, mut kit) = (found.aim, Kit::clone(&session.kit()));
        if let Err(reason) = aim.place(&mut kit, &found.matched.pad) {
            session.fail(reason);
            return false;
        }
        aim.raise(&mut kit, found.trim_db);
        let words = format!("Matched {} to {}", found.target, found.source);
        session.report(words.clone());
        session.edit(|old| *old = kit);
        if !is_done(session) {
            return false;
        }
        if let Some(miss) = found.distance.far_off() {
            session.fail(format!("{words}, but it is far off, by {miss}."));
        }
        if aim.pad == session.selected() {
            session.selection.note = aim.note;
            session.audition();
        }
        true
    }
}
