//! Hands in jobs.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use judge_build::{BuildError, BuildRequest, Role, Source, gather};
use judge_engine::{Graded, Loader, Outputs, StoredResults, Submission, SubmitOptions};
use judge_files::{Blob, Key};
use judge_model::{Diagnostic, Verdict};
use parking_lot::Mutex;

use crate::lanes::Tags;
use crate::messages::{Order, ProblemOrder, Reply, decode, encode};
use crate::packing::{self, PackedProblem};
use crate::{CommandName, Connection, QueueError, archive};

/// Only the worker's log shows it.
const LONGEST_LABEL: usize = 200;

/// After this long a problem is looked for on the server again, and stored anew before it can expire.
const UPLOAD_HOLDS: Duration = Duration::from_secs(600);

pub struct Sender {
    pub connection: Connection,
    pub loader: Loader,
    pub command: CommandName,
    pub tags: Tags,
    pub ack_wait: Option<Duration>,
    pub open_lanes: Mutex<HashSet<String>>,
    /// From then on, a job may be the same as one that failed.
    pub has_had_je: AtomicBool,
}

pub struct QueuedJob {
    pub name: String,
    pub lane: String,
    /// Not encoded, so that the waiting jobs share their problem.
    pub order: Order,
}

/// A submission that is ready to be sent.
pub struct Outgoing {
    /// `None` for files of outputs, and for what is no program.
    language: Option<String>,
    archive: Blob,
    path: std::path::PathBuf,
}

impl Sender {
    /// Refuses what needs no worker to be refused.
    pub fn pack(
        &self,
        packed: &PackedProblem,
        Submission { source, language, .. }: &Submission,
    ) -> Result<Outgoing, BuildError> {
        let (language, rules) = (language.as_deref(), &packed.rules);
        let request = BuildRequest { source, role: Role::Submission, language, rules };
        let language = match packed.problem.task.is_output_only() {
            true => Outputs::open(source, &packed.problem.tests).map(|_| None)?,
            false => match gather(&request, &self.loader.languages) {
                // Only a worker knows what unit tests are worth, and so what a refusal is out of.
                Err(BuildError::Rejected { .. }) if packed.problem.is_unlisted() => None,
                sources => Some(sources?.language().to_owned()),
            },
        };
        let outgoing = packing::submission(source).and_then(|(contents, path)| {
            let archive = archive::pack(&contents, self.loader.cache.temporary_file()?)?;
            Ok(Outgoing { language, archive, path })
        });
        outgoing
            .map_err(|error| BuildError::Host(format!("the submission cannot be sent: {error}")))
    }

    pub fn send(
        &self,
        packed: &PackedProblem,
        submission: &Submission,
        outgoing: Outgoing,
        SubmitOptions { effort, stored_results, .. }: SubmitOptions,
    ) -> Result<QueuedJob, QueueError> {
        let (connection, Outgoing { language, archive, path }) = (&self.connection, outgoing);
        let mut uploaded = packed.uploaded.lock();
        if uploaded.is_none_or(|time| time.elapsed() > UPLOAD_HOLDS) {
            connection.upload(&packed.archive)?;
            *uploaded = Some(Instant::now());
        }
        drop(uploaded);
        // Whether Python means PyPy must not depend on the worker.
        let chosen = language.as_deref().filter(|name| {
            packed.problem.building.prefers_pypy && ["python", "pypy"].contains(name)
        });
        if chosen == Some("python") && submission.language.is_none() {
            (self.connection.warn)(Diagnostic::warning(
                "Kattis problems run Python under PyPy, but it is not installed here, \
                 so the workers use CPython too; install pypy3 here as well",
            ));
        }

        let order = Order {
            problem: match stored_results {
                StoredResults::Replaced => {
                    Arc::new(ProblemOrder { fresh: true, ..ProblemOrder::clone(&packed.order) })
                }
                _ => packed.order.clone(),
            },
            archive: connection.upload(&archive)?,
            path,
            is_listed: matches!(&submission.source, Source::Files(files) if files.len() > 1),
            entry: if let Source::Selection(it) = &submission.source {
                Some(it.entry.clone())
            } else {
                None
            },
            label: submission.label.chars().take(LONGEST_LABEL).collect(),
            language: submission.language.as_deref().or(chosen).map(str::to_owned),
            effort,
        };
        let lane = self.tags.lane(packed.languages.iter().chain(&language).map(String::as_str));
        let key = Key::new("job").with(&self.command.name).with(&submission.label);
        let (name, has_result) = self.name_job(key.with(&lane).with(encode(&order)))?;
        let job = QueuedJob { name, lane, order };
        if !has_result {
            let mut lanes = self.open_lanes.lock();
            if lanes.insert(job.lane.clone()) {
                self.open_lane(&job)?;
            }
            drop(lanes);
            self.enqueue(&job)?;
        }
        Ok(job)
    }

    /// Also says whether the job has a result already. A JE does not count,
    /// since its cause may be gone, and as no result is ever replaced the job then gets another name.
    fn name_job(&self, mut key: Key) -> Result<(String, bool), QueueError> {
        loop {
            let job = key.finish().to_string()[..32].to_owned();
            let may_exist = self.command.is_resumed || self.has_had_je.load(Ordering::Relaxed);
            let stored = if may_exist { self.connection.stored_reply(&job)? } else { None };
            let Some(reply) = stored else { return Ok((job, false)) };
            if self.read(&reply).is_ok_and(|graded| graded.result.verdict != Verdict::Je) {
                let message = "this command was cut short before; its results are picked up";
                if self.command.is_resumed {
                    (self.connection.warn)(Diagnostic::warning(message));
                }
                return Ok((job, true));
            }
            key = key.with("again");
        }
    }

    pub(crate) fn open_lane(&self, queued: &QueuedJob) -> Result<(), QueueError> {
        let open = async || self.connection.streams.open_lane(&queued.lane, self.ack_wait).await;
        self.connection.persist("make a consumer", open)
    }

    pub(crate) fn enqueue(&self, job: &QueuedJob) -> Result<(), QueueError> {
        let (streams, order) = (&self.connection.streams, encode(&job.order));
        let enqueue = async || streams.enqueue(&job.lane, &job.name, &order).await;
        self.connection.persist("queue a job", enqueue)
    }

    pub(crate) fn read(&self, reply: &[u8]) -> Result<Graded, QueueError> {
        let mut reply: Reply = decode(reply).map_err(failed)?;
        if let Reply::Blob(name) = &reply {
            let file = self.loader.cache.temporary_file()?;
            let blob = self.connection.download(name, file)?.map_err(failed)?;
            reply = decode(&blob.to_vec()?).map_err(failed)?;
        }
        match reply {
            Reply::Outcome(graded) => Ok(*graded),
            Reply::Blob(_) => Err(QueueError::Failed("the worker's reply holds no result".into())),
        }
    }
}

fn failed(cause: impl ToString) -> QueueError {
    QueueError::Failed(cause.to_string())
}
