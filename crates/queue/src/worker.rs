//! Gives each job that it takes exactly one result.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_cache::MemoryCache;
use judge_engine::{
    Graded, Judge, JudgeService, ProblemCopy, Snapshot, StoredResults, Submission, SubmitOptions,
};
use judge_files::Key;
use judge_model::{Cancelled, Diagnostic, LanguageEntry, NamedPath, SubmissionResult, Verdict};
use parking_lot::{Mutex, RwLock};

use crate::archive::inside;
use crate::delivery::Delivery;
use crate::health::Health;
use crate::lanes::{Tags, describe_lane};
use crate::messages::{Order, Reply, decode, encode};
use crate::pause_detector::PauseDetector;
use crate::pulling::Puller;
use crate::unpacking::{self, Setback};
use crate::{Connection, QueueError};

/// A job that is handed out more often than this is JE.
const MOST_TRIES: i64 = 4;
/// From this try on a job has its worker to itself, so that one that kills workers takes no other with it.
const FIRST_TRY_ALONE: i64 = 3;
/// Of a message's size, what is left for its headers.
const HEADER_ROOM: usize = 1024;

pub struct Worker<'a> {
    connection: &'a Connection,
    judge: &'a Judge,
    health: Arc<Health>,
    pauses: PauseDetector,
    snapshots: MemoryCache<Arc<Snapshot>>,
    name: &'a str,
    /// It reuses no stored result.
    fresh: bool,
}

impl<'a> Worker<'a> {
    /// `language_changes` are those of its judge.toml.
    pub fn new(
        connection: &'a Connection,
        judge: &'a Judge,
        language_changes: &BTreeMap<String, LanguageEntry>,
        name: &'a str,
        fresh: bool,
    ) -> Self {
        let health = Arc::new(Health::new(Tags::new(&judge.builder().languages, language_changes)));
        let snapshots = MemoryCache::new(|snapshot: &Arc<Snapshot>| snapshot.bounded_share());
        let pauses = PauseDetector::start(connection);
        Self { connection, judge, health, pauses, snapshots, name, fresh }
    }

    /// Until it is interrupted, or is asked to finish and has done so.
    pub fn serve(&self, log: &(dyn Fn(&SubmissionResult) + Sync)) -> Result<(), QueueError> {
        let puller = Mutex::new(Puller::open(self.connection, self.judge, &self.health)?);
        let at_work = RwLock::new(());
        let slot = || {
            loop {
                let mut puller = puller.lock();
                if self.connection.is_closed() || self.connection.finish.is_cancelled() {
                    break;
                }
                let Some(delivery) = puller.next() else { continue };
                if delivery.count >= FIRST_TRY_ALONE {
                    let _alone = at_work.write();
                    self.handle(delivery, log);
                } else {
                    let _with_others = at_work.read();
                    drop(puller);
                    self.handle(delivery, log);
                }
            }
        };
        std::thread::scope(|scope| (0..self.judge.slots()).for_each(|_| drop(scope.spawn(slot))));
        // The last acknowledgements are still on their way.
        self.connection.attempt(self.connection.client.flush());
        if self.connection.is_closed() { Err(QueueError::Cancelled) } else { Ok(()) }
    }

    fn handle(&self, delivery: Delivery, log: &dyn Fn(&SubmissionResult)) {
        let settled = self.result_for(&delivery).and_then(|graded| {
            graded.map_or(Ok(()), |graded| self.settle(&delivery.job, graded, log))
        });
        let cause = match settled {
            Ok(()) => return delivery.finish(self.connection),
            Err(QueueError::Cancelled) => "the worker is stopping".to_owned(),
            Err(QueueError::Failed(cause)) => cause,
        };
        self.health.note_failure(&cause);
        let message = format!("a job goes back to the queue: {cause}");
        (self.connection.warn)(Diagnostic::warning(message));
        delivery.hand_back(self.connection);
    }

    /// `None` if the job has one already.
    fn result_for(&self, delivery: &Delivery) -> Result<Option<Graded>, QueueError> {
        if self.connection.stored_reply(&delivery.job)?.is_some() {
            return Ok(None);
        }
        let order = decode::<Order>(delivery.order());
        let cause = match &order {
            Err(cause) => cause.to_string(),
            Ok(_) if delivery.count > MOST_TRIES => format!(
                "{MOST_TRIES} tries gave no result: each time, the worker died or fell silent with this job"
            ),
            Ok(order) => match self.trusted_result(order, &delivery.lane) {
                Ok(graded) => return Ok(Some(graded)),
                Err(Setback::Lasting(cause)) => cause,
                Err(Setback::Passing(QueueError::Failed(cause)))
                    if delivery.count == MOST_TRIES =>
                {
                    cause
                }
                Err(Setback::Passing(error)) => return Err(error),
            },
        };
        let (problem, label) =
            order.map(|order| (order.problem.id.clone(), order.label)).unwrap_or_default();
        Ok(Some(SubmissionResult::judge_error(&problem, &label, None, cause).into()))
    }

