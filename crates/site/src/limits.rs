//! How much one person may ask for.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use judge_model::ByteSize;
use judge_server::Refusal;
use parking_lot::Mutex;

/// Of a program's files together, and of an input of one's own.
pub const SOURCE: ByteSize = ByteSize(256 << 10);
/// Of what is handed in to an output-only problem, and of a platform's sheet.
pub const UPLOAD: ByteSize = ByteSize::mib(15);
pub const SOURCE_FILES: usize = 100;
pub const UPLOAD_FILES: usize = 1000;
/// Of a file's name. Well within what `judge grade` unpacks.
pub const NAME_PARTS: usize = 16;
/// Of a form without a program.
pub const FORM: ByteSize = ByteSize(64 << 10);
/// In characters, of a question, an answer or a reason.
pub const TEXT: usize = 4000;
pub const SUBMISSIONS_IN_ROUND: usize = 1000;
pub const QUESTIONS_IN_ROUND: usize = 200;
const MINUTE: Duration = Duration::from_secs(60);

pub struct Limits {
    pub submissions: Rate,
    pub trials: Rate,
    pub questions: Rate,
    /// By address and id together, so that nobody elsewhere can lock a person out.
    pub wrong_passwords: Rate,
    pub wrong_logins: Rate,
    pub running_trials: Arc<AtOnce>,
    pub streams: Arc<AtOnce>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            submissions: Rate::new(30, "submissions"),
            trials: Rate::new(30, "runs"),
            questions: Rate::new(5, "questions"),
            wrong_passwords: Rate::new(5, "wrong passwords"),
            wrong_logins: Rate::new(100, "failed logins from one address"),
            running_trials: AtOnce::new(1, "your last run has not ended yet"),
            streams: AtOnce::new(16, "you have too many pages open"),
        }
    }
}

/// So many in the minute from the first.
pub struct Rate {
    most: usize,
    what: &'static str,
    counts: Mutex<HashMap<String, (Instant, usize)>>,
}

impl Rate {
    fn new(most: usize, what: &'static str) -> Self {
        Self { most, what, counts: Mutex::default() }
    }

    pub fn check(&self, key: &str) -> Result<(), Refusal> {
        let count =
            self.counts.lock().get(key).filter(|it| it.0.elapsed() < MINUTE).map_or(0, |it| it.1);
        self.admit(count)
    }

    pub fn take(&self, key: &str) -> Result<(), Refusal> {
        let mut counts = self.counts.lock();
        if counts.len() == counts.capacity() {
            counts.retain(|_, (first, _)| first.elapsed() < MINUTE);
        }
        let own = counts.entry(key.to_owned()).or_insert((Instant::now(), 0));
        if own.0.elapsed() >= MINUTE {
            *own = (Instant::now(), 0);
        }
        own.1 += 1;
        self.admit(own.1 - 1)
    }

    fn admit(&self, earlier: usize) -> Result<(), Refusal> {
        let Self { most, what, .. } = self;
        match earlier < *most {
            true => Ok(()),
            false => Err(too_many(format!(
                "the limit is {most} {what} in a minute; wait, and try again"
            ))),
        }
    }
}

pub struct AtOnce {
    most: usize,
    refusal: &'static str,
    counts: Mutex<HashMap<String, usize>>,
}

/// Counts until it is dropped.
pub struct Held(Arc<AtOnce>, String);

impl AtOnce {
    fn new(most: usize, refusal: &'static str) -> Arc<Self> {
        Arc::new(Self { most, refusal, counts: Mutex::default() })
    }

    pub fn take(self: &Arc<Self>, person: &str) -> Result<Held, Refusal> {
        let mut counts = self.counts.lock();
        let count = counts.entry(person.to_owned()).or_default();
        if *count == self.most {
            return Err(too_many(self.refusal));
        }
        *count += 1;
        Ok(Held(self.clone(), person.to_owned()))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.counts.lock().get_mut(&self.1).into_iter().for_each(|count| *count -= 1);
    }
}

fn too_many(cause: impl ToString) -> Refusal {
    Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause)
}
