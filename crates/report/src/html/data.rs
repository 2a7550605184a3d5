//! What the report's script reads, as `script/results.js` describes it.
//!
//! Names have their invisible characters spelled out. Quoted text is kept apart as HTML, each passage
//! once, since many submissions fail on the same input.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use judge_model::{
    Diagnostic, GroupResult, NotGraded, ProblemSummary, Report, SubmissionResult, TestResult,
    Verdict,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::audit::audit;
use super::compared::comparisons;
use super::passage::Passage;
use super::template::render;
use super::verdicts::{VERDICTS, meaning};
use crate::compared::raw_score;
use crate::entrants::{contest_columns, entrants, max_total, ranks};
use crate::remarks::{self, why_partial};
use crate::terminal::escape;
use crate::terminal::figures::points;
use crate::verified::outcome::Standing;

#[derive(Serialize)]
pub struct Results {
    #[serde(flatten)]
    overview: Value,
    submissions: Vec<Submission>,
}

#[derive(Serialize)]
struct Submission {
    #[serde(flatten)]
    overview: Value,
    runs: Vec<StoredRun>,
}

/// The test, the verdict, CPU and wall time in ms, memory in KiB, a remark, the passages, and 1 if it was cut off.
#[derive(Serialize)]
struct StoredRun(usize, Verdict, Option<f64>, Option<f64>, Option<u64>, String, Vec<usize>, u8);

/// Numbers things in the order in which they are first seen.
#[derive(Default)]
struct Numbering<T>(HashMap<T, usize>);

impl<T: Eq + Hash> Numbering<T> {
    fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut items: Vec<_> = self.0.into_iter().collect();
        items.sort_unstable_by_key(|(_, number)| *number);
        items.into_iter().map(|(item, _)| item).collect()
    }
}

#[derive(Default)]
struct Numberings<'a> {
    contestants: HashMap<&'a str, usize>,
    problems: Numbering<&'a str>,
    /// By problem, name and whether it is a sample.
    tests: Numbering<(usize, &'a str, bool)>,
    passages: Numbering<String>,
}

/// The results, and the passages that they refer to by number.
pub fn collect(report: &Report) -> (Results, Vec<String>) {
    let contestants = report.contestants.iter().map(|total| total.name.as_str()).zip(0..).collect();
    let mut all = Numberings { contestants, ..Numberings::default() };
    for problem in &report.problems {
        all.problems.number(&problem.id);
    }
    let submissions = report.results.iter().map(|result| all.submission(result, report)).collect();
    let not_graded = report.not_graded.iter().map(|file| {
        let contestant = all.contestant(&file.contestant);
        json!({ "file": escape(&file.file), "reason": escape(&file.reason), "contestant": contestant })
    });
    let not_graded: Value = not_graded.collect();
    // The files that were not graded have their own list, and would bury the other warnings.
    let listed: HashSet<_> = report.not_graded.iter().map(NotGraded::warning).collect();
    let is_finding = |it: &Diagnostic| report.findings.iter().flatten().any(|found| found.is(it));
    let diagnostics = report
        .diagnostics
        .iter()
        .filter(|it| !listed.contains(it) && !is_finding(it))
        .map(|diagnostic| {
            let quote = diagnostic.quote.as_ref().and_then(|quote| Passage::code("", quote));
            let passages = [Passage::reason(&diagnostic.to_string()), quote].into_iter().flatten();
            json!({ "severity": diagnostic.severity, "passages": all.keep(passages) })
        });
    let diagnostics: Value = diagnostics.collect();
    let audits = report.audits.as_ref().map(|_| {
        let of = |problem| audit(problem, report, &mut |passages| all.keep(passages));
        report.problems.iter().map(of).collect::<Value>()
    });
    let mut entrants = entrants(report);
    entrants.truncate(report.contestants.len());
    let ranks = ranks(&entrants, &report.problems);
    let contestants = entrants.iter().enumerate().map(|(index, one)| {
        let grade = |problem: &ProblemSummary| score(one.score(problem).map(|it| it.0), problem.max_score);
        let has_grades = one.contestant.is_some_and(|it| !it.grades.is_empty());
        let note = |(problem, text): (Option<&str>, String)| {
            json!({ "problem": problem.map(escape), "text": escape(&text.replace('\n', " ")) })
        };
        json!({
            "name": escape(one.name),
            "id": one.contestant.and_then(|it| it.id.as_deref()).map(escape),
            "grades": has_grades.then(|| report.problems.iter().map(grade).collect::<Value>()),
            "notes": one.notes().into_iter().map(note).collect::<Value>(),
            "pending": one.is_pending(),
            "score": match one.shown_total(&report.problems) {
                Some(text) => json!({ "value": one.total, "text": text }),
                // Lower is better, so it sorts last.
                None => json!({ "value": f64::MAX, "text": "–" }),
            },
            "incomplete": one.incomplete,
            "rank": match contest_columns(report) {
                [] => ranks.as_ref().map(|ranks| ranks[index]),
                _ => one.contestant.and_then(|it| it.rank),
            },
            "solved": one.contestant.and_then(|it| it.solved),
            "penalty": one.contestant.and_then(|it| it.penalty),
            "gap": one.gap(),
        })
    });
    let summary = |id| report.problems.iter().find(|problem| problem.id == id);
    let problems = all.problems.into_list().into_iter().map(|id| problem(id, summary(id)));
    let tests = all.tests.into_list().into_iter().map(
        |(problem, name, sample)| json!({ "problem": problem, "name": escape(name), "sample": sample }),
    );
    let overview = json!({
        "isolation": report.isolation,
        "accounting": report.accounting,
        "verdicts": VERDICTS.map(|verdict| (verdict, meaning(verdict))),
        "most": score(max_total(&report.problems), None),
        "problems": problems.collect::<Value>(),
        "tests": tests.collect::<Value>(),
        "contestants": contestants.collect::<Value>(),
        "partial": why_partial(&report.partial),
        "round": report.round.as_ref().map(remarks::on_round),
        "choice": entrants.first().map_or("best", |it| it.choice),
        "onPending": remarks::ON_PENDING,
        "audits": audits,
        "comparisons": comparisons(report),
        "notGraded": not_graded,
        "diagnostics": diagnostics,
    });
    (Results { overview, submissions }, all.passages.into_list())
}

