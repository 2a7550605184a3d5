//! Splits source text into words, string literals and single symbols, without comments.
//!
//! It only has to find declarations and imports; the compiler has the last word on the rest.

use crate::catalog::Family;

pub fn tokens(mut text: &str, family: Family) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return tokens };
        if let Some(length) = comment(text, family) {
            text = &text[length..];
            continue;
        }
        let length = literal(text, family).unwrap_or_else(|| {
            text.find(|c| !is_word_part(c)).unwrap_or(text.len()).max(first.len_utf8())
        });
        tokens.push(&text[..length]);
        text = &text[length..];
    }
}

pub fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| !c.is_numeric()) && token.chars().all(is_word_part)
}

/// The text of a string literal.
pub fn unquoted(token: &str) -> Option<&str> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    token.strip_prefix(QUOTES)?.strip_suffix(QUOTES)
}

/// The parts of the `a.b.c` that `tokens` starts with, and the tokens after it.
pub fn dotted<'a, 'b>(mut tokens: &'b [&'a str]) -> (Vec<&'a str>, &'b [&'a str]) {
    let mut parts = Vec::new();
    while let [name, rest @ ..] = tokens
        && is_name(name)
    {
        parts.push(*name);
        match rest {
            [".", more @ ..] => tokens = more,
            _ => return (parts, rest),
        }
    }
    (parts, tokens)
}

/// `tokens`, then `tokens` without its first, and so on: for matching slice patterns anywhere.
pub fn tails<'a, 'b>(tokens: &'b [&'a str]) -> impl Iterator<Item = &'b [&'a str]> {
    (0..tokens.len()).map(|start| &tokens[start..])
}

fn comment(text: &str, family: Family) -> Option<usize> {
    let kinds: &[_] = match family {
        Family::Python | Family::Ruby | Family::Bash => &[("#", "\n")],
        Family::Php => &[("#", "\n"), ("//", "\n"), ("/*", "*/")],
        Family::Haskell => &[("--", "\n"), ("{-", "-}")],
        Family::Sql => &[("--", "\n"), ("/*", "*/")],
        Family::Pascal => &[("//", "\n"), ("{", "}"), ("(*", "*)")],
        _ => &[("//", "\n"), ("/*", "*/")],
    };
    let (open, close) = kinds.iter().find(|(open, _)| text.starts_with(open))?;
    Some(text[open.len()..].find(close).map_or(text.len(), |at| open.len() + at + close.len()))
}

fn literal(text: &str, family: Family) -> Option<usize> {
    use Family::*;
    if let (Cpp, Some((mark, rest))) =
        (family, text.strip_prefix("R\"").and_then(|it| it.split_once('(')))
    {
        let end = format!("){mark}\"");
        return Some(
            rest.find(&end).map_or(text.len(), |at| text.len() - rest.len() + at + end.len()),
        );
    }
    // Each kind's quote, whether it may span lines, and whether it has escapes.
    let kinds: &[_] = match family {
        C | Cpp | CSharp | Haskell => &[("\"", false, true)],
        Rust => &[("\"", true, true)],
        Python => {
            &[("\"\"\"", true, true), ("'''", true, true), ("\"", false, true), ("'", false, true)]
        }
        Java => &[("\"\"\"", true, true), ("\"", false, true)],
        Kotlin => &[("\"\"\"", true, false), ("\"", false, true)],
        Go => &[("`", true, false), ("\"", false, true)],
        Ruby | Php | Bash => &[("\"", true, true), ("'", true, true)],
        JavaScript | TypeScript => &[("`", true, true), ("\"", false, true), ("'", false, true)],
        Pascal | Sql => &[("'", false, false)],
    };
    let Some(&(quote, spans_lines, has_escapes)) =
        kinds.iter().find(|kind| text.starts_with(kind.0))
    else {
        return character(text);
    };
    let mut rest = text.char_indices().skip(quote.len());
    while let Some((at, character)) = rest.next() {
        match character {
            '\\' if has_escapes => drop(rest.next()),
            '\n' if !spans_lines => return Some(at),
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    Some(text.len())
}

/// A character literal, as opposed to a Rust lifetime or a C++ digit separator.
fn character(text: &str) -> Option<usize> {
    let mut inside = text.strip_prefix('\'')?.char_indices();
    let reach = if inside.next()?.1 == '\\' { inside.next().map(|_| 10)? } else { 1 };
    inside.take(reach).find(|(_, c)| *c == '\'').map(|(at, _)| at + 2)
}

#[test]
fn comments_go_and_literals_stay_whole() {
    for (family, text, expected) in [
        (Family::Java, "a/* b */'{' \"}\\\"\" // c\n'\\''d", "a|'{'|\"}\\\"\"|'\\''|d"),
        (Family::Rust, "<'a>'é'Σ", "<|'|a|>|'é'|Σ"),
        (Family::Python, "'''a\n'b'''# c\nd \"e", "'''a\n'b'''|d|\"e"),
        (Family::Pascal, "{a}b(*c*)'\\'d", "b|'\\'|d"),
    ] {
        assert_eq!(tokens(text, family).join("|"), expected);
    }
}
