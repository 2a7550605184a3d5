//! Subtasks and cases, with their limits and whole points.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_model::Verdict::{Mle, Ole, Pc, Re, Tle, Wa};
use judge_model::{
    ByteSize, Group, Ranking, Rule, Scoring, Setup, StatedLimits, Test, all_required, parse_time,
};

use super::discovery;
use crate::Result;
use crate::bounds::{MAX_GROUPS, MAX_TESTS};
use crate::node::Node;
use crate::package::{Package, unsupported};
use crate::unnamed::{empty_file, name_after_inputs};

const RANKING: Ranking =
    Ranking { mildest_first: &[Pc, Wa, Tle, Mle, Ole, Re], stops_at_partial: false };

struct Subtask {
    id: Option<u64>,
    rule: Rule,
    score: Option<f64>,
    requires: Vec<u64>,
    cases: Vec<Case>,
    limits: StatedLimits,
}

struct Case {
    /// Empty if it is left out, as may be the answer.
    input: String,
    answer: String,
    score: Option<f64>,
    limits: StatedLimits,
}

pub fn read(package: &mut Package, data: &Path, top: &Node) -> Result<()> {
    let (cpu, memory) = (Some(Duration::from_secs(1)), Some(ByteSize::mib(256)));
    package.problem.limits = limits(top)?.or(StatedLimits { cpu, memory, ..Default::default() });
    let subtasks = subtasks(package, data, top)?;
    let ids: Vec<u64> = (1..).zip(&subtasks).map(|(place, it)| it.id.unwrap_or(place)).collect();
    let required = subtasks.iter().map(|subtask| requirements(subtask, &ids, top));
    let required = required.collect::<Result<Vec<_>>>()?;
    let empty = empty_file(package)?;
    let stored = |name: &str| match name {
        "" | "/dev/null" => Ok(empty.clone()),
        name => package.existing(data.join(name)),
    };

    let (mut groups, mut tests) = (Vec::new(), Vec::new());
    let scores = shared(100.0, subtasks.iter().map(|subtask| subtask.score).collect());
    for (index, (subtask, score)) in subtasks.iter().zip(scores).enumerate() {
        let stated: Vec<_> = subtask.cases.iter().map(|case| case.score).collect();
        let (points, worths) = if subtask.rule == Rule::Sum {
            let worths = shared(score, stated);
            (worths.iter().sum(), worths)
        } else if stated.iter().flatten().all(|own| *own == score) {
            (score, vec![score; stated.len()])
        } else {
            return Err(unsupported(top.file, "scores for the cases of a `min` or `max` subtask"));
        };
        for (case, worth) in subtask.cases.iter().zip(worths) {
            let setup = Setup { limits: case.limits, full_points: Some(worth), ..Setup::default() };
            tests.push(Test {
                input: stored(&case.input)?.into(),
                answer: Some(stored(&case.answer)?.into()),
                groups: vec![index],
                weight: Some(worth),
                setup: Arc::new(setup),
                ..Test::default()
            });
        }
        let name = format!("subtask {}", ids[index]);
        let requires = all_required(index, &required)
            .map_err(|_| top.error(format!("makes {name} depend on itself")))?;
        groups.push(Group { name, points, rule: subtask.rule, requires });
    }
    name_after_inputs(&mut tests);
    package.problem.tests = tests;
    package.problem.scoring = Scoring::Ranked(groups, RANKING);
    Ok(())
}

fn subtasks(package: &mut Package, data: &Path, top: &Node) -> Result<Vec<Subtask>> {
    let plain = |id, rule, cases| {
        let (requires, limits) = Default::default();
        Subtask { id, rule, score: None, requires, cases, limits }
    };
    let mut subtasks = Vec::new();
    if let Some(list) = top.set("cases") {
        subtasks.push(plain(None, Rule::Sum, cases(&list, StatedLimits::default(), package)?));
    } else if let Some(list) = top.set("subtasks") {
        for node in list.maps()? {
            subtasks.push(subtask(&node, package)?);
        }
    }
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        subtasks.retain(|subtask| subtask.id.is_some());
        for (id, found) in discovery::find(&package.existing(data)?)? {
            let place = subtasks.iter().position(|subtask| subtask.id == Some(id));
            subtasks.extend(place.is_none().then(|| plain(Some(id), found.rule, Vec::new())));
            let place = place.unwrap_or(subtasks.len() - 1);
            let limits = subtasks[place].limits;
            let case = |(_, input, answer)| Case { input, answer, score: None, limits };
            subtasks[place].cases = found.cases.into_iter().map(case).collect();
        }
    }
    if subtasks.iter().all(|subtask| subtask.id.is_some()) {
        subtasks.sort_by_key(|subtask| subtask.id);
    }
    if let Some((place, empty)) = (1..).zip(&subtasks).find(|(_, it)| it.cases.is_empty()) {
        let id = empty.id.unwrap_or(place);
        return Err(top.error(format!("has no cases for subtask {id}")));
    }
    let limit = format!("{MAX_TESTS} tests or {MAX_GROUPS} subtasks");
    match subtasks.iter().map(|subtask| subtask.cases.len()).sum() {
        0 => Err(top.error("lists no tests, and none are found under names like 1.in and 1.out")),
        1..=MAX_TESTS if subtasks.len() <= MAX_GROUPS => Ok(subtasks),
        _ => Err(top.error(format!("is past the limit of {limit}"))),
    }
}

