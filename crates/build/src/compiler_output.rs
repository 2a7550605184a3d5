//! Turns what a compiler said into a message and a hint for the author.

use judge_model::{Limit, Limits, decode, pasted_character, show_time};
use judge_sandbox::Finished;

use crate::BuildError;
use crate::catalog::Family;
use crate::includes::INCLUDE_FOLDER;
use crate::lexer::tokens;
use crate::sources::Sources;
use crate::tree::{is_code, text};

const MOST_BYTES: u64 = 8 << 10;
const MOST_LINES: usize = 100;
const NO_TESTLIB: [&str; 2] = ["testlib.h: No such file", "'testlib.h' file not found"];
const TESTLIB_HINT: &str = "put testlib.h beside the program, or in a folder listed in `include` under [tools] in judge.toml";

/// The start of what it printed, since the first error is the one that matters.
pub fn compiler_text(finished: &Finished) -> String {
    let mut bytes = finished.stdout.head(MOST_BYTES + 1).unwrap_or_default();
    bytes.extend(&finished.stderr);
    let kept = decode(&bytes[..bytes.len().min(MOST_BYTES as usize)]);
    let mut lines: Vec<_> = kept.trim_end().lines().map(without_scratch_paths).collect();
    if lines.len() > MOST_LINES || bytes.len() as u64 > MOST_BYTES {
        lines.truncate(MOST_LINES);
        lines.push("[the rest is left out]".into());
    }
    lines.join("\n")
}

pub fn name_limit(limit: Limit, limits: &Limits) -> String {
    match limit {
        Limit::Cpu => format!("time limit of {}", show_time(limits.cpu)),
        Limit::Wall => format!("wall time limit of {}", show_time(limits.wall)),
        Limit::Memory => format!("memory limit of {}", limits.memory),
        Limit::Output => format!("output limit of {}", limits.output),
    }
}

pub fn rejection(text: &str, sources: &Sources) -> BuildError {
    let mut message = crate::harness::tidied(&text.replace(&format!("{INCLUDE_FOLDER}/"), ""));
    for (given, own) in &sources.draft.renamed {
        message = with_name_replaced(&message, &given.to_string_lossy(), &own.to_string_lossy());
    }
    let lacks_testlib = NO_TESTLIB.iter().any(|sign| text.contains(sign));
    let hint = lacks_testlib.then(|| TESTLIB_HINT.into());
    let hint = hint.or_else(|| sources.encoding_doubt()).or_else(|| pasted(sources));
    BuildError::Rejected { message, hint }
}

/// Linkers and Node name files by their absolute path in the scratch folder, which differs on every run.
fn without_scratch_paths(line: &str) -> String {
    let words = line.split(' ').map(|word| {
        let is_scratch = word.starts_with('/') && (word.contains(".o:") || word.contains("js:"));
        let is_shortened = is_scratch && !word.starts_with("/usr/");
        word.rsplit('/').next().filter(|_| is_shortened).unwrap_or(word)
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Only where the name stands as a location, not in quoted code or in advice about file names.
fn with_name_replaced(text: &str, old: &str, new: &str) -> String {
    let mut replaced = String::new();
    let mut done = 0;
    for (start, _) in text.match_indices(old) {
        let end = start + old.len();
        let is_whole =
            !text[..start].ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '-'));
        if is_whole && [":", "(", "\"", " on line "].iter().any(|it| text[end..].starts_with(it)) {
            replaced.extend([&text[done..start], new]);
            done = end;
        }
    }
    replaced + &text[done..]
}

/// The first pasted character that is in neither a comment nor a string.
fn pasted(sources: &Sources) -> Option<String> {
    let language = &sources.draft.language;
    let is_read = |name| sources.own.len() == 1 || language.is_source(name) || is_code(name);
    sources.own.iter().filter(|(name, _)| is_read(name)).find_map(|(name, blob)| {
        let source = text(blob);
        // The lexer would pass over the spaces among them.
        let marked: String = source.chars().map(|c| if pasted_character(c).is_some() { '\0' } else { c }).collect();
        let tokens = tokens(&marked, language.family.unwrap_or(Family::C));
        let mark = tokens.iter().find(|token| **token == "\0")?;
        let before = &marked[..mark.as_ptr().addr() - marked.as_ptr().addr()];
        let character = pasted_character(source.chars().nth(before.chars().count())?)?;
        let line = before.matches('\n').count() + 1;
        Some(format!(
            "line {line} of {} has {character}, probably pasted from a web page or a document; type it again",
            name.display()
        ))
    })
}
