//! The SQLite database. One thread has it, and commits together the writes that have come meanwhile.

pub(crate) mod jobs;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use judge_model::Diagnostic;
use rusqlite::{Connection, TransactionBehavior};
use tokio::sync::oneshot;

use crate::refusal::Refusal;

/// A store's `user_version` is how many of these it has had. One that was released is never changed.
const MIGRATIONS: [&str; 2] = [include_str!("1-jobs.sql"), include_str!("2-site.sql")];
const MOST_IN_ONE_COMMIT: usize = 256;

#[derive(Clone, Debug, thiserror::Error)]
#[error("the store has failed: {0}")]
pub struct StoreError(String);

/// What a write survives once it is acknowledged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Survives {
    Kill,
    PowerCut,
}

/// Told how the commit went.
type Reply = Box<dyn FnOnce(Result<(), StoreError>)>;
type Change = Box<dyn FnOnce(Result<&Connection, StoreError>) -> (bool, Reply) + Send>;

enum Order {
    Read(Box<dyn FnOnce(&Connection) + Send>),
    Write(Survives, Change),
}

pub struct Store {
    /// Both are taken when it is dropped.
    orders: Option<mpsc::Sender<Order>>,
    thread: Option<JoinHandle<()>>,
    is_failing: Arc<AtomicBool>,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let connection = connect(path)?;
        let ((orders, received), is_failing) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let flag = is_failing.clone();
        let thread =
            std::thread::Builder::new().spawn(move || serve(&connection, &received, &flag));
        let thread = thread
            .map_err(|error| Diagnostic::error(format!("cannot start its threads: {error}")))?;
        Ok(Self { orders: Some(orders), thread: Some(thread), is_failing })
    }

    /// The last commit did not succeed.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Ordering::Relaxed)
    }

    /// It sees only what has been committed.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, replied) = oneshot::channel();
        let read =
            move |connection: &Connection| _ = reply.send(read(connection).map_err(Into::into));
        self.order(Order::Read(Box::new(read)), replied).await
    }

    /// All of it or none.
    pub async fn write<T: Send + 'static>(
        &self,
        survives: Survives,
        write: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.write_then(survives, write, |value| value).await
    }

    /// `then` is called once it is committed, in the order of the writes, and even if nobody waits any more.
    pub async fn write_then<T: 'static, U: Send + 'static>(
        &self,
        survives: Survives,
        write: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
        then: impl FnOnce(T) -> U + Send + 'static,
    ) -> Result<U, StoreError> {
        let (reply, replied) = oneshot::channel();
        let change: Change = Box::new(move |connection| {
            let written = connection.and_then(|it| Ok(write(it)?));
            let is_written = written.is_ok();
            let tell = move |committed: Result<(), StoreError>| {
                let _ = reply.send(written.and_then(|value| committed.map(|()| then(value))));
            };
            (is_written, Box::new(tell))
        });
        self.order(Order::Write(survives, change), replied).await
    }

    async fn order<T>(
        &self,
        order: Order,
        replied: oneshot::Receiver<Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        self.orders.as_ref().inspect(|orders| _ = orders.send(order));
        let done = replied.await.unwrap_or_else(|_| Err(StoreError("its thread has ended".into())));
        done.inspect_err(|error| tracing::error!(cause = error.0, "the store has failed"))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.orders = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// Up to date. Other processes may have the store open too.
pub fn connect(path: &Path) -> Result<Connection, Diagnostic> {
    let unusable = |cause: String| Diagnostic::error(cause).in_file(path);
    let broken = |error| unusable(format!("cannot be used as the store: {error}"));
    let mut connection = Connection::open(path).map_err(broken)?;
    match (version_of(&connection).map_err(broken)?, MIGRATIONS.len()) {
        (version, known) if version > known => Err(unusable(format!(
            "is from a newer judge: its version is {version}, and this one knows {known}"
        ))),
        _ => migrate(&mut connection, &MIGRATIONS).map(|()| connection).map_err(broken),
    }
}

fn version_of(connection: &Connection) -> rusqlite::Result<usize> {
    connection
        .query_row("PRAGMA user_version", [], |row| row.get::<_, u32>(0))
        .map(|it| it as usize)
}

fn migrate(connection: &mut Connection, migrations: &[&str]) -> rusqlite::Result<()> {
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216;
         PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY",
    )?;
    if version_of(connection)? == migrations.len() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (migration, version) in migrations.iter().zip(1..).skip(version_of(&transaction)?) {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    transaction.commit()
}

fn serve(connection: &Connection, orders: &mpsc::Receiver<Order>, is_failing: &AtomicBool) {
    // The setting that the connection has, since changing it costs more than a small write.
    let mut surviving = None;
    while let Ok(first) = orders.recv() {
        let (mut changes, mut needed) = (Vec::new(), Survives::Kill);
        for order in [first].into_iter().chain(orders.try_iter()).take(MOST_IN_ONE_COMMIT) {
            match order {
                Order::Read(read) => read(connection),
                Order::Write(survives, change) => {
                    needed = if survives == Survives::PowerCut { survives } else { needed };
                    changes.push(change);
                }
            }
        }
        if changes.is_empty() {
            continue;
        }
        // A commit that changes nothing would succeed on a full disk too.
        if is_failing.load(Ordering::Relaxed) {
            changes.push(Box::new(rewrite_version));
        }
        let mut state = Ok(());
        if surviving != Some(needed) {
            let level = if needed == Survives::PowerCut { "FULL" } else { "NORMAL" };
            state = connection.pragma_update(None, "synchronous", level).map_err(Into::into);
            surviving = state.is_ok().then_some(needed);
        }
        let (replies, committed) = commit(connection, state, changes);
        is_failing.store(committed.is_err(), Ordering::Relaxed);
        replies.into_iter().for_each(|reply| reply(committed.clone()));
    }
}

fn rewrite_version(connection: Result<&Connection, StoreError>) -> (bool, Reply) {
    let rewrite = |it: &Connection| it.pragma_update(None, "user_version", MIGRATIONS.len() as u32);
    (connection.is_ok_and(|it| rewrite(it).is_ok()), Box::new(drop))
}

/// A change that fails is undone by itself, unless SQLite has given up the whole transaction for it.
fn commit(
    connection: &Connection,
    state: Result<(), StoreError>,
    changes: Vec<Change>,
) -> (Vec<Reply>, Result<(), StoreError>) {
    let run = |sql| Ok(connection.prepare_cached(sql)?.execute([]).map(drop)?);
    let mut state = state.and_then(|()| run("BEGIN IMMEDIATE"));
    let mut replies = Vec::new();
    for change in changes {
        state = state.and_then(|()| run("SAVEPOINT change"));
        let (is_written, reply) = change(state.clone().map(|()| connection));
        replies.push(reply);
        if !is_written {
            state = state.and_then(|()| run("ROLLBACK TO change"));
        }
        state = state.and_then(|()| run("RELEASE change"));
    }
    state = state.and_then(|()| run("COMMIT"));
    if !connection.is_autocommit() {
        let _ = run("ROLLBACK");
    }
    (replies, state)
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        Self::unavailable(error)
    }
}

