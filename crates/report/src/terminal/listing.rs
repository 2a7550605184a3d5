//! A submission's tests, line by line: which get a line, which are folded and which are explained.

use std::collections::{BTreeMap, HashSet};

use judge_model::{SubmissionResult, TestResult, Verdict, counted};

use super::figures::{Peaks, points};
use super::layout::{ELLIPSIS, abridge, left, line, paragraph, width};
use super::renderer::{Detail, Renderer};
use super::style::{self, DIM, PLAIN, paint};
use super::visible::escape;
use crate::compared::raw_score;

/// Up to this many tests each get a line. Of more, about this many lines are shown.
const MOST_LINES: usize = 30;
const SHORTEST_FOLD: usize = 4;
/// This many failures are explained, and after them the first with each other verdict.
const EXPLAINED: usize = 3;
/// Up to this many, so is the first with each hint of the author's.
const MOST_HINTS: usize = 10;
/// The outputs of this many inputs without an answer are shown.
const MOST_UNANSWERED: usize = 10;
const VERDICT_WIDTH: usize = "SKIP ".len();

enum TestRow<'a> {
    Brief(&'a TestResult),
    Explained(&'a TestResult),
    /// Neighbours with one verdict.
    Fold(Vec<&'a TestResult>),
    /// The tests with one verdict for which there was no room.
    Rest(Vec<&'a TestResult>),
}

impl<'a> TestRow<'a> {
    fn tests(&self) -> &[&'a TestResult] {
        match self {
            Self::Brief(test) | Self::Explained(test) => std::slice::from_ref(test),
            Self::Fold(tests) | Self::Rest(tests) => tests,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Brief(test) | Self::Explained(test) => escape(&test.name),
            Self::Fold(tests) => counted(tests.len(), "test"),
            Self::Rest(tests) => counted(tests.len(), "more test"),
        }
    }
}

impl Renderer {
    /// One test's line with its evidence.
    pub fn failure(&self, test: &TestResult) -> String {
        let row = match self.detail {
            Detail::Quiet => TestRow::Brief(test),
            _ => TestRow::Explained(test),
        };
        self.rows(&[row], None, 2)
    }

    pub(super) fn listing(&self, result: &SubmissionResult, indent: usize) -> String {
        if self.verbose() {
            let rows = result.tests.iter().map(|test| match test.verdict.is_failure() {
                true => TestRow::Explained(test),
                false => TestRow::Brief(test),
            });
            return self.rows(&rows.collect::<Vec<_>>(), Some(result), indent);
        }
        let rows = condense(&result.tests);
        let mut text = self.rows(&rows, Some(result), indent);
        if let Some(note) = left_out(&rows) {
            text += &paragraph(&" ".repeat(indent), &paint(DIM, note), self.width);
        }
        text
    }

    /// If this JE was explained for an earlier submission, says where.
    pub(super) fn same_judge_error(
        &self,
        result: &SubmissionResult,
        test: &TestResult,
    ) -> Option<String> {
        if test.verdict != Verdict::Je {
            return None;
        }
        // A broken checker's stderr tends to vary with the test, though the fault is one.
        let stderr = if self.verbose() { test.stderr.as_str() } else { "" };
        let cause = format!("{}\n{}\n{stderr}", result.problem, test.message);
        self.explained_before(cause, &result.submission)
    }

    fn rows(&self, rows: &[TestRow], of: Option<&SubmissionResult>, indent: usize) -> String {
        let margin = " ".repeat(indent);
        let lead = " ".repeat(indent + VERDICT_WIDTH);
        let times = rows.iter().map(|row| width(&Peaks::of(row.tests().iter().copied()).time));
        let times = times.fold(Peaks::TIME_WIDTH, usize::max);
        let room = self.width.saturating_sub(lead.len() + 2 + times + Peaks::MEMORY_WIDTH);
        let names = rows.iter().map(|row| width(&row.name())).max().unwrap_or(0).min(room);
        let mut said = HashSet::new();
        let mut text = String::new();
        for row in rows {
            let tests = row.tests();
            let test = tests[0];
            let head = format!(
                "{margin}{}{}  {}",
                left(&style::mark(test), VERDICT_WIDTH),
                left(&abridge(&row.name(), names), names),
                Peaks::of(tests.iter().copied()).columns(test.verdict, times),
            );
            match row {
                TestRow::Brief(_) => {
                    let is_news = said.insert(test.message.as_str()) || !test.verdict.is_failure();
                    let message = if is_news { test.message.trim_ascii() } else { "" };
                    // The further lines of a crash quote the source.
                    let crash = message.split_once('\n').filter(|_| test.verdict == Verdict::Re);
                    let message = crash.map_or(message, |(first, _)| first);
                    let remarks = self.remarks(test).into_iter().chain([escape(message)]);
                    let remarks: Vec<_> = remarks.filter(|remark| !remark.is_empty()).collect();
                    text += &self.annotated(&head, &remarks.join("; "), test.verdict, &lead);
                    text += &self.printed_without_failing(test, lead.len());
                }
                TestRow::Explained(_) => {
                    said.insert(&test.message);
                    text +=
                        &self.annotated(&head, &self.remarks(test).join("; "), test.verdict, &lead);
                    let earlier = of.and_then(|result| self.same_judge_error(result, test));
                    let lines = test.hint.iter().flat_map(|hint| hint.lines());
                    let new = Vec::from_iter(lines.filter(|line| said.insert(*line))).join("\n");
                    let hint = Some(new.as_str());
                    text += &match earlier {
                        Some(pointer) if !self.verbose() => paragraph(&lead, &pointer, self.width),
                        Some(_) => self.evidence(&lead, &test.message, test, "", hint),
                        None => self.evidence(&lead, &test.message, test, &test.stderr, hint),
                    };
                }
                TestRow::Fold(_) => {
                    let last = &tests[tests.len() - 1].name;
                    let span = escape(&format!("{} {ELLIPSIS} {last}", test.name));
                    let room = self.width.saturating_sub(width(&head) + 2);
                    text += &line(&format!("{head}  {}", paint(DIM, abridge(&span, room))));
                }
                TestRow::Rest(_) => text += &line(&head),
            }
        }
        text
    }

    fn remarks(&self, test: &TestResult) -> Vec<String> {
        let credit = test.credit.filter(|_| test.verdict == Verdict::Pc);
        let credit =
            credit.map(|credit| format!("{}% credit", points(credit * 100.0, Some(100.0))));
        let rerun = (test.reruns > 0).then(|| "run again alone".to_owned());
        let cached = (test.cached && self.verbose()).then(|| "cached".to_owned());
        // A testlib checker's message starts with it.
        let score = test.points.filter(|_| !test.message.starts_with("points "));
        [credit, score.map(|it| format!("score {}", raw_score(it))), rerun, cached]
            .into_iter()
            .flatten()
            .collect()
    }

    /// A test's line with a note in what room is left. Under `-v` a long note goes whole beneath it.
    fn annotated(&self, head: &str, note: &str, verdict: Verdict, lead: &str) -> String {
        const LEAST_ROOM: usize = 12;
        let style = if verdict.is_failure() { PLAIN } else { DIM };
        let room = self.width.saturating_sub(width(head) + 2);
        if width(note) > room && self.verbose() {
            line(head) + &paragraph(lead, &paint(style, note), self.width)
        } else if width(note) > room && room < LEAST_ROOM {
            line(head)
        } else {
            line(&format!("{head}  {}", paint(style, abridge(note, room))))
        }
    }
}

fn condense(tests: &[TestResult]) -> Vec<TestRow<'_>> {
    let mut rows = Vec::new();
    let mut rest: BTreeMap<Verdict, Vec<&TestResult>> = BTreeMap::new();
    let ran = choose_explained(tests.iter().filter(|test| test.verdict != Verdict::Skip));
    let alike = |a: &(&TestResult, bool), b: &(&TestResult, bool)| {
        !a.1 && !b.1 && a.0.verdict == b.0.verdict && a.0.sample == b.0.sample
    };
    for neighbours in ran.chunk_by(alike) {
        let (first, explained) = neighbours[0];
        let tests = neighbours.iter().map(|(test, _)| *test);
        if explained {
            rows.push(TestRow::Explained(first));
        } else if rows.len() >= MOST_LINES {
            rest.entry(first.verdict).or_default().extend(tests);
        } else if ran.len() > MOST_LINES && neighbours.len() >= SHORTEST_FOLD {
            rows.push(TestRow::Fold(tests.collect()));
        } else {
            rows.extend(tests.map(TestRow::Brief));
        }
    }
    rows.extend(rest.into_values().map(TestRow::Rest));
    let skipped = tests.iter().filter(|test| test.verdict == Verdict::Skip);
    let (unanswered, skipped): (Vec<_>, Vec<_>) = skipped.partition(|test| test.unanswered);
    let (shown, others) = unanswered.split_at(unanswered.len().min(MOST_UNANSWERED));
    rows.extend(shown.iter().map(|test| TestRow::Brief(test)));
    rows.extend((!others.is_empty()).then(|| TestRow::Rest(others.to_vec())));
    match skipped[..] {
        [] => {}
        [test] => rows.push(TestRow::Brief(test)),
        _ => rows.push(TestRow::Rest(skipped)),
    }
    rows
}

/// Pairs each test with whether its evidence is shown.
fn choose_explained<'a>(
    tests: impl Iterator<Item = &'a TestResult>,
) -> Vec<(&'a TestResult, bool)> {
    let mut chosen: Vec<&TestResult> = Vec::new();
    let choose = |test: &'a TestResult| {
        let mut same_verdict =
            chosen.iter().filter(|other| other.verdict == test.verdict).peekable();
        let wanted = test.verdict.is_failure()
            && (same_verdict.peek().is_none() || chosen.len() < EXPLAINED)
            && same_verdict.all(|other| cause(other) != cause(test));
        let has_new_hint = test.author_hint.is_some()
            && chosen.len() < MOST_HINTS
            && chosen.iter().all(|other| other.author_hint != test.author_hint);
        let wanted = wanted || has_new_hint;
        chosen.extend(wanted.then_some(test));
        (test, wanted)
    };
    tests.map(choose).collect()
}

/// Uncaught exceptions all exit alike, and differ in the last line of stderr.
fn cause(test: &TestResult) -> (&str, Option<&str>) {
    let last_line = test.stderr.trim_ascii_end().lines().next_back();
    (&test.message, last_line.filter(|_| test.verdict == Verdict::Re))
}

fn left_out(rows: &[TestRow]) -> Option<String> {
    let unexplained = rows.iter().filter(|row| !matches!(row, TestRow::Explained(_)));
    let failures = unexplained.flat_map(TestRow::tests).filter(|test| test.verdict.is_failure());
    let folded = rows.iter().any(|row| {
        matches!(row, TestRow::Fold(tests) | TestRow::Rest(tests) if tests[0].verdict != Verdict::Skip || tests[0].unanswered)
    });
    let explains = |count| format!("explains {}", counted(count, "more failure"));
    match (folded, failures.count()) {
        (false, 0) => None,
        (true, 0) => Some("-v lists every test".to_owned()),
        (false, count) => Some(format!("-v {}", explains(count))),
        (true, count) => Some(format!("-v lists every test and {}", explains(count))),
    }
}
