//! Groups within groups, each graded from the results of its children.

use std::ops::Range;
use std::sync::Arc;

use judge_model::{
    Grading, GroupResult, Node, ScoreRule, Test, TestResult, Tree, Verdict, VerdictRule,
    WHOLE_POINTS, Worth,
};

use super::aggregate::{Mark, counted, exceeds};
use super::result::{RunScorer, Score, ScoreError, rounded, unless_je};
use super::scorer;

const ROOT: usize = 0;

#[derive(Debug)]
pub struct Nested {
    nodes: Vec<Node>,
    pass_fail: bool,
    needs_acceptance: bool,
    /// For each node, in order. A node without tests is nobody's child.
    children: Vec<Vec<Child>>,
    /// For each node, the tests at any depth below it.
    spans: Vec<Range<usize>>,
    /// For each test, its node.
    homes: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Child {
    Test(usize),
    Node(usize),
}

impl Nested {
    pub fn new(tree: &Tree, tests: &[Test]) -> Self {
        let nodes = tree.nodes.clone();
        let homes: Vec<_> =
            tests.iter().map(|test| test.groups.first().copied().unwrap_or(ROOT)).collect();
        let mut children = vec![Vec::new(); nodes.len()];
        let mut spans = vec![0..0; nodes.len()];
        for (test, &home) in homes.iter().enumerate() {
            children[home].push(Child::Test(test));
            for node in lineage(&nodes, home) {
                if spans[node].is_empty() {
                    spans[node].start = test;
                    if let Some(parent) = nodes[node].parent {
                        children[parent].push(Child::Node(node));
                    }
                }
                spans[node].end = test + 1;
            }
        }
        let Tree { pass_fail, needs_acceptance, .. } = *tree;
        Self { nodes, pass_fail, needs_acceptance, children, spans, homes }
    }

    pub fn max_points(&self) -> Option<f64> {
        if self.pass_fail { Some(WHOLE_POINTS) } else { self.max_of(ROOT) }
    }

    pub fn first_failure_decides(&self) -> bool {
        self.nodes.iter().all(|node| {
            matches!(node.grading, Grading::BuiltIn(rules)
                if rules.verdict == VerdictRule::FirstFailure && !rules.accepts_any)
        })
    }

    pub fn score(&self, results: &[TestResult], run_scorer: RunScorer) -> Score {
        let first_failure = Verdict::overall(results.iter().map(|result| result.verdict));
        if first_failure == Verdict::Je {
            return self.score_untested(Verdict::Je);
        }
        let mut marks = vec![Mark::scoreless(Verdict::Skip); self.nodes.len()];
        let root = match self.grade(ROOT, results, &mut marks, run_scorer) {
            Ok(root) => root,
            Err(fault) => return Score { fault: Some(fault), ..self.score_untested(Verdict::Je) },
        };
        // The run was cut short, at a failure that the root does not count.
        let verdict = if root.verdict == Verdict::Skip { first_failure } else { root.verdict };
        let points = match self.pass_fail {
            _ if verdict != Verdict::Ac && (self.pass_fail || self.needs_acceptance) => 0.0,
            true => WHOLE_POINTS,
            false => rounded(root.score),
        };
        let group = |node| GroupResult {
            blocked_by: self.blocker(node, results).map(|node| node.name.clone()),
            ..self.group_result(node, marks[node])
        };
        Score {
            verdict,
            points: Some(points),
            groups: self.shown().map(group).collect(),
            fault: None,
        }
    }

    pub fn score_untested(&self, verdict: Verdict) -> Score {
        let groups = self.shown().map(|node| self.group_result(node, Mark::scoreless(verdict)));
        Score { verdict, points: unless_je(verdict, 0.0), groups: groups.collect(), fault: None }
    }

    /// Also notes the result of each node that counts in `marks`.
    fn grade(
        &self,
        index: usize,
        results: &[TestResult],
        marks: &mut [Mark],
        run_scorer: RunScorer,
    ) -> Result<Mark, ScoreError> {
        let node = &self.nodes[index];
        if self.blocker(index, results).is_some() {
            return Ok(marks[index]);
        }
        let mut children = Vec::new();
        for child in &self.children[index] {
            let mark = match *child {
                Child::Node(child) => self.grade(child, results, marks, run_scorer)?,
                Child::Test(test) => {
                    Mark::of_test(&results[test], node.worth).map_err(|cause| ScoreError::Test {
                        test: results[test].name.clone(),
                        cause,
                    })?
                }
            };
            children.push(mark);
            if node.stops_at_failure && mark.verdict.is_failure() {
                break;
            }
        }
        let mark = match &node.grading {
            _ if children.iter().all(|child| child.verdict == Verdict::Skip) => {
                Mark::scoreless(Verdict::Skip)
            }
            Grading::BuiltIn(aggregation) => Mark::of_children(&children, *aggregation),
            Grading::Program(call) => {
                let output = run_scorer(call, scorer::input(&children))?;
                let printed = output.trim().chars().take(60).collect();
                scorer::read(&output, &children)
                    .ok_or_else(|| ScoreError::ScorerOutput { group: node.name.clone(), printed })?
            }
        };
        if let Some(most) = node.max_score.filter(|_| node.max_is_binding)
            && exceeds(mark.score, most)
        {
            let group = node.name.clone();
            return Err(ScoreError::GroupOverMaximum { group, score: mark.score, most });
        }
        marks[index] = mark;
        Ok(mark)
    }

