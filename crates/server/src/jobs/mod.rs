//! A job from its arrival until it expires, whichever API it came by.
//!
//! One that is answered with a token is stored first, and then has a task of its own. One that is waited for
//! lives in its request, and is stored with its result, since nobody knows its token before then.

mod grading;
mod room;
mod signals;
mod turns;

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot, watch};

pub use self::grading::{Backend, Concluded, Grader, Job, Progress, Request, SMALL};
use self::room::{Reservation, Room};
pub use self::signals::Signals;
use self::turns::{Turn, Turns};
use crate::limits;
use crate::metrics::Metrics;
use crate::refusal::Refusal;
use crate::store::jobs::{self as table, NewJob, Record};
use crate::store::{Store, StoreError, Survives};
use crate::token::Token;
use crate::work::Api;

/// Before the store is tried again.
const PAUSE: Duration = Duration::from_secs(1);
const LONGEST_BETWEEN_SWEEPS: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Sender {
    pub client: u64,
    pub connection: u64,
}

/// A request that its API has found in order.
pub struct Order {
    pub request: Bytes,
    pub callback: Option<String>,
}

pub struct Jobs {
    pub grader: Arc<Grader>,
    pub store: Arc<Store>,
    pub metrics: Arc<Metrics>,
    /// A job with a callback has finished.
    pub callback_is_due: Notify,
    turns: Arc<Turns>,
    room: Arc<Room>,
    /// The stored jobs that are unfinished. One leaves only after its end is in the store.
    live: Mutex<HashMap<Token, Live>>,
    /// Has a receiver for each task.
    tasks: watch::Sender<()>,
}

#[derive(Clone)]
struct Live {
    progress: watch::Receiver<Progress>,
    cancel: Arc<Notify>,
    /// It never changes, and closes when the job's task has ended.
    task: watch::Receiver<()>,
}

/// A stored job as it is now.
pub struct Found {
    pub record: Record,
    pub has_started: bool,
}

impl Jobs {
    pub fn new(
        grader: Arc<Grader>,
        store: Arc<Store>,
        metrics: Arc<Metrics>,
        window: usize,
    ) -> Arc<Self> {
        let (turns, room) = (Turns::new(window), Room::new(grader.rules.limits.queue));
        let (callback_is_due, live, tasks) = Default::default();
        Arc::new(Self { grader, store, metrics, callback_is_due, turns, room, live, tasks })
    }

    /// Those that wait for their turn, and those that the judge has.
    pub fn counts(&self) -> (usize, usize) {
        let out = self.turns.out();
        (self.room.jobs().saturating_sub(out), out)
    }

