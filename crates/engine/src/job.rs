//! A submission from its arrival to its build.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use judge_build::{BuildError, Program, Role, Source, Sources};
use judge_model::{Progress, SubmissionResult, TestResult, Verdict};
use judge_sandbox::Recording;

use crate::grader_faults::build_with_grader;
use crate::handle::Reporter;
use crate::submission_run::{Plan, SubmissionRun, report_unbuilt};
use crate::test_run::{Solution, limits_for};
use crate::totals::blank_result;
use crate::unit_tests::check_with_samples;
use crate::{
    Context, Event, Handle, Outputs, RunOptions, ScoreSkipping, SkipPolicy, StoredResults,
    Submission, SubmitOptions, shared_calls,
};

/// What only a judge on this machine can be asked for.
#[derive(Default)]
pub struct LocalOptions {
    pub role: Role,
    /// Build it with sanitizers.
    pub debug: bool,
    /// Keep all of every interaction.
    pub transcripts: bool,
    /// Keep every output that is judged.
    pub outputs: bool,
    /// The name of a test to run ahead of its turn. That changes no result.
    pub first_test: Option<String>,
    /// Scales the time limit.
    pub time_factor: Option<f64>,
    /// Each saves the run of its test, if it finished in the time that there is now.
    pub earlier_runs: Vec<TestResult>,
    /// In place of skipping by the effort.
    pub skipping: Option<Box<dyn SkipPolicy>>,
}

/// Grades a submission to the context's problem as a job of its own, which ends if the context's does.
pub fn submit(
    parent: &Context,
    submission: Submission,
    options: SubmitOptions,
    local: LocalOptions,
) -> Handle {
    let SubmitOptions { client, priority, handed_in, .. } = options;
    let handed_in = handed_in.unwrap_or_else(Instant::now);
    let ticket = parent.resources.scheduler.ticket(client, priority, parent.cancel().child());
    let ticket = if options.takes_turns { ticket.taking_turns() } else { ticket };
    let context =
        Context::new(parent.resources.clone(), parent.prepared.clone(), ticket.clone(), handed_in);
    let scheme = &context.snapshot().scheme;
    let (handle, reporter) =
        Handle::new(ticket.clone(), &context.problem().id, scheme, &submission);
    let (label, problem) = (&submission.label, &context.problem().id);
    tracing::debug!(job = ticket.job(), label, problem, "submitted");
    context.observe(Progress::Planned(context.problem().tests.len()));
    if !context.prepared.has_had_a_job.swap(true, Ordering::Relaxed) {
        build_ahead(&context);
    }
    ticket.spawn(move || start(context, &submission, options, local, reporter));
    handle
}

/// Builds the jury's programs side by side. A failure is reported by the first test that needs the program.
fn build_ahead(context: &Context) {
    let (problem, made) = (context.problem(), context.snapshot().made.tests.lock());
    for (role, file) in
        problem.programs_for(problem.tests.iter().filter(|test| !made.contains_key(&test.name)))
    {
        let (own, file) = (context.clone(), file.clone());
        context.ticket.spawn(move || {
            own.observe(Progress::Working(&file.to_string()));
            let _ = own.program(role, &file);
        });
    }
}

fn start(
    context: Context,
    submission: &Submission,
    options: SubmitOptions,
    local: LocalOptions,
    reporter: Reporter,
) {
    reporter.tell(Event::Started);
    context.observe(Progress::Working(&submission.label));
    let mut result = blank_result(context.problem());
    let (solution, unchecked) = match build(&context, submission, &local, &mut result) {
        Ok(built) => built,
        Err(error) => return report_unbuilt(&context, &reporter, result, error),
    };
    let limits = match &solution {
        Solution::Program(program) => limits_for(&context, program),
        Solution::Outputs(_) => context.prepared.limits(),
    };
    let limits = local.time_factor.map_or(limits, |factor| limits.with_time_scaled(factor));
    if let (Solution::Program(program), true) = (&solution, local.debug) {
        context.prepared.warn(program.debugging_notice(limits).in_file(&submission.label));
    }
    let fits = |run: &TestResult| {
        !matches!(run.verdict, Verdict::Tle | Verdict::Skip)
            && run.cpu_ms.is_none_or(|time| time <= judge_model::milliseconds(limits.cpu))
            && run.wall_ms.is_none_or(|time| time <= judge_model::milliseconds(limits.wall))
    };
    let recording = if local.transcripts { Recording::Everything } else { Recording::Nothing };
    let earlier_runs = local.earlier_runs.into_iter().filter(fits);
    let plan = Plan {
        run: RunOptions { limits, recording },
        stored_results: match context.problem().invocation {
            Some(_) => StoredResults::Ignored,
            None => options.stored_results,
        },
        unchecked,
        keeps_outputs: local.outputs,
        earlier_runs: earlier_runs.map(|run| (run.name.clone(), run)).collect(),
        // As many as a report shows in full.
        dialogues: match (local.time_factor, local.role) {
            (Some(_), _) => 0,
            (None, Role::Submission) => 1,
            (None, _) => 3,
        },
    };
    let by_effort =
        || Box::new(ScoreSkipping::new(&context.snapshot().scheme, options.effort)) as _;
    let skipping = local.skipping.unwrap_or_else(by_effort);
    Arc::new(SubmissionRun::new(context, solution, plan, skipping, result, reporter))
        .begin(local.first_test.as_deref());
}

/// Notes the language and the sources in `result`, even if they do not compile. Also gives the
/// sources, if their syntax check is still owed.
fn build(
    context: &Context,
    submission: &Submission,
    local: &LocalOptions,
    result: &mut SubmissionResult,
) -> Result<(Solution, Option<Arc<Sources>>), BuildError> {
    let (problem, source): (_, &Source) = (context.problem(), &submission.source);
    if problem.task.is_output_only()
        && (local.role == Role::Submission || Outputs::is_candidate(source))
    {
        return Ok((Solution::Outputs(Outputs::open(source, &problem.tests)?), None));
    }
    let sources = context.gather(source, local.role, submission.language.as_deref())?;
    result.language = Some(sources.language().to_owned());
    result.sources = sources.texts();
    result.jury_files = Some(sources.jury_files());
    // With a single run to come, the check would be half of the job.
    if (problem.tests.len() == 1 || shared_calls::suit(problem))
        && local.first_test.is_none()
        && let Some(program) = context.builder.build_unchecked(&sources)
    {
        return Ok((program?.into(), Some(sources)));
    }
    let program = build_with_grader(context, &sources, local.debug)?;
    check_with_samples(context, &program)?;
    Ok((program.into(), None))
}

/// Builds a solution that is not to be graded on the tests.
pub fn build_solution(
    context: &Context,
    submission: &Submission,
    role: Role,
    debug: bool,
) -> Result<Program, BuildError> {
    let _slot = context.take_slot()?;
    let sources = context.gather(&submission.source, role, submission.language.as_deref())?;
    build_with_grader(context, &sources, debug)
}
