//! What `judge stress` and `judge test --shrink` found, for a terminal.

use std::path::Path;

use judge_authoring::stress::{Draw, Ending, Failure, Method, Part, Reduction, Saved, Search};
use judge_files::Blob;
use judge_model::{ByteSize, Call, Excerpt, TestResult, counted, decode, show_time};

use crate::terminal::layout::{fill, hang, left, line, paragraph};
use crate::terminal::style::{self, BOLD, DIM, GOOD, HINT, paint};
use crate::terminal::{Detail, Renderer, escape};

/// An input this small is shown whole, since reading it is the point.
const WHOLE_LINES: usize = 30;
const WHOLE_BYTES: u64 = 2000;
const STDERR_LINES: usize = 8;
const LABEL_WIDTH: usize = "original  ".len();

pub fn heading(renderer: &Renderer, solution: &Path, problem: &str) -> String {
    let words = [paint(BOLD, shown(solution)), paint(DIM, format!("({})", escape(problem)))];
    hang("Stressing ", fill(words, " ", renderer.width() - "Stressing ".len()))
}

pub fn nothing_found(renderer: &Renderer, search: &Search, max_size: u64) -> String {
    let runs = counted(search.runs as usize, "run");
    let mut words = format!("in {runs} ({})", show_time(search.elapsed));
    words += &match search.reached {
        Some(size) if size < max_size => format!(", at sizes up to {size} of {max_size}"),
        Some(size) => format!(", at sizes up to {size}"),
        None => String::new(),
    };
    paragraph("", &format!("{} {words}", paint(GOOD, "No failure")), renderer.width())
}

/// The draw that ended the search, as a command that makes its input again.
pub fn found(renderer: &Renderer, result: &TestResult, run: u64, draw: &Draw) -> String {
    let Call { program, arguments } = &draw.call;
    let program = program.to_string();
    let words = [&*program].into_iter().chain(arguments.iter().map(String::as_str));
    let command = shlex::try_join(words).unwrap_or_default();
    let text =
        format!("{} on run {run}, from `{}`", style::verdict(result.verdict), escape(&command));
    paragraph("  ", &text, renderer.width())
}

pub fn shrinking_test(renderer: &Renderer, solution: &Path, test: &str) -> String {
    let text = format!("{} for {}", paint(BOLD, escape(test)), shown(solution));
    format!("\n{}", paragraph("Shrinking ", &text, renderer.width()))
}

pub fn reduction(
    renderer: &Renderer,
    detail: Detail,
    original: &Failure,
    reduction: &Reduction,
    part: Option<&Part>,
) -> String {
    let Reduction { failure, method, ending, .. } = reduction;
    if detail == Detail::Quiet {
        return String::new();
    }
    let (before, after) = (original.case.input.stored_len(), failure.case.input.stored_len());
    let outcome = match after < before {
        true => format!("shrunk from {} to {}", ByteSize(before), ByteSize(after)),
        false => format!("found nothing shorter than these {}", ByteSize(before)),
    };
    let cut_short = match ending {
        Ending::Finished => "",
        Ending::OutOfTime => ", when --shrink-time ran out",
        Ending::Interrupted => ", when it was interrupted",
    };
    let mut text = String::new();
    if method.is_some() {
        let words = format!("{outcome} in {}{cut_short}", show_time(reduction.elapsed));
        text += &paragraph("  ", &words, renderer.width());
    }
    text += "\n";
    text += &explained(renderer, detail, &failure.result, Some(&failure.case.input));
    text.extend(part.map(|part| wrong_part(renderer, part)));
    if *method == Some(Method::Generating) {
        let hint = "only generated inputs were tried; a validator lets the input itself be cut";
        text += &format!("\n{}", paragraph(&label(&paint(HINT, "hint:")), hint, renderer.width()));
        return text;
    }
    text + "\n"
}

fn wrong_part(renderer: &Renderer, part: &Part) -> String {
    let Part { case, cases, first_line, last_line, answer_line, .. } = part;
    let lines = match first_line == last_line {
        true => format!("line {first_line}"),
        false => format!("lines {first_line} to {last_line}"),
    };
    let words = format!(
        "line {answer_line} of the answer is for case {case} of {cases}, in {lines} of the input"
    );
    renderer.quoted_part(&words, &Excerpt { text: part.text.clone(), clipped: part.clipped })
}

pub fn explained(
    renderer: &Renderer,
    detail: Detail,
    result: &TestResult,
    input: Option<&Blob>,
) -> String {
    let text = input.and_then(|input| input.head(WHOLE_BYTES + 1).ok());
    let text = text.filter(|text| text.len() as u64 <= WHOLE_BYTES).map(|text| decode(&text));
    let whole = text.filter(|text| text.lines().count() <= WHOLE_LINES);
    let mut result = result.clone();
    let (Some(text), Some(evidence)) = (whole, &mut result.evidence) else {
        return renderer.failure(&result);
    };
    evidence.input = Some(Excerpt { text, clipped: false });
    // Only a verbose renderer shows every line of an input, and it would do the same with much else.
    let is_brief = result.stderr.lines().count() <= STDERR_LINES && evidence.dialogue.is_empty();
    match detail {
        Detail::Normal if is_brief => {
            Renderer::new(Detail::Verbose, renderer.width()).failure(&result)
        }
        _ => renderer.failure(&result),
    }
}

pub fn file(what: &str, path: &Path) -> String {
    line(&format!("{}{}", label(&paint(DIM, what)), shown(path)))
}

pub fn saved(saved: &Saved) -> String {
    let groups: Vec<String> = saved.groups.iter().map(|group| escape(group)).collect();
    let note = match (saved.is_new, groups.len()) {
        (false, _) => " (it was a test already)".to_owned(),
        (_, 0) => String::new(),
        (_, 1) => format!(" (group {})", groups[0]),
        _ => format!(" (groups {})", groups.join(", ")),
    };
    line(&format!("{}{}{}", label(&paint(DIM, "saved")), shown(&saved.input), paint(DIM, note)))
}

fn label(word: &str) -> String {
    left(word, LABEL_WIDTH)
}

fn shown(path: &Path) -> String {
    escape(&path.to_string_lossy())
}
