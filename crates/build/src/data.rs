//! The files that a program finds in its current folder when it runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_files::{Blob, entries, files_below};
use judge_model::{ByteSize, TaskData};

use crate::BuildError;
use crate::layout::Draft;
use crate::lexer::{tokens, unquoted};
use crate::tree::{FileTree, SourceReader, is_code, is_test_data, text};

/// Of the files whose names a program may or may not be putting together. More are likelier to be tests.
const MOST_POSSIBLE_FILES: usize = 100;
const MOST_POSSIBLE_BYTES: ByteSize = ByteSize::mib(8);

/// All but its code and stray tests, by the name from its own folder and also from that of its entry point.
pub fn in_folder(draft: &Draft) -> FileTree {
    let is_data = |name: &Path| match is_test_data(name) {
        _ if draft.named_data.contains(name) => true,
        true => draft.jury_files.contains(name),
        false if draft.language.is_source(name) => {
            *name != draft.entry && draft.language.traits.loads_from_current_folder
        }
        false => *name != draft.entry && !is_code(name),
    };
    let mut data = FileTree::new();
    for folder in [&draft.entry.with_file_name(""), &draft.top] {
        for (name, blob) in draft.files.iter().filter(|(name, _)| is_data(name)) {
            if let Ok(name) = name.strip_prefix(folder)
                && !name.as_os_str().as_encoded_bytes().starts_with(b".")
                && !data.keys().any(|taken| clash(taken, name))
            {
                data.insert(name.to_owned(), blob.clone());
            }
        }
    }
    data
}

/// Whether one folder cannot hold files of both names.
pub fn clash(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// Adds to a jury's tool the files in `folder` that it names. The rest of a problem's folder is large,
/// and its changes have no bearing on the tool.
pub fn add_all_named(
    draft: &mut Draft,
    folder: &Path,
    own_name: &Path,
    task: Option<&TaskData>,
    reader: &mut SourceReader,
) -> Result<(), BuildError> {
    let mut strings = strings_of(draft);
    strings.extend(task.into_iter().flat_map(|task| task.names.clone()));
    let top = task.map_or(folder, |task| &task.folder);
    let mut folders = [folder].into_iter().chain(task.map(|_| top));
    folders.try_for_each(|folder| add_named(draft, [folder, top], own_name, &strings, reader))
}

/// No link may lead out of `top`.
fn add_named(
    draft: &mut Draft,
    [folder, top]: [&Path; 2],
    own_name: &Path,
    strings: &BTreeSet<String>,
    reader: &mut SourceReader,
) -> Result<(), BuildError> {
    let is_separator = |c: char| !c.is_alphanumeric() && !"._-+/".contains(c);
    // A message or a docstring may mention a file that is never opened.
    let unspaced = || strings.iter().filter(|it| !it.contains(char::is_whitespace));
    let paths: BTreeSet<&str> = unspaced().flat_map(|it| it.split(is_separator)).collect();
    let parts: BTreeSet<&str> = paths.iter().flat_map(|path| path.split('/')).collect();
    let letters: BTreeSet<&str> = unspaced().flat_map(|it| runs_of_letters(it)).collect();
    let is_spelled = |name: &str| {
        strings.contains(name)
            || (name.contains('.') && parts.contains(name))
            || paths.iter().any(|path| path.contains('/') && path.split('/').any(|it| it == name))
    };

    let Ok(top) = top.join(".").canonicalize() else { return Ok(()) };
    let is_wanted = |name: &Path| {
        let real = folder.join(name).canonicalize();
        !draft.files.contains_key(&draft.top.join(name))
            && !is_code(name)
            && name != own_name
            && real.is_ok_and(|real| real.starts_with(&top) && real.is_file())
    };
    let (mut sure, mut possible) = (Vec::new(), Vec::new());
    for path in entries(folder).unwrap_or_default() {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
        let may_be_composed =
            || name.contains('.') && runs_of_letters(name).all(|run| letters.contains(run));
        if is_spelled(name) && path.is_dir() {
            let inner = files_below(&path, false, 100_000).unwrap_or_default();
            reader.missed.extend(inner.iter().map(|it| path.join(it).with_file_name("")));
            reader.missed.push(path.clone());
            let (named, others) = inner
                .iter()
                .map(|it| Path::new(name).join(it))
                .partition(|it| it.file_name().and_then(|it| it.to_str()).is_some_and(is_spelled));
            sure.extend::<Vec<_>>(named);
            possible.extend(others);
        } else if is_spelled(name) {
            sure.push(name.into());
        } else if may_be_composed() {
            possible.push(PathBuf::from(name));
        }
    }
    reader.missed.dedup();
    sure.retain(|name| is_wanted(name));
    possible.retain(|name| !is_test_data(name) && is_wanted(name));
    let sizes = possible.iter().filter_map(|name| folder.join(name).metadata().ok());
    if possible.len() <= MOST_POSSIBLE_FILES
        && sizes.map(|found| found.len()).sum::<u64>() <= MOST_POSSIBLE_BYTES.0
    {
        sure.append(&mut possible);
    }
    for name in sure {
        draft.files.insert(draft.top.join(&name), reader.file(&folder.join(&name))?);
        draft.named_data.insert(draft.top.join(name));
    }
    Ok(())
}

/// The string literals of its sources, or every word of a program that we cannot read so.
fn strings_of(draft: &Draft) -> BTreeSet<String> {
    let is_read =
        |name: &Path| *name == draft.entry || (is_code(name) && !name.ends_with("testlib.h"));
    let of = |blob: &Blob| -> Vec<String> {
        let text = text(blob);
        match draft.language.family {
            Some(family) => {
                tokens(&text, family).into_iter().filter_map(unquoted).map(String::from).collect()
            }
            None => {
                let words = text.split(|c: char| !c.is_ascii_graphic() || "\"'<>();=".contains(c));
                words.filter(|word| word.contains(['.', '/'])).map(String::from).collect()
            }
        }
    };
    draft.files.iter().filter(|(name, _)| is_read(name)).flat_map(|(_, blob)| of(blob)).collect()
}

fn runs_of_letters(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty())
}
