//! What is expected of a solution, in the four verdicts that other judges have.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use judge_model::Verdict::{self, *};
use judge_model::{Expectation, Test};

use crate::plan::Plan;

pub const ALL: [&str; 4] = ["AC", "WA", "TLE", "RTE"];

/// Part of the credit is an acceptance there, and an excess of memory a crash.
pub fn codes(verdicts: &[Verdict]) -> Vec<&'static str> {
    let is_given = |code: &&str| match *code {
        "AC" => verdicts.iter().any(|it| matches!(it, Ac | Pc)),
        "WA" => verdicts.iter().any(|it| matches!(it, Wa | Pe)),
        "TLE" => verdicts.contains(&Tle),
        _ => verdicts.iter().any(|it| matches!(it, Re | Mle)),
    };
    let codes: Vec<_> = ALL.into_iter().filter(is_given).collect();
    // Judges differ on too much output.
    if codes.is_empty() && verdicts.contains(&Ole) { vec!["WA", "RTE"] } else { codes }
}

/// The overall verdicts that it may get. Empty if nothing is known of them.
pub fn overall(plan: &Plan, expected: &Expectation) -> Vec<Verdict> {
    let (tests, can_be_partial) = (&plan.export.problem.tests, plan.judging.can_be_partial);
    let mut verdicts: BTreeSet<_> = if expected.is_partial {
        [Ac, Wa, Tle, Re].into()
    } else if !expected.allowed.is_empty() {
        expected.allowed.iter().copied().collect()
    } else {
        let permitted = |it: &Verdict| expected.overall_demands().all(|demand| demand.permits(*it));
        let must_fail =
            expected.demands.iter().any(|it| !it.required.is_empty() && !it.required.contains(&Ac));
        let possible =
            [Ac, Pc, Wa, Tle, Re].into_iter().filter(|_| expected.is_labelled()).filter(permitted);
        let is_flawless = |test: &Test| {
            expected.demands.iter().any(|it| it.permitted == [Ac] && it.covers(&test.name))
        };
        let is_whole = tests.iter().all(is_flawless);
        possible.filter(|it| if is_whole { *it == Ac } else { !must_fail || *it != Ac }).collect()
    };
    verdicts.retain(|it| can_be_partial || *it != Pc);
    verdicts.into_iter().collect()
}

/// The folder of the package formats for a solution with these overall verdicts.
pub fn folder(verdicts: &[Verdict]) -> &'static str {
    match codes(verdicts)[..] {
        _ if verdicts == [Ac] => "accepted",
        _ if verdicts == [Ce] => "compile_error",
        [] => "unlabelled",
        ["WA"] => "wrong_answer",
        ["TLE"] => "time_limit_exceeded",
        ["RTE"] => "run_time_error",
        ["AC", ..] => "mixed",
        _ => "rejected",
    }
}

/// DOMjudge's comments. `partial` is the word for PC.
pub fn tags(
    expected: &Expectation,
    verdicts: &[Verdict],
    partial: &str,
    is_scored: bool,
) -> Vec<String> {
    let word = |verdict: &Verdict| match verdict {
        Ac => "CORRECT",
        Pc => partial,
        Tle => "TIMELIMIT",
        Re | Mle => "RUN-ERROR",
        Ole => "OUTPUT-LIMIT",
        Ce => "COMPILER-ERROR",
        _ => "WRONG-ANSWER",
    };
    let words = Vec::from_iter(BTreeSet::from_iter(verdicts.iter().map(word))).join(", ");
    let scores = expected.overall_demands().filter_map(|demand| demand.score.as_ref());
    let score = scores.filter(|range| is_scored && is_one_score(range)).last();
    let score =
        score.map(|range| format!("@EXPECTED_SCORE@: {:.2}", range.start().midpoint(*range.end())));
    (!words.is_empty())
        .then(|| format!("@EXPECTED_RESULTS@: {words}"))
        .into_iter()
        .chain(score)
        .collect()
}

/// As opposed to a range of them, which no comment can state.
pub fn is_one_score(range: &RangeInclusive<f64>) -> bool {
    range.end() - range.start() < 0.011
}
