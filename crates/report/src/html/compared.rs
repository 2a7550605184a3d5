//! The comparison of scores, as `script/results.js` describes it.

use judge_model::Report;
use serde_json::{Value, json};

use crate::compared::{ScoreComparison, SolutionTotals, TestScores, compare, percent, raw_score};
use crate::terminal::escape;

pub fn comparisons(report: &Report) -> Value {
    let of_problem = |it: &ScoreComparison| {
        json!({
            "problem": escape(&it.problem),
            "direction": it.direction(),
            "leftOut": it.tests_left_out,
            "solutions": it.solutions.iter().map(solution).collect::<Value>(),
            "tests": it.tests.iter().map(test).collect::<Value>(),
        })
    };
    compare(report).iter().map(of_problem).collect()
}

fn solution(own: &SolutionTotals) -> Value {
    json!({
        "submission": own.index,
        "total": score(own.total),
        "mean": score(own.mean),
        "relative": share(own.relative),
        "failed": own.failed,
        "wins": own.wins,
        "losses": own.losses,
        "ties": own.ties,
    })
}

fn test(test: &TestScores) -> Value {
    json!({
        "name": escape(&test.name),
        "verdicts": test.verdicts,
        "scores": test.scores.iter().copied().map(score).collect::<Value>(),
        "relative": test.relative,
        "spread": share(test.spread),
    })
}

fn score(score: Option<f64>) -> Value {
    score.map(|value| json!({ "value": value, "text": raw_score(value) })).into()
}

fn share(value: f64) -> Value {
    json!({ "value": value, "text": percent(value) + "%" })
}
