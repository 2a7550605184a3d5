//! Groups and points.

use std::collections::HashMap;
use std::sync::Arc;

use judge_model::{
    Aggregation, Grading, Group, Node, Points, Problem, Rule, Scoring, Tree, VerdictRule, Worth,
    all_required,
};

use super::element::Element;
use crate::Result;
use crate::bounds::MAX_GROUPS;
use crate::package::group;

/// The group of tests that name none.
const UNGROUPED: &str = "tests";

pub fn read(problem: &mut Problem, set: Element, tests: &[Element]) -> Result<()> {
    let declared = set.all("groups/group");
    let mut groups: Vec<Group> = Vec::new();
    let mut indices = HashMap::new();
    for &element in &declared {
        let name = element.require("name")?;
        if indices.insert(name, groups.len()).is_some() {
            return Err(element.error(format!("there are two groups named `{name}`")));
        }
        groups.push(group(name, 0.0, rule(element)?));
    }
    for (test, element) in problem.tests.iter_mut().zip(tests) {
        let name = element.get("group").unwrap_or(UNGROUPED);
        let index = *indices.entry(name).or_insert_with(|| {
            groups.push(group(name, 0.0, Rule::Sum));
            groups.len() - 1
        });
        let points = element.points()?.unwrap_or(0.0);
        groups[index].points += points;
        (test.groups, test.weight) = (vec![index], Some(points));
    }
    if groups.len() > MAX_GROUPS {
        return Err(set.error(format!("has more than the limit of {MAX_GROUPS} groups")));
    }
    let mut required = vec![Vec::new(); groups.len()];
    for (index, element) in declared.iter().enumerate() {
        let stated = element.points()?.filter(|points| *points > 0.0);
        if let Some(points) = stated.filter(|_| groups[index].rule != Rule::Sum) {
            groups[index].points = points;
        }
        if groups[index].rule == Rule::All && groups[index].points > 0.0 {
            lend_points(problem, index, &mut groups[index]);
        }
        for dependency in element.all("dependencies/dependency") {
            let name = dependency.require("group")?;
            let unknown = || dependency.error(format!("there is no group `{name}`"));
            required[index].push(*indices.get(name).ok_or_else(unknown)?);
        }
    }
    for (index, element) in declared.iter().enumerate() {
        groups[index].requires = all_required(index, &required).map_err(|cycle| {
            let names: Vec<&str> = cycle.iter().map(|group| &*groups[*group].name).collect();
            element.error(format!("groups depend on each other: {}", names.join(", ")))
        })?;
    }
    problem.scoring = if groups.iter().any(|group| group.points > 0.0) {
        Scoring::Groups(groups)
    } else {
        problem.tests.iter_mut().for_each(|test| (test.groups, test.weight) = (Vec::new(), None));
        match problem.task.checker().map(|checker| checker.points) {
            Some(Points::Absolute { .. }) => sum_of_points(),
            _ => Scoring::Whole(Rule::All, judge_model::WHOLE_POINTS),
        }
    };
    Ok(())
}

/// In a complete group, a checker's points on a test that has none count out of the group's.
fn lend_points(problem: &mut Problem, index: usize, group: &mut Group) {
    let mut is_own_anywhere = false;
    for test in problem.tests.iter_mut().filter(|test| test.groups == [index]) {
        is_own_anywhere |= test.setup.full_points.is_some();
        Arc::make_mut(&mut test.setup).full_points.get_or_insert(group.points);
    }
    if !is_own_anywhere {
        group.rule = Rule::Min;
    }
}

/// With no points stated anywhere, the score is whatever the checker gives.
fn sum_of_points() -> Scoring {
    let rules = Aggregation { verdict: VerdictRule::FirstFailure, ..Aggregation::default() };
    let (grading, worth) = (Grading::BuiltIn(rules), Worth::Given);
    let root = Node { name: UNGROUPED.into(), grading, worth, ..Node::default() };
    Scoring::Tree(Tree { nodes: vec![root], pass_fail: false, needs_acceptance: false })
}

fn rule(group: Element) -> Result<Rule> {
    match group.get("points-policy") {
        Some("each-test") | None => Ok(Rule::Sum),
        Some("complete-group") if group.points_are_percent() => Ok(Rule::Min),
        Some("complete-group") => Ok(Rule::All),
        Some(other) => Err(group.unsupported(&format!("the points policy `{other}`"))),
    }
}
