//! What an author's files show of why the program failed. They are read only once it has.

use std::collections::HashMap;
use std::sync::OnceLock;

use bstr::ByteSlice;
use judge_files::Blob;
use judge_hints::{Code, Evidence, Fact, Facts, Token, causes, place};
use judge_model::{Cause, CompilerWarning, Verdict, in_latin, look_alike, pasted_character};

use crate::catalog::Family;
use crate::includes::INCLUDE_FOLDER;
use crate::languages::EXECUTABLE;
use crate::lexer::{is_name, tokens};
use crate::live_code::{Macros, live_code, macros};
use crate::tree::{is_code, text};
use crate::{BuildError, Sources};

/// Of more code than this, no token is looked at.
const MOST_CODE: u64 = 256 << 10;
const GARBLED: char = char::REPLACEMENT_CHARACTER;

#[derive(Debug)]
pub struct Clues {
    family: Option<Family>,
    /// The author's code.
    own: Vec<(String, Blob)>,
    /// The headers that it takes from a library folder.
    library: Vec<Blob>,
    /// Of C and C++: all the files of the build, and the words that may define macros.
    compiled: (Vec<Blob>, Vec<String>),
    /// Those that need no reading.
    known: Facts,
    read: OnceLock<(Facts, Option<Code>)>,
}

impl Clues {
    pub fn of(sources: &Sources) -> Self {
        let (draft, language) = (&sources.draft, &sources.draft.language);
        let is_read = |name| sources.own.len() == 1 || language.is_source(name) || is_code(name);
        let own =
            sources.own.iter().filter(|(name, _)| language.name != EXECUTABLE && is_read(name));
        let own = own.map(|(name, blob)| (name.to_string_lossy().into(), blob.clone())).collect();
        let library = draft.files.iter().filter(|(name, _)| name.starts_with(INCLUDE_FOLDER));
        let library = library.map(|(_, blob)| blob.clone()).collect();
        let mut compiled = (Vec::new(), Vec::new());
        if matches!(language.family, Some(Family::C | Family::Cpp)) {
            let files = draft.files.iter().filter(|(name, _)| is_code(name));
            let words = language.compile.iter().flat_map(|command| command.words());
            compiled.0.extend(files.map(|(_, blob)| blob.clone()));
            compiled.1.extend(words.chain(&draft.compiler_options).cloned());
        }
        let has_grader = !draft.jury_files.is_empty() || draft.lines_before.is_some();
        let mut known = Facts::default();
        known.add_if(has_grader, Fact::WithGrader);
        known.add_if(!has_grader && !sources.is_called, Fact::Alone);
        Self { family: language.family, own, library, compiled, known, read: OnceLock::new() }
    }

    pub fn has_grader(&self) -> bool {
        self.known.has(Fact::WithGrader)
    }

    pub fn code(&self) -> &[Token] {
        self.read().1.as_ref().map_or(&[], |it| &it.tokens)
    }

    /// `facts` are those of the build or the run.
    pub fn causes(
        &self,
        verdict: Verdict,
        mut facts: Facts,
        warnings: &[CompilerWarning],
        printed: &str,
    ) -> Vec<Cause> {
        let (own_facts, code) = self.read();
        facts.extend(own_facts);
        let family = &self.family.map(Family::name).unwrap_or_default();
        causes(&Evidence { family, verdict, facts: &facts, code: code.as_ref(), warnings, printed })
    }

    fn read(&self) -> &(Facts, Option<Code>) {
        self.read.get_or_init(|| {
            let mut facts = self.known.clone();
            if let Some(place) = self.own.iter().find_map(|it| not_utf8(it, self.family)) {
                facts.add_with(Fact::NotUtf8, [("place", place)]);
            }
            let size: u64 = self
                .own
                .iter()
                .map(|(_, blob)| blob)
                .chain(&self.library)
                .map(Blob::stored_len)
                .sum();
            if size > MOST_CODE || self.own.is_empty() {
                return (facts, None);
            }
            let (family, texts) =
                (self.family.unwrap_or(Family::C), self.compiled.0.iter().map(text));
            let macros = macros(&self.compiled.1, Vec::from_iter(texts).iter().map(String::as_str));
            let is_defined = macros.get("ONLINE_JUDGE").is_some_and(|it| *it != Some(false));
            facts.add_if(!is_defined, Fact::NoOnlineJudge);
            let each =
                self.own.iter().map(|(name, blob)| live_code(name, &text(blob), family, &macros));
            // What a library does can rule a hint out, as when it maps the input in place of reading it.
            let borrowed =
                self.library.iter().flat_map(|blob| live_code("", &text(blob), family, &macros));
            let borrowed = borrowed.map(|token| Token { is_sure: false, ..token });
            let code = Vec::from_iter(each.flatten().chain(borrowed));
            let pasted = self.own.iter().find_map(|it| pasted(it, family, &macros));
            for (fact, found) in
                [(Fact::PastedCharacter, pasted), (Fact::LookAlikeLetter, mistyped(&code))]
            {
                if let Some((place, character)) = found {
                    facts.add_with(fact, [("place", place), ("character", character)]);
                }
            }
            (facts, Some(code.into()))
        })
    }
}

