//! `judge add`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use judge_authoring::stress::{NewTest, Saved, add_test};
use judge_engine::{Context, FaultKind, stored_data, validate};
use judge_files::{Blob, Replace, write_file};
use judge_formats::alike;
use judge_formats::shared_folder::{can_name_problem, holds_tests};
use judge_model::{Diagnostic, Policy, Test};
use judge_report::stressed;
use serde_json::json;

use crate::console::Console;
use crate::exit::{Abort, Exit};
use crate::options::HostOptions;
use crate::session::{Session, must_exist};
use crate::stress::require_inputs;
use crate::typed;

/// Linux drops what is typed or pasted into one line beyond this.
const LONGEST_TYPED_LINE: usize = 4095;

#[derive(clap::Args)]
pub struct Arguments {
    /// The solution whose problem gets the test
    solution: Option<PathBuf>,
    /// An id or a folder [default: the problem that `judge test` would choose]
    #[arg(short, long)]
    problem: Option<PathBuf>,
    /// Take the input from this file [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Take the answer from this file [default: asked for at a terminal, else none]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Exit, Abort> {
    let session = Session::open_endless(console)?;
    let (_judge, context) = &prepare(arguments, &session)?;
    let problem = context.problem();
    let is_typed = io::stdin().is_terminal();
    let prompt = "type or paste the input; Ctrl-D ends it";
    let input = read(arguments.input.as_deref(), prompt, problem.binary, console)?;
    let is_asked = is_typed && arguments.input.is_none() && problem.needs_answers();
    if input.stored_len() == 0 && arguments.input.is_none() {
        return Err(Diagnostic::error("the input is empty, so no test was added").into());
    }
    let answer = match &arguments.answer {
        None if !is_asked => None,
        file => {
            let prompt = "now the answer; Ctrl-D ends it, and Ctrl-D alone leaves it out";
            let answer = read(file.as_deref(), prompt, problem.binary, console)?;
            Some(answer).filter(|it| file.is_some() || it.stored_len() > 0)
        }
    };
    let setup = &problem.fresh_setup;
    let validated = context.take_slot().map(|_slot| validate(context, &input, setup))?;
    validated.map_err(|fault| {
        let cause = Diagnostic::error(format!("no test was added: {}", fault.message));
        let cause = cause.quoting(&fault.details.stderr);
        match fault.kind {
            FaultKind::Cancelled => Abort::Interrupted,
            FaultKind::Invalid => Abort::CannotStart(cause),
            _ => Abort::Failed(cause),
        }
    })?;
    let saved =
        add_test(context, &NewTest { input: &input, answer: answer.as_ref(), setup }, None)?;
    let mut files = vec![(saved.input.clone(), saved.is_new)];
    console.show(|_| stressed::saved(&saved));
    if let Some(answer) = &answer {
        let (path, is_new) =
            match problem.tests.iter().find(|it| !saved.is_new && it.name == saved.name) {
                Some(test) => answer_again(context, test, answer)?,
                None => (saved.answer.clone().unwrap_or_default(), saved.is_new),
            };
        console
            .show(|_| stressed::saved(&Saved { input: path.clone(), is_new, ..Saved::default() }));
        files.push((path, is_new));
    }
    let files = files.iter().map(|(path, is_new)| {
        json!({ "path": path.to_string_lossy(), "status": if *is_new { "written" } else { "unchanged" } })
    });
    console.document(json!({ "test": saved.name, "files": files.collect::<Vec<_>>() }));
    Ok(Exit::Success)
}

