//! Has every submission judged, and judged again when that is due. What is due is read off the view, so a restart needs no other path.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use judge_build::Source;
use judge_engine::{Effort, Priority, ProblemRequest};
use judge_model::{SubmissionResult, Verdict};
use judge_server::{
    Concluded, Job, Refusal, Request, Rules, StoreError, Survives, Work, random_hex, to_json,
};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::hand_in::Program;
use crate::records::tables::{self, STANDING};
use crate::records::{Outcome, Submission, Update};
use crate::setup::Entry;
use crate::site::{Site, blocking};
use crate::view::{Audience, View};

/// With no sign of a mend, one judge error of each problem is tried again this often.
const BETWEEN_PROBES: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_secs(1);

pub struct Judging {
    /// How many submissions are judged at once. Few, so that they end in about the order in which they came.
    most: usize,
    trials: Semaphore,
    /// Each submission's id, with that of its rejudging.
    running: Mutex<HashSet<(i64, i64)>>,
    /// When staff last asked for the judge errors to be tried again.
    asked_at: Mutex<Instant>,
}

/// A program for a problem, as the server's judge takes it.
struct Order {
    /// `None` if the workspace lacks it.
    problem: Option<ProblemRequest>,
    program: Program,
    effort: Effort,
}

#[derive(Clone)]
struct Task {
    round: String,
    entry: Arc<Entry>,
    submission: Arc<Submission>,
    rejudging: i64,
}

/// When each judge error was last tried, and when a try last succeeded for each problem.
#[derive(Default)]
struct Retries {
    tried_at: HashMap<i64, Instant>,
    mended_at: HashMap<String, Instant>,
}

impl Judging {
    pub fn new(window: usize) -> Self {
        let (most, running) = (window.div_ceil(2), Mutex::default());
        Self { most, trials: Semaphore::new(most), running, asked_at: Mutex::new(Instant::now()) }
    }

    pub fn is_running(&self, id: i64) -> bool {
        self.running.lock().contains(&(id, STANDING))
    }

    pub fn retry_now(&self) {
        *self.asked_at.lock() = Instant::now();
    }
}

/// Until the server stops, and what was running has ended.
pub async fn dispatch(site: Arc<Site>) {
    let (mut views, mut stopping) = (site.views.subscribe(), site.grader.stopping.clone());
    let (mut tasks, mut running, mut retries) =
        (JoinSet::new(), HashMap::new(), Retries::default());
    while !*stopping.borrow_and_update() {
        let view = views.borrow_and_update().clone();
        for task in due(&site.judging, &view, &Vec::from_iter(running.values()), &retries) {
            site.judging.running.lock().insert(task.key());
            if task.rejudging == STANDING {
                retries.tried_at.insert(task.submission.id, Instant::now());
            }
            running.insert(tasks.spawn(judge(site.clone(), task.clone())).id(), task);
        }
        let (id, verdict) = tokio::select! {
            Some(ended) = tasks.join_next_with_id() => ended.unwrap_or_else(|error| (error.id(), None)),
            _ = views.changed() => continue,
            _ = stopping.changed() => continue,
            () = tokio::time::sleep(PAUSE) => continue,
        };
        let Some(task) = running.remove(&id) else { continue };
        site.judging.running.lock().remove(&task.key());
        if task.rejudging == STANDING && verdict.is_some_and(|it| it != Verdict::Je) {
            retries.tried_at.remove(&task.submission.id);
            if task.submission.has_judge_error() {
                retries.mended_at.insert(task.entry.id.clone(), Instant::now());
            }
        }
    }
    while tasks.join_next().await.is_some() {}
}

/// What is to start now.
fn due(judging: &Judging, view: &View, running: &[&Task], retries: &Retries) -> Vec<Task> {
    let (mut new, mut failed, mut rejudged) = (Vec::new(), Vec::new(), Vec::new());
    for round in &view.rounds {
        let task = |submission: &Arc<Submission>, rejudging| {
            let (entry, _) = round.setup.problem(&submission.problem)?;
            Some(Task {
                round: round.setup.key.clone(),
                entry: entry.clone(),
                submission: submission.clone(),
                rejudging,
            })
        };
        for submission in round.records.submissions.values().filter(|it| it.settled().is_none()) {
            if submission.outcome.is_some() { &mut failed } else { &mut new }
                .extend(task(submission, STANDING));
        }
        if let Some(rejudging) = &round.records.rejudging {
            let waiting = rejudging.outcomes.iter().filter(|(_, outcome)| outcome.is_none());
            let waiting = waiting
                .filter_map(|(id, _)| task(round.records.submissions.get(id)?, rejudging.id));
            rejudged.extend(waiting.take(judging.most));
        }
    }
    new.sort_by_key(|it| it.submission.id);
    let again = retries.due(failed, *judging.asked_at.lock()).into_iter().chain(rejudged);

    let mut taken = HashSet::<_>::from_iter(running.iter().map(|it| it.key()));
    let is_first = |it: &&&Task| it.rejudging == STANDING && it.submission.outcome.is_none();
    let mut busy =
        HashSet::<_>::from_iter(running.iter().filter(is_first).map(|it| &it.submission.person));
    let (firsts, mut started) = (running.iter().filter(is_first).count(), Vec::new());
    // One of each person's first, so that nobody waits behind another's many.
    let turns = new.iter().filter(|it| busy.insert(&it.submission.person));
    started.extend(
        turns
            .filter(|it| taken.insert(it.key()))
            .take(judging.most.saturating_sub(firsts))
            .cloned(),
    );
    let spare = judging.most.div_ceil(2).saturating_sub(firsts + started.len());
    started.extend(new.iter().filter(|it| taken.insert(it.key())).take(spare).cloned());
    let room = judging.most.div_ceil(2).saturating_sub(running.len() - firsts);
    started.extend(again.filter(|it| taken.insert(it.key())).take(room));
    started
}

