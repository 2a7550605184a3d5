//! Grades the jury's solutions and holds each result against what was expected.

use judge_build::{Role, Source};
use judge_engine::{Context, Handle, LocalOptions, Outputs, Submission, SubmitOptions, submit};
use judge_model::{
    Cancelled, Expectation, NamedPath, NotGraded, SubmissionResult, Verdict, counted, show_time,
};

use super::audit::{Audit, Options, Tried};
use super::expectation::{Pace, expectations, missed_by, must_fail, pace};
use super::{Finding, Kind, skipping, wrong_answers};

pub fn try_all(context: &Context, options: Options, audit: &mut Audit) -> Result<(), Cancelled> {
    let (labelled, unlabelled): (Vec<_>, Vec<_>) =
        expectations(context.problem()).into_iter().partition(Expectation::is_labelled);
    if let Some(first) = unlabelled.first() {
        let count = counted(unlabelled.len(), "solution");
        let example = context.problem().short_name(&first.solution);
        audit.not_checked.push(format!("{count} of which nothing is expected, such as {example}"));
    }
    if !labelled.iter().any(must_fail) {
        let gap = "that the tests catch anything, as no solution is expected to fail";
        audit.not_checked.push(gap.into());
    }
    let mut known = Vec::new();
    for expected in labelled {
        match obstacle(context, &expected.solution) {
            Some(reason) => leave_out(&expected, &reason, audit),
            None => known.push(expected),
        }
    }
    let start = |expected: &Expectation| {
        let skipping = Some(skipping::for_solution(context, expected, options.all_tests));
        let earlier_runs = context.prepared.timed_runs(&expected.solution);
        let local = LocalOptions { skipping, earlier_runs, ..Default::default() };
        submit_solution(context, expected, options, local)
    };
    let handles: Vec<_> = known.iter().map(start).collect();
    for (expected, handle) in known.into_iter().zip(handles) {
        let mut result = result_of(handle)?;
        if context.problem().is_imported && is_python_2(&result) {
            leave_out(&expected, "it is in Python 2", audit);
            continue;
        }
        if missed_by(&expected, &result).is_none() {
            wrong_answers::look_for(context, &expected, options, &mut result, audit)?;
        }
        let name = context.problem().short_name(&expected.solution);
        let mut as_expected = missed_by(&expected, &result).is_none();
        if let Some(margin) = expected.time_margin.filter(|_| !as_expected)
            && is_met_with_more_time(context, &expected, options, &result, margin)?
        {
            as_expected = true;
            let limit = show_time(context.prepared.limits().cpu);
            let message = format!("gets its label only with {margin} times the limit of {limit}");
            audit.findings.push(Finding::new(Kind::TimeLimitTight, &expected.solution, message));
        }
        let tried = Tried { as_expected, expected, name, result };
        audit.findings.extend(forgiven_failure(&tried));
        audit.not_checked.extend(unknown_score(&tried));

        surprise(&tried, options.whole_problem).into_iter().for_each(|finding| audit.add(finding));
        audit.solutions.push(tried);
    }
    Ok(())
}

pub fn submit_solution(
    context: &Context,
    expected: &Expectation,
    options: Options,
    local: LocalOptions,
) -> Handle {
    let options = SubmitOptions { stored_results: options.stored_results, ..Default::default() };
    let local = LocalOptions { role: Role::Jury, ..local };
    submit(context, Submission::at(expected.solution.clone()), options, local)
}

pub fn result_of(handle: Handle) -> Result<SubmissionResult, Cancelled> {
    handle.wait().map(|graded| graded.result).map_err(|_| Cancelled)
}

/// Runs again what timed out, and what was skipped on that account.
fn is_met_with_more_time(
    context: &Context,
    expected: &Expectation,
    options: Options,
    result: &SubmissionResult,
    margin: f64,
) -> Result<bool, Cancelled> {
    if result.tests.iter().all(|test| test.verdict != Verdict::Tle) {
        return Ok(false);
    }
    let earlier_runs = result.tests.clone();
    let local = LocalOptions { time_factor: Some(margin), earlier_runs, ..Default::default() };
    let result = result_of(submit_solution(context, expected, options, local))?;
    Ok(missed_by(expected, &result).is_none())
}

