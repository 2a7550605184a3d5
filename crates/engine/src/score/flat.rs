//! Groups side by side, whose points add up.

use std::sync::Arc;

use judge_model::{Group, GroupResult, Ranking, Rule, Test, TestResult, Verdict, earning};

use super::result::{Score, rounded, unless_je};

/// A problem's scoring, with a problem that has no groups treated as one unnamed group.
#[derive(Debug)]
pub struct Flat {
    groups: Vec<Group>,
    /// For each group, its tests in order. `--only` may leave a group with none.
    members: Vec<Vec<usize>>,
    /// For each test, its groups.
    memberships: Vec<Vec<usize>>,
    weights: Vec<f64>,
    reports_groups: bool,
    ranking: Option<Ranking>,
    decimals: Option<u8>,
}

impl Flat {
    pub fn of_groups(groups: &[Group], tests: &[Test]) -> Self {
        let memberships = tests.iter().map(|test| test.groups.clone()).collect();
        Self::new(groups.to_vec(), memberships, tests)
    }

    pub fn ranked(groups: &[Group], ranking: Ranking, tests: &[Test]) -> Self {
        Self { ranking: Some(ranking), ..Self::of_groups(groups, tests) }
    }

    pub fn rounded(groups: &[Group], decimals: u8, tests: &[Test]) -> Self {
        Self { decimals: Some(decimals), ..Self::of_groups(groups, tests) }
    }

    pub fn whole(rule: Rule, points: f64, tests: &[Test]) -> Self {
        let earns = earning(tests);
        let membership =
            |test: &Test| if rule != Rule::Sum || earns(test) { vec![0] } else { Vec::new() };
        let whole = Group { name: String::new(), points, rule, requires: Vec::new() };
        let memberships = tests.iter().map(membership).collect();
        Self { reports_groups: false, ..Self::new(vec![whole], memberships, tests) }
    }

    fn new(groups: Vec<Group>, memberships: Vec<Vec<usize>>, tests: &[Test]) -> Self {
        let mut members = vec![Vec::new(); groups.len()];
        for (test, groups) in memberships.iter().enumerate() {
            groups.iter().for_each(|group| members[*group].push(test));
        }
        let weights = tests.iter().map(|test| test.weight.unwrap_or(1.0)).collect();
        Self {
            groups,
            members,
            memberships,
            weights,
            reports_groups: true,
            ranking: None,
            decimals: None,
        }
    }

    pub fn max_points(&self) -> f64 {
        rounded(self.total(self.groups_with_tests().map(|(_, group)| group.points).sum()))
    }

    /// Formatting rounds the exact binary value, as Python's `round` does.
    fn total(&self, sum: f64) -> f64 {
        let round = |decimals: u8| format!("{sum:.*}", usize::from(decimals)).parse().ok();
        self.decimals.and_then(round).unwrap_or(sum)
    }

    pub fn first_failure_decides(&self) -> bool {
        self.ranking.is_none()
    }

    pub fn score(self: &Arc<Self>, results: &[TestResult]) -> Score {
        let counts = self.which_count(results);
        let of = |group: usize| {
            self.members[group].iter().filter(|test| counts[**test]).map(|test| &results[*test])
        };
        let passed: Vec<bool> = (0..self.groups.len())
            .map(|group| of(group).all(|test| test.verdict == Verdict::Ac))
            .collect();
        let mut total = 0.0;
        let mut groups = Vec::new();
        for (index, group) in self.groups_with_tests() {
            let credit =
                |test: &usize| results[*test].credit.filter(|_| counts[*test]).unwrap_or(0.0);
            let credits = self.members[index].iter().map(credit);
            let blocked_by = group.requires.iter().find(|required| !passed[**required]);
            let share = match group.rule {
                _ if blocked_by.is_some() => 0.0,
                Rule::All => f64::from(passed[index]),
                Rule::Sum => {
                    let weights = || self.members[index].iter().map(|test| self.weights[*test]);
                    let earned: f64 =
                        credits.zip(weights()).map(|(credit, weight)| credit * weight).sum();
                    earned / weights().sum::<f64>().max(f64::MIN_POSITIVE)
                }
                Rule::Max => credits.fold(0.0, f64::max),
                Rule::Min => credits.fold(1.0, f64::min),
            };
            let verdict = match Verdict::overall(of(index).map(|test| test.verdict)) {
                Verdict::Ac if !passed[index] || blocked_by.is_some() => Verdict::Skip,
                verdict => verdict,
            };
            total += group.points * share;
            groups.push(GroupResult {
                blocked_by: blocked_by.map(|required| self.groups[*required].name.clone()),
                ..group_result(group, verdict, group.points * share)
            });
        }
        self.summed_up(self.verdict(results, &counts), total, groups)
    }

