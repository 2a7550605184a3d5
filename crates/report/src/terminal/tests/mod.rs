//! Renders hand-built results, and reads them without their styles.

mod evidence;
mod scoreboard;
mod submission;
mod text;

use judge_model::{Accounting, DiffLine, Isolation, Span, Verdict, *};

use super::layout::width;
use super::{Detail, Renderer};

fn renderer(detail: Detail) -> Renderer {
    Renderer::new(detail, 80)
}

fn normal() -> Renderer {
    renderer(Detail::Normal)
}

fn plain(text: String) -> String {
    anstream::adapter::strip_str(&text).to_string()
}

/// `expected` starts with a line break, so that it can be laid out as it is shown.
#[track_caller]
fn assert_shows(text: String, expected: &str) {
    let text = format!("\n{}", plain(text));
    assert!(text == expected, "shown:{text}\nexpected:{expected}");
}

#[track_caller]
fn assert_fits(text: &str, columns: usize) {
    assert!(text.lines().all(|line| width(line) <= columns), "over {columns} columns:\n{text}");
}

fn test(name: impl ToString, verdict: Verdict, message: &str) -> TestResult {
    let ran = verdict != Verdict::Skip;
    TestResult {
        cpu_ms: ran.then_some(12.0),
        memory_bytes: ran.then_some(3 << 19),
        message: message.to_owned(),
        ..TestResult::unmeasured(&name.to_string(), false, verdict)
    }
}

fn result(submission: &str, tests: Vec<TestResult>) -> SubmissionResult {
    let verdict = Verdict::overall(tests.iter().map(|test| test.verdict));
    let passed = tests.iter().filter(|test| test.verdict == Verdict::Ac).count();
    SubmissionResult {
        language: Some("c".to_owned()),
        verdict,
        score: (verdict != Verdict::Je).then(|| 100.0 * passed as f64 / tests.len().max(1) as f64),
        max_score: Some(100.0),
        tests,
        ..SubmissionResult::judge_error("sum", submission, None, String::new())
    }
}

/// Line numbers of 0 stand for none, and the text between `[` and `]` is marked.
fn diff_line(expected: u64, actual: u64, text: &str) -> DiffLine {
    let spans = text.split(['[', ']']).enumerate();
    DiffLine {
        expected_line: (expected > 0).then_some(expected),
        actual_line: (actual > 0).then_some(actual),
        spans: spans.map(|(at, text)| Span { text: text.into(), marked: at % 2 == 1 }).collect(),
        clipped_start: false,
        clipped_end: false,
        unterminated: false,
    }
}

fn report(problems: &[&str], results: Vec<SubmissionResult>) -> Report {
    let problem = |id: &&str| ProblemSummary {
        lower_is_better: false,
        id: id.to_string(),
        title: None,
        time_limit_ms: None,
        memory_limit_bytes: None,
        output_limit_bytes: None,
        max_score: Some(100.0),
    };
    let owned: Vec<_> = results.iter().filter(|result| result.contestant.is_some()).collect();
    let contestants =
        owned.chunk_by(|a, b| a.contestant == b.contestant).map(|own| ContestantTotal {
            name: own[0].contestant.clone().unwrap(),
            score: own.iter().filter(|it| it.counted).filter_map(|it| it.score).sum(),
            incomplete: own.iter().any(|result| result.verdict == Verdict::Je),
            ..ContestantTotal::default()
        });
    Report {
        problems: problems.iter().map(problem).collect(),
        contestants: contestants.collect(),
        results,
        ..Report::new(Isolation::Namespaces, Accounting::ProcessTree)
    }
}
