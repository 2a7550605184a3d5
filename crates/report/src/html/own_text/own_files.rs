//! The contestant's files, and the lines in them that a message points at.

use std::collections::HashSet;

use judge_model::{SourceText, SubmissionResult};

use super::{is_of_word, words};

/// What stands between the name of a file and a line's number.
const BEFORE_NUMBER: [&str; 3] = [":", "(", "\", line "];
const TOOLCHAIN_FOLDERS: [&str; 3] = ["/usr/", "/rustc/", "/opt/"];
const MOST_CHARACTERS: usize = 200;

pub struct OwnFiles<'a> {
    /// Without those that the jury's replaced.
    sources: Vec<&'a SourceText>,
    jury_files: &'a [String],
    words: HashSet<&'a str>,
}

/// A line of the contestant's, and the text on both sides of where a message names it.
pub struct Place<'a> {
    /// `file:line`.
    pub name: String,
    pub code: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> OwnFiles<'a> {
    /// `None` if it is known to have been built from them alone.
    pub fn among_the_jurys(result: &'a SubmissionResult) -> Option<Self> {
        let jury_files = match &result.jury_files {
            Some(files) if files.is_empty() => return None,
            files => files.as_deref().unwrap_or_default(),
        };
        let is_kept = |own: &&SourceText| !is_among(built_name(own), jury_files);
        let words = result.sources.iter().flat_map(|own| words(&own.text)).collect();
        Some(Self { sources: result.sources.iter().filter(is_kept).collect(), jury_files, words })
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    /// A running program knows its files by their names in the build.
    pub fn in_trace(&self, line: &'a str) -> Option<Place<'a>> {
        self.sources.iter().find_map(|own| place(line, own, built_name(own)))
    }

    /// A compiler's `text` has their own names put back, which a file of the jury's may have too.
    pub fn in_message(&self, line: &'a str, text: &str) -> Option<Place<'a>> {
        let by_own_name = |own: &&'a SourceText| {
            let place = place(line, own, base(&own.name))?;
            let is_quoted = || !place.code.is_empty() && text.contains(place.code);
            (!is_among(base(&own.name), self.jury_files) || is_quoted()).then_some(place)
        };
        self.sources.iter().find_map(by_own_name).or_else(|| self.in_trace(line))
    }
}

pub fn is_in_toolchain(path: &str) -> bool {
    TOOLCHAIN_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

fn place<'a>(line: &'a str, own: &'a SourceText, name: &str) -> Option<Place<'a>> {
    line.match_indices(name).find_map(|(start, _)| {
        let (before, after) = (&line[..start], &line[start + name.len()..]);
        let folder = before.rsplit([' ', '\t', '"', '(']).next()?;
        if !(folder.is_empty() || folder.ends_with('/')) || is_in_toolchain(folder) {
            return None;
        }
        let digits = BEFORE_NUMBER.iter().find_map(|sign| after.strip_prefix(sign))?;
        let (number, after) =
            digits.split_at(digits.find(|c| !is_of_word(c)).unwrap_or(digits.len()));
        let number = number.parse::<usize>().ok()?.checked_sub(own.lines_before)?;
        let code = own.text.lines().nth(number.checked_sub(1)?)?.trim();
        Some(Place {
            name: format!("{}:{number}", own.name),
            code: &code[..code.char_indices().nth(MOST_CHARACTERS).map_or(code.len(), |it| it.0)],
            before: &before[..before.len() - folder.len()],
            after: after.trim_start_matches(|c: char| c.is_ascii_digit() || ":,) ".contains(c)),
        })
    })
}

fn built_name(own: &SourceText) -> &str {
    base(own.built_as.as_ref().unwrap_or(&own.name))
}

fn is_among(name: &str, paths: &[String]) -> bool {
    paths.iter().any(|path| base(path) == name)
}

fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
