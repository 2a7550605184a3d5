//! The programs of `--submissions`.

use std::collections::BTreeMap;

use judge_class::{ProblemPlace, Standing};
use judge_engine::Submission;
use judge_model::{Diagnostic, SubmissionResult, Verdict};

use super::Arguments;
use crate::console::Console;
use crate::exit::Abort;
use crate::intake;
use crate::report_files::ReportFiles;
use crate::session::Session;

/// By problem.
pub fn submissions(
    arguments: &Arguments,
    places: &[ProblemPlace],
    session: &Session,
    console: &Console,
) -> Result<BTreeMap<String, Vec<Submission>>, Abort> {
    let mut by_problem = BTreeMap::<_, Vec<_>>::new();
    if arguments.submissions.is_empty() {
        return Ok(by_problem);
    }
    let take = |only: Option<&ProblemPlace>| {
        let problem = only.map(|place| match session.workspace.problems.contains(place) {
            true => place.id.clone().into(),
            false => std::path::Path::new(".").join(&place.folder),
        });
        let asked = intake::Arguments::of(arguments.submissions.clone(), problem);
        // The problem's own warnings are shown when it is prepared.
        let taken = intake::take(
            &asked,
            session,
            &arguments.overrides.overrides(),
            &ReportFiles::default(),
            &console.muted(),
        );
        taken.map(|taken| taken.intake)
    };
    let only = if let [only] = places { Some(only) } else { None };
    // Work that is named after the workspace's problems is theirs. Otherwise all is for the one that was asked for.
    let is_in_workspace = places.iter().all(|place| session.workspace.problems.contains(place));
    let by_names = (is_in_workspace || only.is_none()).then(|| take(None)).transpose()?;
    let is_by_names =
        by_names.as_ref().is_some_and(|it| !it.submissions.is_empty() || only.is_none());
    let intake = by_names.filter(|_| is_by_names).map_or_else(|| take(only), Ok)?;
    console.report_all(intake.warnings.clone());
    let unclear = intake.asides.iter().filter(|it| it.standing == Standing::Unclear);
    console.report_all(unclear.map(|it| intake::not_graded(session, it).warning()));
    for found in intake.submissions {
        let id = only.filter(|_| !is_by_names).map_or(found.problem, |place| place.id.clone());
        let (label, contestant) = (session.workspace.label(&found.shown), Some(found.contestant));
        by_problem.entry(id).or_default().push(Submission {
            source: found.source,
            label,
            contestant,
            language: found.language,
        });
    }
    if places.iter().all(|place| !by_problem.contains_key(&place.id)) {
        Err(Diagnostic::error(
            "--submissions names no work on this problem; `judge intake` shows what is found there",
        ))?;
    }
    Ok(by_problem)
}

/// Of those, nobody knows whether they pass the tests.
pub fn unjudged(results: &[SubmissionResult]) -> impl Iterator<Item = Diagnostic> {
    results.iter().filter(|result| result.verdict == Verdict::Je).map(|result| {
        let test = result.tests.iter().find(|test| test.verdict == Verdict::Je);
        let cause = test.map_or(&result.message, |test| &test.message);
        Diagnostic::warning(format!("is left out: {cause}")).in_file(&result.submission)
    })
}
