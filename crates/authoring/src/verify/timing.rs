//! The room on both sides of the time limit, and a limit that leaves enough.

use std::time::Duration;

use judge_engine::{Context, LocalOptions};
use judge_model::{Cancelled, Progress, SubmissionResult, TestResult, Verdict, show_time};

use super::audit::{Audit, Margin, Options, Slowest, Tried};
use super::expectation::{Pace, pace};
use super::skipping::AfterFirstTimeout;
use super::solutions::{result_of, submit_solution};
use super::{Finding, Kind};

/// The limit should be at least this many times the slowest accepted run.
const ROOM_BELOW: f64 = 2.0;
/// A solution that is too slow should need at least this many times the limit.
const ROOM_ABOVE: f64 = 1.5;
/// How many times the limit a solution is given, to learn its time.
const STRETCH: f64 = 2.0;
const STEPS: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(100)];

pub fn measure(context: &Context, options: Options, audit: &mut Audit) -> Result<(), Cancelled> {
    // Contestants run an output-only problem on their own machines.
    if context.problem().task.is_output_only() {
        return Ok(());
    }
    context.observe(Progress::Working("timing solutions past the limit"));
    let limit = context.prepared.limits().cpu;
    let time_those = |wanted, allowance| -> Result<Vec<(&Tried, Slowest)>, Cancelled> {
        let counts = |tried: &&Tried| {
            pace(&tried.expected) == wanted
                && matches!(tried.result.verdict, Verdict::Ac | Verdict::Tle)
                && !only_waits(tried)
        };
        let solutions = audit.solutions.iter().filter(counts);
        // Tests that timed out or were skipped are run with the allowance, until one needs more than that.
        let start = |tried: &Tried| {
            let local = LocalOptions {
                time_factor: Some(Duration::div_duration_f64(allowance, limit)),
                earlier_runs: tried.result.tests.clone(),
                skipping: Some(Box::new(AfterFirstTimeout::sparing(
                    tried.result.tests.iter().map(|test| is_idle(test, tried.result.time_limit_ms)),
                ))),
                ..LocalOptions::default()
            };
            submit_solution(context, &tried.expected, options, local)
        };
        let mut runs = Vec::new();
        for (tried, handle) in solutions.clone().zip(Vec::from_iter(solutions.map(start))) {
            runs.extend(slowest(tried, &result_of(handle)?, allowance).map(|run| (tried, run)));
        }
        Ok(runs)
    };

    let fast = time_those(Pace::Fast, limit.mul_f64(STRETCH))?;
    let slowest_accepted = fast.iter().map(|(_, run)| run).max_by_key(|run| run.time).cloned();
    let needed = slowest_accepted.as_ref().filter(|run| !run.cut_off).map(|run| run.time);
    // Far enough to tell whether the lowest limit that could be suggested still stops them.
    let lowest = needed.and_then(|needed| candidates(needed).min()).unwrap_or_default();
    let slow = time_those(Pace::TooSlow, limit.mul_f64(STRETCH).max(lowest.mul_f64(ROOM_ABOVE)))?;
    let fastest_too_slow = slow.iter().map(|(_, run)| run).min_by_key(|run| run.time).cloned();

    let tight = fast.iter().filter(|(_, run)| run.time.mul_f64(ROOM_BELOW) > limit);
    let loose = slow.iter().filter(|(_, run)| run.time < limit.mul_f64(ROOM_ABOVE));
    let near_misses = tight
        .map(|near| (near, Kind::TimeLimitTight, "over half".to_owned()))
        .chain(loose.map(|near| (near, Kind::TimeLimitLoose, format!("under {ROOM_ABOVE} times"))));
    // One that is on the wrong side of the limit has an error already.
    for ((tried, run), kind, share) in near_misses.filter(|((tried, _), ..)| tried.as_expected) {
        let (time, limit) = (run.show_time(), show_time(limit));
        let message = format!("takes {time} on {}, {share} the limit of {limit}", run.test);
        audit.findings.push(Finding::new(kind, &tried.expected.solution, message));
    }
    let waiting =
        audit.solutions.iter().filter(|it| pace(&it.expected) == Pace::TooSlow && only_waits(it));
    audit.not_checked.extend(waiting.map(|tried| {
        format!(
            "the time limit against {}, which times out by waiting, with little CPU time",
            tried.name
        )
    }));
    if slowest_accepted.is_none() && fastest_too_slow.is_none() {
        audit.not_checked.push("the time limit, as no accepted solution was timed".into());
        return Ok(());
    }
    let too_slow = fastest_too_slow.as_ref().map(|run| run.time);
    let suggested = needed.and_then(|needed| suggest(needed, too_slow));
    audit.margin = Some(Margin { limit, slowest_accepted, fastest_too_slow, suggested });
    Ok(())
}

/// It was asleep or in a deadlock, which says nothing of how much time it needs.
fn is_idle(test: &TestResult, limit_ms: Option<f64>) -> bool {
    let (Some(cpu), Some(wall), Some(limit)) = (test.cpu_ms, test.wall_ms, limit_ms) else {
        return false;
    };
    test.verdict == Verdict::Tle && cpu <= limit && cpu < wall / 2.0
}

fn only_waits(tried: &Tried) -> bool {
    let timeouts = || tried.result.tests.iter().filter(|test| test.verdict == Verdict::Tle);
    timeouts().next().is_some() && timeouts().all(|test| is_idle(test, tried.result.time_limit_ms))
}

fn slowest(tried: &Tried, result: &SubmissionResult, allowance: Duration) -> Option<Slowest> {
    // The allowance, as it applied to its language.
    let granted_ms = result.time_limit_ms?;
    let run_of = |test: &TestResult| {
        let cut_off = test.verdict == Verdict::Tle;
        let time =
            allowance.mul_f64(if cut_off { 1.0 } else { test.cpu_ms.unwrap_or(0.0) / granted_ms });
        Slowest { solution: tried.name.clone(), test: test.name.clone(), time, cut_off }
    };
    result
        .tests
        .iter()
        .filter(|test| !is_idle(test, Some(granted_ms)))
        .map(run_of)
        .max_by_key(|run| (run.cut_off, run.time))
}

/// The limits that leave accepted solutions their room, the roundest first.
fn candidates(slowest_accepted: Duration) -> impl Iterator<Item = Duration> {
    let least = slowest_accepted.mul_f64(ROOM_BELOW).as_micros();
    STEPS.into_iter().map(move |step| step * least.div_ceil(step.as_micros()).max(1) as u32)
}

fn suggest(slowest_accepted: Duration, fastest_too_slow: Option<Duration>) -> Option<Duration> {
    candidates(slowest_accepted)
        .find(|limit| fastest_too_slow.is_none_or(|slow| limit.mul_f64(ROOM_ABOVE) <= slow))
}

#[test]
fn the_suggestion_is_the_roundest_limit_with_room_on_both_sides() {
    for (accepted, too_slow, expected) in [
        (0, None, Some(1000)),
        (500, None, Some(1000)),
        (501, None, Some(2000)),
        (120, Some(1500), Some(1000)),
        (120, Some(1499), Some(300)),
        (120, Some(450), Some(300)),
        (120, Some(449), None),
    ] {
        let ms = Duration::from_millis;
        assert_eq!(suggest(ms(accepted), too_slow.map(ms)), expected.map(ms), "{accepted}");
    }
}
