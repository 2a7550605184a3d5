//! One solution on one input, through all its passes, to a result.

use std::time::Duration;

use judge_build::Program;
use judge_files::Blob;
use judge_model::{
    Cancelled, Cause, Ending, Limit, Limits, Setup, Task, TestResult, Verdict, milliseconds,
};
use judge_sandbox::Recording;

use crate::assessment::{Assessment, assess};
use crate::checker::CheckerInput;
use crate::evidence::{end_of, printed, start_of, with_case};
use crate::execute::{End, Execution, execute};
use crate::grader_faults::{Failure, check_grader};
use crate::unit_tests::check_with_reference;
use crate::{Case, Context, Fault, FaultKind, Outputs, RunOptions, causes, prompts};

pub enum Solution {
    Program(Box<Program>),
    Outputs(Outputs),
}

impl From<Program> for Solution {
    fn from(program: Program) -> Self {
        Self::Program(Box::new(program))
    }
}

#[derive(Clone, Debug, Default)]
pub struct TestRun {
    pub result: TestResult,
    /// One for each pass, if [`Recording::Everything`] was asked for.
    pub transcripts: Vec<Blob>,
    /// What was judged, if the run got that far. Of several passes, the last.
    pub output: Option<Blob>,
    /// By a SIGKILL that was not sent for a limit, as when the host is short of memory.
    pub was_killed: bool,
    /// The kind of a JE's cause.
    pub fault: Option<FaultKind>,
}

impl From<TestResult> for TestRun {
    fn from(result: TestResult) -> Self {
        Self { result, ..Self::default() }
    }
}

impl TestRun {
    pub fn failed(fault: Fault, name: &str, sample: bool) -> Result<Self, Cancelled> {
        Ok(Self { fault: Some(fault.kind), ..fault.into_result(name, sample)?.into() })
    }
}

/// The problem's limits, as they apply to its language and to how it was built.
pub fn limits_for(context: &Context, program: &Program) -> Limits {
    let limits = context.prepared.limits();
    let start_up = context.problem().task.unit_tests().map_or(Duration::ZERO, |it| it.start_up);
    let limits = Limits { cpu: limits.cpu + start_up, wall: limits.wall + start_up, ..limits };
    program.relax(limits.with_time_scaled(program.time_multiplier()))
}

/// A test's own time limit keeps whatever multiplier `limits` has over the problem's.
pub fn limits_on(context: &Context, solution: &Solution, case: &Case, limits: Limits) -> Limits {
    let own = case.setup.limits;
    let scaled = own.cpu.map_or(limits, |cpu| {
        limits.with_time_scaled(cpu.div_duration_f64(context.prepared.limits().cpu))
    });
    let memory = own.memory.map(|memory| match solution {
        Solution::Program(program) => program.relax(Limits { memory, ..limits }).memory,
        Solution::Outputs(_) => memory,
    });
    let output = own.output.unwrap_or(limits.output);
    Limits { memory: memory.unwrap_or(limits.memory), output, ..scaled }
}

pub fn run_case(
    context: &Context,
    solution: &Solution,
    case: &Case,
    options: RunOptions,
) -> Result<TestRun, Cancelled> {
    let mut run = TestRun::from(TestResult::unmeasured(&case.name, case.sample, Verdict::Ac));
    let options =
        RunOptions { limits: limits_on(context, solution, case, options.limits), ..options };
    let assessed = run_passes(context, solution, case, options, &mut run);
    let assessed = context.snapshot().check_unchanged().map_err(Fault::from).and(assessed);
    let (result, fault) = (run.result, assessed.as_ref().err().map(|fault| fault.kind));
    let result = match assessed {
        Ok(Assessment {
            verdict,
            credit,
            points,
            message,
            hint,
            causes,
            mismatch,
            evidence,
            ..
        }) => {
            // A unit test's input only names its case.
            let has_input = context.problem().task.unit_tests().is_none();
            let with_input =
                || Box::new(if has_input { with_case(evidence, case) } else { evidence });
            let (credit, evidence) = (Some(credit), verdict.is_failure().then(with_input));
            let hint = Cause::as_hint(&causes, hint);
            TestResult {
                verdict,
                credit,
                points,
                message,
                hint,
                causes,
                mismatch,
                evidence,
                ..result
            }
        }
        Err(fault) => {
            let TestResult { cpu_ms, wall_ms, memory_bytes, name, sample, .. } = result;
            TestResult { cpu_ms, wall_ms, memory_bytes, ..fault.into_result(&name, sample)? }
        }
    };
    Ok(TestRun { result, fault, ..run })
}

