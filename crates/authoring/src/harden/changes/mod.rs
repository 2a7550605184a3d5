//! Small changes to a right solution, of the kinds that contestants get wrong.
//!
//! They are made on tokens, so some do not compile. The compiler weeds those out.

mod code;
mod logic;
mod sizes;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::ops::Range;

use fastrand::Rng;
use judge_build::{Family, OwnSource};

use self::code::Code;

/// Larger files are libraries.
const LONGEST_SOURCE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    NarrowerProgram,
    NarrowerNumber,
    SmallerArray,
    SmallerInfinity,
    DroppedModulus,
    DroppedCase,
    OffByOne,
    Comparison,
    DroppedStatement,
    Operator,
    Constant,
}

impl Kind {
    /// Whether it may take a large input to show.
    pub fn is_of_size(self) -> bool {
        self <= Self::DroppedModulus
    }

    /// How many are tried for each one of a rarer kind.
    fn weight(self) -> usize {
        if matches!(self, Self::DroppedCase | Self::OffByOne | Self::Comparison) { 2 } else { 1 }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NarrowerProgram => "32 bits throughout",
            Self::NarrowerNumber => "a narrower number",
            Self::SmallerArray => "a smaller array",
            Self::SmallerInfinity => "a smaller infinity",
            Self::DroppedModulus => "a dropped modulus",
            Self::DroppedCase => "a dropped case",
            Self::OffByOne => "off by one",
            Self::Comparison => "another comparison",
            Self::DroppedStatement => "a dropped statement",
            Self::Operator => "another operator",
            Self::Constant => "another constant",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: Kind,
    /// Bytes, in order, each with what takes its place.
    replacements: Vec<(Range<usize>, String)>,
}

/// An edit as people are told of it: by the first line that it touches.
#[derive(Clone, Debug)]
pub struct Change {
    pub kind: Kind,
    /// Within the program, if that has several.
    pub file: Option<String>,
    pub line: usize,
    pub before: String,
    pub after: String,
}

impl Change {
    pub fn place(&self) -> String {
        let file = self.file.as_ref().map(|file| format!(" of {file}")).unwrap_or_default();
        format!("{}, line {}{file}", self.kind, self.line)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: `{}` becomes `{}`", self.place(), self.before, self.after)
    }
}

impl Edit {
    pub fn applied_to(&self, text: &str) -> String {
        let mut edited = text.to_owned();
        self.replacements
            .iter()
            .rev()
            .for_each(|(old, new)| edited.replace_range(old.clone(), new));
        edited
    }

    pub fn described(&self, source: &OwnSource, names_file: bool) -> Change {
        let line = source.text[..self.replacements[0].0.start].matches('\n').count();
        let line_of = |text: &str| text.lines().nth(line).unwrap_or_default().trim().to_owned();
        Change {
            kind: self.kind,
            file: names_file.then(|| source.name.display().to_string()),
            line: line + 1,
            before: line_of(&source.text),
            after: line_of(&self.applied_to(&source.text)),
        }
    }
}

pub fn is_supported(family: Family) -> bool {
    matches!(family, Family::C | Family::Cpp | Family::Python | Family::Java | Family::Rust)
}

/// The kinds take turns, so that any first part of the list has them all.
pub fn edits(source: &OwnSource, rng: &mut Rng) -> Vec<Edit> {
    if !is_supported(source.family) || source.text.len() > LONGEST_SOURCE {
        return Vec::new();
    }
    let code = Code::of(&source.text, source.family);
    let mut found = Edits { code: &code, all: Vec::new() };
    found.narrow_program();
    for at in 0..code.len() {
        found.at_sizes(at);
        found.at_logic(at);
    }
    for statement in code.statements() {
        found.narrow_statement(statement.clone());
        found.drop_statement(statement);
    }
    let (mut all, mut texts) = (found.all, HashSet::from([blake3::hash(source.text.as_bytes())]));
    all.retain(|edit| texts.insert(blake3::hash(edit.applied_to(&source.text).as_bytes())));
    rng.shuffle(&mut all);
    let mut counts = BTreeMap::<Kind, usize>::new();
    let mut turn = |edit: Edit| {
        let count = counts.entry(edit.kind).or_default();
        *count += 1;
        (((*count - 1) / edit.kind.weight(), edit.kind), edit)
    };
    let mut turns = Vec::from_iter(all.into_iter().map(&mut turn));
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, edit)| edit).collect()
}

struct Edits<'a> {
    code: &'a Code<'a>,
    all: Vec<Edit>,
}

impl Edits<'_> {
    fn replace(&mut self, kind: Kind, tokens: Range<usize>, new: impl Into<String>) {
        self.all.push(Edit { kind, replacements: vec![(self.code.span(tokens), new.into())] });
    }

    /// With the blank before them.
    fn remove(&mut self, kind: Kind, tokens: Range<usize>) {
        let span = self.code.span(tokens.start..tokens.start).start..self.code.span(tokens).end;
        self.all.push(Edit { kind, replacements: vec![(span, String::new())] });
    }

    /// In `form`, `$` stands for the tokens.
    fn wrap(&mut self, kind: Kind, tokens: Range<usize>, form: &str) {
        self.replace(kind, tokens.clone(), form.replacen('$', self.code.text_of(tokens), 1));
    }
}