/// Adds the table's hints to a refusal.
pub fn explained(error: BuildError, sources: &Sources, mut facts: Facts) -> BuildError {
    let BuildError::Rejected { message, hint } = error else { return error };
    facts.add_if(message.starts_with(crate::compile::OVER_LIMIT), Fact::CompilerLimit);
    facts.add_if(starts_in_grader(&message, sources), Fact::ErrorInGrader);
    let causes = Clues::of(sources).causes(Verdict::Ce, facts, &[], &message);
    BuildError::Rejected { hint: Cause::as_hint(&causes, hint), message }
}

/// Whether the first error that has a place is in one of the jury's files.
fn starts_in_grader(message: &str, sources: &Sources) -> bool {
    const ASIDES: [&str; 5] = ["warning:", "Warning:", "note:", "Note:", "  required "];
    let draft = &sources.draft;
    let is_in = |line: &str, name: &std::path::Path| {
        let line = line.trim_start_matches(' ').strip_prefix("--> ").unwrap_or(line);
        let rest = line.trim_start_matches("./").strip_prefix(&*name.to_string_lossy());
        let number = rest.and_then(|rest| rest.strip_prefix([':', '(']));
        number.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut lines = message.lines().filter(|line| !ASIDES.iter().any(|it| line.contains(it)));
    let first = lines.find_map(|line| {
        let mut names = draft.files.keys();
        names.find(|name| is_in(line, draft.own_name(name)))
    });
    // Messages have the author's names put back, and one of those may be the grader's too.
    first.is_some_and(|name| {
        draft.jury_files.contains(name) && !draft.renamed.iter().any(|(_, own)| own == name)
    })
}

/// Which encoding it has is not guessed.
fn not_utf8((name, blob): &(String, Blob), family: Option<Family>) -> Option<String> {
    let bytes = blob.to_vec().ok()?;
    let valid = std::str::from_utf8(&bytes).err()?.valid_up_to();
    let declares = |line: &[u8]| {
        line.trim_ascii_start().starts_with(b"#")
            && (line.contains_str("coding:") || line.contains_str("coding="))
    };
    let is_declared = family == Some(Family::Python) && bytes.lines().take(2).any(declares);
    // In C a comment takes any bytes, unless the last is a backslash, which joins the next line to it.
    let is_harmless = |family| {
        let source = text(blob);
        let joins = |line: &str| line.contains(GARBLED) && line.trim_end().ends_with('\\');
        !source.lines().any(joins) && !tokens(&source, family).iter().any(|it| it.contains(GARBLED))
    };
    let is_c = |family: &Family| matches!(family, Family::C | Family::Cpp);
    (!is_declared && !family.filter(is_c).is_some_and(is_harmless))
        .then(|| place(name, bytes[..valid].iter().filter(|it| **it == b'\n').count() + 1))
}

/// The place and the name of the first pasted character that the compiler reads as code.
fn pasted(
    (name, blob): &(String, Blob),
    family: Family,
    macros: &Macros,
) -> Option<(String, String)> {
    let source = Some(text(blob)).filter(|it| !it.is_ascii())?;
    // The lexer would pass over the spaces among them.
    let mark = |c| if pasted_character(c).is_some() { '\0' } else { c };
    let marked: String = source.chars().map(mark).collect();
    let mut code = live_code(name, &marked, family, macros).into_iter();
    let line = code.find(|it| it.is_sure && &*it.text == "\0")?.line;
    let line_start: usize = marked.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let marks = tokens(&marked, family).into_iter().filter(|token| *token == "\0");
    let mut starts = marks.map(|mark| mark.as_ptr().addr() - marked.as_ptr().addr());
    let before = &marked[..starts.find(|start| *start >= line_start)?];
    let character = pasted_character(source.chars().nth(before.chars().count())?)?;
    Some((place(name, line), character))
}

/// A name that only looks like another of the program's, or that mixes alphabets and is never used again.
fn mistyped(code: &[Token]) -> Option<(String, String)> {
    let names = || code.iter().filter(|it| it.is_sure && is_name(&it.text));
    let mut foreign = names().filter(|it| !it.text.is_ascii()).peekable();
    foreign.peek()?;
    let mut uses = HashMap::<&str, usize>::new();
    names().for_each(|it| *uses.entry(&it.text).or_default() += 1);
    let token = foreign.find(|it| {
        let (latin, is_mixed) =
            (in_latin(&it.text), it.text.contains(|c: char| c.is_ascii_alphabetic()));
        latin.is_ascii() && (uses.contains_key(&*latin) || (is_mixed && uses[&*it.text] == 1))
    })?;
    Some((place(&token.file, token.line), token.text.chars().find_map(look_alike)?))
}
