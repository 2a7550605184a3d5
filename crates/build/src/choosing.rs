//! The languages that a contestant is offered, and which of them their files are in.

use std::path::Path;

use judge_model::{Problem, Task};

use crate::catalog::Family;
use crate::harness::{FUNCTION_FAMILIES, family_of};
use crate::languages::{Language, Languages};
use crate::tree::extension;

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

    /// Whether the file's extension is one of that language's own.
    pub fn is_written_in(&self, file: &Path, language: &str) -> bool {
        let found = extension(file).unwrap_or_default();
        let has_it = |it: &Language| {
            it.source_extensions().any(|it| it == found || it == found.to_lowercase())
        };
        self.named(language).is_ok_and(|it| has_it(it))
    }

    /// The one that the file's extension names.
    pub fn name_for(&self, file: &Path) -> Option<&str> {
        Some(&self.of_file(file)?.name)
    }
}
