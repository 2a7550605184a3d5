//! `judge stress`.

mod shrinking;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_authoring::stress::{
    Bounds, Generator, Hit, LARGEST_SEED, NoReference, Subject, keep_in_cache, search, with_answers,
};
use judge_build::BuildError;
use judge_cache::Cache;
use judge_engine::Submission;
use judge_files::Blob;
use judge_model::{
    Call, Diagnostic, Isolation, NamedPath, Policy, Problem, Stress, TestResult, Verdict,
    parse_time,
};
use judge_report::stressed;
use judge_report::terminal::Detail;
use serde::Serialize;

pub use self::shrinking::{
    ShrinkOptions, ShrunkTest, require_inputs, require_own_format, shrink_first_failure,
};
use self::shrinking::{Shrunk, shrink_and_keep};
use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::local::LocalOptions;
use crate::options::{HostOptions, ProblemOptions};
use crate::session::{Session, must_exist};

const DEFAULT_BOUNDS: Bounds = Bounds { runs: Some(2000), time: Some(Duration::from_secs(30)) };

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file, a folder of sources, or an executable
    solution: PathBuf,
    /// An id, a folder or an archive [default: the problem that the solution is named after or lies in, else this folder]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// The solution's language, whatever its extension
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// A program that prints one input, with its arguments, such as "gen.py {size} {seed}"
    #[arg(long, value_name = "CMD")]
    generator: Option<String>,
    /// What {size} grows to [default: the problem's, else 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_size: Option<u64>,
    /// The first run's {seed}; each later run adds 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(LARGEST_SEED)))]
    seed: u32,
    /// Give up after this many inputs [default, without --search-time: 2000, or 30 s]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Give up after this long, such as 5min
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    search_time: Option<Duration>,
    /// Arguments for the solution and the references [default: those that all tests have]
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
    #[command(flatten)]
    shrinking: ShrinkOptions,
    #[command(flatten)]
    local: LocalOptions,
    #[command(flatten)]
    overrides: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

#[derive(Serialize)]
struct Document {
    isolation: Isolation,
    found: bool,
    runs: u64,
    seed: Option<u32>,
    size: Option<u64>,
    #[serde(flatten)]
    shrunk: Shrunk,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open(console)?;
    let (path, language) = (&arguments.solution, arguments.language.as_deref());
    session.check_options(&arguments.overrides, language)?;
    must_exist(path)?;
    session.loader.languages.check_known(path, language)?;
    arguments.local.check(&session, (std::slice::from_ref(path), language), console)?;
    if !arguments.overrides.only.is_empty() {
        Err(Diagnostic::error("--only chooses among stored tests, and `stress` runs none"))?;
    }
    let place = match arguments.shrinking.save {
        true => session.workspace.problem_to_add_to(arguments.problem.as_deref(), path)?,
        false => session.workspace.chosen_problem(arguments.problem.as_deref(), path)?,
    };
    let request = session.workspace.request(&place, arguments.overrides.overrides());
    let judge = session.start_judge(&arguments.host, Policy::Preferred, [place.folder])?;
    let context = session.prepare(&judge, &request, &|problem| {
        require_inputs(problem)?;
        arguments.local.apply(&session, problem, arguments.overrides.has_check())?;
        arguments.shrinking.apply(problem)?;
        problem.stress = Some(choose_generator(arguments.generator.as_deref(), arguments.max_size, problem)?);
        if !arguments.arguments.is_empty() {
            Arc::make_mut(&mut problem.fresh_setup).arguments.clone_from(&arguments.arguments);
        } else if problem.tests.iter().any(|it| it.setup.arguments != problem.fresh_setup.arguments) {
            let message = "its tests differ in their arguments, so new inputs are run without theirs; give some after `--`";
            console.report(Diagnostic::warning(message).in_file(problem.folder.name.join(".")));
        }
        // One test is enough to try a reference on, and one of each group to know its validators.
let answered = problem.tests.iter().find(|test| test.answer.is_some()).map(|it| it.name.clone());
let mut groups = HashSet::new();
problem.tests.retain(|test| {
    let names = test.setup.group_validations.iter();
    names.filter(|it| groups.insert(it.group.clone())).count() > 0 || answered.as_ref() == Some(&test.name)
});
        Ok(())
    })?;
    let is_imported = context.problem().is_imported;
    let or = if is_imported { "" } else { ", or under `references` in problem.toml" };
    let context = with_answers(&context, path).map_err(|lack| match lack {
        NoReference::Cancelled(_) => Abort::Interrupted,
        _ => Diagnostic::error(format!("{lack}: name a correct solution with --reference{or}"))
            .into(),
    })?;
    let generator = Generator::of(context.problem()).expect("it was chosen above");
    let generator = Generator { first_seed: arguments.seed, ..generator };
    if console.detail != Detail::Quiet {
        console.show(|renderer| stressed::heading(renderer, path, &context.problem().id));
    }
    let submission =
        Submission { language: arguments.language.clone(), ..Submission::at(path.into()) };
    let subject = Subject::build(context.clone(), &submission, false)
        .map_err(|error| unbuilt(error, path))?;
    let bounds = match (arguments.runs, arguments.search_time) {
        (None, None) => DEFAULT_BOUNDS,
        (runs, time) => Bounds { runs, time },
    };
    let search = search(&subject, &generator, bounds);

