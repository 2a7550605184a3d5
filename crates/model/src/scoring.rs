//! How a problem's tests add up to a score.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Call, Test, Verdict};

/// What a problem is worth unless it says otherwise.
pub const WHOLE_POINTS: f64 = 100.0;

#[derive(Clone, Debug)]
pub enum Scoring {
    /// This many points for the problem as a whole.
    Whole(Rule, f64),
    Groups(Vec<Group>),
    /// Groups whose sum is rounded to this many decimals, a half to the even digit.
    Rounded(Vec<Group>, u8),
    /// Groups, where the verdict is the gravest failure rather than the first.
    Ranked(Vec<Group>, Ranking),
    /// Groups within groups, each with its own verdict.
    Tree(Tree),
}

impl Default for Scoring {
    fn default() -> Self {
        Self::Whole(Rule::Sum, WHOLE_POINTS)
    }
}

/// How the credits of tests become a share of the points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", remote = "Self")]
#[schemars(!remote, transform = crate::keyword_schema)]
pub enum Rule {
    /// Everything if every test is accepted, else nothing.
    All,
    /// The mean, by the tests' weights.
    Sum,
    /// The lowest.
    Min,
    /// The highest. Only imported formats have it.
    #[serde(skip)]
    Max,
}

crate::keyword!(Rule);

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub rule: Rule,
    /// Every group that must be passed in full first, be it required directly or through another.
    pub requires: Vec<usize>,
}

/// A test counts only while its group's score is open: such judges do not run the others.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    pub mildest_first: &'static [Verdict],
    /// PC ends a group under [`Rule::Min`] as other failures do, and the tests after it earn nothing.
    pub stops_at_partial: bool,
}

/// Each test belongs to one node, and the tests below a node are consecutive.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The root is first, and a node comes before its children.
    pub nodes: Vec<Node>,
    /// Only the root's verdict counts: 100 points for AC, else none.
    pub pass_fail: bool,
    /// A solution that the root rejects scores nothing.
    pub needs_acceptance: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// The children after the first that is not accepted are left out.
    pub stops_at_failure: bool,
    pub grading: Grading,
    /// Of the tests directly in it.
    pub worth: Worth,
    /// Where this is `None`, it is worked out from the children if it can be.
    pub max_score: Option<f64>,
    /// Going over `max_score` is the jury's fault.
    pub max_is_binding: bool,
    /// Its verdict may count, but its score does not.
    pub is_unscored: bool,
    /// Every earlier node in which all tests must be accepted first, be it required directly or through another.
    pub requires: Vec<usize>,
}

/// How the results of a node's children become its own.
#[derive(Clone, Debug)]
pub enum Grading {
    BuiltIn(Aggregation),
    /// A program reads a line of `VERDICT score` for each child, and prints one.
    Program(Call),
}

impl Default for Grading {
    fn default() -> Self {
        Self::BuiltIn(Aggregation::default())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aggregation {
    pub verdict: VerdictRule,
    pub score: ScoreRule,
    /// One accepted child makes it accepted.
    pub accepts_any: bool,
    /// Of the children that were graded, the last alone counts.
    pub last_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VerdictRule {
    #[default]
    WorstFailure,
    FirstFailure,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreRule {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// This much if every child is accepted, else nothing.
    AllOrNothing(f64),
}

/// What a test scores.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Worth {
    /// Nothing, whatever the referee says.
    #[default]
    Nothing,
    /// It only passes or fails, and a referee that scores it is at fault.
    PassFail,
    Fixed {
        accepted: f64,
        rejected: f64,
    },
    /// The referee's points if it gives any, else as `Fixed`.
    Open {
        accepted: f64,
        rejected: f64,
    },
    /// The referee's points, even for an output that it rejects.
    Given,
    /// The referee's points or share, up to this much.
    UpTo(f64),
    /// The referee must give points.
    Unbounded,
    /// As `Unbounded`, and they may be negative.
    Signed,
}

/// Whether a test counts in a sum over the whole problem. A sample does if it has points, or if all tests are samples.
pub fn earning(tests: &[Test]) -> impl Fn(&Test) -> bool + use<> {
    let are_all_samples = tests.iter().all(|test| test.sample);
    move |test| are_all_samples || !test.sample || test.weight.is_some()
}

/// Every group that `start` depends on, nearest first; or a path from it back to itself.
/// `required` lists what each group requires directly.
pub fn all_required(start: usize, required: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let mut reached_from = vec![None; required.len()];
    let mut found = vec![start];
    let mut next = 0;
    while let Some(&group) = found.get(next) {
        next += 1;
        for &other in &required[group] {
            if other == start {
                let mut cycle: Vec<_> =
                    std::iter::successors(Some(group), |at| reached_from[*at]).collect();
                cycle.reverse();
                cycle.push(start);
                return Err(cycle);
            }
            if reached_from[other].is_none() {
                reached_from[other] = Some(group);
                found.push(other);
            }
        }
    }
    Ok(found.split_off(1))
}
