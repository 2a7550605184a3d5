//! Turns judge's result into Judge0's.

use judge_model::{Base64, Captured, SubmissionResult, TestResult, Verdict};
use rustix::process::Signal;
use serde::{Deserialize, Serialize};

use super::request::Submission;
use super::{languages, program};
use crate::refusal::{Refusal, to_json};
use crate::work::{Api, Rules, Work};

pub static API: Api = Api {
    name: "judge0",
    read,
    failure: |_, result| to_json(&Outcome::of(result, None, true)),
    keeps_requests: true,
    streams_tests: false,
};

/// By id, from 1.
pub const STATUSES: [&str; 14] = [
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error",
];
pub const IN_QUEUE: usize = 1;
pub const PROCESSING: usize = 2;
const ACCEPTED: usize = 3;
const WRONG_ANSWER: usize = 4;
const TOO_SLOW: usize = 5;
const NOT_COMPILED: usize = 6;
const FILE_TOO_LARGE: usize = 8;
const NOT_ZERO: usize = 11;
const OTHER_SIGNAL: usize = 12;
const INTERNAL_ERROR: usize = 13;
const BY_SIGNAL: [(Signal, usize); 4] =
    [(Signal::SEGV, 7), (Signal::XFSZ, FILE_TOO_LARGE), (Signal::FPE, 9), (Signal::ABORT, 10)];

/// As it is stored.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub status: usize,
    /// Judge0 writes `null` for any of these that is empty.
    pub stdout: Base64,
    pub stderr: Base64,
    pub compile_output: String,
    pub message: String,
    pub exit_code: Option<i32>,
    pub exit_signal: Option<i32>,
    pub cpu_ms: Option<f64>,
    pub wall_ms: Option<f64>,
    pub memory_bytes: Option<f64>,
}

fn read(rules: &Rules, request: &[u8]) -> Result<Work, Refusal> {
    let submission: Submission = serde_json::from_slice(request).map_err(Refusal::invalid)?;
    let run = program::plan(&submission, rules)
        .map_err(|(field, cause)| Refusal::invalid(format!("{field}: {cause}")))?;
    let is_compiled = languages::with_id(submission.language_id)
        .is_none_or(|it| it.is_compiled || it.is_multi_file());
    let expected = submission.expected_output;
    Ok(run.into_work(rules, move |result| {
        to_json(&Outcome::of(result, expected.as_ref(), is_compiled))
    }))
}

impl Outcome {
    /// Of several runs, the first that fails counts, with the mean of the measurements until then.
    fn of(result: SubmissionResult, expected: Option<&Base64>, is_compiled: bool) -> Self {
        let (SubmissionResult { verdict, message, tests, .. }, blank) = (result, Self::default());
        let mut runs = Vec::new();
        for test in tests.into_iter().filter(|it| it.verdict != Verdict::Skip) {
            if runs.last().is_none_or(|it: &Self| it.status == ACCEPTED) {
                runs.push(Self::of_run(test, expected));
            }
        }
        let mean = |of: fn(&Self) -> Option<f64>| {
            Some(runs.iter().map(of).sum::<Option<f64>>()? / runs.len() as f64)
        };
        let (cpu_ms, wall_ms, memory_bytes) =
            (mean(|it| it.cpu_ms), mean(|it| it.wall_ms), mean(|it| it.memory_bytes));
        match (verdict, runs.pop()) {
            (Verdict::Ce, _) if is_compiled => {
                Self { status: NOT_COMPILED, compile_output: message + "\n", ..blank }
            }
            // Judge0 checks no syntax, so there the interpreter says this.
            (Verdict::Ce, _) => Self { stderr: Base64((message + "\n").into()), ..Self::exited(1) },
            (_, Some(last)) => Self { cpu_ms, wall_ms, memory_bytes, ..last },
            (_, None) => Self { status: INTERNAL_ERROR, message, ..blank },
        }
    }

    fn of_run(test: TestResult, expected: Option<&Base64>) -> Self {
        let TestResult { verdict, exit_code, signal, message, cpu_ms, wall_ms, .. } = test;
        let Captured { stdout, stderr, .. } = *test.captured.unwrap_or_default();
        let blank = Self::default();
        let ending = match (verdict, exit_code, signal) {
            (Verdict::Ac, ..) => {
                let is_right = expected.is_none_or(|it| lines(&it.0).eq(lines(&stdout.0)));
                Self { status: if is_right { ACCEPTED } else { WRONG_ANSWER }, exit_code, ..blank }
            }
            (Verdict::Tle, ..) => {
                Self { status: TOO_SLOW, message: "Time limit exceeded".into(), ..blank }
            }
            // Judge0 has no status for this, and its clients look for 137.
            (Verdict::Mle, ..) => Self::exited(137).because(&message),
            (Verdict::Ole, ..) => Self::signalled(Signal::XFSZ.as_raw()).because(&message),
            (Verdict::Re, Some(code), _) => Self::exited(code),
            (Verdict::Re, _, Some(signal)) => Self::signalled(signal),
            _ => return Self { status: INTERNAL_ERROR, message, ..blank },
        };
        Self {
            stdout,
            stderr,
            cpu_ms,
            wall_ms,
            memory_bytes: test.memory_bytes.map(|it| it as f64),
            ..ending
        }
    }

    fn exited(code: i32) -> Self {
        let message = format!("Exited with error status {code}");
        Self { status: NOT_ZERO, message, exit_code: Some(code), ..Self::default() }
    }

    fn signalled(signal: i32) -> Self {
        let status = BY_SIGNAL
            .iter()
            .find(|(it, _)| it.as_raw() == signal)
            .map_or(OTHER_SIGNAL, |(_, it)| *it);
        Self {
            status,
            message: format!("Caught fatal signal {signal}"),
            exit_signal: Some(signal),
            ..Self::default()
        }
    }

    fn because(self, cause: &str) -> Self {
        Self { message: format!("{}: it {cause}", self.message), ..self }
    }
}

/// What Judge0 compares. Ruby takes NUL for a blank at the end of a text.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    fn trimmed(text: &[u8]) -> &[u8] {
        let last = text.iter().rposition(|byte| !b"\0\t\n\x0B\x0C\r ".contains(byte));
        &text[..last.map_or(0, |at| at + 1)]
    }
    trimmed(text).split(|byte| *byte == b'\n').map(trimmed)
}

#[test]
fn only_blanks_at_the_end_of_a_line_or_of_the_text_do_not_count() {
    for (printed, expected, is_same) in [
        ("1 2 \r\n3\n\n\n", "1 2\n3", true),
        ("", "\n", true),
        (" 1", "1", false),
        ("1  2", "1 2", false),
        ("1\n\n2", "1\n2", false),
        ("\n1", "1", false),
        ("a", "A", false),
        ("1\n2", "1", false),
    ] {
        assert_eq!(
            lines(printed.as_bytes()).eq(lines(expected.as_bytes())),
            is_same,
            "{printed:?}"
        );
    }
}
