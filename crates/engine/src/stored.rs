//! Results kept from one job to the next, under a key of everything that can change them.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::Ordering;
use std::time::Duration;

use judge_build::Program;
use judge_files::{Blob, Digest, Key};
use judge_model::{Limits, TestResult, Verdict};
use judge_sandbox::Sandbox;
use serde::{Deserialize, Serialize};

use crate::answers::judging_key;
use crate::test_run::{Solution, TestRun, limits_on, run_case};
use crate::{Case, Context, Fault, RunOptions};

const KIND: &str = "results";
/// A run that finished with more than this share of a limit might go the other way next time.
const CLOSE: f64 = 0.8;
/// So might one that went over the memory limit and stayed below this share of it.
const FAR_OVER: f64 = 1.2;

/// In the stderr of a crash that mending the host may cure, with no change to any key.
const HOST_LACKS: [&str; 2] = ["No space left on device", "Resource temporarily unavailable"];

#[derive(Serialize, Deserialize)]
struct StoredResult<Result> {
    /// The judge that stored it, and how many problems that had prepared by then.
    judge: (String, u64),
    result: Result,
}

/// As [`run_case`], and stores the result. With `may_reuse`, a stored one saves the run.
pub fn run_or_reuse(
    context: &Context,
    solution: &Solution,
    case: &Case,
    options: RunOptions,
    may_reuse: bool,
) -> Result<TestRun, judge_model::Cancelled> {
    let run = || run_case(context, solution, case, options);
    let Solution::Program(program) = solution else { return run() };
    // A key is taken from the very bytes that the run uses. What keeps it from being made will show in the run.
    let Ok(key) = key(context, program, case, options) else { return run() };
    let (cache, resources) = (&context.builder.cache, &context.resources);
    let stored = cache.blob(KIND, key);
    let parse = |blob: &Blob| serde_json::from_slice(&blob.to_vec().ok()?).ok();
    let parsed = stored.as_ref().filter(|_| may_reuse).and_then(parse);
    // Not one from after the problem was prepared, or `cached` would depend on which thread came first.
    if let Some(StoredResult::<TestResult> { judge: (name, problems), result }) = parsed
        && (name != resources.name || problems <= context.prepared.number)
    {
        let (name, sample) = (case.name.clone(), case.sample);
        return Ok(TestResult { name, sample, cached: true, ..result }.into());
    }
    let run = run()?;
    let is_settled = is_settled(&run, &limits_on(context, solution, case, options.limits));
    // What a fresh run has put in doubt must not come back, so it is overwritten with nothing.
    if is_settled || stored.is_some() {
        let judge = (resources.name.clone(), resources.problems_prepared.load(Ordering::Relaxed));
        let entry = StoredResult { judge, result: is_settled.then_some(&run.result) };
        // A result that cannot be stored is merely run again.
        let _ = cache.store_blob(KIND, key, &serde_json::to_vec(&entry).unwrap_or_default().into());
    }
    Ok(run)
}

fn key(
    context: &Context,
    program: &Program,
    case: &Case,
    options: RunOptions,
) -> Result<Digest, Fault> {
    let key = Key::new("result")
        .with(context.resources.host)
        .with(program.key())
        .with(Digest::of(&case.input)?)
        .with(Digest::of(&case.answer)?)
        .with(judging_key(context, &case.setup)?)
        // A sample keeps more of its input as evidence.
        .with([u8::from(case.sample)])
        .with_debug(&(options, case.setup.limits))
        .with_debug(&(context.prepared.limits().cpu, context.builder.limits));
    Ok(key.finish())
}

/// Whether another run would surely end the same way.
fn is_settled(TestRun { result, was_killed, .. }: &TestRun, limits: &Limits) -> bool {
    let share = |used_ms: Option<f64>, limit: Duration| {
        used_ms.unwrap_or(0.0) / 1000.0 / limit.as_secs_f64()
    };
    let memory = result.memory_bytes.unwrap_or(0) as f64 / limits.memory.0 as f64;
    let time = share(result.cpu_ms, limits.cpu).max(share(result.wall_ms, limits.wall));
    match result.verdict {
        Verdict::Je | Verdict::Skip => false,
        // Only one that had to be killed for its CPU time: a stalled host can use up the wall time.
        Verdict::Tle => share(result.cpu_ms, limits.cpu_cutoff()) >= 1.0 && memory <= CLOSE,
        Verdict::Mle => memory >= FAR_OVER && time <= CLOSE,
        Verdict::Re if *was_killed => false,
        Verdict::Re if HOST_LACKS.iter().any(|words| result.stderr.contains(words)) => false,
        _ => time.max(memory) <= CLOSE,
    }
}

/// The machine, its kernel and processor, and this very build of judge.
pub fn host_digest(sandbox: &Sandbox) -> Digest {
    let system = rustix::system::uname();
    let mut first_cpu = String::new();
    let _ =
        File::open("/proc/cpuinfo").and_then(|file| file.take(1024).read_to_string(&mut first_cpu));
    let is_model = |line: &&str| line.starts_with("model name") || line.starts_with("CPU part");
    let judge = std::fs::metadata("/proc/self/exe")
        .map(|file| (file.len(), file.mtime(), file.mtime_nsec()))
        .ok();
    Key::new("host")
        .with_debug(&(sandbox.isolation(), sandbox.accounting(), sandbox.starts_warm()))
        .with_debug(&(system.nodename(), system.release(), system.machine()))
        .with(first_cpu.lines().find(is_model).unwrap_or_default())
        .with_debug(&(env!("CARGO_PKG_VERSION"), judge))
        .finish()
}

#[test]
fn results_near_a_limit_or_in_doubt_are_not_settled() {
    use Verdict::*;
    let limits = judge_model::StatedLimits::default().for_solutions();
    for (verdict, cpu_ms, wall_ms, mib, was_killed, expected) in [
        (Ac, 1500.0, 1500.0, 200, false, true),
        (Wa, 1.0, 1.0, 1, false, true),
        (Ac, 1700.0, 1700.0, 1, false, false),
        (Ac, 1.0, 4500.0, 1, false, false),
        (Wa, 1.0, 1.0, 250, false, false),
        (Tle, 2100.0, 2100.0, 1, false, false),
        (Tle, 1.0, 5000.0, 1, false, false),
        (Tle, 2401.0, 2401.0, 1, false, true),
        (Tle, 2401.0, 2401.0, 250, false, false),
        (Mle, 1.0, 1.0, 257, false, false),
        (Mle, 1.0, 1.0, 400, false, true),
        (Mle, 1900.0, 1900.0, 400, false, false),
        (Ole, 1.0, 1.0, 1, false, true),
        (Ole, 1900.0, 1900.0, 1, false, false),
        (Re, 1.0, 1.0, 1, false, true),
        (Re, 1.0, 1.0, 1, true, false),
        (Je, 1.0, 1.0, 1, false, false),
    ] {
        let result = TestResult {
            cpu_ms: Some(cpu_ms),
            wall_ms: Some(wall_ms),
            memory_bytes: Some(mib << 20),

            ..TestResult::unmeasured("", false, verdict)
        };
        let run = TestRun { was_killed, ..result.into() };
        assert_eq!(is_settled(&run, &limits), expected, "{run:?}");
    }
}
