//! One pass of a program on one input: alone with its files, or in dialogue with the interactor.

use judge_build::Program;
use judge_files::Blob;
use judge_model::{
    Captured, DialogueLine, Evidence, JuryRole, Limit, Limits, Outcome, Protocol, Referee,
    RunFailure, Setup, Task, Verdict,
};
use judge_sandbox::{Conversation, Finished, Recording, RunSpec, Screen, UserStreams};

use crate::assessment::Assessment;
use crate::causes::Observed;
use crate::checker::{self, CheckerInput, Precedence, ProtocolError, Ruling};
use crate::{Context, Fault, asserts, function, invocation, unit_tests};

#[derive(Clone, Copy, Debug)]
pub struct RunOptions {
    pub limits: Limits,
    pub recording: Recording,
}

impl From<Limits> for RunOptions {
    fn from(limits: Limits) -> Self {
        Self { limits, recording: Recording::Nothing }
    }
}

pub struct Execution {
    pub outcome: Outcome,
    pub reran_alone: bool,
    /// What the host lacked, which makes any failure the host's.
    pub shortage: Option<String>,
    pub stderr: Vec<u8>,
    /// Where it is not what is judged.
    pub stdout: Option<Blob>,
    pub captured: Option<Box<Captured>>,
    pub dialogue: Vec<DialogueLine>,
    pub transcript: Blob,
    pub observed: Observed,
    pub end: End,
}

pub enum End {
    /// It ran well, and this is yet to be assessed.
    Output(Blob),
    Decided(Box<Assessment>),
}

impl<Decision: Into<Assessment>> From<Decision> for End {
    fn from(decision: Decision) -> Self {
        Self::Decided(Box::new(decision.into()))
    }
}

pub fn execute(
    context: &Context,
    program: &Program,
    shown: &CheckerInput,
    options: RunOptions,
) -> Result<Execution, Fault> {
    if let Some(tests) = context.problem().task.unit_tests() {
        return unit_tests::run_case(context, tests, program, shown, options.limits);
    }
    let spec = solution_spec(context, program, &shown.setup, Some(&shown.input), options.limits)?;
    let takes_part = |it: &Referee| {
        shown.first_input.is_none() || it.protocol != Protocol::TestlibTwice { talks_twice: false }
    };
    match context.problem().interactor_for(&shown.setup).filter(takes_part) {
        Some(interactor) => converse(context, program, spec, &interactor, shown, options.recording),
        None if matches!(context.problem().task, Task::Asserts) => {
            asserts::execute(context, program, spec, &shown.input)
        }
        None => run_alone(context, program, spec, &shown.setup),
    }
}

/// A run on the user's own streams, or on `input` if there is one. Nothing judges its output.
pub fn attend(
    context: &Context,
    program: &Program,
    input: Option<&Blob>,
    limits: Limits,
    user: &UserStreams,
) -> Result<(Finished, Option<RunFailure>), Fault> {
    let mut spec = solution_spec(context, program, &context.problem().fresh_setup, input, limits)?;
    if user.screen != Screen::NotStdout {
        // Colours, as in Python's tracebacks, would be spelled out.
        spec.environment.push(("NO_COLOR".into(), "1".into()));
    }
    let _slot = context.take_slot()?;
    let run = context.builder.sandbox.attend(&spec, user)?;
    let failure = own_failure(context, program, &run, limits)?;
    Ok((run, failure))
}

/// How the run failed, unless that was the host's fault.
pub fn own_failure(
    context: &Context,
    program: &Program,
    run: &Finished,
    limits: Limits,
) -> Result<Option<RunFailure>, Fault> {
    let failure = program.failure(run, &limits);
    if failure.is_some() && run.outcome.exceeded(&limits).is_none() {
        context.builder.check_runtime(program, run, limits)?;
    }
    Ok(failure)
}

/// With all that the problem and the test give to a solution.
pub fn solution_spec(
    context: &Context,
    program: &Program,
    setup: &Setup,
    input: Option<&Blob>,
    limits: Limits,
) -> Result<RunSpec, Fault> {
    let mut spec = program.spec(&setup.arguments, limits, context.cancel());
    for (name, file) in &setup.files {
        spec.files.push((name.clone(), context.snapshot().raw(file)?));
    }
    let (files, input) = (context.problem().task.files(), input.cloned().unwrap_or_default());
    match &files.input {
        Some(name) => spec.files.push((name.clone(), input)),
        None => spec.stdin = input,
    }
    spec.collect.extend(files.output.clone());
    spec.is_solution = true;
    Ok(program.with_data(spec))
}

