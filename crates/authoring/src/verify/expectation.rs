//! What is expected of each of the jury's solutions, and whether a result meets it.

use std::ops::RangeInclusive;

use judge_model::{Demand, Expectation, NamedPath, Problem, SubmissionResult, TestResult, Verdict};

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
    let is_stated = |file: &NamedPath| {
        let real = file.path.canonicalize().ok();
        problem.expectations.iter().any(|stated| stated.solution.path.canonicalize().ok() == real)
    };
    let reference = |path: &NamedPath| Expectation {
        solution: path.clone(),
        stated_in: path.clone(),
        allowed: vec![Verdict::Ac],
        ..Expectation::default()
    };
    let references = problem.references.iter().filter(|path| !is_stated(path));
    references.map(reference).chain(problem.expectations.iter().cloned()).collect()
}

pub fn missed_by<'a>(expected: &Expectation, result: &'a SubmissionResult) -> Option<Miss<'a>> {
    let verdict = result.verdict;
    let is_allowed = match verdict {
        Verdict::Ce | Verdict::Je => expected.allowed.contains(&verdict),
        _ => expected.allowed.is_empty() || expected.allowed.contains(&verdict),
    };
    if !is_allowed {
        let wanted = match expected.allowed[..] {
            [] => "run".into(),
            _ => format!("get {}", either(&expected.allowed)),
        };
        return Some(Miss {
            what: format!("should {wanted} but got {verdict}"),
            test: result.tests.iter().find(|test| verdict.is_failure() && test.verdict == verdict),
            wants_more_tests: verdict == Verdict::Ac,
        });
    }
    if expected.is_partial && result.max_score.is_some() && result.score >= result.max_score {
        let what = "should get part of the score but got all of it".into();
        return Some(Miss { what, test: None, wants_more_tests: true });
    }
    expected.demands.iter().find_map(|demand| unmet(demand, result))
}

/// Whether this test, which has not been run, could show a demand to be met or missed.
pub fn hinges_on(expected: &Expectation, test: &str, so_far: &[TestResult]) -> bool {
    expected.demands.iter().filter(|demand| demand.covers(test)).any(|demand| {
        let is_broken = covered(demand, so_far).any(|test| !demand.permits(test.verdict));
        !is_broken && (!demand.permits(Verdict::Tle) || lacking(demand, so_far).is_some())
    })
}

pub fn speaks_of_score(expected: &Expectation) -> bool {
    expected.is_partial || expected.demands.iter().any(|demand| demand.score.is_some())
}

/// Whether the tests are meant to catch it.
pub fn must_fail(expected: &Expectation) -> bool {
    let rules_out_ac =
        |verdicts: &[Verdict]| !verdicts.is_empty() && !verdicts.contains(&Verdict::Ac);
    expected.is_partial
        || rules_out_ac(&expected.allowed)
        || expected.demands.iter().any(|demand| rules_out_ac(&demand.required))
}

/// It may be too slow, but each answer that it does give should be right.
pub fn is_never_wrong(expected: &Expectation) -> bool {
    expected.overall_demands().any(|demand| !demand.permits(Verdict::Wa))
}

pub fn may_time_out(expected: &Expectation) -> bool {
    (expected.allowed.is_empty() || expected.allowed.contains(&Verdict::Tle))
        && expected.overall_demands().all(|demand| demand.permits(Verdict::Tle))
}

pub fn pace(expected: &Expectation) -> Pace {
    if expected.must_be_accepted() {
        Pace::Fast
    } else if expected.allowed == [Verdict::Tle]
        || expected.demands.iter().any(|demand| demand.required == [Verdict::Tle])
    {
        Pace::TooSlow
    } else {
        Pace::Either
    }
}

fn covered<'a>(demand: &Demand, tests: &'a [TestResult]) -> impl Iterator<Item = &'a TestResult> {
    tests.iter().filter(|test| test.verdict != Verdict::Skip && demand.covers(&test.name))
}

fn unmet<'a>(demand: &Demand, result: &'a SubmissionResult) -> Option<Miss<'a>> {
    if let Some(test) = covered(demand, &result.tests).find(|test| !demand.permits(test.verdict)) {
        let (permitted, place) = (either(&demand.permitted), place(demand));
        let what = match demand.permitted == Demand::NEVER_WRONG {
            true => format!(
                "should only be too slow{place} but got {} on {}; either it or the answer is wrong",
                test.verdict, test.name
            ),
            false => {
                format!("should get {permitted} on every test{place} but got {}", test.verdict)
            }
        };
        return Some(Miss { what, test: Some(test), wants_more_tests: false });
    }
    let what = lacking(demand, &result.tests).or_else(|| wrong_score(demand, result))?;
    Some(Miss { what, test: None, wants_more_tests: true })
}

/// What some test should have shown, and none did.
fn lacking(demand: &Demand, tests: &[TestResult]) -> Option<String> {
    let tests = || covered(demand, tests);
    let is_required = |test: &TestResult| demand.required.contains(&test.verdict);
    let wanted = match &demand.message {
        _ if !demand.required.is_empty() && !tests().any(is_required) => either(&demand.required),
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
    let got = match scores.iter().find(|score| !range.contains(score)) {
        Some(score) => shown(*score).to_string(),
        None if scores.is_empty() => "no score there".into(),
        None => return None,
    };
    Some(format!("should score {}{} but got {got}", scores_in(range), place(demand)))
}

/// `TLE or AC`, `AC or WA on every test, WA on some test`.
pub fn in_words(expected: &Expectation) -> String {
    let any = |verdicts: &[Verdict]| (!verdicts.is_empty()).then(|| either(verdicts));
    let demands = expected.demands.iter().flat_map(|demand| {
        let parts = [
            match demand.permitted == Demand::NEVER_WRONG {
                // That goes without saying of a solution that is too slow.
                true => None,
                false => any(&demand.permitted).map(|verdicts| format!("{verdicts} on every test")),
            },
            any(&demand.required).map(|verdicts| format!("{verdicts} on some test")),
            demand.message.as_ref().map(|message| format!("the message `{message}`")),
            demand.score.as_ref().map(|range| format!("a score of {}", scores_in(range))),
        ];
        parts.into_iter().flatten().map(|part| part + &place(demand))
    });
    let overall = [any(&expected.allowed), expected.is_partial.then(|| "part of the score".into())];
    let words: Vec<_> = overall.into_iter().flatten().chain(demands).collect();
    if words.is_empty() { "any verdict".into() } else { words.join(", ") }
}

fn scores_in(range: &RangeInclusive<f64>) -> String {
    let (low, high) = (*range.start(), *range.end());
    match high - low < 0.011 {
        true => shown(low.midpoint(high)).to_string(),
        false => format!("{} to {}", shown(low), shown(high)),
    }
}

fn shown(score: f64) -> f64 {
    (score * 1e4).round() / 1e4
}

fn place(demand: &Demand) -> String {
    demand.scope.as_ref().map(|scope| format!(" in {}", scope.pattern)).unwrap_or_default()
}

/// `TLE or AC`.
fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}
