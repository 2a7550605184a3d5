//! What every target needs of a problem, and the refusal of what the chosen one cannot express.

use std::fmt::Display;
use std::time::Duration;

use judge_engine::{Case, Context, build_programs, case, for_each};
use judge_model::{
    ByteSize, Check, Diagnostic, DmojKind, Limits, Pipes, Problem, Prompts, Protocol, Setup, Task,
};

use crate::bundle::{numbered, plain_name};
use crate::referees::Judging;
use crate::scores::{self, Subtask};
use crate::{ExportError, Options, Result, Target};

/// A problem on its way to one target.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub context: &'a Context,
    pub problem: &'a Problem,
    pub target: Target,
}

pub struct Plan<'a> {
    pub export: Export<'a>,
    /// One for each of the problem's tests.
    pub cases: Vec<Case>,
    pub limits: Limits,
    pub judging: Judging,
    /// `None` where a solution only passes or fails.
    pub subtasks: Option<Vec<Subtask>>,
}

impl Export<'_> {
    /// `feature` is a noun phrase.
    pub fn refusal(&self, feature: impl Display) -> ExportError {
        let (id, target) = (&self.problem.id, self.target.name());
        Diagnostic::error(format!("`{id}` is not exported: {target} cannot express {feature}"))
            .into()
    }

    pub fn score_refusal(&self, feature: impl Display) -> ExportError {
        self.refusal(format!("{feature}. With --pass-fail the scores are left out"))
    }

    pub fn warn(&self, message: impl Display) {
        self.context
            .prepared
            .warn(Diagnostic::warning(format!("`{}`: {message}", self.problem.id)));
    }

    pub fn title(&self) -> &str {
        self.problem.title.as_deref().unwrap_or(&self.problem.id)
    }

    fn refuse_features(&self) -> Result<()> {
        use Target::*;
        let Problem { task, building, tests, .. } = self.problem;
        let any_test = |has: &dyn Fn(&Setup) -> bool| tests.iter().any(|test| has(&test.setup));
        let ignores_prompts = |setup: &Setup| matches!(self.problem.check_for(setup), Some(Check::Compare(it)) if it.prompts == Prompts::Ignore);
        let asks_for_usage = |setup: &Setup| {
            let Some(Check::Checker(checker)) = self.problem.check_for(setup) else { return false };
            matches!(checker.protocol, Protocol::Dmoj { kind, .. } if kind == DmojKind::Module { asks_for_usage: true })
        };
        let stated = self.problem.limits;
        let has_own_limits =
            |setup: &Setup| setup.limits.or(stated).for_solutions() != stated.for_solutions();
        let protocol = task.interactor().map(|interactor| interactor.protocol);
        let features: [(bool, &[Target], &str); _] = [
            (self.problem.tests_left_out > 0, &[], "a choice of tests (--only)"),
            (task.signature().is_some(), &[], "a function that is called with values ([function])"),
            (matches!(task, Task::UnitTests(_) | Task::Asserts), &[], "unit tests"),
            (task.is_output_only(), &[Cms], "outputs that are handed in"),
            (
                task.files().input.is_some() || task.files().output.is_some(),
                &[Cms],
                "input or output through a named file",
            ),
            (task.passes() > 1, &[Kattis, Domjudge], "several runs on one test"),
            (
                protocol == Some(Protocol::TestlibTwice { talks_twice: false }),
                &[],
                "an interactor that takes part in only one of two runs",
            ),
            (
                matches!(
                    protocol,
                    Some(Protocol::CmsManager(Pipes::ReadFirst | Pipes::WriteFirst))
                ),
                &[Cms],
                "a solution that talks through named pipes",
            ),
            (
                matches!(protocol, Some(Protocol::Dmoj { unbuffers_solution: true, .. })),
                &[],
                "solutions that need not flush (`unbuffered`)",
            ),
            (any_test(&has_own_limits), &[], "limits that differ from test to test"),
            (any_test(&|it| !it.arguments.is_empty()), &[Kattis], "arguments for the solution"),
            (any_test(&|it| !it.files.is_empty()), &[Kattis], "files in the solution's folder"),
            (any_test(&ignores_prompts), &[], "a comparison that ignores prompts"),
            (
                any_test(&asks_for_usage),
                &[],
                "a checker that asks for the solution's time or memory",
            ),
            (
                !building.surroundings.is_empty(),
                &[],
                "code that is put before or after a submission",
            ),
            (
                !building.graders.is_empty(),
                &[Kattis, Cms],
                "a grader that is built with the submission",
            ),
            (!building.overlays.is_empty(), &[Kattis], "files that are copied over the submission"),
        ];
        let lacking =
            features.iter().filter(|(is_used, able, _)| *is_used && !able.contains(&self.target));
        let lacking: Vec<_> = lacking.map(|(.., feature)| *feature).collect();
        if lacking.is_empty() { Ok(()) } else { Err(self.refusal(lacking.join("; nor "))) }
    }

    /// What bears on no verdict, or is a setting of the contest there.
    fn warn_of_remainders(&self) {
        let Problem { building, tests, validator_tests, limits, .. } = self.problem;
        let is_kattis = self.target == Target::Kattis;
        for (is_left, what) in [
            (limits.wall.is_some(), "its limit on elapsed time"),
            (limits.output.is_some() && self.target == Target::Cms, "its output limit"),
            (building.code_limit.is_some() && !is_kattis, "its limit on the size of sources"),
            (building.allowed_languages.is_some() && !is_kattis, "its list of languages"),
            (tests.iter().any(|test| test.hint.is_some()) && !is_kattis, "the hints of its tests"),
            (
                !validator_tests.is_empty() && !is_kattis,
                "the tests of its validators and checker (invalid inputs and outputs)",
            ),
        ] {
            if is_left {
                self.warn(format!("a package for {} has no place for {what}", self.target.name()));
            }
        }
    }
}