    let (mut exit, shrunk) = match &search.hit {
        None => {
            console.show(|renderer| stressed::nothing_found(renderer, &search, generator.max_size));
            (Exit::Success, Shrunk::default())
        }
        Some((draw, Hit::Failure(failure))) => {
            console.show(|renderer| stressed::found(renderer, &failure.result, search.runs, draw));
            let up_to_here = Generator { max_size: draw.size.unwrap_or(1), ..generator };
            let generator = Some((&up_to_here, search.runs));
            shrink_and_keep(&subject, failure, generator, &arguments.shrinking, console)
        }
        Some((draw, Hit::JudgeError(result, input))) => {
            console.show(|renderer| stressed::found(renderer, result, search.runs, draw));
            report_judge_error(&session.loader.cache, result, input.as_ref(), console);
            (Exit::JudgeError, Shrunk { verdict: Some(Verdict::Je), ..Shrunk::default() })
        }
    };
    console.report_all(context.prepared.warnings());
    if context.cancel().is_cancelled() {
        console.report(Diagnostic::error("interrupted"));
        exit = Exit::Interrupted;
    }
    let draw = search.hit.as_ref().map(|(draw, _)| draw);
    console.document(Document {
        isolation: judge.builder().sandbox.isolation(),
        found: matches!(search.hit, Some((_, Hit::Failure(_)))),
        runs: search.runs,
        seed: draw.map(|draw| draw.seed),
        size: draw.and_then(|draw| draw.size),
        shrunk,
    });
    Ok(exit)
}

fn unbuilt(error: BuildError, solution: &Path) -> Abort {
    match error {
        BuildError::Rejected { message, hint } => {
            let words =
                hint.map_or("does not compile".into(), |hint| format!("does not compile; {hint}"));
            Diagnostic::error(words).in_file(solution).quoting(message).into()
        }
        BuildError::Cancelled => Abort::Interrupted,
        cause => {
            Abort::Failed(Diagnostic::error(format!("cannot be built: {cause}")).in_file(solution))
        }
    }
}

/// The one that the command line names, else the problem's.
pub fn choose_generator(
    command: Option<&str>,
    max_size: Option<u64>,
    problem: &Problem,
) -> Result<Stress, Diagnostic> {
    let own = problem.stress.as_ref();
    let call = match (command, &own) {
        (Some(command), _) => parse_generator(command, &problem.folder)?,
        (None, Some(own)) => own.generator.clone(),
        (None, None) => {
            let message = "there is no generator: name one with --generator \"gen.py {seed}\", or under [stress] in problem.toml";
            return Err(Diagnostic::error(message));
        }
    };
    if !call.mentions("{seed}") {
        let message = "is not given {seed}, so it cannot make new inputs that can be made again; add {seed} to its arguments";
        return Err(Diagnostic::error(message).in_file(call.program.name));
    }
    if max_size.is_some() && !call.mentions("{size}") {
        let message =
            "is not given {size}, so --max-size would do nothing; add {size} to its arguments";
        return Err(Diagnostic::error(message).in_file(call.program.name));
    }
    let max_size = max_size.or(own.and_then(|own| own.max_size));
    Ok(Stress { generator: call, max_size })
}

/// The program is looked for from the current folder, and then from the problem's.
fn parse_generator(command: &str, problem_folder: &NamedPath) -> Result<Call, Diagnostic> {
    let refusal = |cause: &dyn Display| Diagnostic::error(format!("--generator: {cause}"));
    let call = Call::parse(command, Path::new("")).map_err(|cause| refusal(&cause))?;
    let places = [call.program.clone(), problem_folder.join(&call.program.path)];
    match places.into_iter().find(|file| file.path.exists()) {
        Some(program) => Ok(Call { program, ..call }),
        None => Err(refusal(&format!(
            "there is no file `{}`; the command starts with the generator's own file, as in \"gen.py {{seed}}\"",
            call.program
        ))),
    }
}

fn report_judge_error(cache: &Cache, result: &TestResult, input: Option<&Blob>, console: &Console) {
    let named = TestResult { name: "not the solution's fault".into(), ..result.clone() };
    console.show(|renderer| {
        format!("\n{}", stressed::explained(renderer, console.detail, &named, input))
    });
    let mut diagnostic = Diagnostic::error(&result.message).quoting(&result.stderr);
    match input.map(|input| keep_in_cache(cache, input)) {
        Some(Ok(path)) => {
            console.show(|_| format!("\n{}", stressed::file("input", &path)));
            diagnostic = diagnostic.in_file(path);
        }
        Some(Err(error)) => console.report(error),
        None => {}
    }
    console.record(diagnostic);
}
