//! Looks for a wrong answer on the tests that a slow solution was spared, so that their order hides none.

use std::collections::BTreeSet;

use judge_engine::{Context, LocalOptions, SkipPolicy};
use judge_model::{Cancelled, Expectation, SubmissionResult, TestResult, Verdict, counted};

use super::audit::{Audit, Options};
use super::solutions::{result_of, submit_solution};

/// So many tests each get the whole time limit. More share that much time, down to [`LEAST_SHARE`] each.
const WHOLE_LIMITS: f64 = 20.0;
const LEAST_SHARE: f64 = 0.25;

/// A test on which it breaks what is expected of it takes the place of the skipped one in `result`.
pub fn look_for(
    context: &Context,
    expected: &Expectation,
    options: Options,
    result: &mut SubmissionResult,
    audit: &mut Audit,
) -> Result<(), Cancelled> {
    let forbids = |test: &TestResult, verdict| {
        expected.demands.iter().any(|it| it.covers(&test.name) && !it.permits(verdict))
    };
    let is_open = |test: &TestResult| test.verdict == Verdict::Skip && forbids(test, Verdict::Wa);
    let open =
        BTreeSet::from_iter((0..result.tests.len()).filter(|it| is_open(&result.tests[*it])));
    if open.is_empty() || result.tests.iter().all(|test| test.verdict != Verdict::Tle) {
        return Ok(());
    }
    let share = (WHOLE_LIMITS / open.len() as f64).clamp(LEAST_SHARE, 1.0);
    let skipping = Some(Box::new(Only(open.clone())) as _);
    let local = LocalOptions { time_factor: Some(share), skipping, ..Default::default() };
    let again = result_of(submit_solution(context, expected, options, local))?.tests;
    let mut unfinished = 0;
    for (index, test) in again.into_iter().enumerate().filter(|(index, _)| open.contains(index)) {
        match test.verdict {
            Verdict::Tle | Verdict::Skip => unfinished += usize::from(share < 1.0),
            verdict if forbids(&test, verdict) => result.tests[index] = test,
            _ => {}
        }
    }
    if unfinished > 0 {
        let name = context.problem().short_name(&expected.solution);
        let tests = counted(unfinished, "slow test");
        audit.not_checked.push(format!("the answers of {name} on {tests}, which need --all-tests"));
    }
    Ok(())
}

struct Only(BTreeSet<usize>);

impl SkipPolicy for Only {
    fn record(&mut self, _: usize, _: &TestResult) {}

    fn needs(&self, test: usize) -> bool {
        self.0.contains(&test)
    }
}
