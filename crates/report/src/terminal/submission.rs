//! One submission, as `judge test` and `judge grade` show it.

use judge_model::{GroupResult, Objective, SubmissionResult, TestResult, Verdict};

use super::figures::{self, Peaks, tally};
use super::layout::{fill, hang, left, line, paragraph, right, width};
use super::renderer::{Detail, Renderer};
use super::style::{self, BOLD, DIM, HINT, paint};
use super::table::{Align, Table};
use super::visible::escape;
use crate::remarks;

const VERDICT_WIDTH: usize = "TLE  ".len();
const SCORE_WIDTH: usize = "66.67/100".len();
const PASSED_WIDTH: usize = "100/100 tests".len();
const FIGURES_WIDTH: usize =
    2 + SCORE_WIDTH + 1 + PASSED_WIDTH + 1 + Peaks::TIME_WIDTH + Peaks::MEMORY_WIDTH;

impl Renderer {
    /// Sets the width of the column of names in `graded`.
    pub fn align_to<'a>(&mut self, submissions: impl Iterator<Item = &'a str>) {
        let names: Vec<String> = submissions.map(escape).collect();
        let widest = names.iter().map(|name| width(name)).max().unwrap_or(0);
        let room = self.width.saturating_sub(VERDICT_WIDTH + FIGURES_WIDTH);
        let folder = if widest > room { shared_folder(&names, widest - room) } else { "" };
        self.name_width = (widest - width(folder)).min(room);
        self.shared_folder = folder.to_owned();
    }

    /// A solution test by test.
    pub fn tested(&self, result: &SubmissionResult) -> String {
        if self.detail == Detail::Quiet {
            return self.headline(result);
        }
        let entry = result
            .entry
            .as_ref()
            .filter(|it| **it != result.submission)
            .and_then(|it| it.rsplit('/').next())
            .map(str::to_owned);
        let about = [Some(&result.problem), result.language.as_ref(), entry.as_ref()];
        let about: Vec<_> = about.into_iter().flatten().map(|word| escape(word)).collect();
        let about = paint(DIM, format!("({})", about.join(", ")));
        let heading = [paint(BOLD, escape(&result.submission)), about];
        let mut text = hang("Testing ", fill(heading, " ", self.width - "Testing ".len()));
        text += &self.listing(result, 2);
        text += &self.submission_message(result, 2);
        if !result.groups.is_empty() {
            text += &format!("\n{}", self.group_table(&result.groups));
        }
        text += &self.closing(result);
        let lead = " ".repeat(width(&style::lead(result.verdict)));
        for remark in remarks::on_result(result) {
            text += &paragraph(&lead, &paint(DIM, remark), self.width);
        }
        self.set_apart(text)
    }

    /// A submission in one line, with its groups and its first failure beneath.
    pub fn graded(&self, result: &SubmissionResult) -> String {
        let headline = self.headline(result);
        if self.detail == Detail::Quiet {
            return headline;
        }
        let mut text = self.group_line(&result.groups);
        text += &match self.verbose() {
            true => self.listing(result, VERDICT_WIDTH),
            false => self.deciding_failure(result),
        };
        text += &self.submission_message(result, VERDICT_WIDTH);
        self.set_apart(headline + &text)
    }

    fn headline(&self, result: &SubmissionResult) -> String {
        let name = &self.short_name(&result.submission);
        let reused = if result.tests.iter().any(|test| test.cached) { "=" } else { "" };
        let verdict = left(&(style::verdict(result.verdict) + &paint(DIM, reused)), VERDICT_WIDTH);
        let head = format!("{verdict}{}", left(&paint(BOLD, name), self.name_width));
        let passed = match result.tests.len() {
            0 => String::new(),
            count => format!("{}{}", passed(result), paint(DIM, format!("/{count} tests"))),
        };
        let peaks = Peaks::of(result.tests.iter());
        // A long time takes what room the count leaves.
        let excess = width(&peaks.time).saturating_sub(Peaks::TIME_WIDTH);
        let figures = format!(
            "  {} {} {}",
            right(&shown_score(result), SCORE_WIDTH),
            right(&passed, PASSED_WIDTH.saturating_sub(excess)),
            peaks.columns(result.verdict, Peaks::TIME_WIDTH),
        );
        let overflows = width(&head) + width(figures.trim_end()) > self.width;
        if overflows && width(name) > self.name_width && self.detail != Detail::Quiet {
            return line(&head) + &line(&(" ".repeat(VERDICT_WIDTH + self.name_width) + &figures));
        }
        line(&(head + &figures))
    }

    /// The test that gave the submission its verdict, and a count of what else went wrong.
    fn deciding_failure(&self, result: &SubmissionResult) -> String {
        let decides =
            |test: &TestResult| test.verdict.is_failure() && test.verdict == result.verdict;
        let Some(index) = result.tests.iter().position(decides) else { return String::new() };
        let test = &result.tests[index];
        let lead = " ".repeat(VERDICT_WIDTH);
        if let Some(pointer) = self.same_judge_error(result, test) {
            return paragraph(&lead, &pointer, self.width);
        }
        let reason = match test.message.trim_ascii() {
            "" => format!("test {}", escape(&test.name)),
            message => format!("test {}: {message}", escape(&test.name)),
        };
        let mut text = self.evidence(&lead, &reason, test, &test.stderr, test.hint.as_deref());
        let others = result.tests[..index].iter().chain(&result.tests[index + 1..]);
        let others =
            tally(others.map(|test| test.verdict).filter(|verdict| *verdict != Verdict::Ac));
        if !others.is_empty() {
            text +=
                &paragraph(&lead, &format!("{} {others}", paint(DIM, "other tests:")), self.width);
        }
        text
    }

    fn group_line(&self, groups: &[GroupResult]) -> String {
        let lead = format!("{}{} ", " ".repeat(VERDICT_WIDTH), paint(DIM, "groups"));
        let pieces = groups.iter().map(|group| {
            let verdict = (group.verdict != Verdict::Ac).then(|| style::verdict(group.verdict));
            let score = figures::score(group.score, group.max_score);
            let words = [escape(&group.name), score, verdict.unwrap_or_default(), blocker(group)];
            words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        });
        hang(&lead, fill(pieces, &style::separator(), self.width - width(&lead)))
    }

    fn group_table(&self, groups: &[GroupResult]) -> String {
        let mut table = Table::new([Align::Left, Align::Right, Align::Left]);
        for group in groups {
            let verdict = left(&style::verdict(group.verdict), VERDICT_WIDTH);
            let name = format!("{verdict}{} {}", paint(DIM, "group"), escape(&group.name));
            table.row([name, figures::score(group.score, group.max_score), blocker(group)]);
        }
        table.render(2, self.width)
    }

    fn closing(&self, result: &SubmissionResult) -> String {
        let labelled = |label, figure: String| {
            (!figure.is_empty()).then(|| format!("{} {figure}", paint(DIM, label)))
        };
        let summary = match (result.verdict, result.tests.len()) {
            (Verdict::Ce, _) => "did not compile".to_owned(),
            (_, 0) => "could not be judged".to_owned(),
            _ if judged(result) == 0 => "nothing was judged".to_owned(),
            _ => format!("{}/{} passed", passed(result), judged(result)),
        };
        let unanswered = result.tests.len() - judged(result);
        let peaks = Peaks::of(result.tests.iter());
        let pieces = [
            Some(paint(BOLD, summary)),
            (unanswered > 0).then(|| paint(HINT, format!("{unanswered} with no answer"))),
            labelled("score", shown_score(result)),
            labelled("slowest", peaks.time),
            labelled("peak", peaks.memory),
        ];
        let lead = style::lead(result.verdict);
        let lines =
            fill(pieces.into_iter().flatten(), &style::separator(), self.width - width(&lead));
        format!("\n{}", hang(&lead, lines))
    }
}

