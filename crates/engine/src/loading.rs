//! A problem as it is to be judged: its own files, over the workspace's defaults and under any overrides.

use std::path::PathBuf;
use std::sync::Arc;

use judge_build::Languages;
use judge_cache::Cache;
use judge_files::{Blob, Digest, Key};
use judge_formats::{MAX_TESTS, PROBLEM_FILE, Terms};
use judge_model::{
    Cancelled, Diagnostic, NamedPath, PYTHON_2, Problem, StatedLimits, Test, UnitCase,
};
use serde::{Deserialize, Serialize};

use crate::unanswered::{is_run_anyway, lack_of_answers};
use crate::{Overrides, Trial};

#[derive(Clone, Debug)]
pub struct ProblemRequest {
    pub source: ProblemSource,
    pub defaults: Defaults,
    /// The last wins.
    pub overrides: Vec<Overrides>,
}

#[derive(Clone, Debug)]
pub enum ProblemSource {
    /// A folder, or the archive or other file that holds the whole problem. `prefix` is as in [`Terms`].
    Path { id: String, place: NamedPath, prefix: Option<String> },
    /// Each input with its answer. They are named 1, 2 and so on.
    Tests(Vec<[Blob; 2]>),
}

/// What a workspace says for all its problems.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defaults {
    pub limits: StatedLimits,
    pub tool_limits: StatedLimits,
    /// Searched for headers, after the problem's own.
    pub library_folders: Vec<PathBuf>,
}

