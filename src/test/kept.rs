//! `judge test --keep`: each test's input and output as files, for a visualiser.
//!
//! The folder has a list of what judge wrote there, with digests. Nothing else is ever replaced or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use judge_class::is_among_submissions;
use judge_engine::{Context, Graded, case};
use judge_files::{
    Blob, Digest, FolderLock, Replace, check_writable, destination, entries, write_file,
};
use judge_formats::{KEPT_LIST, TEST_FOLDERS};
use judge_model::{Diagnostic, Problem, Task, Verdict};

use crate::exit::Abort;

/// A digest and a path from the folder. A file has two while it is being replaced.
type List = BTreeSet<(String, String)>;

pub struct Kept<'a> {
    folder: &'a Path,
    /// For each solution, its problem and the name of its folder.
    solutions: Vec<(&'a Context, String)>,
}

/// Its solutions leave no output but their side of the dialogue.
pub fn needs_dialogue(problem: &Problem) -> bool {
    matches!(problem.task, Task::Interactive { check: None, .. })
}

impl<'a> Kept<'a> {
    /// Refuses, before anything runs, what could not be written afterwards.
    pub fn plan(
        folder: &'a Path,
        solutions: &[PathBuf],
        contexts: &'a [Context],
    ) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str| Err(Diagnostic::unwritable(folder, cause));
        let real = destination(folder);
        for problem in contexts.iter().map(Context::problem) {
            if problem.task.unit_tests().is_some() {
                return Err(Diagnostic::error("unit tests leave no output for --keep"));
            }
            let home = destination(&problem.folder.path);
            let holders =
                problem.tests.iter().filter_map(|it| it.input.path.parent()).map(Path::to_owned);
            let usual = TEST_FOLDERS.map(|name| home.join(name));
            let holders = BTreeSet::from_iter(holders.chain(usual));
            if holders
                .iter()
                .map(|it| destination(it))
                .any(|it| it.starts_with(&home) && it != home && real.starts_with(it))
            {
                return refuse("what is kept there would be taken for tests");
            }
        }
        if is_among_submissions(&real) {
            return refuse("in the submissions folder it would be taken for something handed in");
        }
        if real.exists()
            && !real.join(KEPT_LIST).exists()
            && !entries(&real).is_ok_and(|it| it.is_empty())
        {
            return refuse("--keep needs a new or empty folder, or one that it has filled before");
        }
        check_writable(&folder.join(KEPT_LIST), Replace::Own).map_err(|it| it.in_file(folder))?;
        let kept =
            Self { folder, solutions: contexts.iter().zip(folder_names(solutions)).collect() };
        let list = kept.list();
        for (context, name) in &kept.solutions {
            let mut names =
                context.problem().tests.iter().flat_map(|test| file_names(name, &test.name));
            names.try_for_each(|name| kept.own_entry(&name, &list).map(drop))?;
        }
        Ok(kept)
    }

    /// An earlier output goes if its test now has none, so that it cannot pass for this run's.
    pub fn write(&self, graded: &[Graded]) -> Result<(), Abort> {
        let mut files = BTreeMap::new();
        for ((context, name), graded) in self.solutions.iter().zip(graded) {
            for (index, test) in context.problem().tests.iter().enumerate() {
                let has_run = graded
                    .result
                    .tests
                    .get(index)
                    .is_some_and(|it| it.verdict != Verdict::Skip || it.unanswered);
                let input = has_run
                    .then(|| context.take_slot().map(|_slot| case(context, test).ok()))
                    .transpose()?;
                let output = match needs_dialogue(context.problem()) {
                    true => {
                        graded.transcripts.get(index).and_then(|passes| own_lines(passes.last()?))
                    }
                    false => graded.outputs.get(index).cloned().flatten(),
                };
                let contents = [input.flatten().map(|case| case.input), output];
                files.extend(file_names(name, &test.name).into_iter().zip(contents));
            }
        }
        self.replace(&files).map_err(Abort::Failed)
    }

    fn replace(&self, files: &BTreeMap<String, Option<Blob>>) -> Result<(), Diagnostic> {
        std::fs::create_dir_all(self.folder)
            .map_err(|error| Diagnostic::unwritable(self.folder, error))?;
        let _turn = FolderLock::take(self.folder, &Default::default());
        let (old, mut new) = (self.list(), List::new());
        for (name, blob) in files.iter().filter_map(|(name, blob)| Some((name, blob.as_ref()?))) {
            let digest = Digest::of(blob).map_err(|error| Diagnostic::unreadable(name, error))?;
            new.insert((digest.to_string(), name.clone()));
        }
        self.save_list(&(&old | &new))?;
        for (name, blob) in files {
            let path = self.folder.join(name);
            match (self.own_entry(name, &old)?, blob) {
                (Some(entry), _) if new.contains(&entry) => {}
                (Some(_), Some(blob)) => write_file(&path, Replace::Own, blob.reader())?,
                (None, Some(blob)) => write_file(&path, Replace::Nothing, blob.reader())?,
                (Some(_), None) => std::fs::remove_file(&path)
                    .map_err(|error| Diagnostic::unwritable(&path, error))?,
                (None, None) => {}
            }
        }
        new.extend(old.into_iter().filter(|(_, name)| !files.contains_key(name)));
        self.save_list(&new)
    }

    /// `None` if there is no such file, and an error if it is not as judge wrote it.
    fn own_entry(&self, name: &str, list: &List) -> Result<Option<(String, String)>, Diagnostic> {
        let path = self.folder.join(name);
        let Ok(found) = path.symlink_metadata() else { return Ok(None) };
        let digest = found.is_file().then(|| Digest::of(&Blob::open(&path).ok()?).ok()).flatten();
        let entry = digest.map(|digest| (digest.to_string(), name.to_owned()));
        match entry.filter(|entry| list.contains(entry)) {
            None => Err(Diagnostic::unwritable(
                path,
                "--keep did not write it, or it was edited since; move or remove it",
            )),
            entry => Ok(entry),
        }
    }

    fn list(&self) -> List {
        let text = std::fs::read(self.folder.join(KEPT_LIST)).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    fn save_list(&self, list: &List) -> Result<(), Diagnostic> {
        let text = serde_json::to_vec(list).expect("it holds only strings");
        write_file(&self.folder.join(KEPT_LIST), Replace::Own, &text[..])
    }
}

