//! Solutions to a scored problem side by side, test by test. Every report of `judge test` shows these same figures.

use judge_model::{Objective, Report, SubmissionResult, Verdict};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct ScoreComparison {
    pub problem: String,
    pub objective: Objective,
    /// Wins and losses are against the first.
    pub solutions: Vec<SolutionTotals>,
    /// Those that could be judged for every solution, in their order.
    pub tests: Vec<TestScores>,
    /// How many more there are, on which some solution has JE or SKIP.
    pub tests_left_out: usize,
}

#[derive(Debug, Serialize)]
pub struct SolutionTotals {
    pub submission: String,
    /// Its place among the report's results.
    #[serde(skip)]
    pub index: usize,
    /// `None` where a failure would improve it.
    pub total: Option<f64>,
    pub mean: Option<f64>,
    /// The mean of its relative scores.
    pub relative: f64,
    pub failed: usize,
    /// `None` for the first solution.
    pub wins: Option<usize>,
    pub losses: Option<usize>,
    pub ties: Option<usize>,
}

/// Each list has an item for each solution.
#[derive(Debug, Serialize)]
pub struct TestScores {
    pub name: String,
    pub verdicts: Vec<Verdict>,
    /// `None` for a failure.
    pub scores: Vec<Option<f64>>,
    /// From 0 to 1, which the best gets.
    pub relative: Vec<f64>,
    /// The highest relative score less the lowest.
    pub spread: f64,
}

impl ScoreComparison {
    /// Only those on which the solutions differ at all.
    pub fn most_different(&self) -> Vec<&TestScores> {
        let differs = |test: &&TestScores| test.scores.iter().any(|it| *it != test.scores[0]);
        let mut tests: Vec<_> = self.tests.iter().filter(differs).collect();
        tests.sort_by(|a, b| b.spread.total_cmp(&a.spread));
        tests
    }

    pub fn direction(&self) -> &'static str {
        match self.objective {
            Objective::Max => "higher is better",
            Objective::Min => "lower is better",
        }
    }
}

impl TestScores {
    /// The solution's score, or the verdict of its failure.
    pub fn shown(&self, solution: usize) -> String {
        self.scores[solution].map_or(self.verdicts[solution].to_string(), raw_score)
    }
}

/// One for each scored problem that `judge test` has results for.
pub fn compare(report: &Report) -> Vec<ScoreComparison> {
    let is_local = |it: &SubmissionResult| it.contestant.is_none() && report.audits.is_none();
    let of_problem = |id: &String| {
        let own =
            report.results.iter().enumerate().filter(|(_, it)| it.problem == *id && is_local(it));
        // One that could not be built through no fault of its own has nothing to show.
        let own: Vec<_> =
            own.filter(|(_, it)| it.verdict == Verdict::Ce || !it.tests.is_empty()).collect();
        compare_results(&own)
    };
    report.problems.iter().filter_map(|problem| of_problem(&problem.id)).collect()
}

fn compare_results(results: &[(usize, &SubmissionResult)]) -> Option<ScoreComparison> {
    let (_, ran) = results.iter().find(|(_, it)| !it.tests.is_empty())?;
    let objective = ran.objective?;
    // Higher is better, and any score is better than none.
    let merit =
        |score: Option<f64>| score.map(|it| if objective == Objective::Min { -it } else { it });
    let scores_on = |(index, name): (usize, &String)| {
        let outcome = |(_, result): &(usize, &SubmissionResult)| match result.tests.get(index) {
            None => (result.verdict == Verdict::Ce).then_some((Verdict::Ce, None)),
            Some(test)
                if test.name != *name || matches!(test.verdict, Verdict::Je | Verdict::Skip) =>
            {
                None
            }
            Some(test) if test.verdict == Verdict::Ac => Some((Verdict::Ac, Some(test.points?))),
            Some(test) => Some((test.verdict, None)),
        };
        let (verdicts, scores): (Vec<_>, Vec<_>) =
            results.iter().map(outcome).collect::<Option<_>>()?;
        let best = scores.iter().copied().reduce(|a, b| if merit(b) > merit(a) { b } else { a })?;
        let relative: Vec<_> =
            scores.iter().map(|own| own.zip(best).map_or(0.0, nearness)).collect();
        let spread = relative.iter().copied().fold(0.0, f64::max)
            - relative.iter().copied().fold(1.0, f64::min);
        Some(TestScores { name: name.clone(), verdicts, scores, relative, spread })
    };
    let tests: Vec<_> =
        ran.tests.iter().map(|it| &it.name).enumerate().filter_map(scores_on).collect();
    let count = Some(tests.len()).filter(|count| *count > 0)? as f64;
    let is_zero_worst = objective == Objective::Max
        && tests.iter().flat_map(|it| &it.scores).flatten().all(|it| *it >= 0.0);
    let totals = |(own, (index, result)): (usize, &(usize, &SubmissionResult))| {
        let failed = tests.iter().filter(|test| test.scores[own].is_none()).count();
        let sum = tests.iter().filter_map(|test| test.scores[own]).fold(0.0, |sum, it| sum + it);
        let total = (failed == 0 || is_zero_worst).then_some(sum);
        let against_first = |is_counted: fn(&Option<f64>, &Option<f64>) -> bool| {
            (own > 0).then(|| {
                tests
                    .iter()
                    .filter(|it| is_counted(&merit(it.scores[own]), &merit(it.scores[0])))
                    .count()
            })
        };
        SolutionTotals {
            submission: result.submission.clone(),
            index: *index,
            total,
            mean: total.map(|total| total / count),
            relative: tests.iter().map(|test| test.relative[own]).sum::<f64>() / count,
            failed,
            wins: against_first(PartialOrd::gt),
            losses: against_first(PartialOrd::lt),
            ties: against_first(PartialEq::eq),
        }
    };
    Some(ScoreComparison {
        problem: ran.problem.clone(),
        objective,
        solutions: results.iter().enumerate().map(totals).collect(),
        tests_left_out: ran.tests.len() - tests.len(),
        tests,
    })
}

