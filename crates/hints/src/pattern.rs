//! The table's patterns, for lines of text and for tokens. The head of `hints.toml` explains them.

use crate::Token;
use crate::evidence::Values;

/// Of the lines that match. A program may print any number.
const MOST_MATCHES: usize = 8;
const LONGEST_VALUE: usize = 60;
/// The values that a pattern can take from a text.
pub const SLOTS: [&str; 5] = ["name", "other", "number", "next_number", "file"];

pub fn value<'a>(values: &'a Values, slot: &str) -> Option<&'a str> {
    values.iter().find(|(name, _)| *name == slot).map(|(_, value)| value.as_str())
}

/// `known`, with what each of the first matches adds.
pub fn in_text(pattern: &str, text: &str, known: &Values) -> Vec<Values> {
    let literals = pattern.split(['*', '\n']).filter_map(|part| part.split('{').next());
    if !literals.into_iter().all(|literal| text.contains(literal)) {
        return Vec::new();
    }
    let (mut lines, mut found) = (text.lines(), Vec::new());
    while found.len() < MOST_MATCHES {
        let next = |known: Values, part| lines.find_map(|line| in_line(part, line, &known));
        let Some(values) = pattern.lines().try_fold(known.clone(), next) else { break };
        found.push(values);
    }
    found
}

fn in_line(pattern: &str, line: &str, known: &Values) -> Option<Values> {
    let mut parts = pattern.split('*');
    let start = at_start(parts.next()?, line, known)?;
    let further = |(rest, known): (_, Values), part: &str| {
        let mut starts = str::match_indices(rest, part.split('{').next()?);
        starts.find_map(|(at, _)| at_start(part, &rest[at..], &known))
    };
    parts.try_fold(start, further).map(|(_, values)| values)
}

/// The text after `part`, which has no `*`.
fn at_start<'a>(part: &str, text: &'a str, known: &Values) -> Option<(&'a str, Values)> {
    let Some((literal, rest)) = part.split_once('{') else {
        return Some((text.strip_prefix(part)?, known.clone()));
    };
    let (text, (slot, rest)) = (text.strip_prefix(literal)?, rest.split_once('}')?);
    let belongs = |c: char| match slot {
        "number" | "next_number" => c.is_ascii_digit() || matches!(c, '-' | '.'),
        "file" => !c.is_control() && !matches!(c, ' ' | '"' | '\''),
        _ => c.is_alphanumeric() || c == '_',
    };
    let length = match slot {
        "star" => return at_start(rest, text.strip_prefix('*')?, known),
        "space" => return at_start(rest, text.strip_prefix(' ')?, known),
        _ => text.find(|c| !belongs(c)).unwrap_or(text.len()),
    };
    at_start(rest, &text[length..], &bind(slot, &text[..length], known)?)
}

fn bind(slot: &str, text: &str, known: &Values) -> Option<Values> {
    if let Some(bound) = value(known, slot) {
        return (bound == text).then(|| known.clone());
    }
    let slot = SLOTS.into_iter().find(|it| *it == slot)?;
    let is_fit = match slot {
        "name" | "other" => text.starts_with(|c: char| c.is_alphabetic() || c == '_'),
        "number" | "next_number" => text.ends_with(|c: char| c.is_ascii_digit()),
        _ => !text.is_empty(),
    };
    (is_fit && text.len() <= LONGEST_VALUE).then(|| [known, &[(slot, text.into())][..]].concat())
}

/// The first token of the last part of the first match, and `known` with what the match adds.
pub fn in_code<'a>(
    pattern: &str,
    code: &'a [Token],
    known: &Values,
    must_be_sure: bool,
) -> Option<(&'a Token, Values)> {
    let (mut rest, mut found) = (code, None::<(&Token, Values)>);
    for part in pattern.split(" ... ") {
        let known = found.as_ref().map_or(known, |(_, values)| values);
        let words: Vec<Vec<_>> = part.split(' ').map(|word| word.split('|').collect()).collect();
        let (at, values) = rest.windows(words.len()).enumerate().find_map(|(at, tokens)| {
            let mut values = None;
            for (choices, token) in words.iter().zip(tokens) {
                let known = values.as_ref().unwrap_or(known);
                let mut all = choices.iter().filter(|_| token.is_sure || !must_be_sure);
                values = all.find_map(|word| is_token(word, &token.text, known))?.or(values);
            }
            Some((at, values.unwrap_or_else(|| known.clone())))
        })?;
        found = Some((&rest[at], values));
        rest = &rest[at + words.len()..];
    }
    found
}

/// `Some` if it is, and within that the values, if they have grown.
fn is_token(word: &str, token: &str, known: &Values) -> Option<Option<Values>> {
    match word.as_bytes() {
        [b'!', _, ..] => (&word[1..] != token).then_some(None),
        [b'"', ..] => in_line(&word[1..], token.strip_prefix(['"', '\''])?, known).map(Some),
        [b'{', .., b'}'] => bind(&word[1..word.len() - 1], token, known).map(Some),
        _ => (word == token).then_some(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(values: &Values) -> String {
        Vec::from_iter(values.iter().map(|(_, value)| value.as_str())).join(" ")
    }

    #[test]
    fn lines_match_from_their_start_and_in_order() {
        for (pattern, text, expected) in [
            ("Error", "No Error", None),
            ("*to `{name}'", "to `vtable for A'\nx: to `add'", Some("add")),
            ("*: '{number} {next_number}", "a: '1 '\nb: '-1 2.5'", Some("-1 2.5")),
            ("*'{name}' is\n*std::{name}", "'a' is\nstd::ab", None),
            ("*'{name}' is\n*std::{name}", "'é' is\n\nf std::é(", Some("é")),
            ("a\nb", "b\na", None),
            ("*int{star}'", "'int*'", Some("")),
            ("*int{star}'", "'int &'", None),
        ] {
            let found = in_text(pattern, text, &Values::new());
            assert_eq!(found.first().map(shown).as_deref(), expected, "{pattern} in {text}");
        }
        assert_eq!(in_text("a", &"a\n".repeat(1000), &Values::new()).len(), MOST_MATCHES);
    }

    #[test]
    fn tokens_match_whole() {
        for (pattern, code, expected) in [
            ("void main (", "void mainly (", None),
            ("!def main", "def main", None),
            ("!def main", "def main ; main", Some("")),
            ("open|fopen ( \"{file}", "open ( x ; fopen ( 'in.txt'", Some("in.txt")),
            ("\"*%I64", "%I64d", None),
            ("new {name} ... new {name}", "new A new B", None),
            ("new {name} ... new {name}", "new A ; new A", Some("A")),
            ("{ }", "{ }", Some("")),
        ] {
            let token =
                |text: &str| Token { text: text.into(), file: "".into(), line: 1, is_sure: true };
            let code = Vec::from_iter(code.split(' ').map(token));
            let found = in_code(pattern, &code, &Values::new(), true);
            assert_eq!(found.map(|(_, it)| shown(&it)).as_deref(), expected, "{pattern}");
        }
    }
}
