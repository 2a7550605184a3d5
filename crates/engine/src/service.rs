//! The calls that a judge on this machine and the queue both offer.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use judge_build::Source;
use judge_model::{Diagnostic, SubmissionResult};
use parking_lot::Mutex;

use crate::scheduler::{ClientId, Priority};
use crate::{Effort, Graded, Handle, JobError, PrepareError, ProblemRequest};

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: Source,
    /// What reports call it.
    pub label: String,
    pub contestant: Option<String>,
    /// In place of the one that its extension names.
    pub language: Option<String>,
}

impl Submission {
    pub fn at(path: judge_model::NamedPath) -> Self {
        let label = path.to_string();
        Self { label, source: Source::Path(path), contestant: None, language: None }
    }

    pub fn judge_error(&self, problem: &str, message: impl ToString) -> SubmissionResult {
        let Self { label, contestant, .. } = self;
        SubmissionResult::judge_error(problem, label, contestant.as_deref(), message.to_string())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SubmitOptions {
    pub effort: Effort,
    pub stored_results: StoredResults,
    pub priority: Priority,
    pub client: ClientId,
    /// Its result is wanted as soon as it is there, whatever earlier jobs do.
    pub out_of_turn: bool,
    /// It alternates, step by step, with its client's other such jobs, in place of waiting for the older ones.
    pub takes_turns: bool,
    /// When it was handed in, if it has waited since. Jobs from one moment share a look at the host's files.
    pub handed_in: Option<std::time::Instant>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StoredResults {
    #[default]
    Reused,
    /// Every test is run, and its result stored.
    Replaced,
    Ignored,
}

impl StoredResults {
    pub fn unless_fresh(is_fresh: bool) -> Self {
        if is_fresh { Self::Replaced } else { Self::Reused }
    }
}

pub trait JudgeService: Send + Sync {
    type Problem: Send + Sync;

    /// The problem as its files are now. That costs little if they are as they were last time, so a caller
    /// that runs for long asks again for each job. `warnings` gets those of any reading that this takes.
    fn prepare(
        &self,
        request: &ProblemRequest,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Self::Problem>, PrepareError>;

    /// Returns at once.
    fn submit(
        &self,
        problem: &Arc<Self::Problem>,
        submission: Submission,
        options: SubmitOptions,
    ) -> Handle;

    /// To a problem that could not be prepared, a submission is JE.
    fn submit_or_refuse(
        &self,
        id: &str,
        problem: &Result<Arc<Self::Problem>, PrepareError>,
        submission: Submission,
        options: SubmitOptions,
    ) -> Handle {
        match problem {
            Ok(problem) => self.submit(problem, submission, options),
            Err(PrepareError::Cancelled(cancelled)) => Handle::finished(Err(*cancelled)),
            Err(error) => Handle::finished(Ok(submission.judge_error(id, error))),
        }
    }

    /// How many jobs it starts at a time.
    fn slots(&self) -> usize;

    /// How many jobs should be out ahead of the first that has no result, at most.
    fn window(&self) -> usize;
}

/// Gives `consume` the result of each job, with the caller's note on it, as soon as it and all before it
/// are ready. Jobs are taken `window` ahead at most, and are cancelled if `consume` returns early.
pub fn in_order<Note: Send, Consumed>(
    mut jobs: impl Iterator<Item = (Note, Handle)> + Send,
    window: usize,
    consume: impl FnOnce(&mut dyn Iterator<Item = Result<(Note, Graded), JobError>>) -> Consumed,
) -> Consumed {
    let (hand_on, handles) = mpsc::sync_channel(window);
    std::thread::scope(|scope| {
        scope.spawn(move || jobs.try_for_each(|job| hand_on.send(job).ok()));
        consume(&mut handles.into_iter().map(|(note, handle)| Ok((note, handle.wait()?))))
    })
}

/// As [`in_order`], but no result waits for another. At most `window` jobs are out.
pub fn as_ready<Note: Send, Consumed>(
    jobs: impl Iterator<Item = (Note, Handle)> + Send,
    window: usize,
    consume: impl FnOnce(&mut dyn Iterator<Item = Result<(Note, Graded), JobError>>) -> Consumed,
) -> Consumed {
    // `None` once `consume` has returned.
    let out = &Mutex::new(Some(HashMap::new()));
    let (take_room, room) = mpsc::sync_channel(window);
    let (tell, ended) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            jobs.enumerate().try_for_each(|(number, (note, handle))| {
                let (tell, mut out) = (tell.clone(), out.lock());
                handle.on_end(move || _ = tell.send(number));
                out.as_mut()?.insert(number, (note, handle));
                drop(out);
                take_room.send(()).ok()
            })
        });
        let mut results = ended.into_iter().filter_map(move |number| {
            let (note, handle) = out.lock().as_mut()?.remove(&number)?;
            room.recv().ok()?;
            Some(handle.wait().map(|graded| (note, graded)))
        });
        let consumed = consume(&mut results);
        let unwanted = out.lock().take();
        drop((unwanted, results));
        consumed
    })
}