/// Notes the measurements in `run` as it goes: those of the costliest pass.
fn run_passes(
    context: &Context,
    solution: &Solution,
    case: &Case,
    options: RunOptions,
    run: &mut TestRun,
) -> Result<Assessment, Fault> {
    let mut shown = CheckerInput::new(&case.input, &case.answer, &case.setup);
    let passes = context.problem().task.passes();
    let mut shortage = None;
    for pass in 1..=passes {
        let mut ran = None;
        let (end, dialogue) = match solution {
            Solution::Outputs(outputs) => {
                (outputs.for_test(context, &case.name, options.limits.output), Vec::new())
            }
            Solution::Program(program) => {
                let mut execution = execute(context, program, &shown, options)?;
                note(program, &mut execution, run);
                note_output(context, &execution, &case.setup, &mut run.result);
                ran = Some((execution.outcome, execution.stderr, execution.observed));
                shown.usage = execution.outcome.usage;
                shortage = execution.shortage.or(shortage);
                if options.recording == Recording::Everything {
                    run.transcripts.push(execution.transcript);
                }
                (execution.end, execution.dialogue)
            }
        };
        run.output = if let End::Output(output) = &end { Some(output.clone()) } else { None };
        let mut assessment = match end {
            End::Output(output) => match (solution, assess(context, &shown, &output)?) {
                (Solution::Program(program), whole) => {
                    prompts::reassess(context, (program, options.limits), &shown, &output, whole)?
                }
                (Solution::Outputs(_), whole) => whole,
            },
            End::Decided(assessment) => *assessment,
        };
        if let Some(next) = assessment.next_pass.take() {
            shown = next;
            continue;
        }
        if let Some(shortage) = shortage.filter(|_| assessment.verdict.is_failure()) {
            return Err(Fault::host(shortage));
        }
        if let (Solution::Program(program), Some(&(outcome, ..)), 1) =
            (solution, ran.as_ref(), pass)
            && assessment.verdict.is_failure()
        {
            let failure = Failure { verdict: assessment.verdict, outcome, limits: options.limits };
            check_grader(context, program, &shown, &failure)?;
            check_with_reference(context, program, &shown, &failure)?;
        }
        let is_in_dialogue = context.problem().task.interactor().is_some()
            || matches!(context.problem().task, Task::Asserts);
        if is_in_dialogue && matches!(assessment.verdict, Verdict::Wa | Verdict::Pe) {
            // Whether it ended before it was stopped is a race.
            (run.result.exit_code, run.result.signal) = (None, None);
        }
        if passes > 1 && assessment.verdict.is_failure() {
            assessment.message = format!("pass {pass}: {}", assessment.message);
        }
        if let (Solution::Program(program), Some((outcome, stderr, observed))) = (solution, ran)
            && assessment.verdict.is_failure()
        {
            if matches!(
                assessment.verdict,
                Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Ole
            ) {
                let so_far = observed.output.as_ref().filter(|it| it.stored_len() > 0);
                assessment.evidence.output =
                    so_far.filter(|_| run.result.stdout.is_none()).and_then(start_of);
            }
            assessment.causes = causes::of_test(
                context,
                program,
                &shown,
                (&outcome, &stderr, observed),
                &assessment,
            );
        }
        assessment.evidence.dialogue = dialogue;
        return Ok(assessment);
    }
    let (next, hint) = (passes + 1, "`passes` in problem.toml is the most that it may ask for");
    let message =
        format!("the jury's program asked for pass {next}, and the problem allows {passes}");
    Err(Fault::jury(message).with_hint(Some(hint)))
}

fn note(program: &Program, execution: &mut Execution, run: &mut TestRun) {
    let (result, usage) = (&mut run.result, execution.outcome.usage);
    let peak =
        |so_far: Option<f64>, time: Duration| Some(so_far.unwrap_or(0.0).max(milliseconds(time)));
    result.cpu_ms = peak(result.cpu_ms, usage.cpu);
    result.wall_ms = peak(result.wall_ms, usage.wall);
    result.memory_bytes = result.memory_bytes.max(Some(usage.memory.0));
    let cut_off = execution.outcome.stopped_at.is_some_and(|limit| limit != Limit::Output);
    result.cut_off = Some(cut_off);
    (result.exit_code, result.signal) = match execution.outcome.ending {
        Ending::Exited(code) => (Some(code), None),
        Ending::Signalled(signal) => (None, Some(signal)),
    };
    result.captured = execution.captured.take();
    result.reruns += u32::from(execution.reran_alone);
    run.was_killed =
        execution.outcome.ending == Ending::Signalled(rustix::process::Signal::KILL.as_raw());
    let mut own_stderr = &execution.stderr[..];
    if let End::Decided(assessment) = &mut execution.end
        && assessment.verdict == Verdict::Re
        && let Some(crash) = program.crash(&execution.stderr)
    {
        assessment.message = crash.message;
        own_stderr = &own_stderr[..crash.own_stderr];
    }
    result.stderr = end_of(own_stderr);
}

fn note_output(context: &Context, execution: &Execution, setup: &Setup, result: &mut TestResult) {
    let stdout = match (&execution.end, &context.problem().task.files().output) {
        (End::Output(file), Some(_)) if setup.reported_output.is_some() => Some(file),
        _ => execution.stdout.as_ref(),
    };
    let stdout = stdout.and_then(|it| printed(it, setup.reported_output));
    result.stdout_clipped = stdout.as_ref().is_some_and(|it| it.clipped);
    result.stdout = stdout.map(|it| it.text);
    if let (End::Output(value), Some(_), Some(_)) =
        (&execution.end, setup.reported_output, context.problem().task.signature())
    {
        let whole = printed(value, setup.reported_output).filter(|it| !it.clipped);
        result.returned = whole.map(|it| it.text.trim_end().into());
    }
}
