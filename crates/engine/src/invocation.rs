//! Runs a program as an [`Invocation`] asks, and keeps what it left.

use std::io;
use std::sync::Arc;

use judge_build::Program;
use judge_model::{Base64, Captured, Invocation, Problem, Setup, decode};
use judge_sandbox::{Finished, RunSpec};

pub fn apply(invocation: &Invocation, problem: &mut Problem) {
    let arguments = invocation.arguments.clone();
    let setup = Arc::new(Setup { arguments, reported_output: Some(0), ..Setup::default() });
    problem.tests.iter_mut().for_each(|test| test.setup = setup.clone());
    problem.binary = true;
    problem.building.compiler_options.clone_from(&invocation.compiler_options);
    problem.building.keeps_files = true;
    problem.building.sent_entry.clone_from(&invocation.entry);
    problem.building.scripted.extend(invocation.entry.is_none().then(Default::default));
    problem.invocation = Some(invocation.clone());
}

/// Once the program's own files are in `spec`, since it may be given one that is also fetched.
pub fn adjust(invocation: &Invocation, spec: &mut RunSpec) {
    spec.command.splice(1..1, invocation.runtime_options.iter().map(Into::into));
    spec.collect.extend_from_slice(&invocation.fetched);
    spec.merges_stderr = invocation.merges_stderr;
    spec.stack = invocation.stack;
    // Its options may ask for a sanitizer, whose search for leaks needs ptrace.
    if !invocation.compiler_options.is_empty() {
        spec.environment.push(("ASAN_OPTIONS".into(), "detect_leaks=0".into()));
    }
    // One that is already started has neither.
    spec.interpreter.take_if(|_| spec.stack.is_some() || !invocation.runtime_options.is_empty());
}

pub fn capture(program: &Program, spec: &RunSpec, run: &Finished) -> io::Result<Box<Captured>> {
    let files = run.collected.iter().map(|(name, blob)| {
        Ok((decode(name.as_os_str().as_encoded_bytes()), Base64(blob.to_vec()?)))
    });
    let (stdout, stderr) = match spec.merges_stderr {
        true => (program.without_cache_paths(&run.stdout.to_vec()?), Vec::new()),
        false => (run.stdout.to_vec()?, program.without_cache_paths(&run.stderr)),
    };
    let (stdout, stderr) = (Base64(stdout), Base64(stderr));
    Ok(Box::new(Captured { stdout, stderr, files: files.collect::<io::Result<_>>()? }))
}