#[test]
fn a_change_that_fails_is_undone_whole_and_costs_no_other() {
    let connection = Connection::open_in_memory().unwrap();
    connection.execute_batch("CREATE TABLE numbers (it UNIQUE)").unwrap();
    let inserting = |numbers: [u8; 2]| -> Change {
        Box::new(move |connection| {
            let connection = connection.unwrap();
            let insert = |it| connection.execute("INSERT INTO numbers VALUES (?)", [it]).is_ok();
            (numbers.into_iter().all(insert), Box::new(drop))
        })
    };
    commit(&connection, Ok(()), [[1, 2], [3, 1], [4, 5]].map(inserting).into()).1.unwrap();
    let kept = connection.query_row("SELECT group_concat(it) FROM numbers", [], |row| row.get(0));
    assert_eq!(kept, Ok("1,2,4,5".to_owned()));
}

#[test]
fn a_store_of_the_first_version_keeps_its_jobs() {
    let mut connection = Connection::open_in_memory().unwrap();
    migrate(&mut connection, &MIGRATIONS[..1]).unwrap();
    connection
        .execute_batch(
            "INSERT INTO jobs (token, api, client, received_at) VALUES ('t', 'jobs', 0, 0)",
        )
        .unwrap();
    migrate(&mut connection, &MIGRATIONS).unwrap();
    let count = |table| {
        connection.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0))
    };
    assert_eq!([count("jobs"), count("submissions")], [Ok(1), Ok(0)]);
}
