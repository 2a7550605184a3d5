//! What a job that only runs a program changes in its build.

use std::ffi::OsString;
use std::path::Path;

use crate::layout::Draft;
use crate::tree::FileTree;

/// Each of `given` but the entry is also in the program's folder when it runs, as it was sent.
pub fn keep_files(draft: &mut Draft, given: &FileTree) {
    for (name, blob) in given.iter().filter(|(name, _)| **name != draft.entry) {
        draft.files.insert(name.clone(), blob.clone());
        draft.named_data.insert(name.clone());
    }
    draft.drop_unimported_scripts();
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
    // Every source is compiled anyway, and one that is named twice would not link.
    command.splice(at..at, options.iter().filter(|word| !is_unit(word.as_ref())).map(Into::into));
}
