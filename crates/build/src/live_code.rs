//! The tokens of a source with their lines, less those in branches that C's preprocessor drops.

use std::collections::HashMap;
use std::sync::Arc;

use judge_hints::Token;

use crate::catalog::Family;
use crate::lexer::{is_name, tokens};

/// Whether each is defined, or `None` where that cannot be told. One that is not listed is not defined,
/// unless its name is of the kind that compilers and their headers use.
pub type Macros = HashMap<String, Option<bool>>;

const ON_LINUX: [&str; 4] = ["__linux__", "__linux", "__unix__", "__GNUC__"];
const ELSEWHERE: [&str; 9] = [
    "_WIN32",
    "_WIN64",
    "__WIN32",
    "__WIN32__",
    "_MSC_VER",
    "__MINGW32__",
    "__CYGWIN__",
    "__APPLE__",
    "_DEBUG",
];

/// Those of the platform and of a compile command. `texts` are all that the compiler may read.
pub fn macros<'a>(command: &[String], texts: impl Iterator<Item = &'a str>) -> Macros {
    let defined = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define")?;
        Some((tokens(rest, Family::C).first()?.to_string(), None))
    };
    let mut macros: Macros = texts.flat_map(str::lines).filter_map(defined).collect();
    macros.extend(["linux", "unix"].map(|name| (name.into(), None)));
    macros.extend(ON_LINUX.map(|name| (name.into(), Some(true))));
    for name in ELSEWHERE {
        macros.entry(name.into()).or_insert(Some(false));
    }
    // A word may be a script for a shell.
    let mut words = command.iter().flat_map(|word| word.split_whitespace());
    while let Some(word) = words.next() {
        let Some((flag @ ("-D" | "-U"), rest)) = word.split_at_checked(2) else { continue };
        let rest = if rest.is_empty() { words.next().unwrap_or_default() } else { rest };
        macros.insert(rest.split('=').next().unwrap_or(rest).into(), Some(flag == "-D"));
    }
    macros
}

pub fn live_code(file: &str, text: &str, family: Family, macros: &Macros) -> Vec<Token> {
    let (file, mut line, mut done) = (Arc::<str>::from(file), 1, 0);
    let numbered = tokens(text, family).into_iter().map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        line += text[std::mem::replace(&mut done, start)..start].matches('\n').count();
        (word, line)
    });
    let all = Vec::from_iter(numbered);
    let token = |&(word, line): &(&str, usize), is_sure| Token {
        text: word.into(),
        file: file.clone(),
        line,
        is_sure,
    };
    if !matches!(family, Family::C | Family::Cpp) {
        return all.iter().map(|it| token(it, true)).collect();
    }
    let mut uses = HashMap::<&str, usize>::new();
    all.iter().for_each(|(word, _)| *uses.entry(word).or_default() += 1);
    let mut state = Preprocessor { macros: macros.clone(), branches: Vec::new() };
    let mut code = Vec::new();
    for line in all.chunk_by(|(word, line), (_, next)| line == next || *word == "\\") {
        let words = Vec::from_iter(line.iter().map(|(word, _)| *word));
        let is_live = match words[..] {
            // The body of a macro counts only where that is used.
            ["#", "define", name, ..] if uses[name] == 1 => both(state.follow(&words[1..]), None),
            ["#", ..] => state.follow(&words[1..]),
            _ => state.is_live(),
        };
        if is_live != Some(false) {
            code.extend(line.iter().map(|it| token(it, is_live.is_some())));
        }
    }
    code
}

/// Each truth is `None` where it cannot be told.
struct Preprocessor {
    macros: Macros,
    /// For each `#if` that is open: whether this branch is taken, and whether it or an earlier one is.
    branches: Vec<(Option<bool>, Option<bool>)>,
}

impl Preprocessor {
    fn is_live(&self) -> Option<bool> {
        self.branches.iter().map(|(is_taken, _)| *is_taken).fold(Some(true), both)
    }