/// The smaller in size over the larger, which is the usual ratio under either objective.
fn nearness((own, best): (f64, f64)) -> f64 {
    match own == best {
        true => 1.0,
        false if (own < 0.0) != (best < 0.0) => 0.0,
        false => own.abs().min(best.abs()) / own.abs().max(best.abs()),
    }
}

/// Whole, or to nine significant digits.
pub fn raw_score(score: f64) -> String {
    let near =
        if score.abs() >= 1e9 { Some(score.round()) } else { format!("{score:.8e}").parse().ok() };
    (near.unwrap_or(score) + 0.0).to_string()
}

/// Only what equals the best reads as 100.
pub fn percent(share: f64) -> String {
    format!("{:.2}", if share < 1.0 { (share * 100.0).min(99.99) } else { 100.0 })
}

#[cfg(test)]
mod tests {
    use judge_model::TestResult;

    use super::*;

    fn compared(objective: Objective, solutions: [&str; 2]) -> ScoreComparison {
        let test = |(index, word): (usize, &str)| {
            let verdict = serde_json::from_value(word.into()).unwrap_or(Verdict::Ac);
            TestResult {
                points: word.parse().ok(),
                ..TestResult::unmeasured(&index.to_string(), false, verdict)
            }
        };
        let results = solutions.map(|words| SubmissionResult {
            objective: Some(objective),
            tests: words.split(' ').enumerate().map(test).collect(),
            ..SubmissionResult::default()
        });
        compare_results(&Vec::from_iter(results.iter().enumerate())).unwrap()
    }

    #[test]
    fn relative_scores_hold_for_zero_negative_and_failed_scores() {
        use Objective::*;
        for (objective, scores, relative, wins_losses_ties) in [
            (Max, ["50", "200"], [0.25, 1.0], [1, 0, 0]),
            (Min, ["50", "200"], [1.0, 0.25], [0, 1, 0]),
            (Max, ["0", "0"], [1.0, 1.0], [0, 0, 1]),
            (Min, ["0", "3"], [1.0, 0.0], [0, 1, 0]),
            (Max, ["-10", "-5"], [0.5, 1.0], [1, 0, 0]),
            (Min, ["-10", "-5"], [1.0, 0.5], [0, 1, 0]),
            (Max, ["-1", "1"], [0.0, 1.0], [1, 0, 0]),
            (Max, ["WA", "0"], [0.0, 1.0], [1, 0, 0]),
            (Max, ["-7", "TLE"], [1.0, 0.0], [0, 1, 0]),
            (Min, ["900", "RE"], [1.0, 0.0], [0, 1, 0]),
            (Min, ["WA", "RE"], [0.0, 0.0], [0, 0, 1]),
        ] {
            let ScoreComparison { tests, solutions, .. } = compared(objective, scores);
            assert_eq!(tests[0].relative, relative, "{objective:?} {scores:?}");
            let SolutionTotals { wins, losses, ties, .. } = solutions[1];
            assert_eq!(
                [wins, losses, ties],
                wins_losses_ties.map(Some),
                "{objective:?} {scores:?}"
            );
        }
    }

    #[test]
    fn no_total_is_improved_by_a_failure_or_skewed_by_a_judge_error() {
        let totals = |objective, scores| {
            Vec::from_iter(compared(objective, scores).solutions.iter().map(|it| it.total))
        };
        assert_eq!(totals(Objective::Max, ["1 2", "WA 5"]), [Some(3.0), Some(5.0)]);
        assert_eq!(totals(Objective::Min, ["1 2", "WA 2"]), [Some(3.0), None]);
        assert_eq!(totals(Objective::Max, ["-1 -2", "WA -2"]), [Some(-3.0), None]);
        assert_eq!(totals(Objective::Max, ["1 20 300", "2 JE SKIP"]), [Some(1.0), Some(2.0)]);
    }

    #[test]
    fn figures_keep_what_tells_them_apart() {
        let shown = [0.1 + 0.2, 1.25e-7, 123_456_789_012.0, -0.0].map(raw_score);
        assert_eq!(shown, ["0.3", "0.000000125", "123456789012", "0"]);
        assert_eq!([0.999_999, 1.0].map(percent), ["99.99", "100.00"]);
    }
}