/// Each solution's own name; where two have the same, with its place on the command line.
fn folder_names(solutions: &[PathBuf]) -> Vec<String> {
    let name_of = |path: &PathBuf| {
        destination(path).file_name().unwrap_or_default().to_string_lossy().into_owned()
    };
    let names: Vec<_> = solutions.iter().map(name_of).collect();
    let unique =
        |(number, name): (usize, &String)| match names.iter().filter(|it| *it == name).count() {
            1 => name.clone(),
            _ => format!("{name}~{number}"),
        };
    (1..).zip(&names).map(unique).collect()
}

/// An imported test may have any name, and none may lead out of the folder.
fn file_names(solution: &str, test: &str) -> [String; 2] {
    let parts = Path::new(test).components().map(|part| match part {
        Component::Normal(name) => name.to_string_lossy(),
        _ => "_".into(),
    });
    let test = Vec::from_iter(parts).join("/");
    ["in", "out"].map(|extension| format!("{solution}/{test}.{extension}"))
}

/// What the solution said.
fn own_lines(transcript: &Blob) -> Option<Blob> {
    let text = transcript.to_vec().ok()?;
    let lines =
        text.split_inclusive(|byte| *byte == b'\n').filter_map(|line| line.strip_prefix(b"> "));
    Some(Vec::from_iter(lines.flatten().copied()).into())
}
