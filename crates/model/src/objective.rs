//! Problems whose referee gives each valid output a raw score.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Aggregation, Check, Grading, Node, Points, Problem, Protocol, Scoring, Task, Tree, VerdictRule,
    Worth,
};

/// Which raw scores are the better ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", remote = "Self")]
#[schemars(!remote, transform = crate::keyword_schema)]
pub enum Objective {
    Max,
    Min,
}

crate::keyword!(Objective, Serialize);

#[derive(Debug, thiserror::Error)]
pub enum ObjectiveError {
    #[error(
        "an objective needs a checker or an interactor that gives the scores, and no comparison"
    )]
    NoReferee,
    #[error(
        "an objective needs the testlib or the kattis protocol, since the others have no raw scores"
    )]
    Protocol,
}

impl Problem {
    /// Makes the score the sum of the tests' raw scores. Call it again after any change of a referee.
    pub fn score_by(&mut self, objective: Objective) -> Result<(), ObjectiveError> {
        let referee = match &mut self.task {
            Task::Interactive { interactor, check: Some(Check::Checker(checker)), .. } => {
                if matches!(interactor.points, Points::Absolute { .. }) {
                    interactor.points = Points::Forbidden;
                }
                checker
            }
            Task::Batch { check: Check::Checker(referee), .. }
            | Task::Function { check: Check::Checker(referee), .. }
            | Task::OutputOnly { check: Check::Checker(referee), .. }
            | Task::MultiPass { checker: referee, .. }
            | Task::Interactive { interactor: referee, check: None, .. } => referee,
            _ => return Err(ObjectiveError::NoReferee),
        };
        if !matches!(referee.protocol, Protocol::Testlib | Protocol::Kattis) {
            return Err(ObjectiveError::Protocol);
        }
        referee.points = Points::Absolute { required: true };
        let is_min = objective == Objective::Min;
        let verdict = VerdictRule::FirstFailure;
        let root = Node {
            grading: Grading::BuiltIn(Aggregation { verdict, ..Aggregation::default() }),
            // Under `max` a failure counts 0, which must be the worst that a grade can be.
            worth: if is_min { Worth::Signed } else { Worth::Unbounded },
            ..Node::default()
        };
        self.scoring =
            Scoring::Tree(Tree { nodes: vec![root], pass_fail: false, needs_acceptance: is_min });
        self.tests.iter_mut().for_each(|test| test.groups.clear());
        (self.objective, self.lower_is_better) = (Some(objective), is_min);
        Ok(())
    }

    /// For solutions that are only compared with one another, and get no grade.
    pub fn allow_negative_scores(&mut self) {
        if let (Some(_), Scoring::Tree(tree)) = (self.objective, &mut self.scoring) {
            tree.nodes.iter_mut().for_each(|node| node.worth = Worth::Signed);
        }
    }
}
