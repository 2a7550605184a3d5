//! A source as tokens, with as much of its structure as small changes need.

use std::ops::Range;

use judge_build::{Family, is_name, tokens};

const OPERATORS: [&str; 25] = [
    "<<=", ">>=", "..=", "//=", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=",
    "/=", "%=", "->", "=>", "::", "<<", ">>", "..", "**", "//",
];
/// Lines that start so say nothing about the answer.
const IDLE_LINES: [&str; 14] = [
    "#include",
    "#pragma",
    "#if",
    "#[",
    "#![",
    "import ",
    "from ",
    "use ",
    "mod ",
    "using namespace",
    "package ",
    "assert",
    "debug_assert",
    "if __name__",
];
const KEYWORDS: [&str; 20] = [
    "if", "else", "elif", "for", "while", "do", "loop", "match", "switch", "case", "def", "class",
    "try", "with", "global", "nonlocal", "pass", "in", "return", "not",
];

pub struct Code<'a> {
    pub text: &'a str,
    pub family: Family,
    spans: Vec<Range<usize>>,
    /// Of each bracket, the other one. Those of generics count too.
    partners: Vec<Option<usize>>,
}

impl<'a> Code<'a> {
    pub fn of(text: &'a str, family: Family) -> Self {
        let mut spans = Vec::<Range<usize>>::new();
        for token in tokens(text, family) {
            let start = token.as_ptr() as usize - text.as_ptr() as usize;
            let line = text[..start].rsplit('\n').next().unwrap_or_default();
            let line = text[start - line.len()..].trim_start();
            if spans.last().is_none_or(|last| last.end <= start)
                && !IDLE_LINES.iter().any(|it| line.starts_with(it))
            {
                spans.push(start..start + length(&text[start..], token));
            }
        }
        let mut code = Self { text, family, partners: vec![None; spans.len()], spans };
        let mut open = Vec::new();
        for at in 0..code.len() {
            let pair = match code.token(at) {
                "(" | "[" | "{" => {
                    open.push(at);
                    None
                }
                ")" | "]" | "}" => open.pop().map(|first| (first, at)),
                "<" => code.end_of_generics(at).map(|last| (at, last)),
                _ => None,
            };
            if let Some((first, last)) = pair {
                (code.partners[first], code.partners[last]) = (Some(last), Some(first));
            }
        }
        code
    }

    fn end_of_generics(&self, first: usize) -> Option<usize> {
        let (mut depth, mut brackets) = (0, 0);
        for at in (first..self.len().min(first + 60)).filter(|_| !self.is_python()) {
            match self.token(at) {
                "<" => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets -= 1,
                "::" | "," | "*" | "&" | "'" | "." => {}
                token if token.starts_with(|it: char| it.is_alphanumeric() || it == '_') => {}
                _ => return None,
            }
            if brackets < 0 || depth <= 0 {
                return (brackets == 0).then_some(at);
            }
        }
        None
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn is_python(&self) -> bool {
        self.family == Family::Python
    }

    pub fn is_rust(&self) -> bool {
        self.family == Family::Rust
    }

    /// Empty past either end.
    pub fn token(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.text[span.clone()])
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.token(at.wrapping_sub(1))
    }

    pub fn has(&self, token: &str) -> bool {
        (0..self.len()).any(|at| self.token(at) == token)
    }

    /// The bytes of some tokens; with none, the place after the one before them.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let end = self.spans.get(tokens.end.wrapping_sub(1)).map_or(0, |span| span.end);
        self.spans.get(tokens.start).map_or(end, |span| span.start.min(end))..end
    }

    pub fn text_of(&self, tokens: Range<usize>) -> &'a str {
        &self.text[self.span(tokens)]
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        self.partners.get(at).copied().flatten()
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn next(&self, at: usize) -> usize {
        self.partner(at).filter(|last| *last > at).unwrap_or(at) + 1
    }

    /// Those of the tokens that are not within brackets.
    pub fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(tokens.start), |at| Some(self.next(*at)))
            .take_while(move |at| *at < tokens.end)
    }

    pub fn is_variable(&self, at: usize) -> bool {
        let token = self.token(at);
        is_name(token) && !KEYWORDS.contains(&token)
    }

    /// Whether an operator after it has two operands.
    pub fn ends_operand(&self, at: usize) -> bool {
        let token = self.token(at);
        self.is_variable(at)
            || [")", "]"].contains(&token)
            || token.starts_with(|it: char| it.is_ascii_digit())
    }

    /// Where the name, number or bracket at this token ends, with its calls, indices and members.
    pub fn end_of_operand(&self, at: usize) -> usize {
        let mut end = self.next(at);
        loop {
            match self.token(end) {
                "(" | "[" if !self.starts_line(end) => end = self.next(end),
                "." | "::" | "**" => end += 2,
                _ => return end.min(self.len()),
            }
        }
    }

    pub fn starts_line(&self, at: usize) -> bool {
        let gap = self.spans.get(at.wrapping_sub(1)).zip(self.spans.get(at));
        gap.is_none_or(|(last, next)| self.text[last.end..next.start].contains('\n'))
    }

    /// The condition of the `if` or `while` at this token.
    pub fn condition(&self, at: usize) -> Option<Range<usize>> {
        let condition = match self.family {
            Family::Python if !self.starts_line(at) => return None,
            Family::Python | Family::Rust => {
                let end = if self.is_python() { ":" } else { "{" };
                at + 1..self.outermost(at + 1..self.len()).find(|it| self.token(*it) == end)?
            }
            _ => at + 2..self.partner(at + 1).filter(|_| self.token(at + 1) == "(")?,
        };
        Some(condition).filter(|it| !it.is_empty() && self.token(it.start) != "let")
    }

    /// Those that hold no others, without their semicolons.
    pub fn statements(&self) -> Vec<Range<usize>> {
        let (mut found, mut start, mut at) = (Vec::new(), 0, 0);
        while at <= self.len() {
            let token = self.token(at);
            if self.is_python() && self.starts_line(at) {
                found.push(start..at);
                start = at;
            }
            let is_head = ["if", "for", "while"].contains(&token) && self.token(at + 1) == "(";
            let next = match token {
                _ if is_head && !self.is_python() && !self.is_rust() => self.next(at + 1),
                "{" if !self.is_python() => at + 1,
                _ => self.next(at),
            };
            let is_boundary = match self.is_python() {
                true => token == ":" && KEYWORDS.contains(&self.token(start)),
                false => ["{", "}", "else"].contains(&token) || (is_head && !self.is_rust()),
            };
            found.extend((token == ";").then_some(start..at));
            if is_boundary || token == ";" {
                start = next;
            }
            at = next;
        }
        found.retain(|it| !it.is_empty() && it.end <= self.len() && self.token(it.start) != "#");
        found
    }
}

/// The lexer gives operators and some numbers in pieces.
fn length(text: &str, token: &str) -> usize {
    if !token.starts_with(|it: char| it.is_ascii_digit()) {
        return OPERATORS
            .iter()
            .find(|it| text.starts_with(**it))
            .map_or(token.len(), |it| it.len());
    }
    let bytes = text.as_bytes();
    let goes_on = |at: &usize| {
        let is_digit_next = bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
        match bytes[*at] {
            b'.' | b'\'' => is_digit_next,
            b'-' => is_digit_next && bytes[at - 1] == b'e',
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        }
    };
    (0..bytes.len()).take_while(goes_on).count()
}
