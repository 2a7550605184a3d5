//! What `judge grade` is to grade: the problems, and the submissions found for them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Arguments;
use crate::cli::console::Console;
use crate::cli::session::{Session, StoredAnswers};
use crate::files::entries;
use crate::grade::{Engine, Entry, Jury, Outputs, problem_summary};
use crate::model::diagnostic::{Diagnostic, Severity};
use crate::model::results::{NotGraded, ProblemSummary};
use crate::program::{Request, Role};
use crate::text::{counted, decode};
use crate::workspace::{Found, ProblemPlace, Search, Submission};

/// By problem id.
pub struct Juries<'a>(BTreeMap<String, Result<Jury<'a>, Diagnostic>>);

pub struct Intake<'a> {
    pub entries: Vec<Entry<'a>>,
    pub contestants: BTreeSet<String>,
    pub not_graded: Vec<NotGraded>,
}

impl<'a> Juries<'a> {
    /// A broken problem costs only its own submissions, unless it is the one that was asked for.
    pub fn load(
        arguments: &Arguments,
        session: &Session,
        engine: &'a Engine,
        places: &[ProblemPlace],
    ) -> Result<Self, Diagnostic> {
        let mut juries = BTreeMap::new();
        for place in places {
            match session.load(place, &arguments.overrides, StoredAnswers::Overridden) {
                Err(error) if arguments.problem.is_some() => return Err(error),
                loaded => juries
                    .insert(place.id.clone(), loaded.map(|problem| Jury::new(engine, problem))),
            };
        }
        Ok(Self(juries))
    }

    pub fn summary(&self, place: &ProblemPlace) -> ProblemSummary {
        problem_summary(&place.id, self.0[&place.id].as_ref().ok())
    }

    fn is_output_only(&self, place: &ProblemPlace) -> bool {
        matches!(self.0.get(&place.id), Some(Ok(jury)) if jury.problem.output_only)
    }

    fn report_broken(&self, found: &Found, console: &Console) {
        for (id, jury) in &self.0 {
            let Err(error) = jury else { continue };
            let is_needed = found.submissions.iter().any(|submission| submission.problem.id == *id);
            let severity = if is_needed { Severity::Error } else { Severity::Warning };
            console.report(Diagnostic { severity, ..error.clone() });
        }
    }
}

impl<'a> Intake<'a> {
    /// Having nothing to grade is an error.
    pub fn gather(
        arguments: &Arguments,
        session: &Session,
        engine: &Engine,
        juries: &'a Juries<'a>,
        only_problem: Option<&ProblemPlace>,
        console: &Console,
    ) -> Result<Self, Diagnostic> {
        let language = arguments.language.as_deref();
        let search = Search {
            workspace: &session.workspace,
            cache: &engine.cache,
            only_problem,
            is_one_program: &|folder| is_one_submission(engine, folder, language),
            is_source: &|path| session.languages.recognizes(path),
            is_output_only: &|place| juries.is_output_only(place),
            is_report: &|path| arguments.reports.owns(path),
        };
        let mut found = search.under(&arguments.paths)?;
        juries.report_broken(&found, console);
        if language.is_none() {
            found.leave_out_if(|submission| why_unusable(submission, juries, session));
        }
        let root = session.workspace.root.as_deref().unwrap_or(Path::new(""));
        let label = |path: &Path| {
            decode(path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes())
        };
        let not_graded = found.left_out.iter().map(|left_out| NotGraded {
            file: label(&left_out.shown),
            reason: left_out.reason.clone(),
            contestant: left_out.author.as_ref().map(|author| author.name.clone()),
        });
        if found.submissions.is_empty() {
            not_graded.for_each(|file| console.report(warning_of(&file)));
            return Err(Diagnostic::error(
                "there is nothing to grade; submissions go in submissions/CONTESTANT/PROBLEM.EXT, \
                 and -p PROBLEM grades files whatever they are called",
            ));
        }
        warn_of_guesses(&found, console);
        let entries = found.submissions.iter().map(|submission| Entry {
            jury: juries.0[&submission.problem.id]
                .as_ref()
                .map_err(|error| format!("the problem cannot be used: {error}")),
            problem_id: submission.problem.id.clone(),
            path: submission.path.clone(),
            label: label(&submission.shown),
            contestant: Some(submission.author.name.clone()),
        });
        Ok(Self {
            entries: entries.collect(),
            contestants: found.contestants(),
            not_graded: not_graded.collect(),
        })
    }
}

pub fn warning_of(NotGraded { file, reason, .. }: &NotGraded) -> Diagnostic {
    Diagnostic::warning(format!("not graded: {reason}")).in_file(file)
}

/// Outputs, or several files that build into one program.
fn is_one_submission(engine: &Engine, folder: &Path, language: Option<&str>) -> bool {
    let contents = entries(folder).unwrap_or_default();
    let request =
        Request { path: folder, role: Role::Submission, language, building: &Default::default() };
    contents.iter().any(|path| path.extension().is_some_and(|extension| extension == "out"))
        || (contents.len() > 1 && engine.builder.gather(&request).is_ok())
}

fn why_unusable(
    submission: &Submission,
    juries: &Juries,
    session: &Session,
) -> Option<&'static str> {
    let path = &submission.path;
    let is_packed =
        |extension: &str| ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz"].contains(&extension);
    if juries.is_output_only(&submission.problem) {
        (!Outputs::is_candidate(path))
            .then_some("the problem is output-only: it takes a folder or a zip")
    } else if session.languages.recognizes(path) {
        None
    } else if path.is_dir() {
        Some("it holds no source in a known language")
    } else if path.extension().and_then(|extension| extension.to_str()).is_some_and(is_packed) {
        Some("of archives, only zips are opened")
    } else {
        Some("its extension names no known language")
    }
}

fn warn_of_guesses(found: &Found, console: &Console) {
    for name in &found.shared_names {
        let message = format!(
            "several students are called `{name}`, so each has the download's id after the name"
        );
        console.report(Diagnostic::warning(message));
    }
    let misdirected: Vec<_> =
        found.submissions.iter().filter(|submission| submission.meant_for_another).collect();
    if let Some(first) = misdirected.first() {
        let message = format!(
            "-p grades everything against `{}`, also {} named after another problem, such as this; give paths to grade fewer",
            first.problem.id,
            counted(misdirected.len(), "submission")
        );
        console.report(Diagnostic::warning(message).in_file(&first.shown));
    }
}
