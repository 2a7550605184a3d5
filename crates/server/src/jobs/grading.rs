//! One job, from its turn to its result.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::body::Bytes;
use judge_engine::{
    ClientId, Event, Handle, JobError, Judge, JudgeService, Priority, ProblemRequest,
    ProblemSource, StoredResults, Submission, SubmitOptions,
};
use judge_model::{Diagnostic, SubmissionResult, TestResult, Verdict};
use tokio::sync::{oneshot, watch};

use super::Signals;

use crate::work::{Api, Rules, Work};

/// A request up to this size is read on the thread that serves HTTP, which saves waking another.
pub const SMALL: usize = 32 << 10;
/// How long a server that is stopping waits for workers, which may not be there.
const GRACE: Duration = Duration::from_secs(10);
const WORKERS: Duration = Duration::from_hours(24);
/// A job is run again after a disturbance, but not for ever.
const MOST_TRIES: usize = 3;

pub enum Backend {
    Local(Judge),
    Queue(Box<dyn Service>),
}

/// [`JudgeService`], without the type of its problems.
pub trait Service: Send + Sync {
    fn start(
        &self,
        problem: &ProblemRequest,
        submission: Submission,
        options: SubmitOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Handle;
}

impl<S: JudgeService> Service for S {
    fn start(
        &self,
        problem: &ProblemRequest,
        submission: Submission,
        options: SubmitOptions,
        warnings: &mut Vec<Diagnostic>,
    ) -> Handle {
        self.submit_or_refuse(problem.id(), &self.prepare(problem, warnings), submission, options)
    }
}

impl Backend {
    pub fn local(&self) -> Option<&Judge> {
        if let Self::Local(judge) = self { Some(judge) } else { None }
    }
}

#[derive(Default)]
pub struct Progress {
    pub has_started: bool,
    pub tests: Vec<Arc<TestResult>>,
}

pub struct Grader {
    pub backend: Backend,
    pub rules: Rules,
    pub signals: Arc<Signals>,
    pub stored_results: StoredResults,
    pub warn: Arc<dyn Fn(Diagnostic) + Send + Sync>,
    pub stopping: watch::Receiver<bool>,
}

/// What is to be judged. It is read again for each try.
pub trait Request: Send + Sync {
    /// Reading it may hold up the thread that serves HTTP.
    fn is_small(&self) -> bool;
    fn work(&self, rules: &Rules) -> Result<Work, String>;
    /// In place of [`Work::conclude`], where it reached no judge.
    fn failure(&self, result: SubmissionResult) -> Vec<u8>;
}

pub struct Job {
    pub request: Box<dyn Request>,
    /// For logs. The queue knows a job by it, and so finds its result again after a restart.
    pub label: String,
    pub client: u64,
    pub priority: Priority,
    /// No stored result is to save it a run.
    pub is_fresh: bool,
    pub progress: watch::Sender<Progress>,
    /// Someone may ask for its tests before it has ended.
    pub is_watched: bool,
}

impl Job {
    pub fn new(request: impl Request + 'static, label: &str, client: u64) -> Self {
        let (request, label) = (Box::new(request), label.to_owned());
        let (priority, progress) = Default::default();
        Self { request, label, client, priority, is_fresh: false, progress, is_watched: false }
    }
}

impl Request for (&'static Api, Bytes) {
    fn is_small(&self) -> bool {
        self.1.len() <= SMALL
    }

    fn work(&self, rules: &Rules) -> Result<Work, String> {
        (self.0.read)(rules, &self.1).map_err(|it| it.error)
    }

    fn failure(&self, result: SubmissionResult) -> Vec<u8> {
        (self.0.failure)(&self.1, result)
    }
}

pub struct Concluded {
    pub verdict: Verdict,
    pub result: Vec<u8>,
}

type Conclude = Box<dyn FnOnce(SubmissionResult) -> Vec<u8> + Send>;

impl Grader {
    /// `None` if the server is stopping, and the job is to be judged another time. Dropping this cancels the job.
    pub async fn grade(self: &Arc<Self>, job: Job) -> Option<Concluded> {
        let job = Arc::new(job);
        for _ in 0..MOST_TRIES {
            let before = self.signals.disturbances();
            let (handle, conclude) = match self.start(&job).await {
                Ok(started) => started,
                Err(cause) => return Some(failure(&job, cause)),
            };
            self.listen(&handle, &job, before);
            let result = match self.wait(handle, &job).await? {
                Ok(result) => result,
                Err(cause) => return Some(failure(&job, cause)),
            };
            let mut verdicts = result.tests.iter().map(|it| it.verdict).chain([result.verdict]);
            if self.backend.local().is_some()
                && verdicts.any(|it| self.signals.put_in_doubt(it, before))
            {
                tracing::warn!(job = job.label, "judging again, after a pause or a signal");
                continue;
            }
            return Some(Concluded { verdict: result.verdict, result: conclude(result) });
        }
        let cause = format!("the server was paused during each of {MOST_TRIES} tries");
        (!self.signals.say_stop()).then(|| failure(&job, cause))
    }