/// Why the solution cannot be judged on this host.
fn obstacle(context: &Context, solution: &NamedPath) -> Option<String> {
    let (problem, languages, source) =
        (context.problem(), &context.builder.languages, &Source::Path(solution.clone()));
    match problem.building.languages.get(&solution.path) {
        _ if problem.task.is_output_only() && Outputs::is_candidate(source) => None,
        Some(stated) if languages.check_name(stated).is_err() => {
            Some(format!("it is in {stated}, which judge.toml does not define"))
        }
        None if !languages.recognizes(&solution.path) => Some("it is in no known language".into()),
        _ => {
            let sources = context.gather(source, Role::Jury, None).ok()?;
            let missing = sources.missing_program(&context.builder)?;
            Some(format!("it needs `{}`, which is not installed", missing.display()))
        }
    }
}

/// Old packages have such solutions with nothing to mark them.
fn is_python_2(result: &SubmissionResult) -> bool {
    let mut crashes = result.tests.iter().filter(|test| test.verdict == Verdict::Re);
    let errors = ["name 'raw_input' is not defined", "name 'xrange' is not defined"];
    match result.verdict {
        Verdict::Ce => result.message.contains("Missing parentheses in call to 'print'"),
        _ => crashes.any(|test| errors.iter().any(|error| test.stderr.contains(error))),
    }
}

fn leave_out(expected: &Expectation, reason: &str, audit: &mut Audit) {
    let message = format!("was not checked: {reason}");
    audit.findings.push(Finding::new(Kind::SolutionNotChecked, &expected.solution, message));
    let file = expected.solution.to_string();
    audit.not_graded.push(NotGraded { file, reason: reason.to_owned(), ..NotGraded::default() });
}

/// Of a solution whose score might have been higher, had it been run on more tests.
fn unknown_score(tried: &Tried) -> Option<String> {
    (tried.result.stopped_early == Some(true) && !tried.result.groups.is_empty())
        .then(|| format!("the whole score of {}, which needs --all-tests", tried.name))
}

/// Some graders accept a solution that fails tests, which a correct one should not do.
fn forgiven_failure(tried: &Tried) -> Option<Finding> {
    let Tried { expected, result, .. } = tried;
    let failure = result.tests.iter().find(|test| test.verdict.is_failure())?;
    (pace(expected) == Pace::Fast && result.verdict == Verdict::Ac).then(|| {
        let message =
            format!("is accepted, though it gets {} on {}", failure.verdict, failure.name);
        Finding::new(Kind::AcceptedWithFailure, &expected.solution, message)
            .shown_by(failure.clone())
    })
}

fn surprise(tried: &Tried, has_every_test: bool) -> Option<Finding> {
    let Tried { expected, name, result, as_expected: false } = tried else { return None };
    let miss = missed_by(expected, result)?;
    let solution = &expected.solution;
    Some(match (result.verdict, miss.test) {
        (Verdict::Je, Some(test)) => Finding::of_failure(Kind::JudgeError, solution, test.clone()),
        (Verdict::Je, None) => Finding::new(Kind::JudgeError, solution, &result.message),
        _ if miss.wants_more_tests && !has_every_test => {
            let message = "passed the tests that were run; one that was left out may catch it";
            Finding::new(Kind::SolutionNotChecked, solution, message)
        }
        _ => {
            let file = &expected.stated_in;
            let subject = if file == solution { String::new() } else { format!("{name} ") };
            Finding {
                line: expected.line,
                quote: result.message.clone(),
                failure: miss.test.cloned(),
                ..Finding::new(Kind::UnexpectedVerdict, file, format!("{subject}{}", miss.what))
            }
        }
    })
}
