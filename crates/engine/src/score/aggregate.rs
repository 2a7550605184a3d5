//! The result of one test in a tree, and of one node from those of its children.

use judge_model::{Aggregation, ScoreRule, TestResult, Verdict, VerdictRule, Worth};

use super::result::MarkError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub score: f64,
}

impl Mark {
    pub fn scoreless(verdict: Verdict) -> Self {
        Self { verdict, score: 0.0 }
    }

    pub fn of_test(result: &TestResult, worth: Worth) -> Result<Self, MarkError> {
        let credit = result.credit.unwrap_or(0.0);
        let score = match (worth, result.verdict, result.points) {
            (Worth::Nothing, ..) | (_, Verdict::Skip, _) => 0.0,
            (Worth::Given, _, points) => points.unwrap_or(0.0),
            (_, verdict, Some(_)) if verdict != Verdict::Ac => {
                return Err(MarkError::Rejected);
            }
            (Worth::Open { .. }, Verdict::Ac, Some(points)) => points,
            (Worth::Fixed { accepted, .. } | Worth::Open { accepted, .. }, Verdict::Ac, _) => {
                accepted * credit
            }
            (Worth::Fixed { rejected, .. } | Worth::Open { rejected, .. }, ..) => rejected,
            (Worth::PassFail, Verdict::Ac, points) if points.is_some() || credit < 1.0 => {
                return Err(MarkError::PassFail);
            }
            (Worth::Signed, Verdict::Ac, points) => points.ok_or(MarkError::Missing)?,
            (_, Verdict::Ac, Some(points)) if points < 0.0 => {
                return Err(MarkError::Negative(points));
            }
            (Worth::UpTo(most), Verdict::Ac, Some(points)) if exceeds(points, most) => {
                return Err(MarkError::OverMaximum { points, most });
            }
            (Worth::UpTo(most), _, points) => points.unwrap_or(most * credit),
            (Worth::Unbounded, Verdict::Ac, points) => points.ok_or(MarkError::Missing)?,
            (Worth::PassFail | Worth::Unbounded | Worth::Signed, ..) => 0.0,
        };
        Ok(Self { verdict: result.verdict, score })
    }

    /// `children` is not empty.
    pub fn of_children(children: &[Self], aggregation: Aggregation) -> Self {
        let children = counted(children, aggregation);
        let verdicts = || children.iter().map(|child| child.verdict);
        let mut failures = verdicts().filter(|verdict| verdict.is_failure());
        let failure = match aggregation.verdict {
            _ if aggregation.accepts_any && verdicts().any(|verdict| verdict == Verdict::Ac) => {
                Some(Verdict::Ac)
            }
            _ if verdicts().all(|verdict| verdict == Verdict::Skip) => Some(Verdict::Skip),
            VerdictRule::AlwaysAccept => Some(Verdict::Ac),
            VerdictRule::FirstFailure => failures.next(),
            VerdictRule::WorstFailure => failures.min_by_key(|verdict| mildness(*verdict)),
        };
        let unfinished = verdicts().find(|verdict| *verdict == Verdict::Skip);
        let verdict = failure.or(unfinished).unwrap_or(Verdict::Ac);
        let scores = children.iter().map(|child| child.score);
        let score = match aggregation.score {
            ScoreRule::Sum => scores.sum(),
            ScoreRule::Mean => scores.sum::<f64>() / children.len() as f64,
            ScoreRule::Min => scores.fold(f64::INFINITY, f64::min),
            ScoreRule::Max => scores.fold(f64::NEG_INFINITY, f64::max),
            ScoreRule::AllOrNothing(points) => points * f64::from(verdict == Verdict::Ac),
        };
        Self { verdict, score }
    }
}

pub fn counted<T>(children: &[T], aggregation: Aggregation) -> &[T] {
    &children[if aggregation.last_only { children.len().saturating_sub(1) } else { 0 }..]
}

/// A referee prints a rounded score, so a little over is not over.
pub fn exceeds(score: f64, most: f64) -> bool {
    score > most + 1e-6 * most.max(1.0)
}

fn mildness(verdict: Verdict) -> usize {
    use Verdict::*;
    [Je, Re, Mle, Tle, Ole, Wa].iter().take_while(|worse| **worse != verdict).count()
}
