//! The jury's solutions, each as files that stand on their own.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use judge_build::{BuildRequest, BuildRules, Portable, Role, Source, gather};
use judge_files::Blob;
use judge_model::{
    ByteSize, Expectation, NamedPath, PYTHON_2, Problem, Task, Verdict, asks_for_python_2,
};

use crate::bundle::{Bundle, plain_name, text_of};
use crate::plan::Export;
use crate::{Result, Target, macros};

/// PyPy takes about 50 MiB before it runs a line, and collects its garbage late.
const PYPY_ROOM: ByteSize = ByteSize::mib(256);

pub struct Solution {
    /// Without an extension. No two have the same.
    pub name: String,
    pub sources: Portable,
    pub expected: Expectation,
    pub is_reference: bool,
}

/// The first reference comes first.
pub fn all(export: Export) -> Result<Vec<Solution>> {
    let problem = export.problem;
    let mut bare =
        Problem { task: Task::default(), building: problem.building.clone(), ..Problem::default() };
    (bare.building.graders, bare.building.overlays) = Default::default();
    (bare.building.allowed_languages, bare.building.code_limit) = (None, None);
    let rules = &BuildRules::read(&bare);

    let real = |file: &NamedPath| file.path.canonicalize().ok();
    let stated =
        |file: &NamedPath| problem.expectations.iter().find(|it| real(&it.solution) == real(file));
    let accepted = |file: &NamedPath| Expectation {
        solution: file.clone(),
        allowed: vec![Verdict::Ac],
        ..Default::default()
    };
    let references = problem
        .references
        .iter()
        .map(|file| stated(file).cloned().unwrap_or_else(|| accepted(file)));
    let is_other =
        |it: &&Expectation| problem.references.iter().all(|file| real(file) != real(&it.solution));
    let mut solutions = Vec::<Solution>::new();
    for expected in references.chain(problem.expectations.iter().filter(is_other).cloned()) {
        let (file, languages) = (&expected.solution, &export.context.builder.languages);
        let request = BuildRequest {
            source: &Source::Path(file.clone()),
            role: Role::Jury,
            language: None,
            rules,
        };
        let sources = match gather(&request, languages) {
            Ok(sources) => sources.portable(),
            // The target may know its language.
            Err(_) if file.path.is_file() && !languages.recognizes(&file.path) => as_it_is(file)?,
            Err(error) => {
                return Err(
                    export.refusal(format!("the solution {file}, which cannot be read: {error}"))
                );
            }
        };
        let mut sources = if sources.family == "executable" { as_it_is(file)? } else { sources };
        for source in sources.files.values_mut().filter(|_| !sources.family.is_empty()) {
            *source = macros::as_here(export, &sources.family, file, source)?;
        }
        let is_cpython = sources.language == "python" && !problem.building.prefers_pypy;
        if is_cpython
            && export.target != Target::Cms
            && export.context.prepared.limits().memory < PYPY_ROOM
        {
            export.warn(format!("Python runs under PyPy there, which may need more memory: try --memory-limit {PYPY_ROOM}"));
        }
        let stem = plain_name(&file.path.file_stem().unwrap_or_default().to_string_lossy());
        let names =
            (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
        let mut names = names.filter(|name| solutions.iter().all(|other| other.name != *name));
        let name = names.next().unwrap_or_default();
        let is_reference = solutions.is_empty() && !problem.references.is_empty();
        solutions.push(Solution { name, sources, expected, is_reference });
    }
    Ok(solutions)
}

fn as_it_is(file: &NamedPath) -> Result<Portable> {
    let entry = PathBuf::from(file.path.file_name().unwrap_or_default());
    let files = [(entry.clone(), Blob::open(&file.path)?)].into();
    let (family, language, units, main_class, data) = Default::default();
    Ok(Portable { family, language, files, entry, units, main_class, data })
}

impl Solution {
    pub fn is_one_file(&self) -> bool {
        self.sources.files.len() == 1
    }

    /// For the file that it is, under any name.
    pub fn file_name(&self, stem: &str) -> PathBuf {
        let own = self.sources.entry.extension().unwrap_or_default();
        Path::new(stem).with_extension(if own == "py2" { "py".as_ref() } else { own })
    }

    /// The entry with each of `comments` as a line at its end, unless it has that kind already.
    pub fn entry_with(&self, comments: &[String]) -> Result<Blob> {
        let Portable { family, language, files, entry, .. } = &self.sources;
        let mut text = files[entry].to_vec()?;
        let mark = match &**family {
            "python" | "ruby" | "bash" => "#",
            "haskell" | "sql" => "--",
            "c" | "cpp" | "rust" | "java" | "kotlin" | "go" | "javascript" | "pascal"
            | "csharp" | "typescript" | "php" => "//",
            _ if text.starts_with(b"#!") => "#",
            _ => return Ok(text.into()),
        };
        // The subtasks that a check names have other names there.
        if text.contains_str("@check-") && comments.iter().any(|it| it.starts_with('@')) {
            text = text.replace("@check-", "was @ check-");
        }
        let own = String::from_utf8_lossy(&text).into_owned();
        if language == PYTHON_2 && !asks_for_python_2(&text) {
            text.splice(0..0, *b"#!/usr/bin/env python2\n");
        }
        text.extend((!text.ends_with(b"\n")).then_some(b'\n'));
        if family == "php" && own.rfind("?>") > own.rfind("<?") && !comments.is_empty() {
            text.extend(b"<?php\n");
        }
        for comment in
            comments.iter().filter(|it| !own.contains(it.split(' ').next().unwrap_or(it)))
        {
            text.extend(format!("{mark} {comment}\n").bytes());
        }
        Ok(text.into())
    }

    /// Directly in `submissions/`. Tells whether it can lie there.
    pub fn add_without_label(&self, bundle: &mut Bundle, comments: &[String]) -> Result<bool> {
        let own = self.sources.entry.file_name().unwrap_or_default().into();
        let name = if self.is_for_jvm() { own } else { self.file_name(&self.name) };
        let path = Path::new("submissions").join(name);
        let fits = self.is_one_file() && !bundle.0.contains_key(&path);
        if fits {
            bundle.add(path, &self.entry_with(comments)?);
        }
        Ok(fits)
    }

    /// Then a class needs a file of its own name.
    pub fn is_for_jvm(&self) -> bool {
        ["java", "kotlin"].contains(&&*self.sources.family)
    }

    /// Below `submissions/`, in the folder of its label. Gives its path from there.
    pub fn add_to_package(
        &self,
        bundle: &mut Bundle,
        label: &str,
        comments: &[String],
    ) -> Result<String> {
        let Portable { family, files, entry, .. } = &self.sources;
        let top = Path::new("submissions").join(label);
        if self.is_one_file() && !self.is_for_jvm() {
            let name = self.file_name(&self.name);
            bundle.add(top.join(&name), &self.entry_with(comments)?);
            return Ok(format!("{label}/{}", name.display()));
        }
        let folder = top.join(&self.name);
        let is_imported = files.values().any(|it| {
            text_of(it).contains(&format!(
                "import {}",
                self.sources.main_class.as_deref().unwrap_or_default()
            ))
        });
        for (name, blob) in
            files.iter().filter(|(name, _)| *name != entry || (family == "python" && is_imported))
        {
            bundle.add(folder.join(name), blob);
        }
        let main = match &**family {
            "python" => entry.with_file_name("__main__.py"),
            "javascript" => entry.with_file_name("main.js"),
            _ => entry.clone(),
        };
        bundle.add(folder.join(main), &self.entry_with(comments)?);
        Ok(format!("{label}/{}", self.name))
    }
}
