//! `judge grade`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::options::{HostOptions, ProblemOptions};
use super::report_files::ReportFiles;
use super::session::{Session, StoredAnswers, final_report};
use super::{Abort, Exit};
use crate::files::entries;
use crate::grade::{Engine, Entry, Jury, Outputs, Plan, grade_all, problem_summary};
use crate::model::diagnostic::{Diagnostic, Severity};
use crate::model::event::Event;
use crate::model::isolation::Policy;
use crate::model::results::NotGraded;
use crate::model::verdict::Verdict;
use crate::program::{Request, Role};
use crate::report::terminal::Renderer;
use crate::score::Effort;
use crate::text::counted;
use crate::workspace::{Found, ProblemPlace, Search};

#[derive(clap::Args)]
pub struct Arguments {
    /// Grade only what is under these paths [default: the workspace's submissions folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Grade everything found against this problem, an id or a folder
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// The submissions' language, whatever their extension
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Stop each submission at its first failing test, even if later ones could earn points
    #[arg(long, overrides_with = "all_tests")]
    fail_fast: bool,
    /// Also run the tests that can change neither verdict nor score
    #[arg(long)]
    all_tests: bool,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
    #[command(flatten)]
    reports: ReportFiles,
}

type Juries<'a> = BTreeMap<String, Result<Jury<'a>, Diagnostic>>;

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    arguments.reports.check()?;
    session.check_options(&arguments.overrides, arguments.language.as_deref())?;
    let workspace = &session.workspace;
    let only_problem =
        arguments.problem.as_ref().map(|name| workspace.problem_named(name)).transpose()?;
    if workspace.root.is_none() && (only_problem.is_none() || arguments.paths.is_empty()) {
        let message = "there is no judge.toml in this folder or above it; start a workspace with `judge init`, or use `judge grade PATH -p PROBLEM`";
        return Err(Diagnostic::error(message).into());
    }
    let places = only_problem.as_ref().map_or(&workspace.problems[..], std::slice::from_ref);
    let secrets = places.iter().map(|place| &place.folder).chain(&arguments.paths);
    let engine = session
        .start_engine(&arguments.host, Policy::Required, secrets.map(PathBuf::as_path))?
        .storing_results(arguments.host.fresh);

    let language = arguments.language.as_deref();
    let is_one_program = |folder: &Path| is_one_submission(&engine, folder, language);
    let mut found =
        Search { workspace, only_problem: only_problem.as_ref(), is_one_program: &is_one_program }
            .under(&arguments.paths)?;
    let juries = load_juries(arguments, &session, &engine, places, &found, console)?;
    if language.is_none() {
        leave_out_unknown_languages(&mut found, &juries, &session);
    }
    if found.submissions.is_empty() {
        found.left_out.iter().for_each(|(path, reason)| console.report(not_graded(path, reason)));
        return Err(Diagnostic::error(
            "there is nothing to grade; submissions go in submissions/CONTESTANT/PROBLEM.EXT",
        )
        .into());
    }
    warn_of_misdirected(&found, console);

    let root = workspace.root.as_deref().unwrap_or(Path::new(""));
    let label =
        |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
    let entries = found.submissions.iter().map(|submission| Entry {
        jury: juries[&submission.problem.id]
            .as_ref()
            .map_err(|error| format!("the problem cannot be used: {error}")),
        problem_id: submission.problem.id.clone(),
        path: submission.path.clone(),
        label: label(&submission.path),
        contestant: Some(submission.contestant.clone()),
    });
    let entries: Vec<Entry> = entries.collect();
    let mut aligned = Renderer::new(console.detail);
    aligned.align_to(entries.iter().map(|entry| entry.label.as_str()));
    let plan = Plan {
        role: Role::Submission,
        language,
        effort: match (arguments.fail_fast, arguments.all_tests) {
            (true, _) => Effort::UntilFailure,
            (_, true) => Effort::AllTests,
            _ => Effort::Decisive,
        },
        transcripts: false,
        observer: &|event| match event {
            Event::Graded(result) => console.show(|_| aligned.graded(result)),
            event => console.progress.observe(event),
        },
    };
    let results =
        grade_all(&engine, &entries, plan)?.into_iter().map(|graded| graded.result).collect();

    found
        .left_out
        .iter()
        .for_each(|(path, reason)| console.record(not_graded(label(path), reason)));
    let left_out = found.left_out.iter().map(|(path, reason)| NotGraded {
        file: label(path),
        reason: reason.clone(),
        contestant: None,
    });
    let summaries = places
        .iter()
        .map(|place| problem_summary(&place.id, juries[&place.id].as_ref().ok()))
        .collect();
    let mut report = final_report(
        &engine,
        console,
        summaries,
        results,
        found.contestants.clone(),
        left_out.collect(),
    );
    console.show(|renderer| renderer.scoreboard(&report) + &renderer.conditions(&report));
    let written = arguments.reports.write(&mut report, console);
    console.whole_document(&report);
    let has_judge_error = report.results.iter().any(|result| result.verdict == Verdict::Je);
    Ok(if has_judge_error { Exit::JudgeError } else { written })
}

