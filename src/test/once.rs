//! Tests the solutions once.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_build::Role;
use judge_engine::{
    Context, Effort, Event, Graded, LocalOptions, StoredResults, Submission, SubmitOptions,
    problem_summary, submit,
};

use judge_model::{Cancel, Diagnostic, Policy, Report, SubmissionResult, Verdict};
use serde::Serialize;

use super::arguments::Arguments;
use super::transcript;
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

    let graded = grade(arguments, &contexts, console, last_failures)?;
    let mut exit = match Verdict::overall(graded.iter().map(|graded| graded.result.verdict)) {
        Verdict::Ac => Exit::Success,
        Verdict::Je => Exit::JudgeError,
        _ => Exit::NotAccepted,
    };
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
    let results = graded.into_iter().map(|graded| graded.result).collect();
    let mut report = final_report(&judge, console, problems, results, Vec::new());
    console.show(|renderer| renderer.conditions(&report));
    exit = exit.max(arguments.reports.write(&mut report, console));
    console.whole_document(&Document { report, shrunk });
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
    let start = |(path, context): (&PathBuf, _)| {
        let (debug, transcripts) = (arguments.debug, arguments.transcript.is_some());
        let (role, first_test) = (Role::Local, last_failures.get(path).cloned());
        let local = LocalOptions { role, debug, transcripts, first_test, ..Default::default() };
        submit(context, submission(arguments, path), options, local)
    };
    let handles: Vec<_> = arguments.solutions.iter().zip(contexts).map(start).collect();
    let mut all = Vec::new();
    for (path, handle) in arguments.solutions.iter().zip(handles) {
        if let Some(Event::FirstTest(test)) = handle.events().nth(1) {
            console.show(|renderer| renderer.retried(&test));
        }
        let graded = handle.wait()?;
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
