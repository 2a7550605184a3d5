//! Turns what a compiler said into a message for the author.

use bstr::ByteSlice;
use judge_model::{Limit, Limits, decode, show_time};
use judge_sandbox::Finished;

use crate::BuildError;
use crate::includes::INCLUDE_FOLDER;
use crate::sources::Sources;

const MOST_BYTES: u64 = 8 << 10;
const MOST_LINES: usize = 100;

/// The start of what it printed, since the first error is the one that matters.
pub fn compiler_text(finished: &Finished) -> String {
    let mut bytes = finished.stdout.head(MOST_BYTES + 1).unwrap_or_default();
    bytes.extend(&finished.stderr);
    if let Some(start) = late_error(&bytes) {
        bytes.splice(..start, *b"[warnings are left out]\n");
    }
    let kept = decode(&bytes[..bytes.len().min(MOST_BYTES as usize)]);
    let mut lines: Vec<_> = kept.trim_end().lines().map(without_scratch_paths).collect();
    if lines.len() > MOST_LINES || bytes.len() as u64 > MOST_BYTES {
        lines.truncate(MOST_LINES);
        lines.push("[the rest is left out]".into());
    }
    lines.join("\n")
}

/// Where the line of the first error starts, if warnings would leave it little room or none.
fn late_error(text: &[u8]) -> Option<usize> {
    let signs = [": error: ", ": fatal error: ", ": undefined reference", ": multiple definition"];
    let is_error =
        |line: &&[u8]| !line.starts_with(b" ") && signs.iter().any(|it| line.contains_str(it));
    let before = &text[..text.lines().find(is_error)?.as_ptr().addr() - text.as_ptr().addr()];
    let is_late = before.len() as u64 > MOST_BYTES / 2 || before.lines().count() > MOST_LINES / 2;
    (is_late && before.contains_str(": warning: ")).then_some(before.len())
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
    BuildError::rejected(message)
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
