//! `judge run --interactor`: stdin is the interactor's input, and the dialogue is the output.

use std::path::Path;

use judge_build::Program;
use judge_engine::{Case, Context, RunOptions, run_case};
use judge_files::Blob;
use judge_model::{Diagnostic, Limits, Task, TestResult, decode};
use judge_sandbox::Recording;

use super::relay::Relay;
use super::{Document, whole_input};
use crate::console::{Console, Stream};
use crate::exit::Abort;

pub fn run(
    context: &Context,
    (program, limits): (Program, Limits),
    interactor: &Path,
    console: &Console,
    document: &mut Document,
) -> Result<(), Abort> {
    let input = whole_input(Some(interactor), console)?.unwrap_or_default();
    // There is no answer to check anything against.
    let context = &context.with(|problem| {
        if let Task::Interactive { check, .. } = &mut problem.task {
            *check = None;
        }
    });
    let case = Case {
        name: "your input".into(),
        sample: true,
        input: context.snapshot().as_test_data(input),
        answer: Blob::default(),
        setup: context.problem().fresh_setup.clone(),
    };
    let options = RunOptions { limits, recording: Recording::Everything };
    let run =
        context.take_slot().and_then(|_slot| run_case(context, &program.into(), &case, options))?;
    let mut stdout = Relay::to(Stream::Out, console);
    for transcript in &run.transcripts {
        let unreadable = |error| Abort::Failed(Diagnostic::unreadable("the dialogue", error));
        stdout.pass(&transcript.to_vec().map_err(unreadable)?);
    }
    stdout.end_line();
    console.tell(|renderer| renderer.failure(&TestResult { evidence: None, ..run.result.clone() }));
    let TestResult {
        verdict, message, hint, exit_code, cpu_ms, wall_ms, memory_bytes, stderr, ..
    } = run.result;
    *document = Document {
        isolation: document.isolation,
        verdict: Some(verdict),
        stdout: decode(&stdout.held),
        message,
        hint,
        exit_code,
        cpu_ms,
        wall_ms,
        memory_bytes,
        stderr,
    };
    Ok(())
}
