//! Tests the solutions once.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_build::Role;
use judge_engine::{
    Context, Effort, Event, Graded, LocalOptions, StoredResults, Submission, SubmitOptions,
    problem_summary, submit, unanswered,
};
use judge_model::{Cancel, Diagnostic, Policy, Report, SubmissionResult, Verdict};
use judge_report::compared::{ScoreComparison, compare};
use judge_report::terminal::Detail;
use serde::Serialize;

use super::arguments::Arguments;
use super::kept::{Kept, needs_dialogue};
use super::{left_out, transcript};
use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::session::{Session, final_report};
use crate::signals;
use crate::stress::{ShrunkTest, shrink_first_failure};

#[derive(Serialize)]
struct Document {
    #[serde(flatten)]
    report: Report,
    shrunk: Vec<ShrunkTest>,
    comparisons: Vec<ScoreComparison>,
}

/// For each solution, the name of the test that it last failed.
pub type LastFailures = HashMap<PathBuf, String>;

/// `superseded` is cancelled once the results are out of date.
pub fn run(
    arguments: &Arguments,
    console: &Console,
    superseded: Option<&Cancel>,
    last_failures: &mut LastFailures,
) -> Result<Exit, Abort> {
    let mut session = Session::open(console)?;
    session.cancel = superseded.cloned();
    session.solutions = arguments.solutions.clone();
    arguments.solutions.iter().try_for_each(|path| arguments.reports.spare(path))?;
    arguments.reports.check()?;
    let language = arguments.language.as_deref();
    session.check_options(&arguments.overrides, language)?;
    arguments.local.check(&session, (&arguments.solutions, language), console)?;
    let places = arguments.places(&session)?;
    let secrets = places.iter().map(|place| place.folder.clone());
    let judge = session.start_judge(&arguments.host, Policy::Preferred, secrets)?;
    let (mut problems, mut contexts) = (Vec::new(), Vec::<Context>::new());
    for (index, place) in places.iter().enumerate() {
        if let Some(earlier) = places[..index].iter().position(|other| other == place) {
            contexts.push(contexts[earlier].clone());
            continue;
        }
        let request = session.workspace.request(place, arguments.overrides.overrides());
        contexts.push(session.prepare(&judge, &request, &|problem| {
            arguments.adjust(&session, place, problem)?;
            let all = arguments.solutions.iter().zip(&places);
            let mut programs =
                all.filter(|(_, own)| *own == place && !problem.task.is_output_only());
            programs.try_for_each(|(path, _)| session.loader.languages.check_known(path, language))
        })?);
        if !arguments.scored.replaces_tests() {
            left_out::tell_of_others(place, console);
            if arguments.problem.is_none() && session.workspace.is_plain(place) {
                left_out::tell_of_strays(place, &arguments.solutions[index], console);
            }
        }
        problems.push(problem_summary(&contexts[index].prepared));
    }
    if let Some(path) = &arguments.transcript {
        if contexts.iter().all(|context| context.problem().task.interactor().is_none()) {
            let message =
                "--transcript is for interactive problems, and this one has no interactor";
            return Err(Diagnostic::error(message).into());
        }
        arguments.reports.keep_apart("--transcript", path)?;
        transcript::check(path)?;
    }

    let kept = arguments.scored.keep.as_ref();
    let kept =
        kept.map(|folder| Kept::plan(folder, &arguments.solutions, &contexts)).transpose()?;

    let graded = grade(arguments, &contexts, console, last_failures)?;
    let mut exit = Exit::from(Verdict::overall(graded.iter().map(|graded| graded.result.verdict)));
    if let Some(Err(error)) = kept.map(|kept| kept.write(&graded)) {
        exit = exit.max(console.pass_over(error)?);
    }
    if let Some(Err(error)) =
        arguments.transcript.as_ref().map(|path| transcript::save(path, &graded))
    {
        console.report(error);
        exit = Exit::JudgeError;
    }
    let mut shrunk = Vec::new();
    let all = arguments.solutions.iter().zip(&contexts).zip(&graded);
    for ((path, context), graded) in all.filter(|_| arguments.shrink) {
        let solution = (&submission(arguments, path), &**path, arguments.debug);
        if let Some((code, test)) =
            shrink_first_failure(context, solution, &graded.result, &arguments.shrinking, console)
        {
            exit = exit.max(code);
            shrunk.push(test);
        }
        if signals::interrupt().is_cancelled() {
            console.report(Diagnostic::error("interrupted"));
            exit = Exit::Interrupted;
            break;
        }
        context.cancel().check()?;
    }
    console.report_all(BTreeSet::from_iter(contexts.iter().flat_map(|it| it.prepared.warnings())));
    for notice in
        BTreeSet::from_iter(contexts.iter().filter_map(|it| unanswered::notice(it.problem())))
    {
        console.report(notice);
        exit = exit.max(Exit::CannotStart);
    }
    let results = graded.into_iter().map(|graded| graded.result).collect();
    let mut report = final_report(&judge, console, problems, results, Vec::new());
    let comparisons = compare(&report);
    comparisons.iter().for_each(|it| console.show(|renderer| renderer.compared(it)));
    if console.detail != Detail::Quiet || !report.partial.is_empty() {
        console.show(|renderer| renderer.conditions(&report));
    }
    exit = exit.max(arguments.reports.write(&mut report, console));
    console.whole_document(&Document { report, shrunk, comparisons });
    Ok(exit)
}

