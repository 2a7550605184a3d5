//! What `judge harden --json` prints.

use std::path::Path;

use judge_authoring::harden::{Doubt, Gap, Hardening};
use judge_model::{Isolation, SubmissionResult, milliseconds};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct Document {
    isolation: Isolation,
    gaps: Vec<Value>,
    doubts: Vec<Value>,
    tests: Vec<Value>,
    changed_grades: Vec<Value>,
    searches: Vec<Value>,
}

impl Document {
    pub fn new(isolation: Isolation) -> Self {
        let (gaps, doubts, tests, changed_grades, searches) = Default::default();
        Self { isolation, gaps, doubts, tests, changed_grades, searches }
    }

    pub fn add(&mut self, problem: &str, found: &Hardening, gaps: &[(&Gap, &Path)]) {
        self.searches.push(json!({
            "problem": problem,
            "programs": found.programs,
            "runs": found.runs,
            "inputs": found.inputs,
            "longest_input_bytes": found.longest_input,
            "changes": found.changes,
            "changes_left": found.changes_left,
            "finished": found.is_finished,
            "elapsed_ms": milliseconds(found.elapsed),
        }));
        self.gaps.extend(gaps.iter().map(|(gap, input)| {
            json!({
                "problem": problem,
                "program": gap.program,
                "contestant": gap.contestant,
                "change": gap.change.as_ref().map(ToString::to_string),
                "input": input.to_string_lossy(),
                "shrunk": gap.is_shrunk,
                "verdict": gap.failure.result.verdict,
                "failure": gap.failure.result,
            })
        }));
    }

    pub fn add_doubt(&mut self, problem: &str, doubt: &Doubt, input: &Path) {
        self.doubts.push(json!({
            "problem": problem,
            "reference": doubt.reference,
            "against": doubt.others,
            "input": input.to_string_lossy(),
            "failure": doubt.failure.result,
        }));
    }

    /// One that was saved has its groups.
    pub fn add_test(&mut self, problem: &str, input: &Path, groups: Option<&[String]>) {
        let (input, saved) = (input.to_string_lossy(), groups.is_some());
        self.tests.push(json!({ "problem": problem, "input": input, "saved": saved, "groups": groups.unwrap_or_default() }));
    }

    pub fn add_grades(&mut self, problem: &str, changed: &[[SubmissionResult; 2]]) {
        let grade = |it: &SubmissionResult| json!({ "verdict": it.verdict, "score": it.score });
        self.changed_grades.extend(changed.iter().map(|[before, after]| {
            json!({
                "problem": problem,
                "contestant": before.contestant,
                "submission": before.submission,
                "before": grade(before),
                "after": grade(after),
            })
        }));
    }
}
