//! The source of a job, with the files that come with it.

use std::path::{Path, PathBuf};

use judge_build::FileTree;

const LONGEST_NAME: usize = 1000;
/// What file systems take for one part of a path.
const LONGEST_PART: usize = 255;

#[derive(Debug, thiserror::Error)]
pub enum FilesError {
    #[error(
        "{0:?} is not a relative name such as \"data/words.txt\", no part of which starts with a dot"
    )]
    Name(String),
    #[error("a name is over the limit of {LONGEST_NAME} bytes, or of {LONGEST_PART} for a part")]
    LongName,
    #[error("{0:?} is the name that `source` has")]
    Taken(PathBuf),
    #[error("{0:?} would be both a file and a folder")]
    Folder(PathBuf),
}

pub fn file_tree(
    main: PathBuf,
    source: Vec<u8>,
    others: impl IntoIterator<Item = (String, Vec<u8>)>,
) -> Result<FileTree, FilesError> {
    let mut files = FileTree::from([(main, source.into())]);
    for (name, contents) in others {
        check_name(&name)?;
        if files.insert((&name).into(), contents.into()).is_some() {
            return Err(FilesError::Taken(name.into()));
        }
    }
    let mut folders = files.keys().filter_map(|name| name.parent()).flat_map(Path::ancestors);
    match folders.find(|folder| files.contains_key(*folder)) {
        Some(both) => Err(FilesError::Folder(both.into())),
        None => Ok(files),
    }
}

pub fn check_name(name: &str) -> Result<(), FilesError> {
    if name.len() > LONGEST_NAME || name.split('/').any(|part| part.len() > LONGEST_PART) {
        return Err(FilesError::LongName);
    }
    let is_plain =
        |part: &str| !(part.is_empty() || part.starts_with('.') || part.contains(char::is_control));
    if name.split('/').all(is_plain) { Ok(()) } else { Err(FilesError::Name(name.into())) }
}
