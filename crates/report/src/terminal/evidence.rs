//! What is shown beneath a failure: the reason, the input, the diff, stderr and the hint.

use judge_model::{
    CompilerWarning, DialogueLine, DiffLine, Excerpt, Speaker, SubmissionResult, TestResult,
    Verdict,
};

use super::diff;
use super::layout::{ELLIPSIS, clip, paragraph, right, width};
use super::quote::{self, Gutter, lines_of};
use super::renderer::{Detail, Renderer};
use super::style::{self, DIM, HINT, paint};
use super::visible::escape;

const EXCERPT_LINES: usize = 6;
const STDERR_LINES: usize = 8;
const DIALOGUE_LINES: usize = 10;
const MESSAGE_LINES: usize = 10;
const WARNINGS: usize = 3;
const SIDES: [&str; 2] = ["expected", "output"];

impl Renderer {
    /// The result of comparing two files.
    pub fn difference(
        &self,
        verdict: Verdict,
        message: &str,
        hint: Option<&str>,
        diff: &[DiffLine],
    ) -> String {
        let lead = style::lead(verdict);
        let gutter = self.gutter(0, diff);
        let message = match message {
            "" if verdict == Verdict::Ac => "the files match",
            "" => "the files differ",
            _ => message,
        };
        let mut text = self.reason(&lead, message, gutter);
        if self.detail != Detail::Quiet {
            text += &diff::draw(diff, ["expected", "actual"], gutter);
            text += &self.hint(hint, gutter);
        }
        text
    }

    /// The reason comes after `lead`, and the rest lines up with it. The caller leaves out of `stderr` and
    /// `hint` what would only repeat an earlier failure's.
    pub(super) fn evidence(
        &self,
        lead: &str,
        reason: &str,
        test: &TestResult,
        stderr: &str,
        hint: Option<&str>,
    ) -> String {
        let evidence = test.evidence.as_deref();
        let gutter = self.gutter(width(lead), evidence.map_or(&[], |evidence| &evidence.diff));
        let mut text = self.reason(lead, reason, gutter);
        if let Some(evidence) = evidence {
            let references = ["answer", "reference"];
            let sides = if test.verdict == Verdict::Je { references } else { SIDES };
            text.extend(evidence.arguments.iter().map(|it| self.excerpt("args", it, gutter)));
            if !evidence.files.is_empty() {
                let names = Excerpt { text: evidence.files.join("\n"), clipped: false };
                text += &self.excerpt("files", &names, gutter);
            }
            text.extend(evidence.input.iter().map(|input| self.excerpt("input", input, gutter)));
            text += &diff::draw(&evidence.diff, sides, gutter);
            text.extend(evidence.output.iter().map(|start| self.excerpt("output", start, gutter)));
            text += &self.dialogue(&evidence.dialogue, gutter);
        }
        let printed = lines_of(test.stdout.as_deref().unwrap_or_default());
        text += &gutter.passage(
            "stdout",
            &printed,
            printed.len().saturating_sub(self.most(STDERR_LINES))..printed.len(),
        );
        let lines = lines_of(stderr);
        let shown = quote::end_of_stderr(&lines, self.most(STDERR_LINES));
        text + &gutter.passage("stderr", &lines, shown) + &self.hint(hint, gutter)
    }

    /// The compiler's text, or the cause of a JE that no test explains.
    pub(super) fn submission_message(&self, result: &SubmissionResult, indent: usize) -> String {
        let lead = " ".repeat(indent);
        let gutter = self.gutter(indent, &[]);
        if result.verdict == Verdict::Je
            && !result.message.is_empty()
            && let Some(pointer) = self.explained_before(result.message.clone(), &result.submission)
        {
            return paragraph(&lead, &pointer, self.width);
        }
        let text = match result.verdict {
            Verdict::Ce => self.tool_text("build", &lines_of(&result.message), gutter),
            _ => self.reason(&lead, &result.message, gutter),
        };
        text + &self.hint(result.hint.as_deref(), gutter)
            + &self.compiler_warnings(&result.compiler_warnings, indent)
    }