fn run_alone(
    context: &Context,
    program: &Program,
    mut spec: RunSpec,
    setup: &Setup,
) -> Result<Execution, Fault> {
    let task = &context.problem().task;
    task.signature().inspect(|_| function::ask_for_result(&mut spec));
    spec.lists_files = task.signature().is_none();
    let invoked = context.problem().invocation.as_ref();
    invoked.inspect(|it| invocation::adjust(it, &mut spec));
    let run =
        fairly(&mut spec, |spec| context.builder.run_program(program, spec), |run| &run.outcome)?;
    let (failure, stdout) = (
        own_failure(context, program, &run, spec.limits)?,
        (task.signature().is_some() || setup.reported_output.is_some()).then(|| run.stdout.clone()),
    );
    let captured = invoked.map(|_| invocation::capture(program, &spec, &run)).transpose()?;
    let observed = Observed::alone(task, &spec, &run);
    let end = match (task.signature(), failure, &task.files().output) {
        (Some(signature), failure, _) => function::end(signature, &spec.stdin, &run, failure)?,
        (_, Some(failure), _) => failure.into(),
        (_, None, None) => End::Output(run.stdout),
        (_, None, Some(name)) => match run.file(name) {
            Some(output) => End::Output(output.clone()),
            None => {
                let message = format!("left no regular file {}", name.display());
                Assessment::new(Verdict::Wa, message, None).into()
            }
        },
    };
    let (stderr, dialogue, transcript) =
        (program.without_cache_paths(&run.stderr), Vec::new(), Blob::default());
    let (outcome, reran_alone) = (run.outcome, spec.alone);
    let shortage = run.shortage;
    Ok(Execution {
        outcome,
        reran_alone,
        shortage,
        stdout,
        captured,
        stderr,
        dialogue,
        transcript,
        observed,
        end,
    })
}

fn converse(
    context: &Context,
    program: &Program,
    mut spec: RunSpec,
    referee: &Referee,
    shown: &CheckerInput,
    recording: Recording,
) -> Result<Execution, Fault> {
    let interactor = context.program(JuryRole::Interactor, &referee.program)?;
    // It waits while the solution thinks, and must outlast a solution that never answers.
    let limits =
        Limits { wall: context.builder.limits.wall + spec.limits.wall, ..context.builder.limits };
    let interactor_spec = checker::interactor_spec(referee, &interactor, shown, &context.builder);
    checker::connect_solution(referee, &mut spec);
    let sparing = checker::sparing_exits(referee.protocol);
    let converse = |spec: &RunSpec| {
        context.builder.sandbox.converse(spec, &interactor_spec, sparing, recording)
    };
    let talk = fairly(&mut spec, converse, |conversation| &conversation.program.outcome)?;
    let (run, jury_run) = (&talk.program, &talk.interactor);

    let sandbox = &context.builder.sandbox;
    let ruling = match checker::own_error(referee.protocol, jury_run, sandbox, || {
        interactor_spec.clone()
    })? {
        Some(error) => Err(error),
        None => checker::read_ruling(referee, &interactor, jury_run, &limits, None),
    };
    let precedence = checker::precedence(referee.protocol);
    let unprompted = talk.interactor_ended_unprompted;
    let failure = own_failure(context, program, run, spec.limits)?.filter(|failure| {
        jury_run.outcome.exceeded(&limits).is_none()
            && solution_failed_first(precedence, unprompted, failure.verdict, &ruling)
    });
    let end = match (failure, ruling) {
        (Some(failure), _) => failure.into(),
        (None, Err(what)) => {
            let fault = context.blame(JuryRole::Interactor, &referee.program, what);
            let fault = fault.with_stderr(&interactor.without_cache_paths(&jury_run.stderr));
            // With evidence the test is run again for its dialogue, which would be a second long wait.
            if jury_run.outcome.exceeded(&limits).is_some() && talk.dialogue.is_empty() {
                return Err(fault);
            }
            let evidence = Evidence { dialogue: talk.dialogue, ..Evidence::default() };
            return Err(fault.showing(&shown.input, evidence));
        }
        (None, Ok(ruling)) => match Assessment::ruled(
            ruling,
            (JuryRole::Interactor, referee.protocol),
            jury_run,
            shown,
        ) {
            Assessment { verdict: Verdict::Ac, next_pass: None, .. }
                if context.problem().task.check().is_some() =>
            {
                End::Output(checker::interactor_output(jury_run))
            }
            assessment => assessment.into(),
        },
    };
    let (outcome, stderr) = (run.outcome, program.without_cache_paths(&run.stderr));
    let observed = Observed::in_dialogue(&talk);
    let Conversation { dialogue, transcript, .. } = talk;
    let (shortage, reran_alone) = (talk.program.shortage, spec.alone);
    Ok(Execution {
        outcome,
        reran_alone,
        shortage,
        stdout: None,
        captured: None,
        stderr,
        dialogue,
        transcript,
        observed,
        end,
    })
}

/// Whether a failed solution answers for the test, rather than the interactor's ruling or fault.
///
/// An interactor that ended without being shown the end of the solution's output cannot have been swayed by
/// the failure, so its rejection or its crash stands. One that was still waiting only reacted to it.
fn solution_failed_first(
    precedence: Precedence,
    unprompted: bool,
    failure: Verdict,
    ruling: &Result<Ruling, ProtocolError>,
) -> bool {
    match (precedence, ruling) {
        (_, Ok(ruling)) if matches!(ruling.verdict, Verdict::Ac | Verdict::Pc) => true,
        (Precedence::FaultThenSolution, _) => ruling.is_ok(),
        (Precedence::Solution, Ok(_)) => !unprompted || failure != Verdict::Tle,
        _ => !unprompted,
    }
}

/// Runs it, and once more alone if it finished just over its time while sharing the machine.
pub fn fairly<T, E>(
    spec: &mut RunSpec,
    run: impl Fn(&RunSpec) -> Result<T, E>,
    outcome_of: impl Fn(&T) -> &Outcome,
) -> Result<T, E> {
    let first = run(spec)?;
    let outcome = outcome_of(&first);
    spec.alone = outcome.crowded
        && outcome.stopped_at.is_none()
        && outcome.exceeded(&spec.limits) == Some(Limit::Cpu);
    if spec.alone { run(spec) } else { Ok(first) }
}
