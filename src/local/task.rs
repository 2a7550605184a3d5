//! The options that say how a solution gets its input, in place of problem.toml.

use std::path::{Component, Path, PathBuf};

use judge_model::{Check, Diagnostic, IoFiles, Points, Problem, Prompts, Protocol, Referee, Task};

use crate::choices;
use crate::options::ParseError;
use crate::session::must_exist;

#[derive(clap::Args)]
#[command(next_help_heading = "Input and output")]
pub struct TaskOptions {
    /// This program reads the input, talks to the solution and judges it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input_file", "output_file"])]
    pub interactor: Option<PathBuf>,
    /// The protocol of --interactor, testlib or kattis [default: testlib]
    #[arg(long, value_name = "PROTOCOL", requires = "interactor", hide_possible_values = true)]
    #[arg(value_parser = choices::protocol(), ignore_case = true)]
    interactor_protocol: Option<Protocol>,
    /// The solution reads a file of this name, and not stdin
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    input_file: Option<PathBuf>,
    /// The solution writes a file of this name, and not stdout
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    output_file: Option<PathBuf>,
}

impl TaskOptions {
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        if self.interactor_protocol == Some(Protocol::Cms) {
            return Err(Diagnostic::error("an interactor's protocol is testlib or kattis"));
        }
        self.interactor.as_deref().map_or(Ok(()), must_exist)
    }

    pub(super) fn apply(&self, problem: &mut Problem, has_check: bool) -> Result<(), Diagnostic> {
        let id = &problem.id;
        let refuse = |option: &str, why: &str| {
            Err(Diagnostic::error(format!("{option} does not fit `{id}`: {why}")))
        };
        let ignores_prompts = matches!(problem.task.check(), Some(Check::Compare(it)) if it.prompts == Prompts::Ignore);
        if let Some(program) = &self.interactor {
            let protocol = self.interactor_protocol.unwrap_or_default();
            let (points, check, passes) = match &problem.task {
                Task::Interactive { interactor, check, passes } => {
                    (interactor.points, check.clone(), *passes)
                }
                Task::Batch { check, .. } if !ignores_prompts => {
                    let is_stated = has_check || matches!(check, Check::Checker(_));
                    (Points::OutOf(1.0), is_stated.then(|| check.clone()), 1)
                }
                _ => return refuse("--interactor", "its solutions cannot talk to one"),
            };
            if protocol == Protocol::Kattis && check.is_some() {
                return refuse(
                    "--interactor",
                    "a Kattis interactor leaves no output to compare or check",
                );
            }
            let interactor = Referee { program: program.into(), protocol, points };
            problem.task = Task::Interactive { interactor, check, passes };
        }
        let option = match (&self.input_file, &self.output_file) {
            (None, None) => return Ok(()),
            (Some(_), _) => "--input-file",
            (None, _) => "--output-file",
        };
        let (Task::Batch { files, .. }
        | Task::MultiPass { files, .. }
        | Task::OutputOnly { files, .. }) = &mut problem.task
        else {
            return refuse(option, "its solutions use no files");
        };
        *files = IoFiles {
            input: self.input_file.clone().or(files.input.take()),
            output: self.output_file.clone().or(files.output.take()),
        };
        match files.input == files.output {
            true => Err(Diagnostic::error("the input file and the output file must differ")),
            false if ignores_prompts => {
                refuse(option, "it ignores prompts, which needs stdin and stdout")
            }
            false => Ok(()),
        }
    }
}

fn parse_name(text: &str) -> Result<PathBuf, ParseError> {
    match Path::new(text).components().collect::<Vec<_>>()[..] {
        [Component::Normal(plain)] => Ok(plain.into()),
        _ => Err("expected the name that the solution opens, without a folder".into()),
    }
}
