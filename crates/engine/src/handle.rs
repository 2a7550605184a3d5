//! A job in progress, as its caller and its judge each see it.

use std::sync::Arc;

use judge_files::Blob;
use judge_model::{Accounting, Cancelled, Diagnostic, Isolation, SubmissionResult, TestResult};
use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Serialize};

use crate::scheduler::Ticket;
use crate::{Scheme, Submission};

#[derive(Clone, Debug)]
pub enum Event {
    /// It has a slot, or is in the queue.
    Started,
    /// The result of the test that was to run first, ahead of its turn.
    FirstTest(Box<TestResult>),
    /// There is one for each test, skipped or not, in the order of the tests.
    Test(Box<TestResult>),
}

/// What came of a job.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Graded {
    pub result: SubmissionResult,
    /// `None` if it reached no judge.
    pub host: Option<(Isolation, Accounting)>,
    /// The problem's, which may have been measured.
    pub time_limit_ms: Option<f64>,
    /// About the problem.
    pub warnings: Vec<Diagnostic>,
    /// By test, one for each pass, if they were asked for.
    #[serde(skip)]
    pub transcripts: Vec<Vec<Blob>>,
    /// By test, what was judged, if that was asked for.
    #[serde(skip)]
    pub outputs: Vec<Option<Blob>>,
}

impl From<SubmissionResult> for Graded {
    fn from(result: SubmissionResult) -> Self {
        Self { result, ..Self::default() }
    }
}

/// Why a job has no result, not even JE.
#[derive(Clone, Debug, thiserror::Error)]
pub enum JobError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The queue cannot be used, by this job or any other.
    #[error("{0}")]
    Queue(String),
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    /// Apart from `ended`, so that whoever only waits for the end is not woken by each test.
    grown: Condvar,
    ended: Condvar,
}

type Listener = Box<dyn Fn(&Event) + Send>;

#[derive(Default)]
struct State {
    events: Vec<Event>,
    has_ended: bool,
    /// Until it is waited for.
    end: Option<Box<Result<Graded, JobError>>>,
    on_end: Option<Box<dyn FnOnce() + Send>>,
    on_event: Option<Listener>,
}

/// Dropping it cancels the job.
pub struct Handle {
    shared: Arc<Shared>,
    /// `None` for a job that was over at once.
    ticket: Option<Ticket>,
}

/// Should it be dropped before the job has ended, the job was cancelled, or else is JE.
pub struct Reporter {
    shared: Arc<Shared>,
    pub ticket: Ticket,
    name: JobName,
}

/// What a result says of its job, whatever comes of it. Thousands may wait, so it is no whole result.
#[derive(Clone)]
struct JobName {
    problem: String,
    submission: String,
    contestant: Option<String>,
    max_score: Option<f64>,
}

impl Handle {
    pub fn new(
        ticket: Ticket,
        problem: &str,
        scheme: &Scheme,
        of: &Submission,
    ) -> (Self, Reporter) {
        let name = JobName {
            problem: problem.to_owned(),
            submission: of.label.clone(),
            contestant: of.contestant.clone(),
            max_score: scheme.max_points(),
        };
        let shared = Arc::<Shared>::default();
        let handle = Self { shared: shared.clone(), ticket: Some(ticket.clone()) };
        (handle, Reporter { shared, ticket, name })
    }

    pub fn finished(end: Result<SubmissionResult, Cancelled>) -> Self {
        let shared = Arc::<Shared>::default();
        shared.end(end.map(Into::into).map_err(Into::into));
        Self { shared, ticket: None }
    }

    /// All of them from the start, each as soon as it has happened, until the job ends.
    pub fn events(&self) -> impl Iterator<Item = Event> + Send + use<> {
        let shared = self.shared.clone();
        let next = move |index| {
            let mut state = shared.state.lock();
            shared.grown.wait_while(&mut state, |it| it.events.len() == index && !it.has_ended);
            state.events.get(index).cloned()
        };
        (0..).map_while(next).fuse()
    }

    /// Calls `then`, which must not wait, with each event from the start.
    pub fn on_event(&self, then: impl Fn(&Event) + Send + 'static) {
        let mut state = self.shared.state.lock();
        state.events.iter().for_each(&then);
        state.on_event = Some(Box::new(then));
    }

    /// Calls `then`, which must not wait, as soon as the job has ended.
    pub fn on_end(&self, then: impl FnOnce() + Send + 'static) {
        let mut state = self.shared.state.lock();
        if state.has_ended { then() } else { state.on_end = Some(Box::new(then)) }
    }

    /// Kills its programs, be they building or running. A job that has ended keeps its result.
    pub fn cancel(&self) {
        self.ticket.iter().for_each(Ticket::cancel);
    }

    pub fn wait(self) -> Result<Graded, JobError> {
        let mut state = self.shared.state.lock();
        self.shared.ended.wait_while(&mut state, |state| !state.has_ended);
        *state.end.take().expect("only the one handle takes it")
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Reporter {
    pub fn tell(&self, event: Event) {
        let mut state = self.shared.state.lock();
        state.on_event.iter().for_each(|then| then(&event));
        state.events.push(event);
        drop(state);
        self.shared.grown.notify_all();
    }

    /// The result need not say which job it is of.
    pub fn end(&self, end: Result<Graded, JobError>) {
        let JobName { problem, submission, contestant, max_score } = self.name.clone();
        let named = |result: SubmissionResult| SubmissionResult {
            problem,
            submission,
            contestant,
            // Of unit tests, only a worker knows which there are.
            max_score: result.max_score.or(max_score),
            counted: true,
            ..result
        };
        self.ticket.withdraw();
        self.shared.end(end.map(|graded| Graded { result: named(graded.result), ..graded }));
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if !self.shared.state.lock().has_ended {
            let message = "judge itself failed on this submission; please report it".to_owned();
            let failed = SubmissionResult { message, ..Default::default() };
            self.end(self.ticket.cancel.check().map(|()| failed.into()).map_err(Into::into));
        }
    }
}

impl Shared {
    fn end(&self, end: Result<Graded, JobError>) {
        let mut state = self.state.lock();
        (state.has_ended, state.end) = (true, Some(Box::new(end)));
        self.grown.notify_all();
        self.ended.notify_all();
        state.on_end.take().into_iter().for_each(|then| then());
    }
}
