//! Another judge's package, which comes from a stranger: only what is within its [`Reach`] is read, and nothing is written into it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use judge_cache::Cache;
use judge_files::{Blob, Key, Reach, files_below, read_text};
use judge_model::{ByteSize, Confinement, Diagnostic, FileKind, Group, Problem, Rule, Test};

use crate::bounds::{Budget, MAX_TESTS};
use crate::yaml::{self, Value};
use crate::{Result, archive};

const SETTINGS_LIMIT: ByteSize = ByteSize::mib(16);

pub struct Package<'a> {
    /// The folder, or where its archive was unpacked; or the file, for a format that is one file.
    pub root: &'a Path,
    /// For what has to be unpacked.
    pub cache: &'a Cache,
    pub warnings: &'a mut Vec<Diagnostic>,
    /// As far as it has been read.
    pub problem: Problem,
    pub budget: Budget,
    pub reach: Reach,
    /// Which of the problems in a file that may hold several, from 0.
    pub item: usize,
}

impl Package<'_> {
    /// The path of a file or folder that exists inside the package, or that a link may share with it.
    pub fn existing(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        let is_root = relative.as_ref().as_os_str().is_empty();
        let path = if is_root { self.root.to_owned() } else { self.root.join(relative) };
        self.reach.admit(&path)?;
        Ok(path)
    }

    pub fn warn(&mut self, file: impl AsRef<Path>, message: impl ToString) {
        self.warnings.push(Diagnostic::warning(message).in_file(file));
    }

    pub fn error(&self, relative: impl AsRef<Path>, message: impl ToString) -> Diagnostic {
        Diagnostic::error(message).in_file(self.root.join(relative))
    }

    /// Refuses the test that takes the package past its budget.
    pub fn admit(&self, test: Test) -> Result<Test> {
        self.budget.spend_on(&test).map(|()| test).map_err(|error| self.error(".", error))
    }

    pub fn unsupported(&self, relative: impl AsRef<Path>, feature: &str) -> Diagnostic {
        unsupported(self.root.join(relative), feature)
    }

    /// A folder in the cache that holds these files, whose names are relative.
    pub fn materialize(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<PathBuf> {
        let key = files.iter().fold(Key::new("files"), |key, (name, contents)| {
            key.with(name.as_os_str().as_encoded_bytes()).with(contents)
        });
        let name = Path::new(self.root.file_name().unwrap_or("package".as_ref()));
        self.cache.package(key, name, |folder| {
            files.iter().try_for_each(|(name, contents)| {
                let path = folder.join(archive::inner_path(name).map_err(|why| {
                    let message = format!("names the file `{}`, which {why}", name.display());
                    Diagnostic::error(message).in_file(self.root)
                })?);
                fs::create_dir_all(path.parent().unwrap_or(folder))
                    .and_then(|()| File::create_new(&path)?.write_all(contents))
                    .map_err(|error| self.error(name, format!("cannot be unpacked: {error}")))
            })
        })
    }

    pub fn has(&self, relative: impl AsRef<Path>) -> bool {
        self.root.join(relative).symlink_metadata().is_ok()
    }

    /// A settings file, without a byte order mark or CR.
    pub fn text(&self, relative: impl AsRef<Path>) -> Result<String> {
        Ok(read_text(&self.existing(relative)?, SETTINGS_LIMIT)?.replace('\r', "\n"))
    }

    /// A map, or nothing.
    pub fn yaml(&self, relative: &Path) -> Result<Value> {
        self.parse_yaml(relative, &self.text(relative)?)
    }

    pub fn parse_yaml(&self, relative: &Path, text: &str) -> Result<Value> {
        match yaml::parse(text) {
            Ok(value) if value.is_map() || value.is_null() => Ok(value),
            Ok(_) => Err(self.error(relative, "must hold keys with values")),
            Err(error) => Err(self.error(relative, &error).at_line(error.line)),
        }
    }

    /// Checks every path that a loader put into the problem.
    pub fn finish(mut self) -> Result<Problem> {
        let mut problem = std::mem::take(&mut self.problem);
        (problem.folder, problem.is_imported) = (self.root.into(), true);

        let present = problem.files().into_iter().filter(|(kind, _)| *kind != FileKind::Absent);
        let mut paths = BTreeMap::new();
        for (kind, file) in present {
            *paths.entry(&file.path).or_default() |= kind == FileKind::Data;
        }
        let confine = |path: &Path, is_data: bool| match self.cache.place_in_package(&real(path)?) {
            Some(_) => Ok(()),
            None if is_data => self.reach.admit_data(path),
            None => self.reach.admit(path),
        };
        let mut confinement = Confinement::default();
        match unpacked_top(self.root, self.cache) {
            Some(top) => _ = confinement.unpacked.insert(top),
            None => confinement.folder = Some(self.root.into()),
        }
        for (path, is_data) in paths {
            confine(path, is_data)?;
            if !is_data {
                confinement.unpacked.extend(unpacked_top(path, self.cache));
                confinement.programs.insert(path.clone());
            }
            if path.is_dir() {
                let files = files_below(path, true, MAX_TESTS)?;
                files.iter().try_for_each(|file| confine(&path.join(file), is_data))?;
            }
        }
        problem.building.confinement = confinement;
        Ok(problem)
    }
}

/// The folder of the whole archive that this path was unpacked from, if it lies in the cache.
pub fn unpacked_top(path: &Path, cache: &Cache) -> Option<PathBuf> {
    let depth = cache.place_in_package(path)?.components().count();
    path.ancestors().nth(depth).map(Into::into)
}

/// For what would change a verdict and is not supported. `feature` is a noun phrase.
pub fn unsupported(file: impl AsRef<Path>, feature: &str) -> Diagnostic {
    Diagnostic::error(format!("uses {feature}, which judge does not support")).in_file(file)
}

pub fn contents(path: &Path) -> Result<Vec<u8>> {
    let read = Blob::open(path).and_then(|blob| blob.to_vec());
    read.map_err(|error| Diagnostic::unreadable(path, error))
}

/// The start of a text file.
pub fn head(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = Blob::open(path).and_then(|blob| blob.into_text().head(limit));
    read.map_err(|error| Diagnostic::unreadable(path, error))
}

/// A group that requires no other.
pub fn group(name: &str, points: f64, rule: Rule) -> Group {
    Group { name: name.to_owned(), points, rule, requires: Vec::new() }
}

fn real(path: &Path) -> Result<PathBuf> {
    Path::new(".").join(path).canonicalize().map_err(|error| Diagnostic::unreadable(path, error))
}
