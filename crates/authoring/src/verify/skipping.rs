//! Which tests the jury's solutions are spared, since each timeout costs the whole limit.

use std::collections::HashMap;
use std::sync::Arc;

use judge_engine::{Context, Effort, PreparedProblem, ScoreSkipping, SkipPolicy};
use judge_model::{Expectation, TestResult, Verdict};

use super::expectation::{hinges_on, may_time_out, speaks_of_score};

/// Enough to know that more than one test catches a slow solution.
const MOST_TIMEOUTS: usize = 2;

pub fn for_solution(
    context: &Context,
    expected: &Expectation,
    all_tests: bool,
) -> Box<dyn SkipPolicy> {
    let scheme = &context.snapshot().scheme;
    // Its score may stay unknown, in a group that it would otherwise time out on test after test.
    let may_cut_groups_short =
        may_time_out(expected) && !speaks_of_score(expected) && scheme.first_failure_decides();
    let by = |effort| ScoreSkipping::new(scheme, effort);
    if !all_tests && expected.decisive_tests_only && !may_cut_groups_short {
        return Box::new(by(Effort::Decisive));
    } else if all_tests || !may_time_out(expected) {
        return Box::new(by(Effort::AllTests));
    }
    let score_matters =
        speaks_of_score(expected) || !scheme.score_untested(Verdict::Ac).groups.is_empty();
    Box::new(AfterTimeouts {
        prepared: context.prepared.clone(),
        expected: expected.clone(),
        by_score: by(if score_matters { Effort::Decisive } else { Effort::UntilFailure }),
        may_cut_groups_short,
        so_far: Vec::new(),
        timeouts: HashMap::new(),
        has_judge_error: false,
    })
}

/// Once it has timed out often enough, only tests that can still change whether it is as expected are run,
/// and those that can change the score of a group in which it has yet to time out that often.
struct AfterTimeouts {
    prepared: Arc<PreparedProblem>,
    expected: Expectation,
    by_score: ScoreSkipping,
    may_cut_groups_short: bool,
    so_far: Vec<TestResult>,
    /// By the groups of the test.
    timeouts: HashMap<Vec<usize>, usize>,
    has_judge_error: bool,
}

impl SkipPolicy for AfterTimeouts {
    fn record(&mut self, test: usize, result: &TestResult) {
        self.by_score.record(test, result);
        self.so_far.push(result.clone());
        self.has_judge_error |= result.verdict == Verdict::Je;
        if result.verdict == Verdict::Tle {
            let groups = self.prepared.problem().tests[test].groups.clone();
            *self.timeouts.entry(groups).or_default() += 1;
        }
    }

    fn needs(&self, index: usize) -> bool {
        let test = &self.prepared.problem().tests[index];
        let is_given_up =
            self.may_cut_groups_short && self.timeouts.get(&test.groups) >= Some(&MOST_TIMEOUTS);
        !self.has_judge_error
            && (self.timeouts.values().sum::<usize>() < MOST_TIMEOUTS
                || (self.by_score.needs(index) && !is_given_up)
                || hinges_on(&self.expected, &test.name, &self.so_far))
    }
}

pub struct AfterFirstTimeout {
    has_timed_out: bool,
    is_spared: Vec<bool>,
}

impl AfterFirstTimeout {
    /// For each test, whether it is left out anyway.
    pub fn sparing(is_spared: impl Iterator<Item = bool>) -> Self {
        Self { has_timed_out: false, is_spared: is_spared.collect() }
    }
}

impl SkipPolicy for AfterFirstTimeout {
    fn record(&mut self, _: usize, result: &TestResult) {
        self.has_timed_out |= result.verdict == Verdict::Tle;
    }

    fn needs(&self, test: usize) -> bool {
        !self.has_timed_out && self.is_spared.get(test) != Some(&true)
    }
}