    fn blocker(&self, node: usize, results: &[TestResult]) -> Option<&Node> {
        let is_failed = |required: &&usize| {
            results[self.spans[**required].clone()].iter().any(|test| test.verdict != Verdict::Ac)
        };
        self.nodes[node].requires.iter().find(is_failed).map(|required| &self.nodes[*required])
    }

    fn max_of(&self, index: usize) -> Option<f64> {
        let node = &self.nodes[index];
        let derived = || {
            let Grading::BuiltIn(aggregation) = node.grading else { return None };
            if let ScoreRule::AllOrNothing(points) = aggregation.score {
                return Some(points);
            }
            let best = |child: &Child| {
                let score = match (*child, node.worth) {
                    (Child::Node(child), _) => self.max_of(child)?,
                    (_, Worth::Nothing | Worth::PassFail) => 0.0,
                    (_, Worth::Fixed { accepted, rejected }) => accepted.max(rejected),
                    (_, Worth::UpTo(most)) => most,
                    (_, Worth::Open { .. } | Worth::Given | Worth::Unbounded | Worth::Signed) => {
                        return None;
                    }
                };
                Some(Mark { verdict: Verdict::Ac, score })
            };
            let children = counted(&self.children[index], aggregation).iter().map(best);
            let children = children.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())?;
            Some(rounded(Mark::of_children(&children, aggregation).score))
        };
        node.max_score.or_else(derived)
    }

    /// The groups that say more than the total does.
    fn shown(&self) -> impl Iterator<Item = usize> {
        let counts = |node: &usize| !self.spans[*node].is_empty() && !self.nodes[*node].is_unscored;
        let is_top = |node: &usize| self.nodes[*node].parent == Some(ROOT);
        let groups = move || (1..self.nodes.len()).filter(counts);
        let tops_differ = groups().filter(is_top).count() > 1;
        groups().filter(move |node| !self.pass_fail && (tops_differ || !is_top(node)))
    }

    fn group_result(&self, node: usize, mark: Mark) -> GroupResult {
        GroupResult {
            name: self.nodes[node].name.clone(),
            verdict: mark.verdict,
            score: unless_je(mark.verdict, mark.score),
            max_score: self.max_of(node),
            blocked_by: None,
        }
    }
}

/// The node, and then each one that it lies in.
fn lineage(nodes: &[Node], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |node| nodes[*node].parent)
}

/// Which nodes still take results.
#[derive(Debug)]
pub struct Prospects {
    scheme: Arc<Nested>,
    nodes: Vec<NodeState>,
}

#[derive(Clone, Debug, Default)]
struct NodeState {
    children: Vec<Mark>,
    /// The verdict of some child is known only to a scorer.
    is_uncertain: bool,
    is_stopped: bool,
    /// Some test below it was not accepted.
    is_imperfect: bool,
}

impl Prospects {
    pub fn new(scheme: Arc<Nested>) -> Self {
        Self { nodes: vec![NodeState::default(); scheme.nodes.len()], scheme }
    }

    pub fn record(&mut self, test: usize, verdict: Verdict) {
        let Nested { nodes, homes, spans, .. } = &*self.scheme;
        for node in lineage(nodes, homes[test]) {
            self.nodes[node].is_imperfect |= verdict != Verdict::Ac;
        }
        let mut finished_child = Some(verdict);
        for index in lineage(nodes, homes[test]) {
            let (node, progress) = (&nodes[index], &mut self.nodes[index]);
            match finished_child {
                _ if progress.is_stopped => {}
                Some(verdict) => {
                    progress.children.push(Mark::scoreless(verdict));
                    progress.is_stopped = node.stops_at_failure && verdict.is_failure();
                }
                None => progress.is_uncertain = true,
            }
            if spans[index].end != test + 1 {
                break;
            }
            finished_child = match node.grading {
                Grading::BuiltIn(aggregation) if !progress.is_uncertain => {
                    Some(Mark::of_children(&progress.children, aggregation).verdict)
                }
                _ => None,
            };
        }
    }

    pub fn depend_on(&self, test: usize) -> bool {
        let Nested { nodes, homes, .. } = &*self.scheme;
        lineage(nodes, homes[test]).all(|node| {
            !self.nodes[node].is_stopped
                && nodes[node].requires.iter().all(|required| !self.nodes[*required].is_imperfect)
        })
    }
}
