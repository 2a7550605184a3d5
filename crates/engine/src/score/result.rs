//! A score, and why there may be none.

use judge_model::{Call, GroupResult, Verdict};

#[derive(Debug, PartialEq)]
pub struct Score {
    pub verdict: Verdict,
    pub points: Option<f64>,
    pub groups: Vec<GroupResult>,
    /// The cause of a JE that no test explains.
    pub fault: Option<ScoreError>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ScoreError {
    #[error("the test {test} {cause}")]
    Test { test: String, cause: MarkError },
    #[error("the group {group} scored {score}, and is worth {most}")]
    GroupOverMaximum { group: String, score: f64, most: f64 },
    #[error("the grader of the group {group} printed `{printed}`, not a verdict and a score")]
    ScorerOutput { group: String, printed: String },
    /// With its stderr.
    #[error("{0}")]
    ScorerFailed(String),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MarkError {
    #[error("was given a score, though its output was rejected")]
    Rejected,
    #[error("was given a score, in a group that only passes or fails")]
    PassFail,
    #[error("was given the negative score {0}, which would rank it below a failure")]
    Negative(f64),
    #[error("was given the score {points}, and is worth {most}")]
    OverMaximum { points: f64, most: f64 },
    #[error("was accepted without a score, which an unbounded group needs")]
    Missing,
}

/// Runs a problem's scorer on an input, and gives what it printed.
pub type RunScorer<'a> = &'a mut dyn FnMut(&Call, String) -> Result<String, ScoreError>;

pub fn unless_je(verdict: Verdict, points: f64) -> Option<f64> {
    (verdict != Verdict::Je).then(|| rounded(points))
}

/// Drops the noise of adding fractions, so that thirds add up to a whole.
pub fn rounded(points: f64) -> f64 {
    // Larger scores have no such digits, and scaling them would add noise of its own.
    if points.abs() >= 1e6 {
        return points;
    }
    // Adding zero turns the -0 of an empty sum into 0.
    (points * 1e9).round() / 1e9 + 0.0
}
