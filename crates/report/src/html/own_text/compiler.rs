//! A compiler's messages on the contestant's own lines, in the words that are known to be harmless.

use std::collections::HashSet;
use std::sync::LazyLock;

use judge_model::CompilerWarning;

use super::own_files::{OwnFiles, is_in_toolchain};
use super::{is_of_word, words};
use crate::html::passage::Passage;

/// What compilers say, and what languages and their libraries call things. In lower case.
static VOCABULARY: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("compiler_words.txt").split_whitespace().collect());

const GAP: &str = "…";
const MOST_MESSAGES: usize = 20;
const MOST_TOKENS: usize = 200;
/// More signs in a row than an operator in quotes has may be data.
const MOST_SIGNS: usize = 5;

pub fn compiler_passage(text: &str, own: &OwnFiles) -> Option<Passage> {
    let lines: Vec<_> = text.lines().collect();
    let mut messages: Vec<_> =
        (0..lines.len()).filter_map(|at| message(&lines, at, text, own)).collect();
    messages.dedup();
    if messages.len() > MOST_MESSAGES {
        messages.retain(|it| !it.lines().next().is_some_and(|said| said.contains(": warning: ")));
    }
    messages.truncate(MOST_MESSAGES);
    Passage::code("Compiler", &messages.join("\n"))
}

/// What may be shown of its message.
pub fn warning_words(warning: &CompilerWarning, own: &OwnFiles) -> String {
    known(warning.message.split(" [-").next().unwrap_or_default(), &warning.code, own)
}

/// The one whose place is named on this line, with the contestant's line beneath it.
fn message(lines: &[&str], at: usize, text: &str, own: &OwnFiles) -> Option<String> {
    let Some(place) = own.in_message(lines[at], text) else {
        // A template of the library fails there, and a note then leads to the line that used it.
        let (file, error) = lines[at].split_once(": error: ")?;
        return is_in_toolchain(file).then(|| format!("library: error: {}", known(error, "", own)));
    };
    let further = lines[at + 1..].iter().take_while(|line| !line.trim_start().starts_with("--> "));
    let said = match (place.before.trim(), place.after) {
        // rustc says it above, and goes on beside the carets.
        ("-->", _) => {
            let label = further
                .take(4)
                .find_map(|line| line.split_once("| ")?.1.trim_start().strip_prefix('^'));
            let label =
                label.map(|it| it.trim_start_matches(['^', '-', ' '])).filter(|it| !it.is_empty());
            let parts = [Some(lines[at.checked_sub(1)?]), label];
            parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
        }
        // Python and Node say it beneath the code.
        ("" | "File \"", "") => {
            let is_error = |line: &&&str| {
                line.split_once(": ").is_some_and(|(kind, _)| {
                    kind.ends_with("Error") && kind.chars().all(is_of_word)
                })
            };
            (*further.take(5).find(is_error)?).to_owned()
        }
        ("", said) => said.to_owned(),
        _ => return None,
    };
    let said = said.split(" [-").next().unwrap_or_default();
    Some(format!("{}: {}\n    {}", place.name, known(said, place.code, own), place.code))
}

/// With a gap for all that may have come from the jury's files, as a template's arguments do.
fn known(said: &str, code: &str, own: &OwnFiles) -> String {
    let class = |character: char| (is_of_word(character), character == ' ');
    let (mut rest, mut shown) = (said, String::new());
    for _ in 0..MOST_TOKENS {
        let Some(first) = rest.chars().next() else { return shown };
        let token;
        (token, rest) =
            rest.split_at(rest.find(|c| class(c) != class(first)).unwrap_or(rest.len()));
        let is_known = if first.is_numeric() {
            let counts =
                token.len() == 1 && [" arg", " param", " w"].iter().any(|it| rest.starts_with(it));
            counts
                || (token == "8" && shown.ends_with("UTF-"))
                || words(code).any(|word| word == token)
        } else if is_of_word(first) {
            own.has_word(token)
                || VOCABULARY.contains(&*token.to_lowercase())
                || is_error_code(token)
        } else {
            token.chars().count() <= MOST_SIGNS
                && token.chars().all(|c| c.is_ascii() || "‘’".contains(c))
        };
        match is_known {
            true => shown += token,
            false if shown.trim_end().ends_with(GAP) => shown.truncate(shown.trim_end().len()),
            false => shown += GAP,
        }
    }
    shown + GAP
}

/// rustc's, as in `E0308`.
fn is_error_code(word: &str) -> bool {
    word.len() == 5
        && word.strip_prefix("E0").is_some_and(|it| it.bytes().all(|c| c.is_ascii_digit()))
}