    /// The same however many of the other tests were run.
    fn which_count(self: &Arc<Self>, results: &[TestResult]) -> Vec<bool> {
        if self.ranking.is_none() {
            return vec![true; results.len()];
        }
        let mut prospects = Prospects::new(self.clone());
        let counts = |(test, result): (usize, &TestResult)| {
            let counts = prospects.depend_on(test);
            prospects.record(test, result.verdict);
            counts
        };
        results.iter().enumerate().map(counts).collect()
    }

    fn verdict(&self, results: &[TestResult], counts: &[bool]) -> Verdict {
        let first_failure = Verdict::overall(results.iter().map(|test| test.verdict));
        let Some(ranking) = self.ranking.filter(|_| first_failure != Verdict::Je) else {
            return first_failure;
        };
        let counted = results.iter().zip(counts).filter(|(_, counts)| **counts);
        let unaccepted = counted.map(|(test, _)| test.verdict).filter(|it| *it != Verdict::Ac);
        let gravity = |verdict: &Verdict| ranking.mildest_first.iter().position(|it| it == verdict);
        match unaccepted.max_by_key(gravity) {
            // The run was cut short, at a failure that does not count.
            Some(Verdict::Skip) => first_failure,
            gravest => gravest.unwrap_or(Verdict::Ac),
        }
    }

    /// The score of a submission that ran on no test.
    pub fn score_untested(&self, verdict: Verdict) -> Score {
        let groups = self.groups_with_tests().map(|(_, group)| group_result(group, verdict, 0.0));
        self.summed_up(verdict, 0.0, groups.collect())
    }

    fn summed_up(&self, verdict: Verdict, total: f64, groups: Vec<GroupResult>) -> Score {
        let groups = if self.reports_groups { groups } else { Vec::new() };
        Score { verdict, points: unless_je(verdict, self.total(total)), groups, fault: None }
    }

    fn groups_with_tests(&self) -> impl Iterator<Item = (usize, &Group)> {
        self.groups.iter().enumerate().filter(|(index, _)| !self.members[*index].is_empty())
    }
}

fn group_result(group: &Group, verdict: Verdict, points: f64) -> GroupResult {
    let (name, score) = (group.name.clone(), unless_je(verdict, points));
    GroupResult { name, verdict, score, max_score: Some(group.points), blocked_by: None }
}

/// Which groups can still earn points.
#[derive(Debug)]
pub struct Prospects {
    scheme: Arc<Flat>,
    /// For each group: some test of it was not accepted.
    imperfect: Vec<bool>,
    /// For each group: no further test can change its score.
    settled: Vec<bool>,
}

impl Prospects {
    pub fn new(scheme: Arc<Flat>) -> Self {
        let none = vec![false; scheme.groups.len()];
        Self { scheme, imperfect: none.clone(), settled: none }
    }

    pub fn record(&mut self, test: usize, verdict: Verdict) {
        let Flat { groups, memberships, ranking, .. } = &*self.scheme;
        if ranking.is_some() {
            if !self.depend_on(test) {
                return;
            }
            for &index in &memberships[test] {
                self.settled[index] |= groups[index].rule == Rule::Max && verdict == Verdict::Ac;
            }
        }
        if !verdict.is_failure() {
            return;
        }
        for &index in &memberships[test] {
            self.imperfect[index] = true;
            self.settled[index] |= match groups[index].rule {
                Rule::All => true,
                Rule::Min => {
                    verdict != Verdict::Pc || ranking.is_some_and(|it| it.stops_at_partial)
                }
                Rule::Sum | Rule::Max => false,
            };
        }
        for (settled, group) in self.settled.iter_mut().zip(groups) {
            *settled |= group.requires.iter().any(|required| self.imperfect[*required]);
        }
    }

    pub fn depend_on(&self, test: usize) -> bool {
        let own = &self.scheme.memberships[test];
        if self.scheme.ranking.is_some() {
            return own.iter().any(|group| !self.settled[*group]);
        }
        self.scheme.groups_with_tests().any(|(index, group)| {
            let bears_on_it =
                own.contains(&index) || own.iter().any(|own| group.requires.contains(own));
            bears_on_it && group.points > 0.0 && !self.settled[index]
        })
    }
}