/// Outputs, or several files that build into one program.
fn is_one_submission(engine: &Engine, folder: &Path, language: Option<&str>) -> bool {
    let contents = entries(folder).unwrap_or_default();
    let is_output = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "out");
    let request =
        Request { path: folder, role: Role::Submission, language, building: &Default::default() };
    contents.iter().any(is_output)
        || (contents.len() > 1 && engine.builder.gather(&request).is_ok())
}

/// A broken problem costs only its own submissions, unless it is the one that was asked for.
fn load_juries<'a>(
    arguments: &Arguments,
    session: &Session,
    engine: &'a Engine,
    places: &[ProblemPlace],
    found: &Found,
    console: &Console,
) -> Result<Juries<'a>, Diagnostic> {
    let mut juries = Juries::new();
    for place in places {
        let loaded = session.load(place, &arguments.overrides, StoredAnswers::Overridden);
        match &loaded {
            Err(error) if arguments.problem.is_some() => return Err(error.clone()),
            Err(error) => {
                let is_needed =
                    found.submissions.iter().any(|submission| submission.problem.id == place.id);
                let severity = if is_needed { Severity::Error } else { Severity::Warning };
                console.report(Diagnostic { severity, ..error.clone() });
            }
            Ok(_) => {}
        }
        juries.insert(place.id.clone(), loaded.map(|problem| Jury::new(engine, problem)));
    }
    Ok(juries)
}

fn leave_out_unknown_languages(found: &mut Found, juries: &Juries, session: &Session) {
    let Found { submissions, left_out, .. } = found;
    submissions.retain(|submission| {
        let path = &submission.path;
        let reason = match &juries[&submission.problem.id] {
            Ok(jury) if jury.problem.output_only => (!Outputs::is_candidate(path))
                .then_some("the problem is output-only: it takes a folder or a zip"),
            _ if session.languages.recognizes(path) => None,
            _ if path.is_dir() => Some("it holds no source in a known language"),
            _ => Some("its extension names no known language"),
        };
        left_out.extend(reason.map(|reason| (path.clone(), reason.to_owned())));
        reason.is_none()
    });
    left_out.sort();
}

fn warn_of_misdirected(found: &Found, console: &Console) {
    let misdirected: Vec<_> =
        found.submissions.iter().filter(|submission| submission.meant_for_another).collect();
    if let Some(first) = misdirected.first() {
        let message = format!(
            "-p grades everything against `{}`, also {} named after another problem, such as this; give paths to grade fewer",
            first.problem.id,
            counted(misdirected.len(), "submission")
        );
        console.report(Diagnostic::warning(message).in_file(&first.path));
    }
}

fn not_graded(path: impl AsRef<Path>, reason: &str) -> Diagnostic {
    Diagnostic::warning(format!("not graded: {reason}")).in_file(path)
}