/// Its text is the message of the JE that each submission to the problem gets.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PrepareError {
    #[error("the problem cannot be used: {0}")]
    Unusable(#[from] Diagnostic),
    #[error("the problem cannot be used: {0}")]
    JuryFailed(Diagnostic),
    /// Another try may do better.
    #[error("the problem cannot be used now: {0}")]
    Passing(Diagnostic),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl ProblemRequest {
    /// Empty for one with tests of its own.
    pub fn id(&self) -> &str {
        if let ProblemSource::Path { id, .. } = &self.source { id } else { "" }
    }

    /// The same for requests that can share a problem. `None` for one with tests of its own.
    pub fn key(&self) -> Option<Digest> {
        let ProblemSource::Path { place, .. } = &self.source else { return None };
        let has_input = self.overrides.iter().any(|it| matches!(it.trial, Some(Trial::Input(_))));
        (!has_input).then(|| Key::new("problem").with_debug(self).with_debug(&place.path).finish())
    }

    /// For tests of its own, the files that stand for them, with their contents.
    pub fn own_files(&self) -> impl Iterator<Item = [(PathBuf, &Blob); 2]> {
        let tests = if let ProblemSource::Tests(tests) = &self.source { &tests[..] } else { &[] };
        (1..).zip(tests).map(|(number, [input, answer])| {
            let named = |extension, blob| (format!("tests/{number}.{extension}").into(), blob);
            [named("in", input), named("ans", answer)]
        })
    }

    /// Refuses a problem without tests, or with one that nothing can answer.
    /// References among the overrides replace its stored answers.
    pub fn make_gradable(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        if self.overrides.iter().any(|overrides| !overrides.references.is_empty()) {
            problem
                .tests
                .iter_mut()
                .for_each(|test| (test.answer, test.written.answer) = (None, None));
        }
        require_answered_tests(problem)
    }
}

/// Reads problems' settings, and runs nothing.
#[derive(Clone)]
pub struct Loader {
    pub languages: Arc<Languages>,
    pub cache: Arc<Cache>,
}

impl Loader {
    /// Whatever its tests. What is unpacked lasts while [`Cache::pin_unpacked`] holds.
    pub fn load(
        &self,
        request: &ProblemRequest,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Problem, Diagnostic> {
        self.load_with_cases(request, None, warnings)
    }

    pub(crate) fn load_with_cases(
        &self,
        request: &ProblemRequest,
        cases: Option<&[UnitCase]>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Problem, Diagnostic> {
        let mut problem = match &request.source {
            ProblemSource::Path { id, place, prefix } => {
                let home = self.languages.environment.home.as_deref();
                let terms = Terms { id, prefix: prefix.as_deref(), cases, home };
                let problem = judge_formats::load_on(terms, place, &self.cache, warnings)?;
                Problem { id: id.clone(), ..problem }
            }
            ProblemSource::Tests(tests) if tests.len() > MAX_TESTS => {
                let message = format!("it has more than the limit of {MAX_TESTS} tests");
                return Err(Diagnostic::error(message));
            }
            ProblemSource::Tests(_) => {
                let test = |(number, [(input, _), (answer, _)]): (usize, [(PathBuf, _); 2])| Test {
                    name: number.to_string(),
                    input: input.into(),
                    answer: Some(answer.into()),
                    ..Test::default()
                };
                let tests = (1..).zip(request.own_files()).map(test).collect();
                Problem { tests, ..Problem::default() }
            }
        };
        let Defaults { limits, tool_limits, library_folders } = request.defaults.clone();
        (problem.limits, problem.tool_limits) = (problem.limits.or(limits), tool_limits);
        problem.building.library_folders = library_folders;
        for overrides in &request.overrides {
            overrides.apply(&mut problem, warnings)?;
        }
        self.set_aside_python_2(&mut problem);
        for (language, files) in std::mem::take(&mut problem.building.graders) {
            let refusal = |cause: String| {
                Diagnostic::error(format!("[graders]: {cause}"))
                    .in_file(problem.folder.name.join(PROBLEM_FILE))
            };
            let name = self.languages.canonical_name(&language);
            let name = name.map_err(|error| refusal(error.to_string()))?;
            if problem.building.graders.insert(name.to_owned(), files).is_some() {
                return Err(refusal(format!("`{name}` is there twice")));
            }
        }
        Ok(problem)
    }

    /// Where there is no Python 2, the validators in it are reported as not checked.
    fn set_aside_python_2(&self, problem: &mut Problem) {
        for index in (0..problem.validators.len()).rev() {
            let stated = problem.building.languages.get(&problem.validators[index].program.path);
            if stated.is_some_and(|it| it == PYTHON_2) && !self.languages.is_installed(PYTHON_2) {
                problem.set_aside_validator(index);
            }
        }
    }
}

pub fn require_answered_tests(problem: &Problem) -> Result<(), Diagnostic> {
    let (id, folder) = (&problem.id, &problem.folder.name);
    if problem.tests.is_empty() {
        let message = format!(
            "the problem `{id}` has no tests: put NAME.in and NAME.ans files in tests/{}",
            what_was_found(problem)
        );
        return Err(Diagnostic::error(message).in_file(folder.join(".")));
    }
    if let Some(first) = problem.passed_over.first() {
        let stored = problem.tests.iter().find(|test| test.written.input.is_none());
        let message = format!(
            "looks like part of a test, but would not be used{}. Name and place each test like {}, \
         or move what is no test into a folder whose name starts with a dot",
            match &problem.passed_over[1..] {
                [] => String::new(),
                others => format!("; nor would {}", some_of(others)),
            },
            stored.map_or("tests/1.in".into(), |test| problem.short_name(&test.input)),
        );
        return Err(Diagnostic::error(message).in_file(folder.join(first)));
    }
    let is_unanswered = |test: &&Test| test.answer.is_none() && !is_run_anyway(test);
    let unanswered =
        problem.tests.iter().filter(is_unanswered).filter(|_| problem.lacks_references());
    lack_of_answers(problem, unanswered).map_or(Ok(()), Err)
}

/// To end a message that says that the problem has no tests.
pub fn what_was_found(problem: &Problem) -> String {
    match &problem.passed_over[..] {
        [] => String::new(),
        names => format!(". Found, and not taken for tests: {}", some_of(names)),
    }
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 10;
    let shown = names[..names.len().min(SHOWN)].join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
