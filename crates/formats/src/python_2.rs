//! Tells a source that only Python 2 can parse, without either interpreter. Old packages do not mark them.

use std::path::Path;

use judge_model::asks_for_python_2;

use crate::Result;
use crate::package::head;

const READ_BYTES: u64 = 1 << 20;
/// Those that may follow a name in Python 3.
const INFIX_WORDS: [&str; 11] =
    ["and", "or", "not", "in", "is", "if", "else", "for", "as", "async", "import"];

pub fn is_python_2(path: &Path) -> Result<bool> {
    let source = head(path, READ_BYTES)?;
    Ok(asks_for_python_2(&source) || has_old_syntax(&String::from_utf8_lossy(&source)))
}

fn has_old_syntax(source: &str) -> bool {
    let Some(lines) = logical_lines(source) else { return false };
    lines.iter().any(|(_, tokens)| is_old_line(tokens))
        || mixes_tabs(lines.iter().map(|(indent, _)| *indent))
}

fn is_old_line(tokens: &[&str]) -> bool {
    let starts_operand = |token: &str| {
        token.starts_with(|c: char| is_of_name(c) || "\"'{".contains(c))
            && !INFIX_WORDS.contains(&token)
    };
    let is_old_number = |token: &str| {
        let is_octal = token.bytes().all(|byte| byte.is_ascii_digit())
            && token.starts_with('0')
            && token.contains(|c| c != '0');
        token.starts_with(|c: char| c.is_ascii_digit()) && (is_octal || token.ends_with(['l', 'L']))
    };
    (0..tokens.len()).any(|at| match (at.checked_sub(1).map(|at| tokens[at]), &tokens[at..]) {
        (_, ["print" | "exec", next, ..]) => starts_operand(next),
        (_, ["`", ..] | ["<", ">", ..] | ["lambda", "(", ..]) => true,
        (_, ["except" | "raise", rest @ ..]) => has_bare_comma(rest),
        (_, ["ur" | "UR", next, ..]) => next.starts_with(['"', '\'']),
        (_, ["def", _, "(", "(", ..]) => true,
        // After these, digits are a fraction or an exponent.
        (Some("." | "+" | "-"), [_, ..]) => false,
        (_, rest) => is_old_number(rest[0]) && rest.get(1) != Some(&"."),
    })
}

/// Outside brackets, and before the end of the clause.
fn has_bare_comma(tokens: &[&str]) -> bool {
    let mut depth = 0;
    let mut outermost = tokens.iter().filter(|token| {
        depth += nesting(token);
        depth == 0
    });
    outermost.find(|token| [",", ":", ";"].contains(token)) == Some(&",")
}

fn nesting(token: &str) -> i32 {
    i32::from(["(", "[", "{"].contains(&token)) - i32::from([")", "]", "}"].contains(&token))
}

/// Python 3 refuses indentation whose meaning depends on the width of a tab.
fn mixes_tabs<'a>(indents: impl Iterator<Item = &'a str>) -> bool {
    let mut open = vec![(0, 0)];
    for indent in indents {
        let wide =
            indent.bytes().fold(0, |at, it| if it == b'\t' { at / 8 * 8 + 8 } else { at + 1 });
        open.retain(|(outer, _)| *outer <= wide);
        let (outer, narrow) = open[open.len() - 1];
        if outer.cmp(&wide) != narrow.cmp(&indent.len()) && open.len() > 1 {
            return true;
        }
        open.extend((outer < wide).then_some((wide, indent.len())));
    }
    false
}

fn is_of_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Each with its indentation. `None` where it has an f-string, which Python 2 has not.
fn logical_lines(source: &str) -> Option<Vec<(&str, Vec<&str>)>> {
    let (mut lines, mut rest) = (Vec::new(), source);
    while !rest.is_empty() {
        let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
        let (mut tokens, mut depth) = (Vec::<&str>::new(), 0);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '#' => rest.find('\n').unwrap_or(rest.len()),
                '\\' if rest.starts_with("\\\n") => 2,
                '"' | '\'' => string_length(rest),
                _ if is_of_name(first) => rest.find(|c| !is_of_name(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let token;
            (token, rest) = rest.split_at(length);
            let is_prefix = ["f", "fr", "rf"].iter().any(|it| token.eq_ignore_ascii_case(it));
            if is_prefix && rest.starts_with(['"', '\'']) {
                return None;
            }
            depth += nesting(token);
            if first == '\n' && depth <= 0 {
                break;
            }
            tokens.extend((!first.is_whitespace() && !"#\\".contains(first)).then_some(token));
        }
        lines.extend((!tokens.is_empty()).then_some((indent, tokens)));
    }
    Some(lines)
}

fn string_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let quote = &bytes[..if bytes.starts_with(&[bytes[0]; 3]) { 3 } else { 1 }];
    let mut at = quote.len();
    while at < bytes.len() && !bytes[at..].starts_with(quote) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + quote.len())
}

#[test]
fn only_what_python_3_cannot_parse_is_python_2() {
    for old in [
        "print 1",
        "if x: print 'a'",
        "print x, y",
        "exec code",
        "try: pass\nexcept ValueError, e: pass",
        "raise ValueError, 'no'",
        "x = `y`",
        "x = 1 <> 2",
        "x = 10L",
        "x = 0777",
        "f = lambda (a, b): a",
        "def f((a, b)): pass",
        "if x:\n        a\n\tb\n",
    ] {
        assert!(has_old_syntax(old), "{old}");
    }
    for new in [
        "print(1)\nprint\nx = 1",
        "# print 1\ns = \"\"\"\nprint 1 `\n\"\"\" + 'it\\'s 10L'",
        "show = print if x else None",
        "try: pass\nexcept (A, B) as e: x = 1, 2",
        "raise ValueError('a', 'b')",
        "x = 1.05 + 1e-09 + 00 + 010.5",
        "print(f'{x['print a']}')",
        "if x:\n\ta = (1,\n  2)\n\tif y:\n\t\tb\n  # note\n\tc\n",
        "def f(:\n",
    ] {
        assert!(!has_old_syntax(new), "{new}");
    }
}
