//! The palette. It keeps to the basic colours, which follow the user's theme.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use judge_model::{TestResult, Verdict};

pub(super) const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const HINT: Style = AnsiColor::Cyan.on_default().bold();
pub(super) const EXPECTED: Style = AnsiColor::Green.on_default();
pub(super) const ACTUAL: Style = AnsiColor::Red.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    match text.to_string() {
        text if text.is_empty() => text,
        text => format!("{style}{text}{style:#}"),
    }
}

pub(crate) fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa | Verdict::Pe | Verdict::Re | Verdict::Ce => BAD,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => WARNING,
        Verdict::Pc => HINT,
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        Verdict::Skip => DIM,
    }
}

/// The verdict's code in its colour.
pub(crate) fn verdict(verdict: Verdict) -> String {
    paint(of_verdict(verdict), verdict)
}

/// A test's verdict, or a sign that it has none.
pub(super) fn mark(test: &TestResult) -> String {
    if test.unanswered { paint(HINT, "?") } else { verdict(test.verdict) }
}

/// A verdict at the start of a line, with the gap after it.
pub(super) fn lead(verdict: Verdict) -> String {
    self::verdict(verdict) + "  "
}

pub(super) fn separator() -> String {
    paint(DIM, " · ")
}