impl<'a> Plan<'a> {
    pub fn of(context: &'a Context, options: Options) -> Result<Self> {
        let problem = context.problem();
        let export = Export { context, problem, target: options.target };
        export.refuse_features()?;
        build_programs(context, &problem.programs_for(problem.tests.iter()));
        let judging = Judging::of(export)?;
        let subtasks = if options.pass_fail {
            None
        } else {
            scores::subtasks(export, judging.can_be_partial)?
        };
        let cases = for_each(context, &problem.tests, |test| Ok(case(context, test)))?;
        let cases = cases.into_iter().collect::<Result<_, _>>()?;
        export.warn_of_remainders();
        Ok(Self { export, cases, limits: context.prepared.limits(), judging, subtasks })
    }

    /// Tests keep their order under it, wherever they are put.
    pub fn test_name(&self, test: usize) -> String {
        let name = &self.cases[test].name;
        numbered(test, self.cases.len(), name.rsplit('/').next().unwrap_or(name))
    }

    pub fn samples(&self) -> Vec<usize> {
        (0..self.cases.len()).filter(|test| self.cases[*test].sample).collect()
    }

    /// For a problem that only passes or fails. No package may be without one.
    pub fn secret_tests(&self) -> Vec<usize> {
        let are_all_samples = self.cases.iter().all(|case| case.sample);
        (0..self.cases.len()).filter(|test| are_all_samples || !self.cases[*test].sample).collect()
    }

    /// The package formats want a folder of small letters and digits.
    pub fn warn_of_folder_name(&self) {
        let id = &self.export.problem.id;
        let short = plain_name(id).to_lowercase().replace(['-', '_'], "");
        if short != *id {
            self.export.warn(format!(
                "problemtools and BAPCtools want its folder to have a name such as `{short}`"
            ));
        }
    }
}

pub fn whole_mib(size: ByteSize) -> u64 {
    size.0.div_ceil(1 << 20)
}

pub fn seconds(time: Duration) -> f64 {
    time.as_micros().div_ceil(1000) as f64 / 1000.0
}

/// JSON is YAML, and quotes whatever must be.
pub fn yaml(value: impl Into<serde_json::Value>) -> String {
    value.into().to_string()
}
