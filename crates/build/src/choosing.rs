//! The languages that a contestant is offered, and which of them their files are in.

use std::path::Path;
use std::sync::Arc;

use judge_model::{Problem, Task};

use crate::catalog::Family;
use crate::harness::{FUNCTION_FAMILIES, family_of};
use crate::languages::{Language, Languages};
use crate::layout::stem;
use crate::tree::extension;

#[derive(Debug, thiserror::Error)]
pub enum UnclearUpload {
    #[error("no file is a source in a known language; check the end of its name, as in sum.py")]
    NoSource,
    #[error(
        "there are sources in {0} and in {1}; send only your program's, or call the one that is to run `main`"
    )]
    Mixed(String, String),
}

impl Languages {
    /// Those in which the problem can be solved, installed or not.
    pub fn suited_to(&self, problem: &Problem) -> Vec<&str> {
        let building = &problem.building;
        let is_called = |own: &Language| match &problem.task {
            Task::Function { .. } => own.family.is_some_and(|it| FUNCTION_FAMILIES.contains(&it)),
            Task::UnitTests(tests) => own.family == Some(family_of(&tests.language).0),
            Task::Asserts => own.family == Some(Family::Python),
            _ => true,
        };
        let has_grader = |own: &Language| {
            let mut graded = building.graders.keys().filter_map(|name| self.named(name).ok());
            building.graders.is_empty() || graded.any(|it| it.is_of_one_family_with(own))
        };
        let suits =
            |own: &Language| own.is_allowed_by(building) && is_called(own) && has_grader(own);
        self.names().filter(|name| self.named(name).is_ok_and(|it| suits(it))).collect()
    }

    /// That of the source which is called `main` or after the problem, else that of them all. `chosen` holds only if it
    /// has that extension, since a form may still show the language of an earlier program.
    pub fn of_upload<'a>(
        &'a self,
        files: &[&Path],
        chosen: Option<&'a str>,
        problem: &str,
    ) -> Result<&'a str, UnclearUpload> {
        let chosen = chosen.and_then(|it| self.named(it).ok());
        let language = |file: &Path| {
            let found = extension(file)?;
            let has_it = |it: &&Arc<Language>| {
                it.source_extensions().any(|it| it == found || it == found.to_lowercase())
            };
            chosen.filter(has_it).or(self.of_file(file))
        };
        let mut sources =
            Vec::from_iter(files.iter().filter_map(|it| Some((stem(it), &**language(it)?))));
        type Keeps<'a> = &'a dyn Fn(&(String, &Language)) -> bool;
        let narrowings: [Keeps; 3] = [
            &|(stem, _)| ["main", problem].iter().any(|it| it.eq_ignore_ascii_case(stem)),
            &|(_, it)| !it.is_auxiliary,
            // C++ compilers take C files too.
            &|(_, it)| {
                it.family != Some(Family::C)
                    || !files
                        .iter()
                        .any(|it| language(it).is_some_and(|it| it.family == Some(Family::Cpp)))
            },
        ];
        for keeps in narrowings {
            if sources.iter().any(keeps) {
                sources.retain(keeps);
            }
        }
        let (_, first) = sources.first().ok_or(UnclearUpload::NoSource)?;
        match sources.iter().find(|(_, it)| it.name != first.name) {
            Some((_, other)) => Err(UnclearUpload::Mixed(first.name.clone(), other.name.clone())),
            None => Ok(&first.name),
        }
    }
}