fn submission(arguments: &Arguments, path: &Path) -> Submission {
    Submission { language: arguments.language.clone(), ..Submission::at(path.into()) }
}

/// Shows each result as soon as those before it are shown.
fn grade(
    arguments: &Arguments,
    contexts: &[Context],
    console: &Console,
    last_failures: &mut LastFailures,
) -> Result<Vec<Graded>, Abort> {
    let effort = if arguments.fail_fast { Effort::UntilFailure } else { Effort::AllTests };
    let stored_results = StoredResults::Ignored;
    let options = SubmitOptions { effort, stored_results, ..SubmitOptions::default() };
    let start = |(path, context): (&PathBuf, &Context)| {
        let (debug, outputs) = (arguments.debug, arguments.scored.keep.is_some());
        let transcripts =
            arguments.transcript.is_some() || (outputs && needs_dialogue(context.problem()));
        let (role, first_test) = (Role::Local, last_failures.get(path).cloned());
        let local =
            LocalOptions { role, debug, transcripts, outputs, first_test, ..Default::default() };
        submit(context, submission(arguments, path), options, local)
    };
    let handles: Vec<_> = arguments.solutions.iter().zip(contexts).map(start).collect();
    let mut all = Vec::new();
    for ((path, context), handle) in arguments.solutions.iter().zip(contexts).zip(handles) {
        let problem = context.problem();
        if let Some(Event::FirstTest(mut test)) =
            handle.events().nth(1).filter(|_| console.detail != Detail::Quiet)
        {
            let own = problem.tests.iter().find(|it| it.name == test.name);
            own.into_iter().for_each(|own| unanswered::mark_test(own, &mut test));
            console.show(|renderer| renderer.retried(&test));
        }
        let mut graded = handle.wait()?;
        unanswered::mark(problem, &mut graded.result);
        console.show(|renderer| renderer.tested(&graded.result));
        remember(last_failures, path, &graded.result);
        all.push(graded);
    }
    Ok(all)
}

/// Keeps to one test for as long as that fails, and through a compile error.
fn remember(last_failures: &mut LastFailures, solution: &Path, result: &SubmissionResult) {
    let failures = result.tests.iter().filter(|test| test.verdict.is_failure());
    let last = last_failures.get(solution);
    match failures.min_by_key(|test| Some(&test.name) != last) {
        Some(test) => drop(last_failures.insert(solution.into(), test.name.clone())),
        None if result.tests.is_empty() => {}
        None => drop(last_failures.remove(solution)),
    }
}
