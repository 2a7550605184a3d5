//! A problem's scoring, fitted to the tests that are judged.

use std::sync::Arc;

use judge_model::{Scoring, Test, TestResult, Verdict};

use super::flat::Flat;
use super::result::{RunScorer, Score};
use super::tree::Nested;

#[derive(Debug)]
pub enum Scheme {
    Flat(Arc<Flat>),
    Nested(Arc<Nested>),
}

impl Scheme {
    pub fn new(scoring: &Scoring, tests: &[Test]) -> Self {
        match scoring {
            Scoring::Whole(rule, points) => Self::Flat(Flat::whole(*rule, *points, tests).into()),
            Scoring::Groups(groups) => Self::Flat(Flat::of_groups(groups, tests).into()),
            Scoring::Rounded(groups, decimals) => {
                Self::Flat(Flat::rounded(groups, *decimals, tests).into())
            }
            Scoring::Ranked(groups, ranking) => {
                Self::Flat(Flat::ranked(groups, *ranking, tests).into())
            }
            Scoring::Tree(tree) => Self::Nested(Nested::new(tree, tests).into()),
        }
    }

    /// `None` where scores have no bound.
    pub fn max_points(&self) -> Option<f64> {
        match self {
            Self::Flat(flat) => Some(flat.max_points()),
            Self::Nested(nested) => nested.max_points(),
        }
    }

    /// Whether no test after a failure can change the verdict, a JE aside.
    pub fn first_failure_decides(&self) -> bool {
        match self {
            Self::Flat(flat) => flat.first_failure_decides(),
            Self::Nested(nested) => nested.first_failure_decides(),
        }
    }

    pub fn score(&self, results: &[TestResult], run_scorer: RunScorer) -> Score {
        match self {
            Self::Flat(flat) => flat.score(results),
            Self::Nested(nested) => nested.score(results, run_scorer),
        }
    }

    /// The score of a submission that ran on no test.
    pub fn score_untested(&self, verdict: Verdict) -> Score {
        match self {
            Self::Flat(flat) => flat.score_untested(verdict),
            Self::Nested(nested) => nested.score_untested(verdict),
        }
    }
}