fn subtask(node: &Node, package: &mut Package) -> Result<Subtask> {
    node.warn_of_unknown("id type score if time memory cases", package.warnings);
    let id = |node: &Node| node.count().map(|id| id as u64);
    let own_limits = limits(node)?;
    let requires = node.set("if").map_or(Ok(Vec::new()), |list| list.list())?;
    Ok(Subtask {
        id: node.get("id").as_ref().map(id).transpose()?,
        rule: match node.set("type").map(|name| name.text()).transpose()?.as_deref() {
            None | Some("min") => Rule::Min,
            Some("max") => Rule::Max,
            Some("sum") => Rule::Sum,
            Some(_) => return Err(node.error("needs `type` to be min, max or sum")),
        },
        score: score(node)?,
        requires: requires.iter().map(id).collect::<Result<_>>()?,
        cases: node
            .set("cases")
            .map_or(Ok(Vec::new()), |list| cases(&list, own_limits, package))?,
        limits: own_limits,
    })
}

fn cases(list: &Node, inherited: StatedLimits, package: &mut Package) -> Result<Vec<Case>> {
    let case = |node: &Node| {
        node.warn_of_unknown("id input output score time memory", package.warnings);
        let name = |key| node.set(key).map_or(Ok(String::new()), |name| name.text());
        Ok(Case {
            input: name("input")?,
            answer: name("output")?,
            score: score(node)?,
            limits: limits(node)?.or(inherited),
        })
    };
    list.maps()?.iter().map(case).collect()
}

/// To Hydro, a score of 0 is one that is left out.
fn score(node: &Node) -> Result<Option<f64>> {
    node.set("score").map(|score| score.number()).transpose()
}

fn limits(node: &Node) -> Result<StatedLimits> {
    // To Hydro, `500m` is not minutes.
    let time = |text: &str| {
        parse_time(&if text.ends_with(['m', 'M']) { format!("{text}s") } else { text.into() })
    };
    Ok(StatedLimits {
        cpu: node.set("time").map(|node| node.measure("ms", time)).transpose()?,
        memory: node.set("memory").map(|node| node.measure("MiB", str::parse)).transpose()?,
        ..StatedLimits::default()
    })
}

/// The places of the subtasks that its `if` names.
fn requirements(subtask: &Subtask, ids: &[u64], top: &Node) -> Result<Vec<usize>> {
    let place = |id: &u64| {
        let mut places = (0..ids.len()).filter(|place| ids[*place] == *id);
        let only = places.next().filter(|_| places.next().is_none());
        only.ok_or_else(|| {
            top.error(format!("has {id} under `if`, which is not the id of one subtask"))
        })
    };
    subtask.requires.iter().map(place).collect()
}

/// Those without a score share the rest in whole points. The last ones get what does not divide.
fn shared(total: f64, stated: Vec<Option<f64>>) -> Vec<f64> {
    let mut rest = (total - stated.iter().flatten().sum::<f64>()).max(0.0).floor();
    let mut open = stated.iter().filter(|score| score.is_none()).count() as f64;
    let mut share = || {
        let share = (rest / open).floor();
        (rest, open) = (rest - share, open - 1.0);
        share
    };
    stated.iter().map(|score| score.unwrap_or_else(&mut share)).collect()
}

#[test]
fn the_last_ones_get_the_remainder() {
    assert_eq!(shared(100.0, vec![None; 3]), [33.0, 33.0, 34.0]);
    assert_eq!(shared(10.0, vec![None, Some(2.0), None, None]), [2.0, 2.0, 3.0, 3.0]);
    assert_eq!(shared(100.0, vec![Some(120.0), None]), [120.0, 0.0]);
}
