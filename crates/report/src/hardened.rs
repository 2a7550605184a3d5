//! What `judge harden` found, for a terminal.

use std::path::Path;

use judge_authoring::harden::{Doubt, Gap, Hardening};
use judge_authoring::stress::Failure;
use judge_model::{ByteSize, SubmissionResult, TestResult, counted, show_time};

use crate::stressed;
use crate::terminal::figures::score;
use crate::terminal::layout::{clip, line, paragraph};
use crate::terminal::style::{self, BAD, BOLD, DIM, GOOD, WARNING, paint};
use crate::terminal::{Detail, Renderer, escape};

/// Of the changed references, so many are shown without `-v`.
const LISTED: usize = 10;
/// Of the whole programs, so many are shown with their input and output.
const EXPLAINED: usize = 3;

pub fn heading(problem: &str, tests: usize) -> String {
    let size = paint(DIM, format!("({})", counted(tests, "test")));
    line(&format!("Hardening {} {size}", paint(BOLD, escape(problem))))
}

pub fn effort(renderer: &Renderer, found: &Hardening) -> String {
    let mut words = format!(
        "ran {} and {} on {} of up to {} in {}",
        counted(found.programs, "accepted program"),
        counted(found.changes, "changed reference"),
        counted(found.inputs, "new input"),
        ByteSize(found.longest_input),
        show_time(found.elapsed)
    );
    if found.changes_left > 0 {
        words += &format!(
            "; a longer --search-time would try {}",
            counted(found.changes_left, "more change")
        );
    }
    paragraph("  ", &paint(DIM, words), renderer.width())
}

/// Each with the file that has its input.
pub fn gaps(renderer: &Renderer, detail: Detail, gaps: &[(&Gap, &Path)]) -> String {
    let whole = gaps.iter().filter(|(gap, _)| gap.change.is_none()).count();
    let listed = if detail == Detail::Verbose { gaps.len() } else { whole + LISTED };
    let mut text = String::new();
    for (index, (gap, input)) in gaps.iter().enumerate().take(listed) {
        let Gap { program, change, failure, .. } = gap;
        let what =
            change.as_ref().map_or("passes every test".into(), |it| format!("with {}", it.place()));
        let lead = format!("{}  ", style::verdict(failure.result.verdict));
        let words = format!("{} {}", paint(BOLD, escape(program)), escape(&what));
        text += &format!("\n{}", paragraph(&lead, &words, renderer.width()));
        for (sign, code) in change.iter().flat_map(|it| [("-", &it.before), ("+", &it.after)]) {
            text += &line(&format!(
                "    {} {}",
                paint(DIM, sign),
                clip(&escape(code), renderer.width() - 6)
            ));
        }
        if detail == Detail::Verbose || index < whole.clamp(1, EXPLAINED) {
            text += &explained(renderer, detail, failure);
        }
        text += &format!("    {}", stressed::file("input", input));
    }
    if gaps.len() > listed {
        let rest = counted(gaps.len() - listed, "more changed reference");
        text += &format!("\n{}", line(&paint(DIM, format!("and {rest}; -v lists them"))));
    }
    text
}

pub fn doubt(renderer: &Renderer, detail: Detail, doubt: &Doubt, input: &Path) -> String {
    let mut words = format!("the reference {} {}", doubt.reference, doubt.words());
    if let Some(first) = doubt.others.first() {
        words += &format!(". Below, the output is that of {first}. No such input is saved");
    }
    if doubt.cause.is_disagreement() {
        words += "; if the reference is right, give --trust-reference";
    }
    let lead = format!("{}  ", paint(WARNING, "??"));
    format!(
        "\n{}{}    {}",
        paragraph(&lead, &escape(&words), renderer.width()),
        explained(renderer, detail, &doubt.failure),
        stressed::file("input", input)
    )
}

/// Without its first line, which would repeat the verdict.
fn explained(renderer: &Renderer, detail: Detail, failure: &Failure) -> String {
    let result = TestResult { name: "new input".into(), ..failure.result.clone() };
    stressed::explained(renderer, detail, &result, Some(&failure.case.input))
        .split_inclusive('\n')
        .skip(1)
        .collect()
}

/// Each result before and after the new tests.
pub fn regraded(renderer: &Renderer, changed: &[[SubmissionResult; 2]]) -> String {
    let grade = |it: &SubmissionResult| {
        format!("{} {}", style::verdict(it.verdict), score(it.score, it.max_score))
    };
    let heading = match changed.len() {
        0 => "No grade would change.".into(),
        count => format!("{} would change:", counted(count, "grade")),
    };
    let row = |[before, after]: &[SubmissionResult; 2]| {
        let owner = escape(before.contestant.as_deref().unwrap_or_default());
        let words = format!(
            "{} {} to {} {}",
            paint(BOLD, owner),
            grade(before),
            grade(after),
            paint(DIM, escape(&before.submission))
        );
        paragraph("  ", &words, renderer.width())
    };
    format!("\n{}{}", line(&heading), String::from_iter(changed.iter().map(row)))
}

/// `saved` is how many tests were added, if that was asked for.
pub fn closing(
    renderer: &Renderer,
    problem: &str,
    found: &Hardening,
    saved: Option<usize>,
    can_save: bool,
) -> String {
    let tests = counted(found.tests.len(), "test");
    let mut words = match (found.gaps.len(), saved) {
        (0, _) => without_gaps(found),
        (gaps, _) if found.tests.is_empty() => {
            format!("{}, for which no test is offered", paint(BAD, counted(gaps, "gap")))
        }
        (gaps, Some(saved)) if saved == found.tests.len() => format!(
            "{}, closed by {}",
            paint(BAD, counted(gaps, "gap")),
            counted(saved, "new test")
        ),
        (gaps, Some(saved)) => {
            format!("{}; {saved} of {tests} could be saved", paint(BAD, counted(gaps, "gap")))
        }
        (gaps, None) if can_save => {
            format!("{}; --save would add {tests}", paint(BAD, counted(gaps, "gap")))
        }
        (gaps, None) => format!("{}, which {tests} would close", paint(BAD, counted(gaps, "gap"))),
    };
    if !found.doubts.is_empty() {
        words += &format!(", and {}", paint(WARNING, "the reference may be wrong"));
    }
    paragraph(&format!("{}: ", paint(BOLD, escape(problem))), &words, renderer.width())
}

/// With how much that says.
fn without_gaps(found: &Hardening) -> String {
    if !found.doubts.is_empty() {
        return paint(DIM, "no gap found");
    } else if found.is_exhausted {
        return paint(WARNING, "no gap found; each valid input that was drawn is a test already");
    } else if found.inputs == 0 {
        return paint(WARNING, "nothing was tried");
    } else if found.programs == 1 && found.changes == 0 {
        return paint(WARNING, "no gap found, but no program was tried other than the reference");
    }
    let words = format!("no gap found on {}", counted(found.inputs, "new input"));
    match found.changes_left {
        0 => paint(GOOD, words),
        left => paint(WARNING, format!("{words}, with {} left untried", counted(left, "change"))),
    }
}
