//! The programs that the tests accept, and those that are only too slow, built and ready for new inputs.

use std::collections::HashSet;
use std::sync::Arc;

use judge_build::{BuildError, Role, Source, Sources};
use judge_engine::{
    Case, Context, Effort, Fault, FaultKind, LocalOptions, RunOptions, StoredResults, Submission,
    SubmitOptions, case, for_each, run_case, submit,
};
use judge_model::{Cancelled, Diagnostic, NamedPath, SubmissionResult, TestResult, Verdict};

use super::deadline::each;
use super::vote::is_wrong_answer;
use super::{Obstacle, Options};
use crate::stress::{NoReference, Subject};
use crate::verify::{expectations, is_never_wrong, must_fail, sources_under_solutions};

pub struct Accepted {
    pub name: String,
    pub contestant: Option<String>,
    /// It is the jury's, and not expected to fail. No test may be a close call for it.
    pub must_pass: bool,
    /// Not if the jury expects it to be wrong.
    pub has_vote: bool,
    /// The jury vouches for its answers, and it is changed into mutants.
    pub is_reference: bool,
    pub sources: Arc<Sources>,
    pub subject: Subject,
    /// Of the jury's, on each test.
    pub test_times_ms: Vec<f64>,
}

/// One of the jury's that fails the tests, and should never give a wrong answer: a brute force, say.
pub struct Slow {
    pub name: String,
    pub subject: Subject,
}

/// With its time limit scaled. A fault of the host says nothing of the program, so it ends as SKIP, with a warning.
pub fn run(
    context: &Context,
    subject: &Subject,
    case: &Case,
    time_factor: f64,
) -> Result<TestResult, Cancelled> {
    let options = RunOptions {
        limits: subject.options.limits.with_time_scaled(time_factor),
        ..subject.options
    };
    let mut run = run_case(context, &subject.solution, case, options)?;
    if run.result.verdict == Verdict::Tle && time_factor > 1.0 {
        run.result.message += &format!(" (it was given {time_factor} times the real limit)");
    }
    if run.fault != Some(FaultKind::Host) {
        return Ok(run.result);
    }
    let message = format!("a run on a new input is left out: {}", run.result.message);
    context.prepared.warn(Diagnostic::warning(message));
    Ok(TestResult { verdict: Verdict::Skip, ..run.result })
}

pub fn tests(context: &Context) -> Result<Vec<Case>, Obstacle> {
    let cases = for_each(context, &context.problem().tests, |test| Ok(case(context, test)))?;
    Ok(cases.into_iter().collect::<Result<_, _>>()?)
}

pub fn passes_every_test(result: &SubmissionResult) -> bool {
    result.verdict == Verdict::Ac && result.tests.iter().all(|test| test.verdict == Verdict::Ac)
}

/// As `judge grade` would.
pub fn grade(
    context: &Context,
    class: &[Submission],
    stored_results: StoredResults,
) -> Result<Vec<SubmissionResult>, Cancelled> {
    graded(context, class, Role::Submission, SubmitOptions { stored_results, ..Default::default() })
}

fn graded(
    context: &Context,
    all: &[Submission],
    role: Role,
    options: SubmitOptions,
) -> Result<Vec<SubmissionResult>, Cancelled> {
    let start = |it: &Submission| {
        submit(context, it.clone(), options, LocalOptions { role, ..Default::default() })
    };
    let handles = Vec::from_iter(all.iter().map(start));
    handles
        .into_iter()
        .map(|it| it.wait().map(|graded| graded.result).map_err(|_| Cancelled))
        .collect()
}

