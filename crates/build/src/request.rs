//! What is to be built, and under which problem's rules.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_files::{Digest, Key};
use judge_model::{Building, Harness, NamedPath, Problem, TestLanguage};

use crate::tree::{SourceReader, text};
use crate::{BuildError, FileTree, Role};

#[derive(Clone, Debug)]
pub enum Source {
    /// A source file, a folder of sources, or an executable.
    Path(NamedPath),
    /// One file; or several, of which the one that [`crate::Languages::file_name_for`] names is the
    /// solution, and all that are no sources are data.
    Files(FileTree),
    /// Some of a contestant's files, which may lie apart.
    Selection(Selection),
}

#[derive(Clone, Debug)]
pub struct Selection {
    /// Where each lies, by its name in the program.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The one that runs. Of outputs, any.
    pub entry: PathBuf,
}

#[derive(Clone, Copy)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    pub role: Role,
    pub language: Option<&'a str>,
    pub rules: &'a BuildRules,
}

impl BuildRequest<'_> {
    pub(crate) fn has_grader(&self) -> bool {
        self.role != Role::Tool && !self.rules.building.graders.is_empty()
    }

    pub(crate) fn harness(&self) -> Option<&Harness> {
        self.rules.harness.as_ref().filter(|_| self.role != Role::Tool)
    }

    pub(crate) fn has_overlay(&self) -> bool {
        self.role != Role::Tool && !self.rules.building.overlays.is_empty()
    }
}

/// What a problem says about building, with the files that it adds to solutions as they were when it was read.
#[derive(Clone, Default)]
pub struct BuildRules {
    /// The problem's, after which a solution's entry point may be named.
    pub(crate) id: String,
    pub(crate) building: Building,
    pub(crate) harness: Option<Harness>,
    /// By the path of a grader's file, an overlay or a JUnit sample. One that cannot be read costs only its own language.
    pub(crate) added: BTreeMap<PathBuf, Result<FileTree, BuildError>>,
    /// JUnit's tests and their helpers, which tell what package a solution belongs in.
    pub(crate) junit_sources: Vec<String>,
    pub paths_read: Vec<PathBuf>,
}

impl BuildRules {
    pub fn read(problem: &Problem) -> Self {
        let (building, harness) = (&problem.building, problem.task.harness());
        let mut rules =
            Self { id: problem.id.clone(), building: building.clone(), harness, ..Self::default() };
        let tests = problem.task.unit_tests().filter(|it| it.language == TestLanguage::Java);
        let samples =
            tests.iter().flat_map(|tests| tests.files_for(true).filter(|it| tests.is_source(it)));
        let all =
            tests.iter().flat_map(|tests| tests.files.iter().filter(|it| tests.is_source(it)));
        // One that cannot be read is reported when the cases are listed.
        let read = all.filter_map(|it| SourceReader::new(&it.file).file(&it.file.path).ok());
        rules.junit_sources = read.map(|blob| text(&blob)).collect();
        let graders = building.graders.values().flatten().chain(samples.map(|it| &it.file));
        for source in graders.chain(building.overlays.values()) {
            let mut reader = SourceReader::new(source);
            let name = PathBuf::from(source.path.file_name().unwrap_or_default());
            let files = match building.overlays.values().any(|folder| folder == source) {
                true => reader.folder(&source.path, Role::Tool),
                false => reader.file(&source.path).map(|blob| [(name, blob)].into()),
            };
            rules.added.insert(source.path.clone(), files);
            rules.paths_read.extend(reader.paths);
        }
        rules
    }

    /// Of the added files.
    pub fn digest(&self) -> Digest {
        let add = |key: Key, (name, blob): (&PathBuf, _)| {
            key.with_debug(name).with_each(Digest::of(blob))
        };
        self.added.values().flatten().flatten().fold(Key::new("added"), add).finish()
    }

    pub fn is_whole(&self) -> bool {
        self.added.values().all(Result::is_ok)
    }
}
