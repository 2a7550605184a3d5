//! Names the files of a new test after its neighbours', in a plain folder whose naming is not `NAME.in`.

use std::path::{Path, PathBuf};

use judge_files::resolved;
use judge_model::{Problem, Test};

use crate::load::is_declared_problem;
use crate::shared_folder::starts;

/// Whether it is such a folder, rather than our own naming, another judge's package or an archive.
pub fn has_other_naming(problem: &Problem) -> bool {
    let folder = &problem.folder;
    problem.is_imported
        && !is_declared_problem(&folder.path)
        && resolved(&folder.path) == resolved(&folder.name)
}

/// The input and the answer of the test with the next number. `None` if the names have no part that varies.
pub fn next_files(problem: &Problem) -> Option<[PathBuf; 2]> {
    let prefix = problem.test_prefix.as_deref().unwrap_or_default().to_lowercase();
    let answered = problem.tests.iter().filter(|it| it.answer.is_some());
    let model = answered.max_by_key(|it| starts(&it.name.to_lowercase(), &prefix))?;
    let own = mark(&model.name);
    let width = if own.starts_with('0') { own.len() } else { 0 };
    let (start, first) = own.parse().map_or((own, 2), |last: u32| ("", u64::from(last) + 1));
    let all = (first..).map_while(|it| files_like(problem, model, &format!("{start}{it:0width$}")));
    all.into_iter().find(|files| files.iter().all(|it| it.symlink_metadata().is_err()))
}

/// Where a test that has no answer would have it.
pub fn answer_file(problem: &Problem, test: &Test) -> Option<PathBuf> {
    let marks = [mark(&test.name), last_part(&test.name)];
    let all = problem.tests.iter().flat_map(|model| marks.map(|it| files_like(problem, model, it)));
    let mut all = all.flatten();
    all.find(|[input, _]| *input == test.input.path).map(|[_, answer]| answer)
}

fn files_like(problem: &Problem, model: &Test, new: &str) -> Option<[PathBuf; 2]> {
    let folder = &problem.folder.path;
    let like = |path: &Path| {
        Some(folder.join(replaced(
            path.strip_prefix(folder).ok()?.to_str()?,
            mark(&model.name),
            new,
        )?))
    };
    Some([like(&model.input.path)?, like(&model.answer.as_ref()?.path)?])
}

/// What tells a test from its neighbours: the last number in its name, else all of that after any folder.
fn mark(name: &str) -> &str {
    let name = last_part(name);
    name.rsplit(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty()).unwrap_or(name)
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// At the last place where `old` is a whole number or word.
fn replaced(path: &str, old: &str, new: &str) -> Option<String> {
    let is_number = old.starts_with(|it: char| it.is_ascii_digit());
    let runs_on = |it: char| if is_number { it.is_ascii_digit() } else { it.is_alphanumeric() };
    let mut splits = path.rmatch_indices(old).map(|(at, _)| (&path[..at], &path[at + old.len()..]));
    let (before, after) =
        splits.find(|(before, after)| !before.ends_with(runs_on) && !after.starts_with(runs_on))?;
    Some(format!("{before}{new}{after}"))
}
