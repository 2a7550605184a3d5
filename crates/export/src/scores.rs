//! Any scoring as one list of subtasks whose points add up.

use judge_model::{
    Grading, Group, Node, Problem, Rule, ScoreRule, Scoring, Test, Tree, VerdictRule, WHOLE_POINTS,
    Worth, earning,
};

use crate::plan::Export;
use crate::{Result, Target};

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub share: Share,
    pub tests: Vec<usize>,
    /// The subtasks that must be passed in full first.
    pub requires: Vec<usize>,
}

/// How its tests earn its points.
#[derive(Clone, PartialEq)]
pub enum Share {
    All,
    /// Only where a test can earn part of its credit.
    Lowest,
    /// What each test is worth.
    Each(Vec<f64>),
    /// The referee's points as they are, with no bound.
    Given,
}

/// How the points that a referee gives become the score of a test.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stakes {
    /// What they are out of, if they have a bound.
    pub full: Option<f64>,
    /// For an accepted output that it gives none, unless that is all of them.
    pub unstated: Option<f64>,
    pub scores_rejections: bool,
}

impl Stakes {
    pub fn of(problem: &Problem, test: &Test) -> Self {
        let Scoring::Tree(Tree { nodes, .. }) = &problem.scoring else { return Self::default() };
        let home = test.groups.first().copied().unwrap_or(0);
        let (full, unstated) = match nodes[home].worth {
            Worth::UpTo(most) => (Some(most), None),
            Worth::Open { accepted, .. } => (nodes[home].max_score, Some(accepted)),
            Worth::Given => (nodes[home].max_score, Some(0.0)),
            _ => (None, None),
        };
        let scores_rejections = matches!(nodes[home].worth, Worth::Given | Worth::Nothing);
        match counts(nodes, home) && full != Some(0.0) {
            true => Self { full, unstated, scores_rejections },
            false => Self { scores_rejections, ..Self::default() },
        }
    }
}

impl Subtask {
    pub fn all_or_nothing(name: &str, points: f64, tests: Vec<usize>) -> Self {
        Self { name: name.into(), points, share: Share::All, tests, requires: Vec::new() }
    }

    /// The tests of those that it requires, less its own where failing them costs everything anyway.
    pub fn prerequisites(&self, all: &[Self]) -> Vec<usize> {
        let mut tests: Vec<_> =
            self.requires.iter().flat_map(|it| all[*it].tests.clone()).collect();
        tests.sort_unstable();
        tests.dedup();
        tests.retain(|test| self.share != Share::All || !self.tests.contains(test));
        tests
    }
}

/// `None` where a solution only passes or fails.
pub fn subtasks(export: Export, can_be_partial: bool) -> Result<Option<Vec<Subtask>>> {
    let tests = &export.problem.tests;
    if export.problem.lower_is_better {
        return Err(export.score_refusal("scores of which the lowest is the best"));
    }
    let of_groups = |groups: &[Group]| -> Result<Vec<_>> {
        let members =
            |index| (0..tests.len()).filter(|it| tests[*it].groups.contains(&index)).collect();
        (0..groups.len()).map(|index| of_group(export, &groups[index], members(index))).collect()
    };
    let mut subtasks = match &export.problem.scoring {
        Scoring::Whole(Rule::All, WHOLE_POINTS) => return Ok(None),
        Scoring::Whole(rule, points) => {
            let earns = earning(tests);
            let members = (0..tests.len()).filter(|it| *rule != Rule::Sum || earns(&tests[*it]));
            let whole =
                Group { name: "tests".into(), points: *points, rule: *rule, requires: Vec::new() };
            vec![of_group(export, &whole, members.collect())?]
        }
        Scoring::Groups(groups) | Scoring::Rounded(groups, _) => of_groups(groups)?,
        Scoring::Ranked(groups, ranking) => {
            let subtasks = of_groups(groups)?;
            let is_batch = |it: &Subtask| it.share == Share::Lowest && it.tests.len() > 1;
            if ranking.stops_at_partial && can_be_partial && subtasks.iter().any(is_batch) {
                return Err(export.score_refusal("a batch that ends at a test with partial credit"));
            }
            export.warn("the overall verdict there is the first failure, and not the gravest");
            subtasks
        }
        Scoring::Tree(tree) if tree.pass_fail => {
            let is_plain = |grading: &Grading| {
                matches!(grading, Grading::BuiltIn(it)
                if it.verdict != VerdictRule::AlwaysAccept && !it.accepts_any && !it.last_only)
            };
            return match tree.nodes.iter().all(|node| is_plain(&node.grading)) {
                true => Ok(None),
                false => {
                    Err(export.score_refusal("graders that accept a solution which fails tests"))
                }
            };
        }
        Scoring::Tree(tree) => of_tree(export, tree, can_be_partial)?,
    };
    for subtask in subtasks.iter_mut().filter(|it| it.share == Share::Lowest && !can_be_partial) {
        subtask.share = Share::All;
    }
    if let Scoring::Rounded(_, decimals) = export.problem.scoring
        && export.target != Target::Cms
    {
        let is_round = |points: &f64| is_whole(points * 10_f64.powi(decimals.into()));
        let stays = |subtask: &Subtask| match &subtask.share {
            Share::All => is_round(&subtask.points),
            Share::Each(worths) => !can_be_partial && worths.iter().all(is_round),
            Share::Lowest | Share::Given => false,
        };
        if !subtasks.iter().all(stays) {
            export.warn(format!("scores there are not rounded to {decimals} decimals"));
        }
    }
    // They still decide the verdict.
    let mut is_placed: Vec<_> =
        tests.iter().map(|test| test.sample && export.target != Target::Cms).collect();
    subtasks.iter().flat_map(|it| &it.tests).for_each(|test| is_placed[*test] = true);
    let others: Vec<_> = (0..tests.len()).filter(|test| !is_placed[*test]).collect();
    if !others.is_empty() {
        let name =
            if others.iter().all(|test| tests[*test].sample) { "samples" } else { "unscored" };
        let is_first =
            subtasks.iter().all(|it| it.tests.first().is_none_or(|test| *test > others[0]));
        subtasks
            .iter_mut()
            .flat_map(|it| &mut it.requires)
            .for_each(|it| *it += usize::from(is_first));
        subtasks.insert(
            if is_first { 0 } else { subtasks.len() },
            Subtask::all_or_nothing(name, 0.0, others),
        );
    }
    Ok(Some(subtasks))
}

