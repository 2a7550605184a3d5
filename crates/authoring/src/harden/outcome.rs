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
    /// Together they close every gap.
    pub tests: Vec<Case>,
    /// The programs that pass every test.
    pub programs: usize,
    pub runs: u64,
    /// Distinct, valid and answered.
    pub inputs: usize,
    pub changes: usize,
    pub changes_left: usize,
    /// The time did not cut the search short.
    pub is_finished: bool,
    pub elapsed: Duration,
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
    /// The reference's own failure, or that of the first of `others` on its answer.
    pub failure: Failure,
    /// The accepted programs that agree with one another against it. None if it failed by itself.
    pub others: Vec<String>,
    /// With the reference. Copies of one program count once.
    pub voters: usize,
}

impl Doubt {
    /// Completes the sentence "the reference ...".
    pub fn words(&self) -> String {
        match &self.others[..] {
            [] => {
                "is not accepted on a new input, so it, the validator or the checker may be wrong"
                    .into()
            }
            [only] => {
                format!("may be wrong: the reference {only} disagrees with it on a valid input")
            }
            others => format!(
                "may be wrong: {} of {} accepted programs agree on another answer to a valid input",
                others.len(),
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
