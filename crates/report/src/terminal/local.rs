//! The lines that a contestant's own runs add.

use std::path::Path;

use judge_model::{Excerpt, Limits, TestResult, Usage, Verdict, show_time};

use super::layout::{ELLIPSIS, abridge, fill, hang, line, paragraph, width};
use super::quote::{self, Gutter, lines_of};
use super::renderer::{Detail, Renderer};
use super::style::{self, BOLD, DIM, paint};
use super::visible::escape;

const OUTPUT_LINES: usize = 30;

impl Renderer {
    /// A remark that is not a result.
    pub fn aside(&self, words: &str) -> String {
        match self.detail {
            Detail::Quiet => String::new(),
            _ => paragraph("", &paint(DIM, escape(words)), self.width),
        }
    }

    /// The output of an input that has no answer, and its stderr; under `-v`, also the stderr of a test that passed.
    pub(super) fn printed_without_failing(&self, test: &TestResult, indent: usize) -> String {
        if !(test.unanswered || (self.verbose() && test.verdict == Verdict::Ac)) {
            return String::new();
        }
        let gutter = self.gutter(indent, &[]);
        let most = if self.verbose() { usize::MAX } else { OUTPUT_LINES };
        let output = test.returned.as_ref().or(test.stdout.as_ref()).filter(|_| test.unanswered);
        let output = output.map(|text| quoted("output", text, test.stdout_clipped, most, gutter));
        let lines = lines_of(&test.stderr);
        output.unwrap_or_default()
            + &gutter.passage("stderr", &lines, quote::end(lines.len(), most))
    }

    /// A part of an input, beneath a failure.
    pub(crate) fn quoted_part(&self, words: &str, part: &Excerpt) -> String {
        const INDENT: usize = "  SKIP ".len();
        paragraph(&" ".repeat(INDENT), words, self.width)
            + &quoted("case", &part.text, part.clipped, OUTPUT_LINES, self.gutter(INDENT, &[]))
    }

    /// A rule between two rounds.
    pub fn next_round(&self, changed: Option<&Path>) -> String {
        let what = changed.map_or("the problem".into(), |path| escape(&path.to_string_lossy()));
        let title = format!("── {} changed ", abridge(&what, self.width - 16));
        let rest = "─".repeat(self.width.min(80).saturating_sub(width(&title)));
        line(&paint(BOLD, title + &rest))
    }

    /// Ends the line on which the terminal has echoed `^C`.
    pub fn after_ctrl_c(&self) -> String {
        "\n".into()
    }

    /// The test that failed in the round before, ahead of the rest.
    pub fn retried(&self, test: &TestResult) -> String {
        let lead = style::lead(test.verdict);
        let head = format!("{} {}", escape(&test.name), paint(DIM, "(failed last time)"));
        let reason = if test.verdict.is_failure() { test.message.as_str() } else { "" };
        let margin = " ".repeat(width(&lead));
        paragraph(&lead, &head, self.width)
            + &self.reason(&margin, reason, self.gutter(margin.len(), &[]))
            + "\n"
    }

    /// How `judge run` ended. There is no verdict on a program that ran well.
    pub fn ran(
        &self,
        verdict: Option<Verdict>,
        message: &str,
        hint: Option<&str>,
        usage: Usage,
        limits: Limits,
    ) -> String {
        let figure = |label: &str, used: String, limit: String| {
            format!("{} {used} {}", paint(DIM, label), paint(DIM, format!("of {limit}")))
        };
        let figures = [
            figure("time", show_time(usage.cpu), show_time(limits.cpu)),
            figure("memory", usage.memory.to_string(), limits.memory.to_string()),
        ];
        let gutter = self.gutter(0, &[]);
        let reason = verdict.map(|verdict| self.reason(&style::lead(verdict), message, gutter));
        let failure = reason.map(|reason| reason + &self.hint(hint, gutter));
        let figures = figures.into_iter().filter(|_| self.detail != Detail::Quiet);
        failure.unwrap_or_default() + &hang("", fill(figures, &style::separator(), self.width))
    }

    pub fn not_built(&self, verdict: Verdict, message: &str, hint: Option<&str>) -> String {
        let (lead, gutter) = (style::lead(verdict), self.gutter(0, &[]));
        let text = match verdict {
            Verdict::Ce => {
                line(&format!("{lead}did not compile"))
                    + &self.tool_text("build", &lines_of(message), gutter)
            }
            _ => self.reason(&lead, message, gutter),
        };
        text + &self.hint(hint, gutter)
    }
}

fn quoted(label: &str, text: &str, is_clipped: bool, most: usize, gutter: Gutter) -> String {
    let lines: Vec<_> = text.lines().collect();
    if lines.is_empty() {
        return gutter.row(label, &paint(DIM, "(empty)"));
    }
    let shown = quote::kept(lines.len(), most);
    match is_clipped {
        true => {
            gutter.passage(label, &lines[..shown], 0..shown)
                + &gutter.row("", &paint(DIM, ELLIPSIS))
        }
        false => gutter.passage(label, &lines, 0..shown),
    }
}
