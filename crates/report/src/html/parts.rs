//! The parts of the reports that a site puts in its own pages.

use judge_model::{ProblemSummary, SourceText, SubmissionResult, TestResult, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use super::handout::{Sample, Submission, on_withholding};
use super::passage::Passage;
use super::template::{BASE_STYLE, render};
pub use super::verdicts::meaning;

pub const STYLES: [&str; 3] =
    [BASE_STYLE, include_str!("style/feedback.css"), include_str!("style/report.css")];

/// What one reader is told of a result, apart from its verdict, its score and its sources.
pub struct Details(Submission);

/// What a contestant is told of a test.
#[derive(Serialize, JsonSchema)]
pub struct ToldTest {
    /// A secret test goes by its number, as in `#3`, until the round reveals it.
    pub name: String,
    pub verdict: Verdict,
    /// The reason, the input and the difference, as text. Empty for a secret test.
    pub feedback: String,
}

impl Details {
    /// As on a feedback page.
    pub fn for_contestant(
        result: &SubmissionResult,
        problem: &ProblemSummary,
        reveals: bool,
    ) -> Self {
        Self(Submission { sources: Vec::new(), ..Submission::new(result, problem, reveals) })
    }

    /// Of a run on the samples or on the contestant's input, which has no score.
    pub fn of_trial(result: &SubmissionResult, problem: &ProblemSummary) -> Self {
        let Self(all) = Self::for_contestant(result, problem, false);
        let remarks = on_withholding(result, false).into_iter().collect();
        Self(Submission { remarks, groups: Vec::new(), secrets: Vec::new(), ..all })
    }

    /// With all the evidence, and the jury's own faults.
    pub fn for_staff(result: &SubmissionResult, problem: &ProblemSummary) -> Self {
        let open = SubmissionResult { jury_files: Some(Vec::new()), ..result.clone() };
        let Self(mut all) = Self::for_contestant(&open, problem, true);
        let in_full = |test: &TestResult| Sample {
            passages: Passage::of_test(test),
            ..Sample::new(test, None)
        };
        let run = || result.tests.iter().filter(|it| it.verdict != Verdict::Skip);
        all.samples = run().filter(|it| it.sample).map(in_full).collect();
        all.revealed = run().filter(|it| !it.sample).map(in_full).collect();
        all.hints.clear();
        if result.verdict == Verdict::Je {
            all.build.extend(Passage::code("Judge error", &result.message));
        }
        Self(all)
    }

    /// The language and the limits.
    pub fn terms(&self) -> &str {
        &self.0.terms
    }

    pub fn html(&self) -> String {
        render(&self.0)
    }

    /// The compiler's text or warnings, and the hints for secret tests.
    pub fn message(&self) -> String {
        text(self.0.build.iter().chain(&self.0.hints))
    }

    pub fn tests(&self) -> Vec<ToldTest> {
        let Submission { samples, secrets, revealed, .. } = &self.0;
        let explained = samples.iter().chain(revealed).map(|it| ToldTest {
            name: it.name.clone(),
            verdict: it.verdict,
            feedback: text(it.passages.iter()),
        });
        let numbered =
            secrets.iter().filter(|it| revealed.is_empty() || it.verdict == Verdict::Skip);
        let numbered = numbered.map(|it| ToldTest {
            name: format!("#{}", it.number),
            verdict: it.verdict,
            feedback: String::new(),
        });
        explained.chain(numbered).collect()
    }
}

/// With the numbers of its lines.
pub fn source(name: &str, text: &str) -> String {
    render(&Passage::source(&SourceText {
        name: name.into(),
        built_as: None,
        lines_before: 0,
        text: text.into(),
    }))
}

fn text<'a>(passages: impl Iterator<Item = &'a Passage>) -> String {
    Vec::from_iter(passages.map(Passage::text)).join("\n").trim_start().to_owned()
}
