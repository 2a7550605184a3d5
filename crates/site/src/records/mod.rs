//! What has happened in a round, as the store has it. Sources and whole results are read only when they are wanted.

pub mod tables;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_model::{GroupResult, Moment, Round, SubmissionResult, Verdict};
use serde::{Deserialize, Serialize};

/// By name.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Default)]
pub struct Records {
    pub submissions: BTreeMap<i64, Arc<Submission>>,
    pub decisions: Arc<Vec<Decision>>,
    /// The latest first.
    pub messages: Arc<Vec<Message>>,
    pub freeze: Freeze,
    pub rejudging: Option<Rejudging>,
}

#[derive(Clone)]
pub struct Submission {
    pub id: i64,
    pub problem: String,
    pub person: String,
    /// `None` where the names of its files say.
    pub language: Option<String>,
    pub received_at: Timestamp,
    pub outcome: Option<Arc<Outcome>>,
}

/// As much of a result as lists and standings need. It is stored, so a new field needs a default.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    pub language: Option<String>,
    pub groups: Vec<GroupResult>,
    /// The names of those tests.
    pub failed: Vec<String>,
    /// For staff: the first line about a judge error.
    pub cause: String,
    /// The problem's, when judging began.
    pub version: String,
    pub judged_at: Moment,
}

/// A score or an extension that staff gave.
pub struct Decision {
    pub person: String,
    /// `None` for an extension.
    pub problem: Option<String>,
    pub score: Option<f64>,
    pub due: Option<Timestamp>,
    pub reason: String,
}

pub struct Message {
    pub id: i64,
    pub problem: Option<String>,
    /// An announcement has neither.
    pub person: Option<String>,
    pub question: Option<String>,
    pub answer: Option<String>,
    pub is_for_all: bool,
    pub written_at: Timestamp,
}

/// When staff last did each, or the round's own freeze began.
#[derive(Clone, Copy, Default)]
pub struct Freeze {
    pub frozen_at: Option<Timestamp>,
    pub thawed_at: Option<Timestamp>,
}

#[derive(Clone)]
pub struct Rejudging {
    pub id: i64,
    /// In words.
    pub scope: String,
    /// By submission. None of them stands yet.
    pub outcomes: BTreeMap<i64, Option<Arc<Outcome>>>,
}

/// What a write has changed, as it was read back.
pub enum Update {
    Nothing,
    Submission(Submission),
    Rejudged(i64, Outcome),
    Messages(Vec<Message>),
    All(Records),
}

impl Records {
    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Nothing => {}
            Update::Submission(it) => _ = self.submissions.insert(it.id, Arc::new(it)),
            Update::Rejudged(id, outcome) => {
                if let Some(rejudging) = &mut self.rejudging {
                    rejudging.outcomes.insert(id, Some(Arc::new(outcome)));
                }
            }
            Update::Messages(all) => self.messages = Arc::new(all),
            Update::All(all) => *self = all,
        }
    }

    /// The latest first.
    pub fn by<'a>(&'a self, person: &'a str) -> impl Iterator<Item = &'a Submission> {
        self.submissions.values().rev().filter(move |it| it.person == person).map(|it| &**it)
    }
}

impl Submission {
    /// `None` while it is pending, which a judge error is too.
    pub fn settled(&self) -> Option<&Outcome> {
        self.outcome.as_deref().filter(|it| it.verdict != Verdict::Je)
    }

    /// What reports call it.
    pub fn label(&self) -> String {
        format!("#{}", self.id)
    }

    pub fn has_judge_error(&self) -> bool {
        self.outcome.is_some() && self.settled().is_none()
    }

    pub fn shown_language(&self) -> Option<&str> {
        self.outcome.as_ref().and_then(|it| it.language.as_deref()).or(self.language.as_deref())
    }

    /// Without its tests. One that is pending is JE, which no rule counts.
    pub fn brief_result(&self) -> SubmissionResult {
        let Some(Outcome { verdict, score, max_score, groups, .. }) = self.settled() else {
            return SubmissionResult::default();
        };
        let (verdict, score, max_score, groups) = (*verdict, *score, *max_score, groups.clone());
        SubmissionResult { verdict, score, max_score, groups, ..SubmissionResult::default() }
    }
}

impl Outcome {
    pub fn of(result: &SubmissionResult, version: String) -> Self {
        let failed = || result.tests.iter().filter(|it| it.verdict.is_failure());
        let faults = failed()
            .filter(|it| it.verdict == Verdict::Je)
            .map(|it| &it.message)
            .chain([&result.message]);
        let cause =
            faults.filter(|_| result.verdict == Verdict::Je).find_map(|it| it.lines().next());
        Self {
            verdict: result.verdict,
            score: result.score,
            max_score: result.max_score,
            language: result.language.clone(),
            groups: result.groups.clone(),
            failed: failed().map(|it| it.name.clone()).collect(),
            cause: cause.unwrap_or_default().into(),
            version,
            judged_at: Moment::new(Timestamp::now(), &TimeZone::UTC),
        }
    }
}

impl Freeze {
    /// What is handed in from then on is hidden. A thaw ends only a freeze that has begun.
    pub fn start(self, round: &Round) -> Option<Timestamp> {
        let all = self.frozen_at.into_iter().chain(round.freezes.map(|it| it.at));
        all.filter(|start| Some(*start) > self.thawed_at).min()
    }
}