fn passed(result: &SubmissionResult) -> usize {
    result.tests.iter().filter(|test| test.verdict == Verdict::Ac).count()
}

fn judged(result: &SubmissionResult) -> usize {
    result.tests.iter().filter(|test| !test.unanswered).count()
}

fn shown_score(result: &SubmissionResult) -> String {
    let has_none = result.verdict == Verdict::Skip
        || (result.objective == Some(Objective::Min) && result.verdict != Verdict::Ac);
    figures::score(result.score.filter(|_| !has_none), result.max_score)
}

fn blocker(group: &GroupResult) -> String {
    let needs = group.blocked_by.as_ref().map(|name| format!("(needs {})", escape(name)));
    paint(DIM, needs.unwrap_or_default())
}

/// The shortest folder round all the names that saves `excess` columns, else the longest.
fn shared_folder(names: &[String], excess: usize) -> &str {
    let Some(first) = names.first() else { return "" };
    let folders = first.match_indices('/').map(|(at, _)| &first[..=at]);
    let inside =
        |name: &String, folder: &str| name.len() > folder.len() && name.starts_with(folder);
    let shared: Vec<&str> =
        folders.filter(|folder| names.iter().all(|name| inside(name, folder))).collect();
    shared.iter().find(|folder| width(folder) >= excess).or(shared.last()).unwrap_or(&"")
}
