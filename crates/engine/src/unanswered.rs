//! Inputs that nothing answers, which a contestant still wants to see run.

use std::sync::Arc;

use judge_model::{Diagnostic, Problem, Scoring, SubmissionResult, Test, TestResult, Verdict};

const REPORTED_OUTPUT: u64 = 64 << 10;

/// Has their outputs reported, and takes them out of the score. They must be [marked](mark) afterwards.
pub fn run_anyway(problem: &mut Problem) {
    // A tree's groups are consecutive tests, and none can be taken out.
    if !problem.lacks_references() || matches!(problem.scoring, Scoring::Tree(_)) {
        return;
    }
    for test in problem.tests.iter_mut().filter(|test| test.answer.is_none()) {
        Arc::make_mut(&mut test.setup).reported_output = Some(REPORTED_OUTPUT);
        (test.weight, test.groups) = (Some(0.0), Vec::new());
    }
    // Samples earn points where no other test can.
    if problem.tests.iter().all(|test| test.sample || is_run_anyway(test)) {
        problem.tests.iter_mut().for_each(|test| _ = test.weight.get_or_insert(1.0));
    }
}

pub(crate) fn is_run_anyway(test: &Test) -> bool {
    test.answer.is_none() && test.setup.reported_output.is_some()
}

/// What ran well is not accepted, since nothing has judged it.
pub fn mark(problem: &Problem, result: &mut SubmissionResult) {
    problem.tests.iter().zip(&mut result.tests).for_each(|(test, it)| mark_test(test, it));
    if !result.tests.is_empty() && result.tests.iter().all(|test| test.unanswered) {
        (result.verdict, result.score) = (Verdict::Skip, Some(0.0));
    }
}

pub fn mark_test(test: &Test, result: &mut TestResult) {
    if is_run_anyway(test) && result.verdict == Verdict::Ac {
        (result.verdict, result.unanswered, result.credit) = (Verdict::Skip, true, None);
        result.message = "has no answer, so its output is not judged".into();
    }
}

/// Says which inputs were only run.
pub fn notice(problem: &Problem) -> Option<Diagnostic> {
    lack_of_answers(problem, problem.tests.iter().filter(|test| is_run_anyway(test)))
}

pub(crate) fn lack_of_answers<'a>(
    problem: &Problem,
    mut unanswered: impl Iterator<Item = &'a Test>,
) -> Option<Diagnostic> {
    let test = unanswered.next()?;
    let others = match unanswered.count() {
        0 => String::new(),
        1 => " (nor has 1 other input)".to_owned(),
        count => format!(" (nor have {})", judge_model::counted(count, "other input")),
    };
    let (what, fix) = match test.written.input {
        Some(_) => (format!("the test {} has", test.name), "give it an `output`"),
        None if problem.is_imported => ("has".into(), "add one that is named as the others are"),
        None => ("has".into(), "add a .ans or .out file beside it"),
    };
    let message = format!(
        "{what} no answer{others}: {fix}, or name a reference in problem.toml or with --reference"
    );
    Some(problem.placed(Diagnostic::error(message).in_file(&test.input.name)))
}