    /// Neither a clock that ran on through a pause nor a fault of this host may decide a job.
    fn trusted_result(&self, order: &Order, lane: &str) -> Result<Graded, Setback> {
        let before = self.pauses.count();

        let graded = self.grade(order, lane)?;
        let result = &graded.result;
        let mut verdicts = result.tests.iter().map(|test| test.verdict).chain([result.verdict]);
        let may_be_timed_out =
            verdicts.any(|it| matches!(it, Verdict::Tle | Verdict::Ce | Verdict::Je));
        if may_be_timed_out && self.pauses.count() != before {
            return Err(QueueError::Failed("the worker was paused while it ran".into()).into());
        }
        if result.verdict == Verdict::Je {
            self.health.examine(lane, self.judge, &self.connection.warn)?;
        }
        Ok(graded)
    }

    fn grade(&self, order: &Order, lane: &str) -> Result<Graded, Setback> {
        let (connection, loader) = (self.connection, self.judge.loader());
        let key = Key::new("problem").with(encode(&order.problem)).finish();
        let read = || unpacking::snapshot(connection, self.judge, &order.problem);
        let snapshot =
            self.snapshots.get(key, &connection.cancel, |known| known.is_whole(), read)?;
        let problem = &snapshot.problem;
        for (role, file) in problem.programs_for(problem.tests.iter()) {
            // Where the client lacks PyPy and this host has it, a reference is only the faster for it.
            let is_own_choice = |name: &&str| problem.building.prefers_pypy && *name == "pypy";
            let sources = snapshot.sources(role, file).ok();
            let language = sources.as_ref().map(|it| it.language());
            self.require_within(lane, language.filter(|name| !is_own_choice(name)))?;
        }
        let folder = unpacking::fetch(connection, &loader.cache, &order.archive)?;
        let place =
            NamedPath { path: inside(folder.path(), &order.path)?, name: (&order.label).into() };
        let mut submission =
            Submission { language: order.language.clone(), ..Submission::at(place.clone()) };
        if order.is_listed || order.entry.is_some() {
            submission.source = unpacking::listed_files(&place.path, order.entry.as_deref())?;
        }
        let stored_results = StoredResults::unless_fresh(self.fresh || order.problem.fresh);
        let options =
            SubmitOptions { effort: order.effort, stored_results, ..SubmitOptions::default() };
        let problem = self.judge.prepare_snapshot(snapshot)?;
        let graded =
            self.judge.submit(&problem, submission, options).wait().map_err(|_| Cancelled)?;
        self.require_within(lane, graded.result.language.as_deref())?;
        Ok(graded)
    }

    /// This worker's judge.toml may give an extension to another language than the client's does.
    fn require_within(&self, lane: &str, language: Option<&str>) -> Result<(), Setback> {
        let Some(name) = language.filter(|name| !self.health.tags.covers(lane, name)) else {
            return Ok(());
        };
        let needed = describe_lane(lane);
        Err(Setback::Lasting(format!(
            "the job needs {needed}, but this worker's judge.toml makes {name} of one of its programs"
        )))
    }

    fn settle(
        &self,
        job: &str,
        mut graded: Graded,
        log: &dyn Fn(&SubmissionResult),
    ) -> Result<(), QueueError> {
        let (connection, sandbox) = (self.connection, &self.judge.builder().sandbox);
        graded.result.worker = Some(self.name.to_owned());
        graded.host = Some((sandbox.isolation(), sandbox.accounting()));
        let mut reply = encode(&Reply::Outcome(&graded));
        if reply.len() + HEADER_ROOM > connection.client.max_payload() {
            reply = encode(&Reply::<()>::Blob(connection.upload(&reply.into())?));
        }
        connection
            .persist("store a result", async || connection.streams.settle(job, &reply).await)?;
        if graded.result.verdict != Verdict::Je {
            self.health.note_success();
        }
        log(&graded.result);
        Ok(())
    }
}
