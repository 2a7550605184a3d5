//! What is expected of each of the jury's solutions, and whether a result meets it.

use std::path::{Path, PathBuf};

use crate::model::expectation::{Demand, Expectation};
use crate::model::problem::Problem;
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict;

/// How a solution bears on the time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Fast,
    TooSlow,
    /// It is wrong in another way, or may fall on either side.
    Either,
}

/// How a result differs from what was expected.
pub struct Miss<'a> {
    /// Completes the sentence "the solution ...".
    pub what: String,
    pub test: Option<&'a TestResult>,
    /// A test that was left out could have made up for it.
    pub wants_more_tests: bool,
}

/// The references, which are to be accepted unless the problem says otherwise, and then the rest.
pub fn expectations(problem: &Problem) -> Vec<Expectation> {
    let is_stated = |path: &Path| {
        let real = path.canonicalize().ok();
        problem.expectations.iter().any(|stated| stated.solution.canonicalize().ok() == real)
    };
    let reference = |path: &PathBuf| Expectation {
        solution: path.clone(),
        stated_in: path.clone(),
        allowed: vec![Verdict::Ac],
        ..Expectation::default()
    };
    let references = problem.references.iter().filter(|path| !is_stated(path));
    references.map(reference).chain(problem.expectations.iter().cloned()).collect()
}

impl Expectation {
    pub(super) fn missed_by<'a>(&self, result: &'a SubmissionResult) -> Option<Miss<'a>> {
        let verdict = result.verdict;
        let is_allowed = match verdict {
            Verdict::Ce | Verdict::Je => self.allowed.contains(&verdict),
            _ => self.allowed.is_empty() || self.allowed.contains(&verdict),
        };
        if !is_allowed {
            let wanted = match self.allowed[..] {
                [] => "run".into(),
                _ => format!("get {}", either(&self.allowed)),
            };
            return Some(Miss {
                what: format!("should {wanted} but got {verdict}"),
                test: result
                    .tests
                    .iter()
                    .find(|test| verdict.is_failure() && test.verdict == verdict),
                wants_more_tests: verdict == Verdict::Ac,
            });
        }
        if self.is_partial && result.max_score.is_some() && result.score >= result.max_score {
            let what = "should get part of the score but got all of it".into();
            return Some(Miss { what, test: None, wants_more_tests: true });
        }
        self.demands.iter().find_map(|demand| unmet(demand, result))
    }

    /// Whether this test, which has not been run, could show a demand to be met or missed.
    pub(super) fn hinges_on(&self, test: &str, so_far: &[TestResult]) -> bool {
        self.demands.iter().filter(|demand| demand.covers(test)).any(|demand| {
            let is_broken = covered(demand, so_far).any(|test| !demand.permits(test.verdict));
            !is_broken && (!demand.permits(Verdict::Tle) || lacking(demand, so_far).is_some())
        })
    }

    pub(super) fn speaks_of_score(&self) -> bool {
        self.is_partial || self.demands.iter().any(|demand| demand.score.is_some())
    }

    /// Whether the tests are meant to catch it.
    pub(super) fn must_fail(&self) -> bool {
        let rules_out_ac =
            |verdicts: &[Verdict]| !verdicts.is_empty() && !verdicts.contains(&Verdict::Ac);
        self.is_partial
            || rules_out_ac(&self.allowed)
            || self.demands.iter().any(|demand| rules_out_ac(&demand.required))
    }

    pub(super) fn may_time_out(&self) -> bool {
        (self.allowed.is_empty() || self.allowed.contains(&Verdict::Tle))
            && self.overall_demands().all(|demand| demand.permits(Verdict::Tle))
    }

    pub(super) fn pace(&self) -> Pace {
        if self.must_be_accepted() {
            Pace::Fast
        } else if self.allowed == [Verdict::Tle]
            || self.overall_demands().any(|demand| demand.required == [Verdict::Tle])
        {
            Pace::TooSlow
        } else {
            Pace::Either
        }
    }
}

fn covered<'a>(demand: &Demand, tests: &'a [TestResult]) -> impl Iterator<Item = &'a TestResult> {
    tests.iter().filter(|test| test.verdict != Verdict::Skip && demand.covers(&test.name))
}

fn unmet<'a>(demand: &Demand, result: &'a SubmissionResult) -> Option<Miss<'a>> {
    if let Some(test) = covered(demand, &result.tests).find(|test| !demand.permits(test.verdict)) {
        let (permitted, place) = (either(&demand.permitted), place(demand));
        let what = format!("should get {permitted} on every test{place} but got {}", test.verdict);
        return Some(Miss { what, test: Some(test), wants_more_tests: false });
    }
    let what = lacking(demand, &result.tests).or_else(|| wrong_score(demand, result))?;
    Some(Miss { what, test: None, wants_more_tests: true })
}

/// What some test should have shown, and none did.
fn lacking(demand: &Demand, tests: &[TestResult]) -> Option<String> {
    let tests = || covered(demand, tests);
    let wanted = match &demand.message {
        _ if !demand.required.is_empty()
            && !tests().any(|test| demand.required.contains(&test.verdict)) =>
        {
            either(&demand.required)
        }
        Some(message) if !tests().any(|test| test.message.contains(message)) => {
            format!("the message `{message}`")
        }
        _ => return None,
    };
    Some(format!("should get {wanted} on some test{} but did not", place(demand)))
}

fn wrong_score(demand: &Demand, result: &SubmissionResult) -> Option<String> {
    let range = demand.score.as_ref()?;
    let scores: Vec<f64> = match &demand.scope {
        None => result.score.into_iter().collect(),
        Some(scope) => {
            let groups = result.groups.iter().filter(|group| scope.groups.contains(&group.name));
            let scores: Vec<_> = groups.filter_map(|group| group.score).collect();
            // The group that holds all others is not listed, as its score is the solution's.
            let is_whole =
                || result.tests.iter().all(|test| test.sample || demand.covers(&test.name));
            if scores.is_empty() && is_whole() {
                result.score.into_iter().collect()
            } else {
                scores
            }
        }
    };
    let shown = |score: f64| (score * 1e4).round() / 1e4;
    let got = match scores.iter().find(|score| !range.contains(score)) {
        Some(score) => shown(*score).to_string(),
        None if scores.is_empty() => "no score there".into(),
        None => return None,
    };
    let (low, high) = (*range.start(), *range.end());
    let wanted = match high - low < 0.011 {
        true => shown(low.midpoint(high)).to_string(),
        false => format!("{} to {}", shown(low), shown(high)),
    };
    Some(format!("should score {wanted}{} but got {got}", place(demand)))
}

fn place(demand: &Demand) -> String {
    demand.scope.as_ref().map(|scope| format!(" in {}", scope.pattern)).unwrap_or_default()
}

/// `TLE or AC`.
fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}
