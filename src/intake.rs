//! `judge intake`, which is also the first step of `judge grade`.

use std::path::{Path, PathBuf};

use judge_class::{Aside, Found, Intake, IntakeOptions, ProblemPlace, Problems, Roster, Standing};
use judge_engine::{Overrides, stated_summary};
use judge_formats::archive::NameEncoding;
use judge_model::{Diagnostic, NotGraded, Round, Severity};
use judge_report::handed_in::{self, Listed, Listing};

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::report_files::ReportFiles;
use crate::session::Session;

#[derive(clap::Args)]
#[group(id = "intake")]
pub struct Arguments {
    /// Files, folders, archives, or a learning platform's downloads [default: the workspace's submissions folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Everything found is for this problem, an id, a folder or an archive
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// The submissions' language, whatever their extension
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
    /// What names of files are in where they are not UTF-8, such as gbk, shift_jis or cp850
    #[arg(long, value_name = "NAME")]
    name_encoding: Option<NameEncoding>,
    /// Who is in the class: a CSV file with ids and names, Moodle's grading worksheet or Canvas's gradebook export
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Take only the problems of this round in judge.toml, and grade by its rules
    #[arg(long, value_name = "NAME")]
    round: Option<String>,
}

impl Arguments {
    /// For a command that takes a class's work on one problem, with no options of its own for that.
    pub fn of(paths: Vec<PathBuf>, problem: Option<PathBuf>) -> Self {
        Self { paths, problem, language: None, name_encoding: None, roster: None, round: None }
    }
}

pub struct Taken {
    pub places: Vec<ProblemPlace>,
    pub problems: Problems,
    pub intake: Intake,
    pub roster: Option<Roster>,
    pub round: Option<Round>,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    let Taken { intake, .. } =
        take(arguments, &session, &Overrides::default(), &ReportFiles::default(), console)?;
    let label = |path: &Path| session.workspace.label(path);
    let listed = |it: &Found| Listed {
        contestant: it.contestant.clone(),
        id: it.id.clone(),
        problem: it.problem.clone(),
        files: it.files.iter().map(|it| label(it)).collect(),
        entry: it.entry.as_deref().map(label),
    };
    let (unclear, ignored): (Vec<_>, Vec<_>) =
        intake.asides.iter().partition(|it| it.standing == Standing::Unclear);
    let shown = |all: &[&Aside]| Vec::from_iter(all.iter().map(|it| not_graded(&session, it)));
    let listing = Listing {
        submissions: intake.submissions.iter().map(listed).collect(),
        is_clutter: ignored.iter().map(|it| it.standing == Standing::Clutter).collect(),
        ignored: shown(&ignored),
        unclear: shown(&unclear),
        contestants: intake.contestants.into_iter().collect(),
    };
    console.show(|renderer| handed_in::render(renderer, console.detail, &listing));
    console.document(&listing);
    Ok(if listing.unclear.is_empty() { Exit::Success } else { Exit::NotAccepted })
}

pub fn take(
    arguments: &Arguments,
    session: &Session,
    overrides: &Overrides,
    reports: &ReportFiles,
    console: &Console,
) -> Result<Taken, Abort> {
    let (workspace, language) = (&session.workspace, arguments.language.as_deref());
    language
        .map(|name| session.loader.languages.check_name(name))
        .transpose()
        .map_err(Diagnostic::error)?;
    let only_problem =
        arguments.problem.as_ref().map(|name| workspace.problem_named(name)).transpose()?;
    if workspace.root.is_none() && (only_problem.is_none() || arguments.paths.is_empty()) {
        let message = "there is no judge.toml in this folder or above it; \
                       start a workspace with `judge init`, or use `judge grade PATH -p PROBLEM`";
        return Err(Diagnostic::error(message).into());
    }
    let round = arguments.round.as_ref().map(|name| workspace.round_named(name)).transpose()?;
    let mut places = only_problem.clone().map_or_else(|| workspace.problems.clone(), |it| vec![it]);
    if let Some(Round { name, problems, .. }) = &round {
        places.retain(|it| problems.contains(&it.id));
        places.sort_by_key(|it| problems.iter().position(|id| *id == it.id));
        if places.is_empty() {
            Err(Diagnostic::error(format!(
                "-p names a problem that is not in the round `{name}`"
            )))?;
        }
    }
    // Only their settings. A broken problem costs only its own submissions, unless it is the one that was asked for.
    let load = |place: &ProblemPlace| {
        let (request, mut warnings) = (workspace.request(place, overrides.clone()), Vec::new());
        let loaded = session.loader.load(&request, &mut warnings).and_then(|mut problem| {
            session.require_tests(place, &problem)?;
            request.make_gradable(&mut problem).map(|()| problem)
        });
        console.report_all(warnings);
        match loaded {
            Err(error) if only_problem.is_some() => Err(error),
            loaded => Ok((place.id.clone(), loaded)),
        }
    };
    let problems: Problems = places.iter().map(load).collect::<Result<_, _>>()?;
    let roster = arguments.roster.as_ref().or(workspace.config.roster.as_ref());
    let roster =
        roster.map(|path| reports.spare(path).and_then(|()| Roster::read(path))).transpose()?;
    for (id, problem) in problems.iter().filter_map(|(id, it)| Some((id, it.as_ref().ok()?))) {
        // What unit tests are worth is known only once they are listed.
        let scaled = round.as_ref().filter(|_| problem.task.unit_tests().is_none());
        scaled.map_or(Ok(()), |it| {
            workspace.check_scalable(it, &stated_summary(id, Some(problem)))
        })?;
    }
    let options = IntakeOptions {
        paths: &arguments.paths,
        only_problem: only_problem.as_ref(),
        language,
        name_encoding: arguments.name_encoding,
        roster: roster.as_ref(),
        round: round.as_ref(),
        is_for_gradescope: reports.has(crate::uploads::GRADESCOPE),
        is_report: &|path| reports.owns(path),
    };
    let mut intake = Intake::gather(workspace, &session.loader, &problems, &options)?;
    intake.is_partial |= round.as_ref().is_some_and(|it| it.problems.len() > places.len());
    for (id, error) in problems.iter().filter_map(|(id, it)| Some((id, it.as_ref().err()?))) {
        let is_needed = intake.submissions.iter().any(|it| it.problem == *id);
        let severity = if is_needed { Severity::Error } else { Severity::Warning };
        console.report(Diagnostic { severity, ..error.clone() });
    }
    console.report_all(intake.warnings.clone());
    Ok(Taken { places, problems, intake, roster, round })
}

pub fn not_graded(session: &Session, aside: &Aside) -> NotGraded {
    NotGraded {
        file: session.workspace.label(&aside.shown),
        reason: aside.reason.clone(),
        contestant: aside.contestant.clone(),
        unclear: aside.standing == Standing::Unclear,
        settled_by: aside.lines.clone(),
    }
}
