//! `judge run`.

mod dialogue;
mod relay;
mod setup;

use std::cell::RefCell;
use std::io::{self, IsTerminal, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use judge_build::{BuildError, Program, Role};
use judge_engine::{
    Context, Fault, FaultKind, Overrides, ProblemSource, Submission, attend, build_solution,
    limits_for,
};
use judge_files::Blob;
use judge_model::{Diagnostic, Ending, Isolation, Limits, Policy, Verdict, decode, milliseconds};
use judge_sandbox::{Finished, Screen, UserStreams};
use serde::Serialize;

use self::relay::Relay;
use crate::console::{Console, Stream};
use crate::exit::{Abort, Exit};
use crate::local::LocalOptions;
use crate::options::{HostOptions, LimitOptions, ProblemOptions};
use crate::session::{Session, must_exist};
use crate::{choices, typed};

#[derive(clap::Args)]
pub struct Arguments {
    /// A source file, a folder of sources, or an executable
    solution: PathBuf,
    /// Take the limits, graders and file names of this problem [default: the one named like the solution, if any]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// The solution's language, whatever its extension
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Build with sanitizers, relax the limits, and show the line of a crash (C, C++ and Rust)
    #[arg(long)]
    debug: bool,
    /// The isolation to run it under
    #[arg(long, value_name = "POLICY", value_parser = choices::policy(), ignore_case = true)]
    sandbox: Option<Policy>,
    #[command(flatten)]
    local: LocalOptions,
    #[command(flatten)]
    limits: LimitOptions,
    /// Arguments for the solution. A file below the current folder that one names is put in its folder
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
}

#[derive(Default, Serialize)]
struct Document {
    isolation: Option<Isolation>,
    /// `None` if it ran well: nothing has judged its output.
    verdict: Option<Verdict>,
    message: String,
    hint: Option<String>,
    exit_code: Option<i32>,
    cpu_ms: Option<f64>,
    wall_ms: Option<f64>,
    memory_bytes: Option<u64>,
    stdout: String,
    stderr: String,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let mut session = Session::open_endless(console)?;
    session.solutions = vec![arguments.solution.clone()];
    let _unpacked = session.loader.cache.pin_unpacked();
    let (path, language) = (&arguments.solution, arguments.language.as_deref());
    session.check_options(&ProblemOptions::default(), language)?;
    must_exist(path)?;
    session.loader.languages.check_known(path, language)?;
    arguments.local.check(&session, (&session.solutions, language), console)?;
    let place = session.workspace.chosen_problem(arguments.problem.as_deref(), path)?;
    let overrides = Overrides { limits: arguments.limits.stated(), ..Overrides::default() };
    let mut request = session.workspace.request(&place, overrides);
    // Whatever tests lie about in an ordinary folder, and however they are named, they do not matter.
    let is_chosen = arguments.problem.is_some() || session.workspace.problems.contains(&place);
    if place.is_stand_in() || !(is_chosen || judge_formats::is_declared_problem(&place.folder)) {
        request.source = ProblemSource::Tests(Vec::new());
    }
    let host = HostOptions { sandbox: arguments.sandbox, ..HostOptions::default() };
    let judge = session.start_judge(&host, Policy::Preferred, [place.folder])?;
    let doubts = RefCell::new(Vec::new());
    let context = session.prepare(&judge, &request, &|problem| {
        // The solution is run by itself, as its author would.
        if problem.task.unit_tests().is_some() {
            (problem.task, problem.tests) = Default::default();
        }
        arguments.local.apply(&session, problem, false)?;
        doubts.replace(setup::choose(problem, &arguments.arguments));
        problem.tests.clear();
        problem.time_rule.iter_mut().for_each(|rule| rule.is_optional = true);
        Ok(())
    })?;
    if let Some(doubt) = context.prepared.time_limit_doubt() {
        context
            .prepared
            .warn(Diagnostic::warning(doubt).in_file(context.problem().folder.name.join(".")));
    }
    doubts.take().into_iter().for_each(|doubt| context.prepared.warn(doubt));
    let mut document =
        Document { isolation: Some(judge.builder().sandbox.isolation()), ..Document::default() };
    let submission =
        Submission { language: arguments.language.clone(), ..Submission::at(path.into()) };
    let built = build_solution(&context, &submission, Role::Local, arguments.debug);
    let (verdict, message, hint) = match built {
        Ok(program) => {
            let limits = limits_for(&context, &program);
            let debugged = arguments.debug.then(|| program.debugging_notice(limits).in_file(path));
            console.report_all(context.prepared.warnings().into_iter().chain(debugged));
            match &arguments.local.task.interactor {
                Some(file) => {
                    dialogue::run(&context, (program, limits), file, console, &mut document)?
                }
                None => execute(&context, &program, limits, console, &mut document)?,
            }
            let exit = document.verdict.map_or(Exit::Success, Exit::from);
            console.document(document);
            return Ok(exit);
        }
        Err(BuildError::Rejected { message, hint }) => (Verdict::Ce, message, hint),
        Err(BuildError::Unusable(message) | BuildError::Host(message)) => {
            (Verdict::Je, message, None)
        }
        Err(BuildError::Cancelled) => return Err(Abort::Interrupted),
    };
    console.tell(|renderer| renderer.not_built(verdict, &message, hint.as_deref()));
    console.document(Document { verdict: Some(verdict), message, hint, ..document });
    Ok(verdict.into())
}

fn execute(
    context: &Context,
    program: &Program,
    limits: Limits,
    console: &Console,
    document: &mut Document,
) -> Result<(), Abort> {
    let files = context.problem().task.files();
    let input = whole_input(files.input.as_deref(), console)?
        .map(|input| context.snapshot().as_test_data(input));
    let (stdout, stderr) = (Relay::to(Stream::Out, console), Relay::to(Stream::Error, console));
    let screen = match (&stdout.screen, &stderr.screen) {
        (None, _) => Screen::NotStdout,
        (Some(_), None) => Screen::Stdout,
        (Some(_), Some(_)) => Screen::StdoutAndStderr,
    };
    let attended = context.part();
    let (stdin, stdout, stderr) = (io::stdin(), RefCell::new(stdout), RefCell::new(stderr));
    let user = UserStreams {
        input: input.is_none().then(|| stdin.as_fd()),
        screen,
        stdout: &|bytes| {
            match screen {
                Screen::StdoutAndStderr => {
                    stdout.borrow_mut().pass(&program.without_cache_paths(bytes))
                }
                _ => stdout.borrow_mut().pass(bytes),
            }
            if console.cannot_write() {
                attended.cancel().cancel();
            }
        },
        stderr: &|bytes| stderr.borrow_mut().pass(&program.without_cache_paths(bytes)),
    };
    let finished = attend(&attended, program, input.as_ref(), limits, &user);
    let (mut stdout, mut stderr) = (stdout.into_inner(), stderr.into_inner());
    stdout.end_line();
    stderr.end_line();
    let (finished, failure) = match finished {
        Ok(finished) => finished,
        Err(Fault { kind: FaultKind::Cancelled, .. }) => {
            context.cancel().check()?;
            console.tell(|renderer| renderer.aside("stopped, since its output has nowhere to go"));
            return Ok(());
        }
        Err(fault) => return Err(Abort::Failed(Diagnostic::error(fault.message))),
    };
    if let Some(name) = &files.output {
        show_output_file(name, &finished, &mut stdout)?;
    }

    if let Some(failure) = failure {
        let crash = program.crash(&finished.stderr).filter(|_| failure.verdict == Verdict::Re);
        document.verdict = Some(failure.verdict);
        document.hint = judge_engine::hint_on_run(program, &finished, &failure);
        console.tell(|renderer| renderer.compiler_warnings(program.warnings(), 0));
        document.message = crash.map_or(failure.message, |crash| crash.message);
    }
    let usage = finished.outcome.usage;
    (document.cpu_ms, document.wall_ms) =
        (Some(milliseconds(usage.cpu)), Some(milliseconds(usage.wall)));
    document.memory_bytes = Some(usage.memory.0);
    if let Ending::Exited(code) = finished.outcome.ending {
        document.exit_code = Some(code);
    }
    document.stdout = decode(&stdout.held);
    document.stderr = decode(&program.without_cache_paths(&finished.stderr));
    let Document { verdict, message, hint, .. } = document;
    console.tell(|renderer| renderer.ran(*verdict, message, hint.as_deref(), usage, limits));
    Ok(())
}

/// `None` if it is to be passed on as it comes. `file` is what the solution reads in place of stdin.
fn whole_input(file: Option<&Path>, console: &Console) -> Result<Option<Blob>, Abort> {
    let unreadable = |error| Abort::from(Diagnostic::unreadable("stdin", error));
    let mut stdin = typed::stdin().map_err(unreadable)?;
    let kind = stdin.metadata().map_err(unreadable)?.file_type();
    if kind.is_dir() {
        return Err(unreadable(io::ErrorKind::IsADirectory.into()));
    }
    let is_whole_file =
        kind.is_file() && stdin.stream_position().is_ok_and(|position| position == 0);
    if stdin.is_terminal() {
        let purpose = file.map(|name| format!(" for {}", name.display()));
        let prompt = format!("type the input{}; Ctrl-D ends it", purpose.unwrap_or_default());
        console.tell(|renderer| renderer.aside(&prompt));
    }
    match file {
        _ if is_whole_file => Blob::from_file(stdin).map(Some).map_err(unreadable),
        Some(_) => typed::read_whole(|| Ok(stdin))?.map(|it| Some(it.into())).map_err(unreadable),
        None => Ok(None),
    }
}

fn show_output_file(name: &Path, finished: &Finished, stdout: &mut Relay) -> Result<(), Abort> {
    match finished.file(name) {
        Some(output) => {
            let unreadable = |error| Abort::Failed(Diagnostic::unreadable(name, error));
            stdout.pass(&output.to_vec().map_err(unreadable)?);
            stdout.end_line();
        }
        None => stdout.console.report(Diagnostic::warning(format!(
            "it left no file {}, which is all that this problem judges",
            name.display()
        ))),
    }
    Ok(())
}