pub fn is_whole(number: f64) -> bool {
    (number - number.round()).abs() < 1e-7
}

fn of_group(export: Export, group: &Group, tests: Vec<usize>) -> Result<Subtask> {
    let weights = || tests.iter().map(|test| export.problem.tests[*test].weight.unwrap_or(1.0));
    let total = weights().sum::<f64>().max(f64::MIN_POSITIVE);
    let share = match group.rule {
        _ if group.points == 0.0 => Share::All,
        Rule::All => Share::All,
        Rule::Min => Share::Lowest,
        Rule::Sum => Share::Each(weights().map(|weight| group.points * weight / total).collect()),
        Rule::Max => {
            return Err(
                export.score_refusal(format!("`{}`, which is worth its best test", group.name))
            );
        }
    };
    Ok(Subtask {
        name: group.name.clone(),
        points: group.points,
        share,
        tests,
        requires: group.requires.clone(),
    })
}

/// The node, and then each one that it lies in.
fn lineage(nodes: &[Node], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |node| nodes[*node].parent)
}

fn counts(nodes: &[Node], node: usize) -> bool {
    lineage(nodes, node).all(|it| !nodes[it].is_unscored)
}

/// Of a tree that only adds up the nodes that hold tests.
fn of_tree(export: Export, tree: &Tree, can_be_partial: bool) -> Result<Vec<Subtask>> {
    let (nodes, all) = (&tree.nodes, &export.problem.tests);
    let (lineage, counts) = (|node| lineage(nodes, node), |node| counts(nodes, node));
    let (mut subtasks, mut homes, mut may_reject_points) = (Vec::new(), Vec::new(), false);
    for (index, node) in nodes.iter().enumerate() {
        let refusal =
            |what: &str| export.score_refusal(format!("{what}, as in the group {}", node.name));
        let tests: Vec<_> =
            (0..all.len()).filter(|it| all[*it].groups.first().unwrap_or(&0) == &index).collect();
        let is_child = |other: &usize| nodes[*other].parent == Some(index) && counts(*other);
        let children = (0..nodes.len()).filter(is_child).count() + tests.len();
        let Grading::BuiltIn(rules) = node.grading else { return Err(refusal("a custom grader")) };
        let adds_up = children < 2 || (rules.score == ScoreRule::Sum && !node.stops_at_failure);
        let forgives = rules.accepts_any || rules.verdict == VerdictRule::AlwaysAccept;
        may_reject_points |= adds_up && children > 1 && !forgives && counts(index);
        if tests.len() < children && !adds_up {
            return Err(refusal("a score that is not the sum of the groups within"));
        }
        let worth = match node.worth {
            _ if !counts(index) => Some(0.0),
            Worth::Fixed { rejected, .. } | Worth::Open { rejected, .. } if rejected != 0.0 => {
                return Err(refusal("points for a rejected test"));
            }
            Worth::Open { .. } | Worth::Given if can_be_partial => {
                node.max_score.filter(|_| rules.score == ScoreRule::Min || tests.len() == 1)
            }
            Worth::Fixed { accepted, .. }
            | Worth::Open { accepted, .. }
            | Worth::UpTo(accepted) => Some(accepted),
            Worth::Nothing | Worth::PassFail | Worth::Given => Some(0.0),
            Worth::Unbounded | Worth::Signed => None,
        };
        let (points, share) = match (rules.score, worth) {
            _ if tests.is_empty() => continue,
            (ScoreRule::AllOrNothing(points), _) if counts(index) => (points, Share::All),
            (_, Some(0.0)) => (0.0, Share::All),
            (ScoreRule::Min, Some(worth)) => (worth, Share::Lowest),
            (_, Some(worth)) if adds_up => {
                (worth * tests.len() as f64, Share::Each(vec![worth; tests.len()]))
            }
            (_, None) if adds_up => (0.0, Share::Given),
            _ => return Err(refusal("a mean, a maximum, or a sum that ends at the first failure")),
        };
        let name = node.name.strip_prefix("secret/").unwrap_or(&node.name).to_owned();
        let requires = lineage(index).flat_map(|it| nodes[it].requires.clone()).collect();
        subtasks.push(Subtask { name, points, share, tests, requires });
        homes.push(index);
    }
    if tree.needs_acceptance && may_reject_points {
        return Err(
            export.score_refusal("a score that counts only if the whole solution is accepted")
        );
    }
    for subtask in &mut subtasks {
        let is_required =
            |other: &usize| lineage(homes[*other]).any(|it| subtask.requires.contains(&it));
        subtask.requires = (0..homes.len()).filter(is_required).collect();
    }
    Ok(subtasks)
}
