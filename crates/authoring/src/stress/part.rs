//! Finds the case or query of an input that the first wrong line of output answers.
//!
//! The input's shape is a guess. It counts only if the reference, given the first cases alone, prints
//! the start of its answer each time.

use judge_engine::{Context, run_references};
use judge_model::{Check, Verdict, decode};
use serde::Serialize;

use super::shrink::cases::{Split, WIDEST_HEADER, splits};
use super::shrink::layout::Layout;
use super::subject::Failure;

const LARGEST_INPUT: u64 = 4 << 20;
const MOST_GUESSES: usize = 6;
const MOST_TEXT: usize = 2000;

/// Numbers count from 1.
#[derive(Debug, Serialize)]
pub struct Part {
    pub case: usize,
    pub cases: usize,
    pub first_line: usize,
    pub last_line: usize,
    /// The first line of the answer that the output lacks.
    pub answer_line: usize,
    pub text: String,
    pub clipped: bool,
}

pub fn wrong_part(context: &Context, Failure { case, result }: &Failure) -> Option<Part> {
    let problem = context.problem();
    let is_in_order =
        matches!(problem.check_for(&case.setup), Some(Check::Compare(it)) if !it.unordered);
    let is_plain = problem.task.interactor().is_none() && problem.task.harness().is_none();
    let is_wrong = matches!(result.verdict, Verdict::Wa | Verdict::Pe);
    let is_small = case.input.stored_len().max(case.answer.stored_len()) <= LARGEST_INPUT;
    (is_in_order && is_plain && is_wrong && is_small).then_some(())?;
    let differing = result.evidence.as_ref()?.diff.iter().filter(|it| it.actual_line.is_none());
    let answer_line = differing.filter_map(|it| it.expected_line).next()? as usize;
    let (input, answer) = (case.input.to_vec().ok()?, case.answer.to_vec().ok()?);
    let (layout, answer) = (Layout::of(&input), lines(&answer));
    let input_lines: Vec<_> = input.split_inclusive(|byte| *byte == b'\n').collect();
    let _slot = context.take_slot().ok()?;
    let locate = |split: Split| {
        // How many lines of the answer the first cases give.
        let reach = |cases: usize| {
            let shorter = first_cases(&layout, &input_lines, &split, cases);
            let printed =
                run_references(context, &shorter.into(), &case.setup).ok()?.to_vec().ok()?;
            let printed = lines(&printed);
            (printed.len() < answer.len() && answer.starts_with(&printed)).then_some(printed.len())
        };
        let cases = split.bounds.len() - 1;
        let (mut before, mut within) = (0, cases);
        while within - before > 1 {
            let middle = before.midpoint(within);
            *(if reach(middle)? < answer_line { &mut before } else { &mut within }) = middle;
        }
        let (start, end) = (split.bounds[before], split.bounds[within]);
        let text = input_lines[start..end].concat();
        Some(Part {
            case: within,
            cases,
            first_line: start + 1,
            last_line: end,
            answer_line,
            clipped: text.len() > MOST_TEXT,
            text: decode(&text[..text.len().min(MOST_TEXT)]),
        })
    };
    guesses(&layout)
        .into_iter()
        .filter(|it| it.bounds.len() > 2)
        .take(MOST_GUESSES)
        .find_map(locate)
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    let text = text.trim_ascii_end();
    text.split(|byte| *byte == b'\n')
        .filter(|_| !text.is_empty())
        .map(<[u8]>::trim_ascii_end)
        .collect()
}

/// Counted cases; counted queries of a line each, at the end; then cases and lines that nothing counts.
fn guesses(layout: &Layout) -> Vec<Split> {
    let total = layout.line_count();
    let (mut guesses, uncounted): (Vec<_>, Vec<_>) =
        splits(layout).into_iter().partition(|it| it.count.is_some());
    let headers = (0..total).filter(|line| layout.width(*line) <= WIDEST_HEADER);
    for (line, token) in
        headers.flat_map(|line| layout.tokens_of(line).rev().map(move |it| (line, it)))
    {
        let Some(start) = layout.count(token).and_then(|count| total.checked_sub(count)) else {
            continue;
        };
        if guesses.len() < MOST_GUESSES && (start == line + 1 || (line == 0 && start > 0)) {
            guesses.push(Split { bounds: (start..=total).collect(), count: Some(token) });
        }
    }
    guesses.extend(uncounted);
    if (1..total).all(|line| layout.alike(0, line)) {
        guesses.push(Split { bounds: (0..=total).collect(), count: None });
    }
    guesses
}

/// With the count mended, and any terminator kept.
fn first_cases(layout: &Layout, lines: &[&[u8]], split: &Split, cases: usize) -> Vec<u8> {
    let (end, after_all) = (split.bounds[cases], split.bounds[split.bounds.len() - 1]);
    let mut text = [&lines[..end], &lines[after_all..]].concat().concat();
    if let Some(count) = split.count {
        text.splice(layout.span(count), cases.to_string().into_bytes());
    }
    text
}
