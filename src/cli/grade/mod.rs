//! `judge grade`.

mod intake;

use std::path::PathBuf;

use self::intake::{Intake, Juries, warning_of};
use super::console::Console;
use super::options::{HostOptions, ProblemOptions};
use super::report_files::ReportFiles;
use super::session::{Session, final_report};
use super::{Abort, Exit};
use crate::grade::{Engine, Entry, Plan, grade_all};
use crate::model::diagnostic::Diagnostic;
use crate::model::event::Event;
use crate::model::isolation::Policy;
use crate::model::results::{Report, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::program::Role;
use crate::report::terminal::Renderer;
use crate::score::Effort;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, folders, zips, or downloads of Moodle or Canvas [default: the workspace's submissions folder]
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

impl Arguments {
    fn effort(&self) -> Effort {
        match (self.fail_fast, self.all_tests) {
            (true, _) => Effort::UntilFailure,
            (_, true) => Effort::AllTests,
            _ => Effort::Decisive,
        }
    }
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    arguments.paths.iter().try_for_each(|path| arguments.reports.spare(path))?;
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

    let juries = Juries::load(arguments, &session, &engine, places)?;
    let Intake { entries, contestants, not_graded } =
        Intake::gather(arguments, &session, &engine, &juries, only_problem.as_ref(), console)?;

    let results = grade_here(arguments, &engine, &entries, console)?;

    not_graded.iter().for_each(|file| console.record(warning_of(file)));
    let problems = places.iter().map(|place| juries.summary(place)).collect();
    let report = final_report(&engine, console, problems, results, contestants, not_graded);
    Ok(publish(report, &arguments.reports, console))
}

/// Shows each result as it comes, and returns them in the order of the entries.
fn grade_here<'a>(
    arguments: &'a Arguments,
    engine: &'a Engine,
    entries: &[Entry<'a>],
    console: &Console,
) -> Result<Vec<SubmissionResult>, Abort> {
    let mut aligned = Renderer::new(console.detail);
    aligned.align_to(entries.iter().map(|entry| entry.label.as_str()));
    let plan = Plan {
        role: Role::Submission,
        language: arguments.language.as_deref(),
        effort: arguments.effort(),
        transcripts: false,
        observer: &|event| match event {
            Event::Graded(result) => {
                console.show(|_| aligned.graded(&relabelled(result.clone(), entries)))
            }
            event => console.progress.observe(event),
        },
    };
    let graded = grade_all(engine, entries, plan)?;
    Ok(graded.into_iter().map(|graded| relabelled(graded.result, entries)).collect())
}

/// A message may name the submission by its path, which for what was unpacked is in the cache.
fn relabelled(mut result: SubmissionResult, entries: &[Entry]) -> SubmissionResult {
    let is_moved = |entry: &&Entry| entry.label == result.submission && entry.path.is_absolute();
    if let Some(entry) = entries.iter().find(is_moved) {
        result.message = result.message.replace(&*entry.path.to_string_lossy(), &entry.label);
    }
    result
}

fn publish(mut report: Report, files: &ReportFiles, console: &Console) -> Exit {
    console.show(|renderer| renderer.scoreboard(&report) + &renderer.conditions(&report));
    let written = files.write(&mut report, console);
    console.whole_document(&report);
    let has_judge_error = report.results.iter().any(|result| result.verdict == Verdict::Je);
    if has_judge_error { Exit::JudgeError } else { written }
}
