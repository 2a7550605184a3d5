//! Why a sample failed: the lines of the contestant's that a trace passes through, and the kind of error.

use judge_model::{Evidence, TestResult};

use super::own_files::OwnFiles;
use super::{is_of_word, output};
use crate::html::passage::Passage;

const MOST_PLACES: usize = 6;
/// The classes of Python, Java, Kotlin and JavaScript, and of C++'s library.
const EXCEPTIONS: &str = "ArithmeticException ArrayIndexOutOfBoundsException AssertionError \
    AttributeError ClassCastException ConcurrentModificationException EOFError EmptyStackException \
    FileNotFoundError IllegalArgumentException IllegalStateException ImportError IndexError \
    IndexOutOfBoundsException InputMismatchException KeyError MemoryError ModuleNotFoundError \
    NameError NegativeArraySizeException NoSuchElementException NotImplementedError \
    NullPointerException NumberFormatException OutOfMemoryError OverflowError RangeError \
    RecursionError ReferenceError RuntimeError RuntimeException StackOverflowError StopIteration \
    StringIndexOutOfBoundsException TypeError UnboundLocalError UnsupportedOperationException \
    ValueError ZeroDivisionError bad_alloc invalid_argument length_error logic_error out_of_range \
    runtime_error";
/// What runtimes say without a value in it.
const CAUSES: [&str; 27] = [
    "Assertion",
    "assertion",
    "/ by zero",
    "division by zero",
    "modulo by zero",
    "divide by zero",
    "divisor of zero",
    "index out of bounds",
    "index out of range",
    "slice bounds out of range",
    "with overflow",
    "overflowed its stack",
    "stack overflow",
    "maximum recursion depth exceeded",
    "Maximum call stack size exceeded",
    "nil pointer dereference",
    "called `Option::unwrap()` on a `None` value",
    "called `Result::unwrap()` on an `Err` value",
    "not yet implemented",
    "unsupported operand type",
    "required positional argument",
    "'NoneType' object",
    "double free",
    "stack smashing detected",
    "SIGSEGV, invalid memory access",
    "SIGFPE, arithmetic error",
    "SIGABRT, aborted",
];

/// Even the message and `hint` are not passed on: they may quote the output, or stderr. `causes` do not.
pub fn sample_passages(test: &TestResult, own: &OwnFiles) -> Vec<Passage> {
    if !test.verdict.is_failure() {
        return Vec::new();
    }
    let (message, diff) = output::difference(test, own);
    let Evidence { input, arguments, files, .. } =
        test.evidence.as_deref().cloned().unwrap_or_default();
    let hints: Vec<_> = test
        .author_hint
        .iter()
        .cloned()
        .chain(test.causes.iter().map(|it| it.text.clone()))
        .collect();
    let shown = TestResult {
        message,
        hint: Some(hints.join("\n")),
        evidence: Some(Box::new(Evidence { input, arguments, files, diff, ..Evidence::default() })),
        ..TestResult::unmeasured(&test.name, true, test.verdict)
    };
    let lines = || test.message.lines().chain(test.stderr.lines());
    let places = lines().filter_map(|line| own.in_trace(line));
    let places = distinct(places.map(|place| format!("{}: {}", place.name, place.code)));
    let errors = distinct(lines().flat_map(|line| errors_in(line, own)).map(Into::into));
    let trace = [
        Passage::code("Errors that were reported", &errors.join("\n")),
        Passage::code("Your lines that were named", &places.join("\n")),
    ];
    Passage::of_test(&shown).into_iter().chain(trace.into_iter().flatten()).collect()
}

fn errors_in<'a>(line: &'a str, own: &OwnFiles) -> impl Iterator<Item = &'a str> {
    let is_known = |word: &&str| {
        EXCEPTIONS.split_whitespace().any(|name| name == *word)
            || (own.has_word(word) && (word.ends_with("Error") || word.ends_with("Exception")))
    };
    // A class stands before its message or at the end, and elsewhere in code that is quoted.
    let ends = line.split(": ").map(|part| part.trim_end_matches('\''));
    let class = ends.filter_map(|part| part.rsplit(|c| !is_of_word(c)).next()).find(is_known);
    let is_new = move |cause: &&str| class.is_none_or(|class| !class.starts_with(*cause));
    class.into_iter().chain(CAUSES.into_iter().filter(move |it| line.contains(it)).filter(is_new))
}

fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for text in all {
        if kept.len() < MOST_PLACES && !kept.contains(&text) {
            kept.push(text);
        }
    }
    kept
}
