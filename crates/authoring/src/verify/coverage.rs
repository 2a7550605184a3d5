//! Wrong solutions that the tests barely catch, and solutions that nobody tries.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use judge_engine::Context;
use judge_files::files_below;
use judge_formats::PROBLEM_FILE;
use judge_model::{NamedPath, Verdict};

use super::expectation::{expectations, must_fail};
use super::{Finding, Kind, Tried};

const SOLUTIONS: &str = "solutions";
const MOST_FILES: usize = 10_000;

pub fn narrowly_caught(context: &Context, solutions: &[Tried]) -> Vec<Finding> {
    let wrong = solutions.iter().filter(|tried| tried.as_expected && must_fail(&tried.expected));
    // Of a solution that was not run to the end, a later test might have caught it too.
    let wrong =
        wrong.filter(|tried| tried.result.tests.iter().all(|test| test.verdict != Verdict::Skip));
    let finding = |tried: &Tried| {
        let mut failures = tried.result.tests.iter().filter(|test| test.verdict.is_failure());
        let only = failures.next().filter(|_| failures.next().is_none())?;
        let message = format!("is caught by the test {} alone", only.name);
        Some(Finding::new(Kind::CaughtByOneTest, &tried.expected.solution, message))
    };
    wrong.filter(|_| context.problem().tests.len() > 1).filter_map(finding).collect()
}

pub fn unlisted_solutions(context: &Context, tried: &[Tried]) -> Vec<Finding> {
    let problem = context.problem();

    let listed = expectations(problem).into_iter().map(|expected| expected.solution);
    let listed = listed.chain(problem.building.graders.values().flatten().cloned());
    let listed: HashSet<PathBuf> =
        listed.filter_map(|file| file.path.canonicalize().ok()).collect();
    let sources = tried.iter().flat_map(|tried| &tried.result.sources);
    let included: HashSet<&OsStr> =
        sources.filter_map(|source| Path::new(&source.name).file_name()).collect();
    let is_unlisted = |NamedPath { path, .. }: &NamedPath| {
        let is_listed = |real: PathBuf| real.ancestors().any(|part| listed.contains(part));
        !path.canonicalize().is_ok_and(is_listed)
            && !path.file_name().is_some_and(|name| included.contains(name))
    };
    let message = match problem.is_imported && !problem.folder.path.join(PROBLEM_FILE).exists() {
        true => "is never run: the package does not list it",
        false => "is never run: name it in `references` or under `[expect]`",
    };
    let unlisted = sources_under_solutions(context).into_iter().filter(is_unlisted);
    unlisted.map(|path| Finding::new(Kind::UnlistedSolution, &path, message)).collect()
}

pub fn sources_under_solutions(context: &Context) -> Vec<NamedPath> {
    let folder = context.problem().folder.join(SOLUTIONS);
    // Most often the error is that there is no such folder.
    let names = files_below(&folder.path, false, MOST_FILES).unwrap_or_default();
    let files = names.iter().map(|name| folder.join(name));
    files.filter(|file| context.builder.languages.recognizes(&file.path)).collect()
}
