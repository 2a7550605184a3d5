//! What `harden` is asked for, and all that it finds.

use std::time::Duration;

use judge_engine::{Case, Fault, FaultKind, StoredResults};
use judge_model::Cancelled;

use super::Change;
use crate::stress::{Bounds, Failure, NoReference};

#[derive(Clone, Copy)]
pub struct Options {
    pub seed: u32,
    /// Its runs are tries at a new input.
    pub bounds: Bounds,
    pub most_changes: usize,
    /// No vote of the accepted programs puts the reference in doubt.
    pub trusts_reference: bool,
    pub stored_results: StoredResults,
}

pub struct Hardening {
    /// Those of whole programs first.
    pub gaps: Vec<Gap>,
    pub doubts: Vec<Doubt>,
    /// Together they close every gap. There are none if their answers are in doubt.
    pub tests: Vec<Case>,
    /// The programs that pass every test.
    pub programs: usize,
    pub runs: u64,
    /// Distinct, valid and answered.
    pub inputs: usize,
    /// In bytes. It shows whether the search came near the bounds.
    pub longest_input: u64,
    /// Many valid inputs were drawn and each was a test already, so there may be no others.
    pub is_exhausted: bool,
    /// Those that compiled, and either failed a test or were run on new inputs.
    pub changes: usize,
    pub changes_left: usize,
    /// The time cut nothing short.
    pub is_finished: bool,
    pub elapsed: Duration,
}

impl Hardening {
    /// Why nothing at all is known of the tests, if so.
    pub fn futility(&self) -> Option<&'static str> {
        match self.is_finished {
            _ if self.inputs > 0 || self.is_exhausted || !self.doubts.is_empty() => None,
            true => Some("no new input could be used, so nothing was tried"),
            false => {
                Some("the time ended before a new input was tried; give a longer --search-time")
            }
        }
    }
}

/// A program that passes every test, and a valid input on which it fails.
pub struct Gap {
    pub program: String,
    pub contestant: Option<String>,
    /// What was done to the program.
    pub change: Option<Change>,
    pub failure: Failure,
    /// There was time to make the input small.
    pub is_shrunk: bool,
}

/// A valid input on which the reference may be wrong.
#[derive(Clone)]
pub struct Doubt {
    pub reference: String,
    pub cause: Cause,
    /// The reference's own failure, or that of the first of `others` on its answer.
    pub failure: Failure,
    /// The programs that speak against it. None if it failed by itself.
    pub others: Vec<String>,
    /// With the reference. Copies of one program count once.
    pub voters: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// It crashes, breaks a limit or is rejected by the checker.
    Fails,
    /// It is not accepted on its own earlier answer.
    Varies,
    Outvoted,
    OtherReference,
    SlowSolution,
    /// The checker or the interactor fails on another program's output, as it should on one that beats the answer.
    RefereeFails,
}

impl Cause {
    /// It is one program's word against another's.
    pub fn is_disagreement(self) -> bool {
        matches!(self, Self::Outvoted | Self::OtherReference | Self::SlowSolution)
    }
}

impl Doubt {
    /// Completes the sentence "the reference ...".
    pub fn words(&self) -> String {
        let other = self.others.first().map_or("", String::as_str);
        match self.cause {
            Cause::Fails => {
                "is not accepted on a new input, so it, the validator or the checker may be wrong"
                    .into()
            }
            Cause::Varies => "is not accepted on its own answer when it is run again".into(),
            Cause::OtherReference => {
                format!("may be wrong: the reference {other} disagrees with it on a valid input")
            }
            Cause::SlowSolution => format!(
                "may be wrong: {other}, which should only be slow, disagrees with it on a valid input"
            ),
            Cause::RefereeFails => format!(
                "may be wrong, or else the checker: the output of {other} on a valid input is a judge error"
            ),
            Cause::Outvoted => format!(
                "may be wrong: {} of {} accepted programs agree on another answer to a valid input",
                self.others.len(),
                self.voters
            ),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error(
        "there is no way to get new inputs: name a `validator`, or a generator that takes {{seed}} under [stress] or [[generate]]"
    )]
    NoInputs,
    #[error("{0}: name a correct solution with --reference, or under `references` in problem.toml")]
    NoReference(NoReference),
    #[error(
        "the reference {0} does not pass the tests, so it cannot answer new inputs; `judge verify` says why"
    )]
    ReferenceFails(String),
    #[error("not even its own tests are valid: {}", .0.message)]
    NoValidTest(Fault),
    #[error("{}", .0.message)]
    Fault(Fault),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Obstacle {
    /// For work that may be cut short.
    pub(super) fn unless_cancelled(fault: Fault) -> Result<(), Self> {
        if fault.kind == FaultKind::Cancelled { Ok(()) } else { Err(Self::Fault(fault)) }
    }
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        if fault.kind == FaultKind::Cancelled { Cancelled.into() } else { Self::Fault(fault) }
    }
}

impl From<NoReference> for Obstacle {
    fn from(lack: NoReference) -> Self {
        if let NoReference::Cancelled(it) = lack { it.into() } else { Self::NoReference(lack) }
    }
}