impl<'a> Numberings<'a> {
    fn contestant(&self, name: &Option<String>) -> Option<usize> {
        self.contestants.get(name.as_deref()?).copied()
    }

    fn keep(&mut self, passages: impl IntoIterator<Item = Passage>) -> Vec<usize> {
        passages.into_iter().map(|passage| self.passages.number(render(&passage))).collect()
    }

    fn submission(&mut self, result: &'a SubmissionResult, report: &Report) -> Submission {
        let problem = self.problems.number(&result.problem);
        let label = if result.verdict == Verdict::Ce { "Compiler" } else { "Cause" };
        let notes = [
            Passage::code(label, &result.message),
            Passage::hint(result.hint.as_deref()),
            Passage::warnings(&result.compiler_warnings, |it| it.message.clone()),
        ];
        let earned = report.problem_of(result).map_or(result.score, |it| it.score_of(result));
        let was_cut_off_by = |limit| result.tests.iter().any(|test| test.was_cut_off_by(limit));
        let overview = json!({
            "problem": problem,
            "contestant": self.contestant(&result.contestant),
            "path": escape(&result.submission),
            "language": result.language.as_deref().map(escape),
            "worker": result.worker.as_deref().map(escape),
            "verdict": result.verdict,
            "score": score(earned, result.max_score),
            "most": score(result.max_score, None),
            "counted": result.counted,
            "extent": remarks::extent(result),
            "whyScore": remarks::on_score(result),
        "remarks": remarks::on_result(result),
            "expected": result.expected.as_deref().map(escape),
            "standing": Standing::of(result, &report.diagnostics),
            "over": { "time": was_cut_off_by(Verdict::Tle), "memory": was_cut_off_by(Verdict::Mle) },
            "timeLimit": result.time_limit_ms,
            "memoryLimit": result.memory_limit_bytes.map(kib),
            "groups": result.groups.iter().map(group).collect::<Value>(),
            "notes": self.keep(notes.into_iter().flatten()),
            "sources": self.keep(result.sources.iter().map(Passage::source)),
        });
        let runs = result.tests.iter().map(|test| self.run(problem, test)).collect();
        Submission { overview, runs }
    }

    fn run(&mut self, problem: usize, test: &'a TestResult) -> StoredRun {
        let tenths = |ms: f64| (ms * 10.0).round() / 10.0;
        StoredRun(
            self.tests.number((problem, &test.name, test.sample)),
            test.verdict,
            test.cpu_ms.map(tenths),
            test.wall_ms.map(tenths),
            test.memory_bytes.map(kib),
            remark(test),
            self.keep(Passage::of_test(test)),
            [Verdict::Tle, Verdict::Mle].iter().any(|limit| test.was_cut_off_by(*limit)).into(),
        )
    }
}

fn problem(id: &str, summary: Option<&ProblemSummary>) -> Value {
    json!({
        "id": escape(id),
        "title": escape(summary.and_then(|summary| summary.title.as_deref()).unwrap_or(id)),
        "timeLimit": summary.and_then(|summary| summary.time_limit_ms),
        "memoryLimit": summary.and_then(|summary| summary.memory_limit_bytes).map(kib),
        "most": score(summary.and_then(|summary| summary.max_score), None),
        "lowerIsBetter": summary.is_some_and(|summary| summary.lower_is_better),
    })
}

fn group(group: &GroupResult) -> Value {
    json!({
        "name": escape(&group.name),
        "verdict": group.verdict,
        "score": score(group.score, group.max_score),
        "most": score(group.max_score, None),
        "blockedBy": group.blocked_by.as_deref().map(escape),
    })
}

fn remark(test: &TestResult) -> String {
    let share = test.credit.filter(|_| test.verdict == Verdict::Pc);
    let remarks = [
        share.map(|share| format!("{}% of the credit", points(share * 100.0, Some(100.0)))),
        test.points.map(|earned| format!("score {}", raw_score(earned))),
        (test.reruns > 0).then(|| "run again alone".to_owned()),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The value to sort by, and the text to show.
fn score(score: Option<f64>, most: Option<f64>) -> Value {
    score.map(|value| json!({ "value": value, "text": points(value, most) })).into()
}

fn kib(bytes: u64) -> u64 {
    bytes.div_ceil(1024)
}