/// The first is the reference that gives the answers.
pub fn programs(
    context: &Context,
    answering: &Context,
    class: &[Submission],
    options: Options,
) -> Result<(Vec<Accepted>, Vec<Slow>), Obstacle> {
    let (problem, mut seen) = (context.problem(), HashSet::new());
    let stated = expectations(problem);
    let is_reference = |file: &NamedPath| match &problem.references[..] {
        [] => stated.iter().any(|it| it.solution == *file && it.must_be_accepted()),
        references => references.contains(file),
    };
    let first = answering.problem().references.iter().chain(&problem.references).cloned();
    let mut files = Vec::from_iter(first.chain(stated.iter().map(|it| it.solution.clone())));
    files.extend(sources_under_solutions(context));
    files.retain(|file| {
        seen.insert(file.path.canonicalize().ok())
            && context.builder.languages.recognizes(&file.path)
    });
    files.sort_by_key(|file| !is_reference(file));
    let Some(first) = files.first().filter(|it| is_reference(it)) else {
        return Err(NoReference::NoneWorks(None).into());
    };
    let named = |file: &NamedPath| Submission {
        label: problem.short_name(file),
        ..Submission::at(file.clone())
    };
    let jurys = Vec::from_iter(files.iter().map(named));
    let until_failure = SubmitOptions {
        effort: Effort::UntilFailure,
        stored_results: options.stored_results,
        ..Default::default()
    };
    let results = graded(context, &jurys, Role::Jury, until_failure)?;
    if !passes_every_test(&results[0]) {
        return Err(Obstacle::ReferenceFails(problem.short_name(first)));
    }

    let expected_of = |submission: &Submission| match &submission.source {
        Source::Path(file) => stated.iter().find(|it| it.solution == *file),
        _ => None,
    };
    let passed = jurys.iter().zip(&results).filter(|(_, result)| passes_every_test(result));
    let all =
        passed.map(|(it, result)| (it, Some(result))).chain(class.iter().map(|it| (it, None)));
    let built = each(context, all.collect(), |(submission, result)| -> Result<_, BuildError> {
        let role = if result.is_some() { Role::Jury } else { Role::Submission };
        let sources = match context.gather(&submission.source, role, submission.language.as_deref())
        {
            // Of an output-only problem, a contestant hands in no program.
            Err(BuildError::Rejected { .. }) if problem.task.is_output_only() => return Ok(None),
            sources => sources?,
        };
        let tests = result.iter().flat_map(|it| &it.tests);
        let failing = result.and(expected_of(submission)).filter(|it| must_fail(it));
        Ok(Some(Accepted {
            name: submission.label.clone(),
            contestant: submission.contestant.clone(),
            must_pass: result.is_some() && failing.is_none(),
            has_vote: failing.is_none_or(is_never_wrong),
            is_reference: result.is_some()
                && matches!(&submission.source, Source::Path(file) if is_reference(file)),
            subject: Subject::of(context.clone(), context.builder.build(&sources, false)?),
            sources,
            test_times_ms: tests.map(|test| test.cpu_ms.unwrap_or(0.0)).collect(),
        }))
    });
    let slow = jurys.iter().zip(&results).filter(|(submission, result)| {
        expected_of(submission).is_some_and(is_never_wrong)
            && result.tests.iter().any(|test| test.verdict == Verdict::Tle)
            && !result.tests.iter().any(is_wrong_answer)
    });
    let slow = each(context, slow.collect(), |(submission, _)| -> Result<_, BuildError> {
        let sources = context.gather(&submission.source, Role::Jury, None)?;
        let subject = Subject::of(context.clone(), context.builder.build(&sources, false)?);
        Ok(Slow { name: submission.label.clone(), subject })
    });
    context.cancel().check()?;
    for (file, result) in files.iter().zip(&results).filter(|(_, it)| it.verdict == Verdict::Je) {
        let cause = result
            .tests
            .iter()
            .find(|it| it.verdict == Verdict::Je)
            .map_or(&result.message, |it| &it.message);
        context
            .prepared
            .warn(Diagnostic::warning(format!("is left out: {cause}")).in_file(&file.name));
    }
    let accepted: Result<_, _> = built.into_iter().filter_map(Result::transpose).collect();
    let slow: Result<_, _> = slow.into_iter().collect();
    Ok((accepted.map_err(Fault::from)?, slow.map_err(Fault::from)?))
}