    /// Also gives whether the directive's own line is read.
    fn follow(&mut self, directive: &[&str]) -> Option<bool> {
        let is_live = self.is_live();
        let holds = match *directive {
            ["ifdef" | "elifdef", name, ..] => self.is_defined(name),
            ["ifndef" | "elifndef", name, ..] => not(self.is_defined(name)),
            ["if" | "elif", ref condition @ ..] => self.holds(condition),
            _ => Some(true),
        };
        match *directive {
            ["if" | "ifdef" | "ifndef", ..] => self.branches.push((holds, holds)),
            ["elif" | "elifdef" | "elifndef" | "else", ..] => {
                if let Some((is_taken, was_taken)) = self.branches.last_mut() {
                    (*is_taken, *was_taken) =
                        (both(not(*was_taken), holds), either(*was_taken, holds));
                }
            }
            ["endif", ..] => _ = self.branches.pop(),
            [verb @ ("define" | "undef"), name, ..] if is_live != Some(false) => {
                self.macros.insert(name.into(), is_live.map(|_| verb == "define"));
            }
            _ => {}
        }
        is_live
    }

    fn is_defined(&self, name: &str) -> Option<bool> {
        let is_reserved =
            name.starts_with('_') || name.ends_with("_MAX") || name.starts_with("PRI");
        self.macros.get(name).copied().unwrap_or((!is_reserved).then_some(false))
    }

    /// Knows `defined`, `!`, `&&` and `||`, without brackets around them.
    fn holds(&self, condition: &[&str]) -> Option<bool> {
        let is_grouped = condition
            .iter()
            .enumerate()
            .any(|(at, word)| *word == "(" && (at == 0 || condition[at - 1] != "defined"));
        let term = |mut term: &[&str]| {
            let is_negated = term.first() == Some(&"!");
            term = &term[usize::from(is_negated)..];
            let holds = match *term {
                ["defined", name] | ["defined", "(", name, ")"] => self.is_defined(name),
                ["0" | "false"] => Some(false),
                ["1"] => Some(true),
                // The value of a macro is not kept.
                [name] if is_name(name) && name != "true" => self.is_defined(name).filter(|it| !it),
                _ => None,
            };
            if is_negated { not(holds) } else { holds }
        };
        let all = |part: &[&str]| split(part, "&").into_iter().map(term).fold(Some(true), both);
        split(condition, "|").into_iter().map(all).fold(Some(false), either).filter(|_| !is_grouped)
    }
}

/// At each pair of `sign`, which the lexer gives one by one.
fn split<'a, 'b>(mut words: &'a [&'b str], sign: &str) -> Vec<&'a [&'b str]> {
    let mut parts = Vec::new();
    while let Some(at) = words.windows(2).position(|pair| pair == [sign; 2]) {
        parts.push(&words[..at]);
        words = &words[at + 2..];
    }
    parts.push(words);
    parts
}

fn not(truth: Option<bool>) -> Option<bool> {
    truth.map(|it| !it)
}

fn both(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(false) || other == Some(false) { Some(false) } else { one.and(other) }
}

fn either(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    not(both(not(one), not(other)))
}

#[test]
fn a_branch_is_kept_dropped_or_doubted() {
    let command = ["-DONLINE_JUDGE", "-D", "TWO=2", "-DGONE", "-UGONE"].map(String::from);
    for (text, expected) in [
        ("#ifndef ONLINE_JUDGE\nx\n#else\ny\n#endif\nz", "y z"),
        ("#if 0\n#if 1\nx\n#else\ny\n#endif\n#elif defined(TWO) && !defined GONE\nz\n#endif", "z"),
        ("#if LOCAL || _WIN32\nx\n#endif\n#ifdef __linux__\ny\n#else\nz\n#endif", "y"),
        ("#define LOCAL\n#ifdef LOCAL\nx\n#endif\n#undef LOCAL\n#ifdef LOCAL\ny\n#endif", "x"),
        ("#if TWO > 1\nx\n#else\ny\n#endif\n#ifdef __AVX__\nz\n#endif", "x? y? z?"),
        ("#if !(0 || 1) || 0\nx\n#endif\n#ifdef IN_HEADER\ny\n#endif", "x? y?"),
        ("#define UNUSED \\\n x\n#define USED y\nUSED", "x? y"),
        ("/*\n#if 0\n*/ x R\"a(\n#if 0 y )\" )a\" z\n#endif\n#else", "x z"),
    ] {
        let macros = macros(&command, [" # define IN_HEADER(a)", text].into_iter());
        let mut code = live_code("a.cpp", text, Family::Cpp, &macros);
        code.retain(|it| ["x", "y", "z"].contains(&&*it.text));
        let shown =
            code.iter().map(|it| format!("{}{}", it.text, if it.is_sure { "" } else { "?" }));
        assert_eq!(Vec::from_iter(shown).join(" "), expected, "{text}");
    }
}
