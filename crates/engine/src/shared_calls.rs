//! Many quick calls of a function in one process.
//!
//! It counts only if every test passes. Otherwise nothing of it is kept, and each test has a process of its
//! own. Keeping some passes would give each test two tries, and a solution could answer both ways.

use std::time::Duration;

use judge_build::{Program, SHARED_VARIABLE};
use judge_model::function::MAX_VALUE_SIZE;
use judge_model::{
    Check, Ending, Limits, Outcome, Problem, Test, TestResult, TestSource, Verdict, milliseconds,
};
use judge_sandbox::Finished;

use crate::execute::solution_spec;
use crate::test_data::case;
use crate::{Case, Context, Fault, function};

/// Fewer tests than this are not worth a process that may have run in vain.
const FEWEST_TESTS: usize = 8;
const MOST_CALLS: usize = 2000;
const MOST_INPUT: u64 = 1 << 20;

pub fn suit(problem: &Problem) -> bool {
    problem.task.signature().is_some()
        && problem.task.checker().is_none()
        && problem.tests.len() >= FEWEST_TESTS
        && problem.tests.iter().all(is_plain)
}

/// The result of each test, if all pass.
pub fn run(context: &Context, program: &Program, limits: Limits) -> Option<Vec<TestResult>> {
    let problem = context.problem();
    if !(program.can_start_warm() && context.builder.sandbox.starts_warm() && suit(problem)) {
        return None;
    }
    let mut results = Vec::new();
    while results.len() < problem.tests.len() {
        results.extend(in_one_process(context, program, &problem.tests[results.len()..], limits)?);
    }
    context.snapshot().check_unchanged().ok().map(|()| results)
}

fn is_plain(Test { answer, source, setup, .. }: &Test) -> bool {
    answer.is_some()
        && matches!(source, TestSource::Stored)
        && setup.arguments.is_empty()
        && setup.files.is_empty()
        && setup.reported_output.is_none()
        && (setup.limits.cpu, setup.limits.memory) == (None, None)
}

/// Of as many of `tests` as it takes, which is at least one.
fn in_one_process(
    context: &Context,
    program: &Program,
    tests: &[Test],
    limits: Limits,
) -> Option<Vec<TestResult>> {
    let (mut cases, mut size) = (Vec::new(), 0);
    // Never a sample with a secret test: what is shown of the one could tell of the other.
    for test in tests.iter().take(MOST_CALLS).take_while(|it| it.sample == tests[0].sample) {
        let case = case(context, test).ok()?;
        size += case.input.stored_len();
        cases.push(case);
        if size > MOST_INPUT {
            break;
        }
    }
    let run =
        call(context, program, &cases, limits).ok().filter(|it| is_beyond_doubt(it, &limits))?;
    let written = function::result_file(&run).head(MAX_VALUE_SIZE.0).ok()?;
    let lines = str::from_utf8(&written).ok()?.split_inclusive('\n').map_while(|line| {
        let (time, value) = line.strip_suffix('\n')?.split_once(' ')?;
        Some((Duration::from_micros(time.parse::<u32>().ok()?.into()), value.as_bytes()))
    });
    let calls = Vec::from_iter(cases.iter().zip(lines));
    // Slow calls gain more from running side by side.
    if calls.len() < cases.len().min(FEWEST_TESTS) {
        return None;
    }
    let all: Duration = calls.iter().map(|(_, (time, _))| *time).sum();
    let result = |(case, (time, value))| {
        passes(context, case, value)?.then(|| accepted(case, &run.outcome, all - time))
    };
    calls.into_iter().map(result).collect()
}

fn call(
    context: &Context,
    program: &Program,
    cases: &[Case],
    limits: Limits,
) -> Result<Finished, Fault> {
    let inputs = cases.iter().map(|it| it.input.to_vec()).collect::<Result<Vec<_>, _>>()?;
    let mut spec =
        solution_spec(context, program, &cases[0].setup, Some(&inputs.join(&0).into()), limits)?;
    function::ask_for_result(&mut spec);
    spec.environment.push((SHARED_VARIABLE.into(), "1".into()));
    Ok(context.builder.sandbox.run(&spec)?)
}

/// All the calls together kept well within the limits of one, and left nothing that is any one test's to show.
fn is_beyond_doubt(run: &Finished, limits: &Limits) -> bool {
    let Outcome { ending, stopped_at, usage, .. } = run.outcome;
    ending == Ending::Exited(0)
        && stopped_at.is_none()
        && usage.cpu <= limits.cpu / 2
        && usage.wall <= limits.wall / 2
        && usage.memory.0 <= limits.memory.0 / 2
        && run.stdout.stored_len() == 0
        && run.stderr.is_empty()
}

fn passes(context: &Context, case: &Case, value: &[u8]) -> Option<bool> {
    let signature = context.problem().task.signature()?;
    let Some(Check::Compare(settings)) = context.problem().check_for(&case.setup) else {
        return None;
    };
    let output = value.to_vec().into();
    let assessed = function::compare(signature, &settings, [&case.input, &case.answer, &output]);
    Some(assessed.ok()?.verdict == Verdict::Ac)
}

/// `others` is the time of the other calls, by the process's own account.
fn accepted(case: &Case, Outcome { usage, .. }: &Outcome, others: Duration) -> TestResult {
    TestResult {
        credit: Some(1.0),
        cpu_ms: Some(milliseconds(usage.cpu.saturating_sub(others))),
        wall_ms: Some(milliseconds(usage.wall.saturating_sub(others))),
        memory_bytes: Some(usage.memory.0),
        cut_off: Some(false),
        exit_code: Some(0),
        ..TestResult::unmeasured(&case.name, case.sample, Verdict::Ac)
    }
}
