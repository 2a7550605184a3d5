//! The judge on this machine.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Instant, SystemTime};

use judge_build::{Builder, Surveyor};
use judge_files::resolved;
use judge_model::{Cancel, Diagnostic, Observer, Problem};
use judge_sandbox::{Sandbox, SandboxError, SandboxSettings};

use crate::context::Resources;
use crate::edits::ProblemCache;
use crate::scheduler::{ClientId, Priority, Scheduler, Ticket};
use crate::{
    Context, Handle, JudgeService, Loader, LocalOptions, PrepareError, PreparedProblem,
    ProblemRequest, Snapshot, Submission, SubmitOptions, job, stored, time_limit, unit_tests,
};

/// How many results each slot may finish while an earlier job is still running.
const AHEAD_PER_SLOT: usize = 256;

/// Changes a problem that has just been loaded, or refuses it.
pub type Adjust<'a> = &'a dyn Fn(&mut Problem) -> Result<(), Diagnostic>;

pub struct Settings {
    pub loader: Loader,
    /// The cache and the home folder are hidden from programs besides.
    pub sandbox: SandboxSettings,
    /// Ends every job, now and later.
    pub cancel: Cancel,
    pub observer: Option<Observer>,
    /// Those of a command that hands in all its jobs at once. Empty if jobs come later.
    pub solutions: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
    #[error("cannot start its threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// It can serve for as long as the process lives. Dropping it cancels its jobs, and waits for them to stop.
pub struct Judge {
    resources: Arc<Resources>,
    snapshots: ProblemCache<Snapshot>,
}

impl Judge {
    pub fn start(settings: Settings) -> Result<Self, StartError> {
        let Settings {
            loader: Loader { languages, cache },
            mut sandbox,
            cancel,
            observer,
            solutions,
        } = settings;
        let surveyor = match solutions.is_empty() {
            true => Surveyor::new(cache.root()),
            false => Surveyor::for_solutions(cache.root(), &languages, &solutions),
        };
        let scheduler = Scheduler::new(sandbox.slots)?;
        let hidden = sandbox.hidden.iter().map(|path| resolved(path));
        let hidden: BTreeSet<_> = hidden.chain([cache.root().to_owned()]).collect();
        sandbox.hidden = hidden.into_iter().chain(languages.environment.home.clone()).collect();
        let sandbox = Arc::new(Sandbox::start(sandbox)?);
        tracing::info!(slots = scheduler.slots(), isolation = %sandbox.isolation(), "started");
        let resources = Resources {
            host: stored::host_digest(&sandbox),
            name: format!("{} {:?}", std::process::id(), SystemTime::now()),
            problems_prepared: 0.into(),
            builder: Builder::new(sandbox, cache, languages, surveyor, cancel.child()),
            scheduler,
            observer,
        };
        Ok(Self { resources: Arc::new(resources), snapshots: ProblemCache::default() })
    }

    /// For the sandbox, the cache and the languages.
    pub fn builder(&self) -> &Builder {
        &self.resources.builder
    }

    pub fn loader(&self) -> Loader {
        self.resources.loader()
    }

    /// As [`JudgeService::prepare`], but reads it afresh, and lets `adjust` change or refuse it first.
    pub fn prepare_with(
        &self,
        request: &ProblemRequest,
        warnings: &mut Vec<Diagnostic>,
        adjust: Adjust,
    ) -> Result<Arc<PreparedProblem>, PrepareError> {
        self.prepare_snapshot(self.snapshot(None, request, warnings, adjust)?)
    }

    /// For a caller that reads and keeps snapshots by itself.
    pub fn prepare_snapshot(
        &self,
        snapshot: Arc<Snapshot>,
    ) -> Result<Arc<PreparedProblem>, PrepareError> {
        let number = self.resources.problems_prepared.fetch_add(1, Ordering::Relaxed);
        let prepared = Arc::new(PreparedProblem::new(snapshot.clone(), number));
        tracing::trace!(problem = snapshot.problem.id, digest = %prepared.digest(), "prepared");
        let Some(rule) = &snapshot.problem.time_rule else { return Ok(prepared) };
        let time_limit = Some(Arc::new(time_limit::settle(&self.context(&prepared), rule)?));
        let (warnings, blank) = (prepared.warnings.clone(), PreparedProblem::new(snapshot, number));
        Ok(Arc::new(PreparedProblem { time_limit, warnings, ..blank }))
    }

    /// For work on the problem other than grading a submission.
    pub fn context(&self, problem: &Arc<PreparedProblem>) -> Context {
        Context::new(self.resources.clone(), problem.clone(), self.ticket(), Instant::now())
    }

    pub(crate) fn ticket(&self) -> Ticket {
        let cancel = self.builder().cancel.child();
        self.resources.scheduler.ticket(ClientId::default(), Priority::default(), cancel)
    }

    fn snapshot(
        &self,
        key: Option<judge_files::Digest>,
        request: &ProblemRequest,
        warnings: &mut Vec<Diagnostic>,
        adjust: Adjust,
    ) -> Result<Arc<Snapshot>, PrepareError> {
        let (loader, Builder { cache, cancel, .. }) = (self.loader(), self.builder());
        self.snapshots.get(key, request, (cache, cancel), warnings, &|warnings| {
            let mut problem = loader.load(request, warnings)?;
            adjust(&mut problem)?;
            self.with_cases(Snapshot::read(problem, request, &loader), request, adjust)
        })
    }

    /// Of a problem with unit tests, lists the cases and reads it again with those. Any other stays as it is.
    pub fn with_cases(
        &self,
        snapshot: Snapshot,
        request: &ProblemRequest,
        adjust: Adjust,
    ) -> Result<Snapshot, PrepareError> {
        if !snapshot.problem.is_unlisted() {
            return Ok(snapshot);
        }
        let number = self.resources.problems_prepared.load(Ordering::Relaxed);
        let unlisted = Arc::new(PreparedProblem::new(Arc::new(snapshot), number));
        unit_tests::listed(&self.context(&unlisted), request, adjust)
    }
}

impl JudgeService for Judge {
    type Problem = PreparedProblem;

    fn prepare(
        &self,
        request: &ProblemRequest,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<PreparedProblem>, PrepareError> {
        self.prepare_snapshot(self.snapshot(request.key(), request, warnings, &|problem| {
            request.make_gradable(problem)
        })?)
    }

    fn submit(
        &self,
        problem: &Arc<PreparedProblem>,
        submission: Submission,
        options: SubmitOptions,
    ) -> Handle {
        job::submit(&self.context(problem), submission, options, LocalOptions::default())
    }

    fn slots(&self) -> usize {
        self.resources.scheduler.slots()
    }

    fn window(&self) -> usize {
        self.slots() * AHEAD_PER_SLOT
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        self.builder().cancel.cancel();
        self.resources.scheduler.wait_until_idle();
    }
}
