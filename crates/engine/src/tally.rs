//! What follows from a report's results: which of them count, the totals, and whether they are partial.

use std::collections::BTreeMap;

use judge_model::{ContestantTotal, Partial, Report, SubmissionResult, Verdict, natural_order};

use crate::score::rounded;

/// Of the contestants that the report lists, only who they are and what they miss is read.
pub fn tally(report: &mut Report) {
    let Report { results, problems, contestants, not_graded, .. } = report;
    let problem = |result: &SubmissionResult| problems.iter().find(|it| it.id == result.problem);
    let earned = |result: &SubmissionResult| match problem(result) {
        Some(problem) => problem.score_of(result),
        None => result.score,
    };
    let merit = |result: &SubmissionResult| {
        let sign = if problem(result).is_some_and(|it| it.lower_is_better) { -1.0 } else { 1.0 };
        let score = earned(result).map(|score| score * sign);
        (
            score,
            result.score.is_some(),
            result.verdict == Verdict::Ac,
            result.verdict != Verdict::Ce,
        )
    };
    let blank = |name: &String| ContestantTotal { name: name.clone(), ..Default::default() };
    let enrolled = |ContestantTotal { name, id, on_roster, missing, .. }| {
        let total = ContestantTotal {
            id,
            on_roster,
            incomplete: missing.is_some(),
            missing,
            ..blank(&name)
        };
        (name, total)
    };
    let mut totals: BTreeMap<_, _> = contestants.drain(..).map(enrolled).collect();
    for name in not_graded.iter().filter(|it| it.unclear).filter_map(|it| it.contestant.as_ref()) {
        totals.entry(name.clone()).or_insert_with(|| blank(name)).incomplete = true;
    }
    let mut best = BTreeMap::new();
    for (index, result) in results.iter().enumerate() {
        let Some(name) = &result.contestant else { continue };
        totals.entry(name.clone()).or_insert_with(|| blank(name)).incomplete |=
            result.score.is_none();
        let leader = best.entry((name.clone(), result.problem.clone())).or_insert(index);
        if merit(result) > merit(&results[*leader]) {
            *leader = index;
        }
    }
    results.iter_mut().for_each(|result| result.counted = result.contestant.is_none());
    for ((name, _), index) in best {
        results[index].counted = true;
        totals.entry(name).and_modify(|total| {
            total.score = rounded(total.score + earned(&results[index]).unwrap_or(0.0))
        });
    }
    *contestants = totals.into_values().collect();
    contestants.sort_by(|a, b| natural_order(&a.name, &b.name));

    report.partial.extend(report.results.iter().flat_map(SubmissionResult::partial));
    if report.audits.iter().flatten().any(|audit| audit.tests_left_out > 0) {
        report.partial.insert(Partial::SomeTests);
    }
}