    /// Each with its line of code.
    pub fn compiler_warnings(&self, warnings: &[CompilerWarning], indent: usize) -> String {
        let gutter = self.gutter(indent, &[]);
        let shown = quote::kept(warnings.len(), self.most(WARNINGS));
        let each = warnings[..shown].iter().enumerate().map(|(at, it)| {
            let said = format!("{}:{}: warning: {}", it.file, it.line, it.message);
            let code = clip(&escape(&format!("    {}", it.code.replace('\t', " "))), gutter.room());
            gutter.passage(if at == 0 { "build" } else { "" }, &[&said], 0..1)
                + &gutter.row("", &code)
        });
        let rest = quote::left_out(warnings.len() - shown, "more warning");
        each.chain(rest.map(|it| gutter.row("", &it))).collect()
    }

    pub(super) fn tool_text(&self, label: &str, lines: &[&str], gutter: Gutter) -> String {
        gutter.passage(label, lines, quote::around_first_error(lines, self.most(MESSAGE_LINES)))
    }

    pub(super) fn gutter(&self, indent: usize, diff: &[DiffLine]) -> Gutter {
        let numbers = diff::numbers(diff).iter().map(String::len).max().unwrap_or(0);
        let labels = (indent + "stderr".len()).max(numbers + 2);
        Gutter { labels, screen: self.width, whole_words: self.verbose() }
    }

    fn most(&self, lines: usize) -> usize {
        if self.verbose() { usize::MAX } else { lines }
    }

    /// The first line of a message as prose, and any others quoted.
    pub(super) fn reason(&self, lead: &str, message: &str, gutter: Gutter) -> String {
        let lines = lines_of(message);
        let Some((first, others)) = lines.split_first() else { return String::new() };
        paragraph(lead, &escape(first), self.width) + &self.tool_text("", others, gutter)
    }

    pub(super) fn hint(&self, hint: Option<&str>, gutter: Gutter) -> String {
        let lead = format!("{} ", right(&paint(HINT, "hint:"), gutter.labels + 2));
        let lines = hint.into_iter().flat_map(str::lines).filter(|line| !line.is_empty());
        lines.map(|line| paragraph(&lead, &escape(line), self.width)).collect()
    }

    fn excerpt(&self, label: &str, excerpt: &Excerpt, gutter: Gutter) -> String {
        if excerpt.text.is_empty() {
            return gutter.row(label, &paint(DIM, "(empty)"));
        }
        let lines: Vec<&str> = excerpt.text.split_terminator('\n').collect();
        let kept = quote::kept(lines.len(), self.most(EXCERPT_LINES));
        let ends_mid_line = excerpt.clipped && !excerpt.text.ends_with('\n');
        let rows = lines[..kept].iter().enumerate().map(|(index, line)| {
            diff::data_line(line, ends_mid_line && index + 1 == lines.len(), gutter.room())
        });
        let rest = match excerpt.clipped {
            true if ends_mid_line && kept == lines.len() => None,
            true => Some(paint(DIM, ELLIPSIS)),
            false => quote::left_out(lines.len() - kept, "more line"),
        };
        gutter.block(label, rows.chain(rest))
    }

    fn dialogue(&self, dialogue: &[DialogueLine], gutter: Gutter) -> String {
        if dialogue.is_empty() {
            return String::new();
        }
        let shown = quote::end(dialogue.len(), self.most(DIALOGUE_LINES));
        let (program, interactor) = (paint(HINT, '>'), paint(DIM, '<'));
        let legend = format!("{program} program  {interactor} interactor");
        let rows = dialogue[shown.clone()].iter().map(|line| {
            let arrow = if line.from == Speaker::Program { &program } else { &interactor };
            format!("{arrow} {}", diff::data_line(&line.text, false, gutter.room() - 2))
        });
        let earlier = (shown.start > 0).then(|| paint(DIM, ELLIPSIS));
        gutter.block("dialogue", [legend].into_iter().chain(earlier).chain(rows))
    }
}