    async fn start(self: &Arc<Self>, job: &Arc<Job>) -> Result<(Handle, Conclude), String> {
        let work = job.request.is_small().then(|| job.request.work(&self.rules)).transpose()?;
        let reads_no_file = |work: &Work| matches!(work.problem.source, ProblemSource::Tests(_));
        match work {
            Some(work) if reads_no_file(&work) && self.backend.local().is_some() => {
                Ok(self.submit(job, work))
            }
            work => {
                let (own, job) = (self.clone(), job.clone());
                let start = move || {
                    Ok(own.submit(&job, work.map_or_else(|| job.request.work(&own.rules), Ok)?))
                };
                let started = tokio::task::spawn_blocking(start).await;
                started.unwrap_or_else(|_| {
                    Err("judge itself failed on this job; please report it".into())
                })
            }
        }
    }

    fn submit(&self, job: &Job, work: Work) -> (Handle, Conclude) {
        let options = SubmitOptions {
            effort: work.effort,
            stored_results: if job.is_fresh {
                StoredResults::Replaced
            } else {
                self.stored_results
            },
            priority: job.priority,
            client: ClientId(job.client),
            out_of_turn: true,
            takes_turns: true,
            ..SubmitOptions::default()
        };
        let submission = Submission { label: job.label.clone(), ..work.submission };
        let service: &dyn Service = match &self.backend {
            Backend::Local(judge) => judge,
            Backend::Queue(client) => &**client,
        };
        let mut warnings = Vec::new();
        let handle = service.start(&work.problem, submission, options, &mut warnings);
        // Those about a job's own tests would quote the request.
        if matches!(work.problem.source, ProblemSource::Path { .. }) {
            warnings.into_iter().for_each(&*self.warn);
        }
        (handle, work.conclude)
    }

    /// A test that is in doubt is not told of, nor are those after it, until the next try gets there.
    fn listen(&self, handle: &Handle, job: &Job, before: u64) {
        let (progress, signals, is_watched) =
            (job.progress.clone(), self.signals.clone(), job.is_watched);
        let seen = AtomicUsize::new(0);
        handle.on_event(move |event| match event {
            Event::Started => progress.send_modify(|it| it.has_started = true),
            Event::Test(test) if is_watched => {
                let index = seen.fetch_add(1, Ordering::Relaxed);
                if index == progress.borrow().tests.len()
                    && !signals.put_in_doubt(test.verdict, before)
                {
                    progress.send_modify(|it| it.tests.push(Arc::new(TestResult::clone(test))));
                }
            }
            _ => {}
        });
    }

    async fn wait(&self, handle: Handle, job: &Job) -> Option<Result<SubmissionResult, String>> {
        let (end, ended) = oneshot::channel();
        handle.on_end(move || _ = end.send(()));
        let given_up = async {
            let _ = self.stopping.clone().wait_for(|it| *it).await;
            let has_started = job.progress.borrow().has_started;
            match self.backend {
                Backend::Local(_) if has_started => std::future::pending().await,
                Backend::Queue(_) if !self.signals.interrupt.is_cancelled() => {
                    tokio::time::sleep(GRACE).await
                }
                _ => {}
            }
        };
        tokio::select! {
            biased;
            _ = ended => {}
            () = given_up => return None,
            () = tokio::time::sleep(WORKERS), if self.backend.local().is_none() => {
                return Some(Err("no worker has judged it within a day; none may have its language".into()));
            }
        }
        match handle.wait() {
            Ok(graded) => Some(Ok(graded.result)),
            Err(JobError::Queue(cause)) => Some(Err(cause)),
            Err(JobError::Cancelled(_)) if self.signals.say_stop() => None,
            Err(JobError::Cancelled(_)) => Some(Err("the judge gave the job up".into())),
        }
    }
}

fn failure(job: &Job, cause: String) -> Concluded {
    let result = SubmissionResult::judge_error("", "", None, cause);
    Concluded { verdict: Verdict::Je, result: job.request.failure(result) }
}
