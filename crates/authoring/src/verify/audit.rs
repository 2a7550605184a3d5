//! What an audit is asked for, and all that it learns.

use std::time::Duration;

use judge_engine::StoredResults;
use judge_model::{Diagnostic, Expectation, NotGraded, SubmissionResult, show_time};

use super::expectation::in_words;
use super::{Finding, Kind};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Run slow solutions on every test, however often they time out.
    pub all_tests: bool,
    /// No test has been left out.
    pub whole_problem: bool,
    pub stored_results: StoredResults,
    /// The statements that a new problem starts with.
    pub templates: &'static [&'static str],
}

/// All that was learnt about one problem.
#[derive(Default)]
pub struct Audit {
    /// Errors first.
    pub findings: Vec<Finding>,
    /// What the problem gave no means to check, a sentence each.
    pub not_checked: Vec<String>,
    pub solutions: Vec<Tried>,
    pub not_graded: Vec<NotGraded>,
    /// `None` where no run was timed.
    pub margin: Option<Margin>,
    /// The engine's warnings that no finding repeats.
    pub warnings: Vec<Diagnostic>,
}

impl Audit {
    /// Leaves out a repeated judge error: one program that does not compile fails everything in the same words.
    pub(super) fn add(&mut self, finding: Finding) {
        let is_same = |earlier: &Finding| earlier.message == finding.message;
        if finding.kind != Kind::JudgeError || !self.findings.iter().any(is_same) {
            self.findings.push(finding);
        }
    }
}

pub struct Tried {
    pub expected: Expectation,
    /// Its path within the problem.
    pub name: String,
    pub result: SubmissionResult,
    pub as_expected: bool,
}

impl Tried {
    pub fn into_result(self) -> SubmissionResult {
        let (as_expected, expected) = (Some(self.as_expected), Some(in_words(&self.expected)));
        SubmissionResult { as_expected, expected, ..self.result }
    }
}

pub struct Margin {
    pub limit: Duration,
    pub slowest_accepted: Option<Slowest>,
    pub fastest_too_slow: Option<Slowest>,
    pub suggested: Option<Duration>,
}

/// A solution's slowest run.
#[derive(Clone)]
pub struct Slowest {
    pub solution: String,
    pub test: String,
    /// Divided by its language's multiplier, so that it compares with the problem's limit.
    pub time: Duration,
    /// It did not finish in `time`.
    pub cut_off: bool,
}

impl Slowest {
    pub fn show_time(&self) -> String {
        format!("{}{}", if self.cut_off { "over " } else { "" }, show_time(self.time))
    }
}
