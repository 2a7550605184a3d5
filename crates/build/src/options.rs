//! What a job that only runs a program changes in its build.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::catalog::Family;
use crate::languages::Language;
use crate::layout::Draft;
use crate::tree::FileTree;

/// Only `entry` is given to the compiler, so that no other file can take its place or clash with it. The
/// others are in the program's folder when it runs, as they were sent. A script is too, and is started there.
pub fn as_sent(
    language: &Arc<Language>,
    mut files: FileTree,
    given: &FileTree,
    entry: &Path,
) -> Draft {
    let is_script = language.run.mentions("main");
    let mut language = language.clone();
    if is_script {
        // Its interpreter tells of a syntax error, on the stream that the job has chosen.
        Arc::make_mut(&mut language).compile = None;
    }
    let mut kept = given.clone();
    kept.retain(|name, _| is_script || name != entry);
    let named_data = kept.keys().cloned().collect();
    files.extend(kept);
    let mut draft = Draft { named_data, ..Draft::new(language, files, entry.into()) };
    // Its compiler follows no import.
    if draft.language.family != Some(Family::TypeScript) {
        draft.units.truncate(1);
    }
    draft
}

/// Puts the draft's options where they win over the command's own.
pub fn add_options(command: &mut Vec<OsString>, draft: &Draft) {
    let (options, traits) = (&draft.compiler_options, &draft.language.traits);
    for flag in &traits.single_flags {
        if options.iter().any(|word| word.split('=').next() == Some(flag))
            && let Some(at) = command.windows(2).position(|pair| pair[0] == **flag)
        {
            command.drain(at..at + 2);
        }
    }
    let is_unit =
        |word: &Path| draft.units.iter().any(|unit| unit == word.strip_prefix(".").unwrap_or(word));
    let first_source = command.iter().position(|word| is_unit(word.as_ref()));
    let at = first_source.filter(|_| traits.options_first).unwrap_or(command.len());
    // A source that is named twice would not link.
    command.splice(at..at, options.iter().filter(|word| !is_unit(word.as_ref())).map(Into::into));
}
