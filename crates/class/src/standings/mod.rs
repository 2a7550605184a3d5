//! A contest's standings, as pure functions of its judged submissions.

pub mod icpc;
pub mod ioi;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::time::Duration;

use judge_model::{Verdict, natural_order};

/// A submission that was made during the contest.
#[derive(Clone, Debug, Default)]
pub struct Judged<'a> {
    pub contestant: &'a str,
    pub problem: &'a str,
    /// From the start to when it was submitted. Of two with one time, the first in the list came first.
    pub time: Duration,
    /// `None` until it is judged.
    pub verdict: Option<Verdict>,
    pub score: f64,
    /// What its score is the sum of, by name. Empty if the problem has none.
    pub subtasks: Vec<(&'a str, f64)>,
}

/// One row of a scoreboard.
#[derive(Clone, Debug, PartialEq)]
pub struct Row<'a, Total, Cell> {
    pub contestant: &'a str,
    /// Equals share one, and the next ones are skipped.
    pub rank: usize,
    pub total: Total,
    /// By problem, for those with a submission.
    pub cells: BTreeMap<&'a str, Cell>,
}

impl Judged<'_> {
    /// `None` while it is pending. The freeze goes by when it was submitted, not judged.
    fn shown_verdict(&self, freeze: Option<Duration>) -> Option<Verdict> {
        let is_frozen = freeze.is_some_and(|start| self.time >= start);
        self.verdict.filter(|it| !is_frozen && !matches!(it, Verdict::Je | Verdict::Skip))
    }
}

/// `cell` is given a contestant's submissions to one problem, in order. `order` puts the better total first.
fn ranked<'a, Total, Cell>(
    contestants: &[&'a str],
    submissions: &[Judged<'a>],
    cell: impl Fn(&[&Judged]) -> Cell,
    total: impl Fn(&BTreeMap<&str, Cell>) -> Total,
    order: impl Fn(&Total, &Total) -> Ordering,
) -> Vec<Row<'a, Total, Cell>> {
    let mut own =
        BTreeMap::from_iter(contestants.iter().map(|it| (*it, BTreeMap::<_, Vec<_>>::new())));
    let mut in_order = Vec::from_iter(submissions);
    in_order.sort_by_key(|it| it.time);
    for it in in_order {
        own.entry(it.contestant).or_default().entry(it.problem).or_default().push(it);
    }
    let mut rows = Vec::from_iter(own.into_iter().map(|(contestant, problems)| {
        let cells = problems.into_iter().map(|(problem, all)| (problem, cell(&all))).collect();
        Row { contestant, rank: 1, total: total(&cells), cells }
    }));
    rows.sort_by(|a, b| {
        order(&a.total, &b.total).then_with(|| natural_order(a.contestant, b.contestant))
    });
    for at in 1..rows.len() {
        let is_tied = order(&rows[at - 1].total, &rows[at].total).is_eq();
        rows[at].rank = if is_tied { rows[at - 1].rank } else { at + 1 };
    }
    rows
}
