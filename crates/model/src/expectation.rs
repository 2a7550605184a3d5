//! What `verify` expects of one of the jury's solutions.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{NamedPath, Verdict};

#[derive(Clone, Debug, Default)]
pub struct Expectation {
    pub solution: NamedPath,
    /// Its overall verdict must be one of these, if any are given.
    pub allowed: Vec<Verdict>,
    pub demands: Vec<Demand>,
    /// It must fall short of the full score.
    pub is_partial: bool,
    /// It is run only on the tests that decide its verdict and score.
    pub decisive_tests_only: bool,
    /// It also counts as met if it is met with this many times the time limit.
    pub time_margin: Option<f64>,
    /// Where the problem says so.
    pub stated_in: NamedPath,
    pub line: Option<u64>,
}

impl Expectation {
    pub fn must_be_accepted(&self) -> bool {
        let is_asked = self.allowed == [Verdict::Ac]
            || self.overall_demands().any(|demand| demand.permitted == [Verdict::Ac]);
        is_asked && !self.is_partial
    }

    pub fn overall_demands(&self) -> impl Iterator<Item = &Demand> {
        self.demands.iter().filter(|demand| demand.scope.is_none())
    }

    /// Without a label, a solution is not run.
    pub fn is_labelled(&self) -> bool {
        !self.allowed.is_empty() || !self.demands.is_empty()
    }
}

/// What must hold of some tests. An empty list of verdicts asks nothing.
#[derive(Clone, Debug, Default)]
pub struct Demand {
    /// `None` is the whole problem.
    pub scope: Option<Arc<Scope>>,
    /// Every test has one of these.
    pub permitted: Vec<Verdict>,
    /// Some test has one of these.
    pub required: Vec<Verdict>,
    /// Part of some test's message.
    pub message: Option<String>,
    /// Of the solution, or of each group in the scope.
    pub score: Option<RangeInclusive<f64>>,
}

impl Demand {
    /// What a solution that is only too slow may get on a test.
    pub const NEVER_WRONG: [Verdict; 5] =
        [Verdict::Ac, Verdict::Tle, Verdict::Mle, Verdict::Ole, Verdict::Re];

    pub fn covers(&self, test: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.tests.contains(test))
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }
}

/// What a pattern matches, by name.
#[derive(Debug)]
pub struct Scope {
    pub pattern: String,
    pub tests: BTreeSet<String>,
    pub groups: BTreeSet<String>,
}
