//! What a report says beyond single tests: a submission's score, and the problems.

use judge_build::BuildError;
use judge_model::{Cancelled, Problem, ProblemSummary, SubmissionResult, Verdict, milliseconds};

use crate::PreparedProblem;
use crate::score::{Scheme, Score};

pub fn problem_summary(prepared: &PreparedProblem) -> ProblemSummary {
    let (problem, time_limit_ms) = (prepared.problem(), Some(milliseconds(prepared.limits().cpu)));
    ProblemSummary { time_limit_ms, ..stated_summary(&problem.id, Some(problem)) }
}

/// Without a time limit that has to be measured. `problem` is `None` if it could not be read.
pub fn stated_summary(id: &str, problem: Option<&Problem>) -> ProblemSummary {
    let stated = problem.map(|problem| problem.limits.for_solutions());
    let has_known_worth = |it: &&Problem| {
        !(it.is_unlisted() && it.task.unit_tests().is_some_and(|tests| tests.is_worth_its_cases))
    };
    let states_time = problem.is_some_and(|problem| problem.time_rule.is_none());
    ProblemSummary {
        id: id.to_owned(),
        title: problem.and_then(|problem| problem.title.clone()),
        time_limit_ms: stated.filter(|_| states_time).map(|limits| milliseconds(limits.cpu)),
        memory_limit_bytes: stated.map(|limits| limits.memory.0),
        output_limit_bytes: stated.map(|limits| limits.output.0),
        max_score: problem
            .filter(has_known_worth)
            .and_then(|it| Scheme::new(&it.scoring, &it.tests).max_points()),
        lower_is_better: problem.is_some_and(|problem| problem.lower_is_better),
    }
}

/// What is known of a submission before it is read.
pub fn blank_result(problem: &Problem) -> SubmissionResult {
    SubmissionResult {
        objective: problem.objective,
        jury_files: Some(Vec::new()),
        tests_left_out: problem.tests_left_out,
        stopped_early: Some(false),
        ..SubmissionResult::default()
    }
}

/// The result of a submission that gave no program.
pub fn unbuilt(
    blank: SubmissionResult,
    error: BuildError,
    scheme: &Scheme,
) -> Result<SubmissionResult, Cancelled> {
    let (verdict, message, hint) = match error {
        BuildError::Rejected { message, hint } => (Verdict::Ce, message, hint),
        BuildError::Unusable(message) | BuildError::Host(message) => (Verdict::Je, message, None),
        BuildError::Cancelled => return Err(Cancelled),
    };
    Ok(with_score(SubmissionResult { message, hint, ..blank }, scheme.score_untested(verdict)))
}

pub fn with_score(
    result: SubmissionResult,
    Score { verdict, points, groups, fault }: Score,
) -> SubmissionResult {
    let message = fault.map_or(result.message, |fault| fault.to_string());
    SubmissionResult { verdict, score: points, groups, message, ..result }
}
