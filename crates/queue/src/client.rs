//! The queue, behind the calls of a judge.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{
    Event, Handle, JudgeService, Loader, PrepareError, ProblemCache, ProblemRequest, Reporter,
    Scheduler, Submission, SubmitOptions, blank_result, unbuilt,
};
use judge_model::{Diagnostic, LanguageEntry, Observer, Progress};

use crate::lanes::Tags;
use crate::packing::{PackedProblem, pack};
use crate::sending::Sender;
use crate::waiting::WaitingJob;
use crate::{CommandName, Connection};

/// How many jobs may be out ahead of the first that has no result. Results wait on the server, not here.
const MOST_QUEUED: usize = 4096;
/// For handing in, and as many for collecting. They spend their time waiting for the server.
const THREADS: usize = 8;

pub struct ClientSettings<'a> {
    pub loader: Loader,
    /// What judge.toml changes in the languages.
    pub language_changes: &'a BTreeMap<String, LanguageEntry>,
    pub command: CommandName,
    pub ack_wait: Option<Duration>,
    pub observer: Option<Observer>,
}

/// Priorities and shares decide only the order of handing in. A job's tests are told of when it has ended, and
/// one that is cancelled stays in the queue, so that the same command can pick its result up.
pub struct Client {
    sender: Arc<Sender>,
    /// Apart, so that jobs which wait for a worker keep no others from being sent.
    sending: Arc<Scheduler>,
    collecting: Arc<Scheduler>,
    problems: ProblemCache<PackedProblem>,
    observer: Observer,
}

impl Client {
    pub fn new(connection: Connection, settings: ClientSettings) -> Result<Self, Diagnostic> {
        let ClientSettings { loader, language_changes, command, ack_wait, observer } = settings;
        let scheduler = || {
            Scheduler::new(THREADS)
                .map_err(|error| Diagnostic::error(format!("cannot start its threads: {error}")))
        };
        let tags = Tags::new(&loader.languages, language_changes);
        let (open_lanes, has_had_je) = Default::default();
        let sender = Sender { connection, loader, command, tags, ack_wait, open_lanes, has_had_je };
        Ok(Self {
            sender: Arc::new(sender),
            sending: scheduler()?,
            collecting: scheduler()?,
            problems: ProblemCache::default(),
            observer: observer.unwrap_or_else(|| Arc::new(|_| {})),
        })
    }

    /// Every result has been delivered, so the same command will grade afresh.
    pub fn finish(self) {
        if let Err(error) = self.sender.command.finish() {
            let message = format!(
                "the cache cannot be written, so this command will keep these results: {error}"
            );
            (self.sender.connection.warn)(Diagnostic::warning(message));
        }
    }
}

impl JudgeService for Client {
    type Problem = PackedProblem;

    fn prepare(
        &self,
        request: &ProblemRequest,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<PackedProblem>, PrepareError> {
        let Sender { loader, connection, .. } = &*self.sender;
        let read = |warnings: &mut _| {
            let mut problem = loader.load(request, warnings)?;
            request.make_gradable(&mut problem)?;
            pack(problem, request, loader)
        };
        let host = (&*loader.cache, &connection.cancel);
        self.problems.get(request.key(), request, host, warnings, &read)
    }

    fn submit(
        &self,
        packed: &Arc<PackedProblem>,
        submission: Submission,
        options: SubmitOptions,
    ) -> Handle {
        let cancel = self.sender.connection.cancel.child();
        let [sending, collecting] = [&self.sending, &self.collecting]
            .map(|it| it.ticket(options.client, options.priority, cancel.clone()));
        let (handle, reporter) =
            Handle::new(collecting.clone(), &packed.problem.id, &packed.scheme, &submission);
        let (sender, packed, observer) =
            (self.sender.clone(), packed.clone(), self.observer.clone());
        observer(Progress::Planned(1));
        let out_of_turn = options.out_of_turn.then(|| sending.clone());
        sending.spawn(move || {
            let end = |reporter: Reporter, end| {
                observer(Progress::Advanced(1));
                reporter.end(end);
            };
            let sent = sender
                .pack(&packed, &submission)
                .map(|it| sender.send(&packed, &submission, it, options));
            let job = match sent {
                Ok(Ok(job)) => job,
                Ok(Err(error)) => return end(reporter, Err(error.into())),
                Err(error) => {
                    let refused = unbuilt(blank_result(&packed.problem), error, &packed.scheme);
                    return end(reporter, refused.map(Into::into).map_err(Into::into));
                }
            };
            reporter.tell(Event::Started);
            let (problem, reporter, listener) =
                (Arc::downgrade(&packed), Some(reporter).into(), None.into());
            let waiting =
                Arc::new(WaitingJob { sender, job, problem, observer, cancel, reporter, listener });
            let own = waiting.clone();
            collecting.spawn(move || own.collect());
            out_of_turn.into_iter().for_each(|ticket| waiting.collect_when_done(ticket));
        });
        handle
    }

    fn slots(&self) -> usize {
        THREADS
    }

    fn window(&self) -> usize {
        MOST_QUEUED
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.sender.connection.cancel.cancel();
        self.sending.wait_until_idle();
        self.collecting.wait_until_idle();
    }
}
