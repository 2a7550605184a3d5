//! What `judge stress` and `judge test --shrink` both do with a failure: shrink it, show it and keep it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_authoring::stress::{
    Bounds, Failure, Generator, Method, Obstacle, Part, Subject, keep_in_cache, prepare_to_shrink,
    reduce, save_as_test, wrong_part,
};
use judge_build::BuildError;
use judge_engine::{Context, Submission};
use judge_files::Blob;
use judge_formats::alike::has_other_naming;
use judge_model::{
    Diagnostic, Problem, Progress, SubmissionResult, TestResult, Validator, Verdict, parse_time,
};
use judge_report::stressed;
use serde::Serialize;

use crate::console::Console;
use crate::exit::Exit;
use crate::session::must_exist;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking")]
pub struct ShrinkOptions {
    /// A program that exits with 0 or 42 if its stdin is a valid input; with one, inputs are cut down
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Stop shrinking after this long [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    shrink_time: Option<Duration>,
    /// Add the shrunk input and its answer to the problem's tests
    #[arg(long)]
    pub save: bool,
}

impl ShrinkOptions {
    pub fn apply(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        if self.save && !has_other_naming(problem) {
            require_own_format(problem)?;
        }
        if let Some(path) = &self.validator {
            must_exist(path)?;
            problem.validators = vec![Validator::new(path.into())];
            problem.unusable_validators.clear();
            let tests = problem.tests.iter_mut().map(|test| &mut test.setup);
            for setup in tests.chain([&mut problem.fresh_setup]).map(Arc::make_mut) {
                setup.group_validations.clear();
            }
        }
        Ok(())
    }
}

pub fn require_own_format(problem: &Problem) -> Result<(), Diagnostic> {
    let message = "is in another judge's format, so --save cannot add a test to it";
    let refusal = Diagnostic::error(message).in_file(problem.folder.name.join(""));
    if problem.is_imported { Err(refusal) } else { Ok(()) }
}

pub fn require_inputs(problem: &Problem) -> Result<(), Diagnostic> {
    let message = "has unit tests, which take no input that could be generated or shrunk";
    let refusal = |_| Err(Diagnostic::error(message).in_file(problem.folder.name.join("")));
    problem.task.unit_tests().map_or(Ok(()), refusal)
}

/// The JSON fields of a counter-example.
#[derive(Default, Serialize)]
pub struct Shrunk {
    pub verdict: Option<Verdict>,
    pub input: Option<String>,
    pub original_input: Option<String>,
    pub saved_input: Option<String>,
    pub shrink_runs: Option<u64>,
    pub failure: Option<TestResult>,
    pub part: Option<Part>,
}

#[derive(Serialize)]
pub struct ShrunkTest {
    submission: String,
    test: String,
    #[serde(flatten)]
    shrunk: Shrunk,
}

pub fn shrink_and_keep(
    subject: &Subject,
    original: &Failure,
    generator: Option<(&Generator, u64)>,
    options: &ShrinkOptions,
    console: &Console,
) -> (Exit, Shrunk) {
    let cache = &subject.context.builder.cache;
    let mut errors = Vec::new();
    let mut keep =
        |input: &Blob| keep_in_cache(cache, input).map_err(|error| errors.push(error)).ok();
    let original_input = keep(&original.case.input);
    subject.context.observe(Progress::Working("shrinking"));
    let bounds = Bounds { runs: None, time: Some(options.shrink_time.unwrap_or(DEFAULT_TIME)) };
    let mut reduction = reduce(subject, original, generator, bounds);
    reduction.doubt.take().into_iter().for_each(|doubt| subject.context.prepared.warn(doubt));
    let input = keep(&reduction.failure.case.input);
    let is_changed = input != original_input;
    reduction.failure.result.name =
        if is_changed { "shrunk input" } else { "original input" }.into();
    let is_whole = reduction.method != Some(Method::Cutting);
    let part = is_whole.then(|| wrong_part(&subject.context, &reduction.failure)).flatten();
    let saved =
        options.save.then(|| save_as_test(&subject.context, &reduction.failure.case, "stress"));
    let saved = saved.and_then(|saved| saved.map_err(|error| errors.push(error)).ok());

    console.show(|renderer| {
        let mut text =
            stressed::reduction(renderer, console.detail, original, &reduction, part.as_ref());
        text.extend(input.iter().map(|path| stressed::file("input", path)));
        let original = original_input.iter().filter(|_| is_changed);
        text.extend(original.map(|path| stressed::file("original", path)));
        text.extend(saved.iter().map(stressed::saved));
        text
    });
    let exit = if errors.is_empty() { Exit::NotAccepted } else { Exit::JudgeError };
    console.report_all(errors);
    let text = |path: PathBuf| path.to_string_lossy().into_owned();
    let shrunk = Shrunk {
        verdict: Some(original.result.verdict),
        input: input.map(text),
        original_input: original_input.map(text),
        saved_input: saved.map(|saved| text(saved.input)),
        shrink_runs: Some(reduction.runs),
        failure: Some(reduction.failure.result),
        part,
    };
    (exit, shrunk)
}

/// What stands in the way is a warning, since the tests' own results hold regardless.
pub fn shrink_first_failure(
    context: &Context,
    solution: (&Submission, &Path, bool),
    tested: &SubmissionResult,
    options: &ShrinkOptions,
    console: &Console,
) -> Option<(Exit, ShrunkTest)> {
    let result =
        tested.tests.iter().find(|it| it.verdict.is_failure() && it.verdict != Verdict::Je)?;
    let (subject, failure, generator) = match prepare_to_shrink(context, solution, tested, result) {
        Ok(ready) => ready,
        Err(Obstacle::Cancelled(_) | Obstacle::Build(BuildError::Cancelled)) => return None,
        Err(why) => {
            console.report(Diagnostic::warning(format!("{} is not shrunk: {why}", result.name)));
            return None;
        }
    };
    console.show(|renderer| stressed::shrinking_test(renderer, solution.1, &result.name));
    let generator = generator.as_ref().map(|generator| (generator, 0));
    let (exit, shrunk) = shrink_and_keep(&subject, &failure, generator, options, console);
    let (submission, test) = (tested.submission.clone(), result.name.clone());
    Some((exit, ShrunkTest { submission, test, shrunk }))
}