impl Retries {
    fn due(&self, mut failed: Vec<Task>, asked_at: Instant) -> Vec<Task> {
        let tried_at = |it: &Task| self.tried_at.get(&it.submission.id).copied();
        failed.sort_by_key(tried_at);
        // In that order, the last of a problem's is its latest try, and the first has waited longest.
        let mut latest =
            HashMap::<_, _>::from_iter(failed.iter().map(|it| (it.entry.id.clone(), tried_at(it))));
        failed.retain(|it| {
            let is_probe = latest
                .remove(&it.entry.id)
                .flatten()
                .is_some_and(|at| at.elapsed() > BETWEEN_PROBES);
            let hope = self
                .mended_at
                .get(&it.entry.id)
                .copied()
                .max(Some(asked_at.max(it.entry.changed_at)));
            is_probe || tried_at(it) < hope
        });
        failed
    }
}

impl Task {
    fn key(&self) -> (i64, i64) {
        (self.submission.id, self.rejudging)
    }
}

/// `None` if the server stops first.
async fn judge(
    site: Arc<Site>,
    Task { round, entry, submission, rejudging }: Task,
) -> Option<Verdict> {
    let id = submission.id;
    let files = persist(&site, || site.store.read(move |it| tables::files(it, id))).await?;
    let program = Program { language: submission.language.clone(), files };
    let order = Order { problem: entry.request.clone(), program, effort: Effort::Decisive };
    let mut job = order.job(&submission.person);
    if rejudging != STANDING {
        (job.priority, job.is_fresh) = (Priority::Low, true);
    }
    let Concluded { verdict, result } = site.grader.grade(job).await?;
    let audience = if rejudging == STANDING {
        Audience::Person(submission.person.clone())
    } else {
        Audience::Staff
    };
    let result = Arc::new(result);
    let store = || {
        let (result, version) = (result.clone(), entry.version().to_owned());
        site.views.change(Survives::Kill, &round, audience.clone(), move |connection, _| {
            let outcome = Outcome::of(&parsed(&result), version);
            let update = match tables::set_result(connection, id, rejudging, &outcome, &result)? {
                false => Update::Nothing,
                true if rejudging == STANDING => {
                    Update::Submission(tables::submission(connection, id)?)
                }
                true => Update::Rejudged(id, outcome),
            };
            Ok(((), update))
        })
    };
    persist(&site, store).await?;
    let took = Duration::try_from(Timestamp::now().duration_since(submission.received_at))
        .unwrap_or_default();
    if rejudging == STANDING && (submission.outcome.is_none() || verdict != Verdict::Je) {
        site.metrics.job_ended("site", verdict.code(), took);
    }
    tracing::info!(
        submission = id,
        verdict = verdict.code(),
        is_rejudged = rejudging != STANDING,
        "judged"
    );
    Some(verdict)
}

/// Tries until the store works again, or the server stops.
async fn persist<T, F: Future<Output = Result<T, StoreError>>>(
    site: &Site,
    attempt: impl Fn() -> F,
) -> Option<T> {
    loop {
        match attempt().await {
            Ok(value) => return Some(value),
            Err(_) if *site.grader.stopping.borrow() => return None,
            Err(_) => tokio::time::sleep(PAUSE).await,
        }
    }
}

impl Site {
    /// Runs it while the caller waits, and stores nothing.
    pub async fn try_out(
        &self,
        person: &str,
        problem: ProblemRequest,
        program: Program,
    ) -> Result<SubmissionResult, Refusal> {
        let _turn = self.judging.trials.acquire().await;
        let job = Order { problem: Some(problem), program, effort: Effort::AllTests }.job(person);
        let graded =
            self.grader.grade(Job { is_fresh: true, ..job }).await.ok_or_else(Refusal::stopping)?;
        blocking(move || parsed(&graded.result)).await
    }
}

fn parsed(result: &[u8]) -> SubmissionResult {
    serde_json::from_slice(result)
        .unwrap_or_else(|error| SubmissionResult::judge_error("", "", None, error.to_string()))
}

impl Order {
    fn job(self, person: &str) -> Job {
        let mut client = DefaultHasher::new();
        ("site", person).hash(&mut client);
        Job::new(self, &random_hex::<9>(), client.finish())
    }
}

impl Request for Order {
    fn is_small(&self) -> bool {
        false
    }

    fn work(&self, _: &Rules) -> Result<Work, String> {
        let Program { language, files } = self.program.clone();
        let source = Source::Files(
            files.into_iter().map(|(name, contents)| (name.into(), contents.into())).collect(),
        );
        Ok(Work {
            problem: self.problem.clone().ok_or("the workspace has no such problem")?,
            submission: judge_engine::Submission {
                source,
                label: String::new(),
                contestant: None,
                language,
            },
            effort: self.effort,
            conclude: Box::new(|result| to_json(&result)),
        })
    }

    fn failure(&self, result: SubmissionResult) -> Vec<u8> {
        to_json(&result)
    }
}
