//! A submission to an output-only problem: a folder or a zip of `NAME.out` files, or of
//! `output_NAME.txt` as CMS calls them.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use judge_build::{BuildError, Source};
use judge_files::{Blob, files_below, is_clutter};
use judge_model::{ByteSize, Diagnostic, NamedPath, Test, Verdict};
use parking_lot::Mutex;
use zip::ZipArchive;

use crate::Context;
use crate::assessment::Assessment;
use crate::execute::End;

const MAX_FILES: usize = 200_000;

pub struct Outputs {
    holder: Holder,
    /// For each test with an output: its index among the holder's files.
    by_test: BTreeMap<String, usize>,
}

enum Holder {
    Folder(Vec<PathBuf>),
    Memory(Vec<Blob>),
    Zip(Mutex<ZipArchive<File>>),
}

impl Outputs {
    pub fn is_candidate(source: &Source) -> bool {
        let is_zip = |path: &Path| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        };
        match source {
            Source::Path(NamedPath { path, .. }) => path.is_dir() || is_zip(path),
            Source::Files(files) => files.keys().any(|name| answered_by(name).is_some()),
            Source::Selection(it) => it.files.keys().any(|name| answered_by(name).is_some()),
        }
    }

    /// Any fault is the contestant's to mend.
    pub fn open(source: &Source, tests: &[Test]) -> Result<Self, BuildError> {
        if !Self::is_candidate(source) {
            return Err(BuildError::rejected(
                "this problem is output-only: hand in a folder or a zip of NAME.out files",
            ));
        }
        let (names, holder) = match source {
            Source::Files(files) => {
                (files.keys().cloned().collect(), Holder::Memory(files.values().cloned().collect()))
            }
            Source::Selection(it) => (
                it.files.keys().cloned().collect(),
                Holder::Folder(it.files.values().cloned().collect()),
            ),
            Source::Path(NamedPath { path, name }) if path.is_dir() => {
                let names = files_below(path, false, MAX_FILES);
                let names = names.map_err(|error| {
                    BuildError::rejected(Diagnostic::from(error).in_file(name).to_string())
                })?;
                let paths = names.iter().map(|name| path.join(name)).collect();
                (names, Holder::Folder(paths))
            }
            Source::Path(zip) => {
                let archive = File::open(&zip.path).map_err(Into::into).and_then(ZipArchive::new);
                let archive = archive.map_err(|error| {
                    BuildError::rejected(format!("the zip cannot be read: {error}"))
                })?;
                if archive.len() > MAX_FILES {
                    return Err(BuildError::rejected(format!(
                        "the zip holds more than the limit of {MAX_FILES} files"
                    )));
                }
                let name = |index| archive.name_for_index(index).and_then(Result::ok);
                let name = |index| name(index).unwrap_or_default().replace('\\', "/").into();
                ((0..archive.len()).map(name).collect(), Holder::Zip(Mutex::new(archive)))
            }
        };
        Ok(Self { holder, by_test: match_tests(&names, tests)? })
    }

    pub(crate) fn for_test(&self, context: &Context, name: &str, limit: ByteSize) -> End {
        let (verdict, message) = match self.by_test.get(name).map(|index| self.read(*index, limit))
        {
            // These are files as people save them, not a program's stream.
            Some(Ok(saved)) if saved.stored_len() <= limit.0 => {
                return End::Output(context.snapshot().as_test_data(saved));
            }
            Some(Ok(_)) => {
                (Verdict::Ole, format!("the output for {name} is over the output limit of {limit}"))
            }
            Some(Err(error)) => {
                (Verdict::Wa, format!("the output for {name} cannot be read: {error}"))
            }
            None => (Verdict::Wa, format!("there is no output file {name}.out")),
        };
        Assessment::new(verdict, message, None).into()
    }

    fn read(&self, index: usize, limit: ByteSize) -> io::Result<Blob> {
        match &self.holder {
            Holder::Folder(paths) if paths[index].is_symlink() => {
                Err(io::Error::other("it is a link, which is not followed"))
            }
            Holder::Folder(paths) => Blob::open(&paths[index]),
            Holder::Memory(blobs) => Ok(blobs[index].clone()),
            Holder::Zip(archive) => {
                let mut archive = archive.lock();
                let mut bytes = Vec::new();
                archive.by_index(index)?.take(limit.0 + 1).read_to_end(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

/// A file serves the test whose name ends its path, so a folder round everything does no harm.
/// Failing that, its bare name serves the only test that is called so.
fn match_tests(files: &[PathBuf], tests: &[Test]) -> Result<BTreeMap<String, usize>, BuildError> {
    let mut by_name: HashMap<&str, Vec<&str>> = HashMap::new();
    for test in tests {
        let bare = test.name.rsplit('/').next().unwrap_or_default();
        by_name.entry(bare).or_default().push(&test.name);
    }
    let mut by_test = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        let is_junk = |part| matches!(part, Component::Normal(name) if is_clutter(name));
        let Some(stem) = answered_by(file).filter(|_| !file.components().any(is_junk)) else {
            continue;
        };
        let namesakes = by_name
            .get(&*stem.file_name().unwrap_or_default().to_string_lossy())
            .map_or(&[][..], Vec::as_slice);
        let by_path =
            namesakes.iter().filter(|name| stem.ends_with(name)).max_by_key(|name| name.len());
        let Some(test) = by_path.or(namesakes.first().filter(|_| namesakes.len() == 1)) else {
            continue;
        };
        if let Some(other) = by_test.insert((*test).to_owned(), index) {
            let (other, file) = (files[other].display(), file.display());
            return Err(BuildError::rejected(format!(
                "{other} and {file} are both outputs for the test {test}"
            )));
        }
    }
    Ok(by_test)
}

/// The file's path, with a test's bare name in place of its own.
fn answered_by(file: &Path) -> Option<PathBuf> {
    let (stem, extension) = (file.file_stem()?, file.extension()?);
    if extension.eq_ignore_ascii_case("out") {
        return Some(file.with_file_name(stem));
    }
    let name = stem.to_str()?.strip_prefix("output_")?;
    extension.eq_ignore_ascii_case("txt").then(|| file.with_file_name(name))
}
