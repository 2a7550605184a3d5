//! What a task's tests are worth, from its listing or from `task.yaml`.

use std::collections::BTreeSet;

use judge_model::{Check, Group, Rule};
use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};

use super::listing::Listing;
use crate::Result;
use crate::bounds::{MAX_GROUPS, check_patterns};
use crate::node::Node;
use crate::package::{Package, group};

/// Each with the numbers of its tests.
pub type Subtasks = Vec<(Group, Vec<usize>)>;

pub fn test_name(number: usize) -> String {
    format!("{number:03}")
}

pub fn subtasks(
    package: &mut Package,
    top: &Node,
    listing: &Listing,
    is_original: bool,
) -> Result<Subtasks> {
    let count = listing.sources.len();
    let summed = |points| vec![(group("tests", points, Rule::Sum), (0..count).collect())];
    let (kind, parameters) = (top.get("score_type"), top.get("score_type_parameters"));
    if let (Some(kind), Some(parameters), Some(_)) = (&kind, &parameters, top.get("n_input")) {
        let has_partial_credit = !matches!(package.problem.task.check(), Some(Check::Compare(_)));
        return match kind.text()?.as_str() {
            "Sum" => Ok(summed(parameters.number()? * count as f64)),
            // Of outcomes that are all 0 or 1, the product is the lowest.
            name if name == "GroupMin" || (name == "GroupMul" && !has_partial_credit) => {
                stated(parameters, listing)
            }
            other => Err(kind.unsupported(&format!("the score type {other}"))),
        };
    }
    let rule = match kind.as_ref().filter(|_| is_original) {
        None if is_original && listing.subtasks.len() == 1 => Rule::Sum,
        None => Rule::Min,
        Some(kind) => match kind.text()?.to_lowercase().as_str() {
            "sum" => Rule::Sum,
            "min" | "groupmin" => Rule::Min,
            _ => return Err(kind.error("must be sum or min")),
        },
    };
    if !is_original && kind.or(parameters).is_some() {
        let message = "`score_type`, `score_type_parameters` and `n_input` count only all together";
        package.warn(top.file, message);
    }
    if listing.subtasks[0].points.is_none() {
        let mut whole = summed(top.get("total_value").map_or(Ok(100.0), |total| total.number())?);
        whole[0].0.rule = if is_original { rule } else { Rule::Sum };
        return Ok(whole);
    }
    listed(package, listing, rule)
}

fn name_of(listing: &Listing, index: usize) -> String {
    let name = listing.subtasks.get(index).and_then(|subtask| subtask.name.clone());
    name.unwrap_or_else(|| format!("subtask {}", index + 1))
}

/// A subtask also has the tests of those that it depends on, which may come later and depend on it in turn.
fn listed(package: &Package, listing: &Listing, rule: Rule) -> Result<Subtasks> {
    let all = &listing.subtasks;
    let (mut direct, mut own_tests, mut start) = (Vec::new(), Vec::new(), 0);
    for subtask in all {
        let mut others = BTreeSet::new();
        for (name, line) in &subtask.dependencies {
            match all.iter().position(|other| other.name.as_ref() == Some(name)) {
                _ if name == "*" => others.extend(0..all.len()),
                Some(index) => _ = others.insert(index),
                None => {
                    let message = format!("there is no subtask named `{name}`");
                    return Err(package.error(listing.file, message).at_line(*line));
                }
            }
        }
        direct.push(others);
        own_tests.push(start..start + subtask.count);
        start += subtask.count;
    }
    if direct.iter().any(|others| !others.is_empty()) {
        check_patterns(all.len(), start).map_err(|error| package.error(listing.file, error))?;
    }
    let subtask = |index: usize| {
        let (mut is_reached, mut pending) = (vec![false; all.len()], vec![index]);
        is_reached[index] = true;
        while let Some(next) = pending.pop() {
            pending.extend(
                direct[next].iter().filter(|it| !std::mem::replace(&mut is_reached[**it], true)),
            );
        }
        let reached = own_tests.iter().zip(is_reached).filter(|(_, is_reached)| *is_reached);
        let tests: Vec<_> = reached.flat_map(|(tests, _)| tests.clone()).collect();
        let name = name_of(listing, index);
        if tests.is_empty() {
            return Err(package.error(listing.file, format!("lists no tests for `{name}`")));
        }
        Ok((group(&name, all[index].points.unwrap_or_default(), rule), tests))
    };
    (0..all.len()).map(subtask).collect()
}

/// Each takes a number of tests, those whose names start with a match of a pattern, or those of a list.
fn stated(parameters: &Node, listing: &Listing) -> Result<Subtasks> {
    let (items, count) = (parameters.list()?, listing.sources.len());
    if items.len() > MAX_GROUPS {
        return Err(parameters.error(format!("has more than the limit of {MAX_GROUPS} subtasks")));
    }
    let mut names: Vec<_> = (0..count).map(|number| (test_name(number), number)).collect();
    names.sort();
    let (mut subtasks, mut unused) = (Subtasks::new(), &names[..]);
    let misfit = || parameters.error(format!("does not fit {count} tests"));
    for (index, item) in items.iter().enumerate() {
        let (points, members) = match &item.list().unwrap_or_default()[..] {
            [points, members, ..] => (points.number()?, members.clone()),
            _ if item.is_map() => {
                (item.required("max_score")?.number()?, item.required("testcases")?)
            }
            _ => return Err(item.error("must hold the points and the tests")),
        };
        let chosen = |is_wanted: &dyn Fn(&String) -> bool| {
            check_patterns(items.len(), count).map_err(|error| parameters.error(error))?;
            Ok::<_, judge_model::Diagnostic>(
                names
                    .iter()
                    .filter(|(name, _)| is_wanted(name))
                    .map(|(_, number)| *number)
                    .collect(),
            )
        };
        let tests: Vec<_> = if members.value.items().is_some() {
            let listed = BTreeSet::from_iter(members.texts()?);
            chosen(&|name| listed.contains(name))?
        } else if members.value.to_json().is_number() {
            let own;
            (own, unused) = unused.split_at_checked(members.count()?).ok_or_else(misfit)?;
            own.iter().map(|(_, number)| *number).collect()
        } else {
            let syntax = syntax::Config::new().unicode(false).utf8(false);
            let pattern = Regex::builder().syntax(syntax).build(&members.text()?);
            let pattern = pattern
                .map_err(|_| members.error("is not a regular expression that judge reads"))?;
            chosen(&|name| pattern.is_match(Input::new(name).anchored(Anchored::Yes)))?
        };
        if tests.is_empty() {
            return Err(members.error("chooses no test"));
        }
        let is_listed = listing.subtasks.len() == items.len();
        let name =
            if is_listed { name_of(listing, index) } else { format!("subtask {}", index + 1) };
        subtasks.push((group(&name, points, Rule::Min), tests));
    }
    Ok(subtasks)
}