    /// Takes up the jobs that an earlier server left. Says how many there were.
    pub async fn resume(self: &Arc<Self>, apis: &[&'static Api]) -> Result<usize, StoreError> {
        let unfinished = self.store.read(table::unfinished).await?;
        let count = unfinished.len();
        for table::Unfinished { token, api, client, received_at, callback, request_bytes } in
            unfinished
        {
            if let Some(api) = apis.iter().find(|it| it.name == api) {
                let job = NewJob { token, api: api.name, client, received_at, callback };
                self.spawn(api, job, u64::MAX, self.room.restore(client, request_bytes));
            }
        }
        Ok(count)
    }

    /// Stores all of them or none.
    pub async fn accept(
        self: &Arc<Self>,
        api: &'static Api,
        sender: Sender,
        orders: Vec<Order>,
    ) -> Result<Vec<Token>, Refusal> {
        let mut reservations = Vec::new();
        let mut jobs = Vec::new();
        for Order { request, callback } in orders {
            reservations.push(self.room.reserve(sender.client, request.len() as u64)?);
            jobs.push((new_job(api, sender, callback), request));
        }
        let own = self.clone();
        // In a task, or a client that hung up would leave its jobs stored and never started.
        let accepted = tokio::spawn(async move {
            let stored = own.store.write(Survives::PowerCut, move |connection| {
                let insert = |(job, request)| {
                    table::insert(connection, &job, Some(&request), None).map(|()| job)
                };
                jobs.into_iter().map(insert).collect::<Result<Vec<_>, _>>()
            });
            let start = |(job, reservation): (NewJob, _)| {
                let token = job.token.clone();
                own.spawn(api, job, sender.connection, reservation);
                token
            };
            Ok(stored.await?.into_iter().zip(reservations).map(start).collect())
        });
        accepted.await.unwrap_or_else(|_| Err(Refusal::own_fault()))
    }

    /// Judges it while the caller waits, and stores nothing. Dropping this cancels the job.
    pub async fn run(
        &self,
        api: &'static Api,
        sender: Sender,
        request: Bytes,
    ) -> Result<Vec<u8>, Refusal> {
        self.run_as(api, &new_job(api, sender, None), sender, request).await
    }

    /// As [`Self::run`], and the finished job can be found by its token.
    pub async fn run_and_store(
        &self,
        api: &'static Api,
        sender: Sender,
        order: Order,
    ) -> Result<Record, Refusal> {
        if self.store.is_failing() {
            return Err(Refusal::unavailable("the store cannot be written"));
        }
        let job = new_job(api, sender, order.callback);
        let result = self.run_as(api, &job, sender, order.request.clone()).await?;
        let (request, has_callback) =
            (api.keeps_requests.then_some(order.request), job.callback.is_some());
        let stored = self.store.write(Survives::Kill, move |connection| {
            let now = Timestamp::now();
            table::insert(connection, &job, request.as_ref(), Some((now, &result)))?;
            let (NewJob { token, received_at, .. }, request) = (job, request.map(Vec::from));
            Ok(Record { token, received_at, finished_at: Some(now), result: Some(result), request })
        });
        let record = stored.await?;
        has_callback.then(|| self.callback_is_due.notify_one());
        Ok(record)
    }

    pub async fn find(
        &self,
        api: &'static Api,
        token: Token,
        with_request: bool,
    ) -> Result<Option<Found>, StoreError> {
        // Before the store is read, so that no job seems to go back from running to queued.
        let has_started = self.progress(&token).is_some_and(|it| it.borrow().has_started);
        let record =
            self.store.read(move |it| table::find(it, api.name, &token, with_request)).await?;
        Ok(record.map(|record| Found { record, has_started }))
    }

    /// `None` once the job has ended.
    pub fn progress(&self, token: &Token) -> Option<watch::Receiver<Progress>> {
        self.live.lock().get(token).map(|it| it.progress.clone())
    }

    /// Returns when the job's end is in the store, or the server has left it for the next.
    pub async fn ended(&self, token: &Token) {
        let task = self.live.lock().get(token).map(|it| it.task.clone());
        if let Some(mut task) = task {
            let _ = task.changed().await;
        }
    }

    /// One that has its result keeps it.
    pub async fn cancel(&self, token: &Token) {
        self.live.lock().get(token).inspect(|it| it.cancel.notify_one());
        self.ended(token).await;
    }

    /// The server does not stop while this is held.
    pub fn hold(&self) -> watch::Receiver<()> {
        self.tasks.subscribe()
    }

    pub async fn all_ended(&self) {
        self.tasks.closed().await;
    }

    /// Removes the jobs that have expired, for ever.
    pub async fn sweep(self: Arc<Self>) {
        let keep = self.grader.rules.limits.keep;
        loop {
            let before = Timestamp::now().checked_sub(keep).unwrap_or_default();
            let expire = move |connection: &_| table::expire(connection, before, limits::STORE);
            let expired = self.store.write(Survives::Kill, expire).await;
            if !expired.is_ok_and(|count| count == table::EXPIRED_AT_ONCE as usize) {
                tokio::time::sleep(keep.min(LONGEST_BETWEEN_SWEEPS)).await;
            }
        }
    }

    async fn run_as(
        &self,
        api: &'static Api,
        job: &NewJob,
        sender: Sender,
        request: Bytes,
    ) -> Result<Vec<u8>, Refusal> {
        let _reservation = self.room.reserve(sender.client, request.len() as u64)?;
        // Someone is waiting, so it does not queue behind what the same client has left to be done.
        let client = !sender.client;
        let turn = self.turn(self.turns.wait(client, sender.connection)).await;
        let mut turn = Some(turn.ok_or_else(Refusal::stopping)?);
        let graded = self.grader.grade(Job::new((api, request), job.token.label(), client));
        let graded = self.holding(&mut turn, graded).await;
        let Concluded { verdict, result } = graded.ok_or_else(Refusal::stopping)?;
        self.note_end(job, verdict.code());
        Ok(result)
    }

    fn spawn(
        self: &Arc<Self>,
        api: &'static Api,
        job: NewJob,
        connection: u64,
        reservation: Reservation,
    ) {
        let ((progress, watched), (alive, task)) =
            (watch::channel(Progress::default()), watch::channel(()));
        let cancel = Arc::new(Notify::new());
        self.live
            .lock()
            .insert(job.token.clone(), Live { progress: watched, cancel: cancel.clone(), task });
        let (own, place, counted) =
            (self.clone(), self.turns.wait(job.client, connection), self.hold());
        tokio::spawn(async move {
            let mut turn = None;
            let judged = async {
                turn = Some(own.turn(place).await?);
                // Boxed, since thousands of these tasks only wait.
                Box::pin(own.holding(&mut turn, own.grade_stored(api, &job, progress))).await
            };
            let end = tokio::select! {
                concluded = judged => concluded.map(Some),
                () = cancel.notified() => Some(None),
            };
            if let Some(concluded) = end {
                // It keeps its turn meanwhile, so that results do not pile up while the store fails.
                Box::pin(own.store_end(api, &job, concluded)).await;
            }
            own.live.lock().remove(&job.token);
            drop((turn, reservation, alive, counted));
        });
    }

    /// `None` if the server stops first.
    async fn turn(&self, place: oneshot::Receiver<Turn>) -> Option<Turn> {
        let mut stopping = self.grader.stopping.clone();
        tokio::select! {
            biased;
            _ = stopping.wait_for(|it| *it) => None,
            turn = place => turn.ok(),
        }
    }

    /// A job that workers leave waiting, as when none has its language, makes way for its client's others.
    async fn holding<T>(&self, turn: &mut Option<Turn>, grading: impl Future<Output = T>) -> T {
        let mut grading = pin!(grading);
        if self.grader.backend.local().is_none() {
            match tokio::time::timeout(self.grader.rules.limits.patience, &mut grading).await {
                Ok(graded) => return graded,
                Err(_) => *turn = None,
            }
        }
        grading.await
    }

    async fn grade_stored(
        &self,
        api: &'static Api,
        job: &NewJob,
        progress: watch::Sender<Progress>,
    ) -> Option<Concluded> {
        let found = self.persist(|| self.find(api, job.token.clone(), true)).await??;
        let request = (api, Bytes::from(found.record.request.unwrap_or_default()));
        let plain = Job::new(request, job.token.label(), job.client);
        self.grader.grade(Job { progress, is_watched: api.streams_tests, ..plain }).await
    }

    /// `None` is a cancellation.
    async fn store_end(&self, api: &'static Api, job: &NewJob, concluded: Option<Concluded>) {
        let (verdict, result) =
            concluded.map(|it| (it.verdict.code(), Bytes::from(it.result))).unzip();
        let write = || {
            let (token, result) = (job.token.clone(), result.clone());
            self.store.write(Survives::Kill, move |it| {
                table::finish(it, &token, result.as_deref(), api.keeps_requests)
            })
        };
        if self.persist(write).await.is_some() {
            self.note_end(job, verdict.unwrap_or("cancelled"));
            job.callback.as_ref().inspect(|_| self.callback_is_due.notify_one());
        }
    }

    /// Tries until the store works again, or the server stops.
    pub async fn persist<T, F: Future<Output = Result<T, StoreError>>>(
        &self,
        attempt: impl Fn() -> F,
    ) -> Option<T> {
        loop {
            match attempt().await {
                Ok(value) => return Some(value),
                Err(_) if self.grader.signals.say_stop() => return None,
                Err(_) => tokio::time::sleep(PAUSE).await,
            }
        }
    }

    fn note_end(&self, job: &NewJob, verdict: &'static str) {
        let took = Duration::try_from(Timestamp::now().duration_since(job.received_at))
            .unwrap_or_default();
        self.metrics.job_ended(job.api, verdict, took);
        tracing::info!(
            job = job.token.label(),
            api = job.api,
            verdict,
            ms = took.as_millis() as u64,
            "finished"
        );
    }
}

fn new_job(api: &Api, sender: Sender, callback: Option<String>) -> NewJob {
    NewJob {
        token: Token::random(),
        api: api.name,
        client: sender.client,
        received_at: Timestamp::now(),
        callback,
    }
}