fn prepare(
    arguments: &Arguments,
    session: &Session,
) -> Result<(judge_engine::Judge, Context), Abort> {
    arguments.solution.as_deref().map_or(Ok(()), must_exist)?;
    let solution = arguments.solution.as_deref().unwrap_or(Path::new(""));
    let mut place = session.workspace.problem_to_add_to(arguments.problem.as_deref(), solution)?;
    let stem = solution.file_stem().and_then(|it| it.to_str()).filter(|it| can_name_problem(it));
    if place.prefix.as_deref() == Some("") {
        let message = "this folder has the tests of several problems; name a solution, as in `judge add A.cpp`";
        return Err(Diagnostic::error(message).into());
    }
    // The folder may come to hold a round, so its first test is named for the solution.
    let is_beside = place.is_stand_in() || solution.parent() == Some(&place.folder);
    if is_beside
        && session.workspace.is_plain(&place)
        && !holds_tests(&place.folder)
        && place.prefix.is_none()
    {
        place.prefix = stem.filter(|it| !it.eq_ignore_ascii_case("main")).map(Into::into);
    }
    let request = session.workspace.request(&place, Default::default());
    let host = HostOptions { jobs: Some(1), ..HostOptions::default() };
    let judge = session.start_judge(&host, Policy::Preferred, [place.folder.clone()])?;
    let context = session.prepare(&judge, &request, &|problem| {
        require_inputs(problem)?;
        if problem.is_imported && !alike::has_other_naming(problem) {
            let message =
                "is an archive or in another judge's format, so no test can be added to it";
            return Err(Diagnostic::error(message).in_file(problem.folder.name.join(".")));
        }
        Ok(())
    })?;
    Ok((judge, context))
}

/// From the file, else from stdin; as a test's file would be read, and with its last line ended.
fn read(
    file: Option<&Path>,
    prompt: &str,
    is_binary: bool,
    console: &Console,
) -> Result<Blob, Abort> {
    let name = file.unwrap_or(Path::new("stdin"));
    let is_typed = file.is_none() && io::stdin().is_terminal();
    if is_typed {
        console.tell(|renderer| renderer.aside(prompt));
    }
    let unreadable = |error| Diagnostic::unreadable(name, error);
    let path = file.map(Path::to_owned);
    let bytes =
        typed::read_whole(|| path.map_or_else(typed::stdin, File::open))?.map_err(unreadable)?;
    if is_typed && bytes.split(|byte| *byte == b'\n').any(|line| line.len() >= LONGEST_TYPED_LINE) {
        return Err(Diagnostic::error(format!(
            "no test was added: a terminal cuts a line off at {LONGEST_TYPED_LINE} bytes; save it in a file, and give that with --input or --answer"
        ))
        .into());
    }
    if is_binary {
        return Ok(bytes.into());
    }
    let mut bytes = Blob::from(bytes).into_text().to_vec().map_err(unreadable)?;
    if let Some(plain) = str::from_utf8(&bytes).ok().and_then(with_plain_blanks) {
        let message = "held no-break or zero-width spaces, as web pages do; they were made plain";
        console.report(Diagnostic::warning(message).in_file(name));
        bytes = plain.into();
    }
    bytes.extend(bytes.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
    Ok(bytes.into())
}

/// `None` if it has no others.
fn with_plain_blanks(text: &str) -> Option<String> {
    const ZERO_WIDTH: [char; 5] = ['\u{200B}', '\u{200E}', '\u{200F}', '\u{2060}', '\u{FEFF}'];
    let is_space = |it| matches!(it, '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{205F}');
    Some(text.replace(is_space, " ").replace(ZERO_WIDTH, "")).filter(|plain| plain != text)
}

/// A test that has none yet gets the answer. Gives its file, and whether that is new.
fn answer_again(
    context: &Context,
    test: &Test,
    answer: &Blob,
) -> Result<(PathBuf, bool), Diagnostic> {
    let problem = context.problem();
    let file = match test.answer.is_none() && problem.is_imported {
        true => alike::answer_file(problem, test).map(Into::into).ok_or_else(|| {
            let message = "has this input; write its answer by hand, named as the others are";
            Diagnostic::error(message).in_file(&test.input.name)
        })?,
        false => test.answer_file(),
    };
    let place = problem.place_of(&file.name, None).0;
    if test.answer.is_none() && test.is_input_stored() {
        return write_file(&file.path, Replace::Nothing, answer.reader()).map(|()| (place, true));
    }
    let words = |blob: &Blob| Some(blob.to_vec().ok()?.trim_ascii_end().to_vec());
    match stored_data(context, &file).is_ok_and(|old| words(&old) == words(answer)) {
        true => Ok((place, false)),
        false => {
            let message = format!(
                "the test {} has this input, and not this answer; nothing was changed",
                test.name
            );
            Err(Diagnostic::error(message).in_file(place))
        }
    }
}
