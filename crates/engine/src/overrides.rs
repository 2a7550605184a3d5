//! What the command line or a job says in place of a problem's own settings.

use std::sync::Arc;

use judge_formats::test_matcher;
use judge_model::function::Signature;
use judge_model::{
    ByteSize, Check, Comparison, Diagnostic, Invocation, Mode, NamedPath, Points, Problem, Prompts,
    Protocol, Referee, Setup, StatedLimits, Task,
};
use serde::{Deserialize, Serialize};

use crate::Trial;

/// The tests of one job share this evenly, since hundreds of results may wait in memory.
const REPORTED_OUTPUT: ByteSize = ByteSize::mib(16);
const LEAST_REPORTED_OUTPUT: u64 = 4096;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overrides {
    pub limits: StatedLimits,
    pub comparison: ComparisonChange,
    pub checker: Option<NamedPath>,
    pub checker_protocol: Protocol,
    pub references: Vec<NamedPath>,
    /// The solution is this function.
    pub function: Option<Signature>,
    /// The inputs are Python asserts.
    pub asserts: bool,
    /// The places, from 0, of the tests that have no answer. Their output is reported, and not judged.
    pub unanswered: Vec<usize>,
    /// Patterns for the names of the tests to keep; with none, all are kept.
    pub only: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invocation: Option<Invocation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trial: Option<Trial>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComparisonChange {
    /// Nothing of the problem's own comparison stays.
    pub from_scratch: bool,
    pub mode: Option<Mode>,
    pub abs_tolerance: Option<f64>,
    pub rel_tolerance: Option<f64>,
    pub ignore_case: bool,
    pub unordered: bool,
    pub prompts: Option<Prompts>,
}

impl ComparisonChange {
    /// `None` if it changes nothing.
    pub fn over(
        &self,
        base: Comparison,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Comparison>, Diagnostic> {
        let base = if self.from_scratch { Comparison::default() } else { base };
        let changed = Comparison {
            mode: self.mode.unwrap_or(base.mode),
            abs_tolerance: self.abs_tolerance.or(base.abs_tolerance),
            rel_tolerance: self.rel_tolerance.or(base.rel_tolerance),
            ignore_case: self.ignore_case || base.ignore_case,
            unordered: self.unordered || base.unordered,
            prompts: self.prompts.unwrap_or(base.prompts),
            ..base
        };
        changed.check().map_err(Diagnostic::error)?;
        let doubt = self.abs_tolerance.or(self.rel_tolerance).and(changed.doubt());
        warnings.extend(doubt.map(Diagnostic::warning));
        Ok((*self != Self::default()).then_some(changed))
    }
}

impl Overrides {
    pub fn programs(&mut self) -> impl Iterator<Item = &mut NamedPath> {
        self.references.iter_mut().chain(&mut self.checker)
    }

    pub fn apply(
        &self,
        problem: &mut Problem,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.replace_limits(problem);
        self.report_outputs(problem);
        self.invocation.iter().for_each(|it| crate::invocation::apply(it, problem));
        if !self.references.is_empty() {
            problem.references = self.references.clone();
        }
        if self.asserts {
            problem.task = Task::Asserts;
        }
        if let Some(signature) = self.function.clone() {
            let (Task::Batch { check, .. } | Task::Function { check, .. }) = problem.task.clone()
            else {
                return Err(Diagnostic::error(format!(
                    "`{}` is of a kind that no function can solve",
                    problem.id
                )));
            };
            problem.task = Task::Function { signature, check };
        }
        if let Some(check) = self.check(problem.task.check(), warnings)? {
            replace_check(problem, check, warnings)?;
            let rescored = problem.objective.map_or(Ok(()), |it| problem.score_by(it));
            rescored.map_err(|cause| Diagnostic::error(format!("`{}`: {cause}", problem.id)))?;
        }
        self.trial.iter().try_for_each(|it| it.apply(problem))?;
        self.choose_tests(problem)
    }

    fn report_outputs(&self, problem: &mut Problem) {
        let share = REPORTED_OUTPUT.0 / self.unanswered.len().max(1) as u64;
        let setup = Arc::new(Setup {
            reported_output: Some(share.max(LEAST_REPORTED_OUTPUT)),
            ..Setup::default()
        });
        for index in &self.unanswered {
            problem.tests.get_mut(*index).into_iter().for_each(|test| test.setup = setup.clone());
        }
        // Whoever names one of these wants every output judged.
        if self.checker.is_some() || !self.references.is_empty() {
            let reported = problem.tests.iter_mut().filter(|it| it.setup.reported_output.is_some());
            reported.for_each(|test| Arc::make_mut(&mut test.setup).reported_output = None);
        }
    }

    fn replace_limits(&self, problem: &mut Problem) {
        let StatedLimits { cpu, memory, .. } = self.limits;
        problem.limits = self.limits.or(problem.limits);
        problem.time_rule.take_if(|_| cpu.is_some());
        for test in
            problem.tests.iter_mut().filter(|test| test.setup.limits != StatedLimits::default())
        {
            let own = &mut Arc::make_mut(&mut test.setup).limits;
            own.cpu.take_if(|_| cpu.is_some());
            own.memory.take_if(|_| memory.is_some());
        }
    }

    fn check(
        &self,
        own: Option<Check>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Check>, Diagnostic> {
        if let Some(program) = self.checker.clone() {
            let (protocol, points) = (self.checker_protocol, Points::OutOf(1.0));
            return Ok(Some(Check::Checker(Referee { program, protocol, points })));
        }
        let base = if let Some(Check::Compare(own)) = own { own } else { Comparison::default() };
        Ok(self.comparison.over(base, warnings)?.map(Check::Compare))
    }

    fn choose_tests(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        let Some(first) =
            problem.tests.first().filter(|_| !self.only.is_empty() && !problem.is_unlisted())
        else {
            return Ok(());
        };
        let example = first.name.clone();
        let patterns = self.only.iter().map(|pattern| test_matcher(pattern));
        let patterns = patterns.collect::<Result<Vec<_>, _>>().map_err(Diagnostic::error)?;
        let count = problem.tests.len();
        problem.tests.retain(|test| patterns.iter().any(|pattern| pattern.is_match(&test.name)));
        problem.tests_left_out += count - problem.tests.len();
        if problem.tests.is_empty() {
            return Err(Diagnostic::error(format!(
                "--only matches no test of `{}`, whose tests have names like `{example}`",
                problem.id
            )));
        }
        Ok(())
    }
}

fn replace_check(
    problem: &mut Problem,
    check: Check,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    let id = &problem.id;
    if let (Some(own), Check::Compare(_), 1) =
        (problem.task.checker(), &check, problem.task.passes())
    {
        let message = "is not used: the comparison options replace it";
        warnings.push(Diagnostic::warning(message).in_file(&own.program.name));
    }
    match (&mut problem.task, check) {
        (Task::Interactive { interactor, .. }, _) if interactor.protocol != Protocol::Testlib => {
            let message = format!("the interactor of `{id}` leaves no output to compare or check");
            return Err(Diagnostic::error(message));
        }
        (Task::MultiPass { .. } | Task::Interactive { passes: 2.., .. }, Check::Compare(_)) => {
            let message =
                format!("`{id}` has several passes, so its output cannot just be compared");
            return Err(Diagnostic::error(message));
        }
        (Task::Asserts, _) => {
            return Err(Diagnostic::error("asserts leave no output to compare or check"));
        }
        (Task::UnitTests(_), _) => {
            let message =
                format!("`{id}` has unit tests, which leave no output to compare or check");
            return Err(Diagnostic::error(message));
        }
        (Task::MultiPass { checker: own, .. }, Check::Checker(checker)) => *own = checker,
        (Task::Interactive { check: own, .. }, check) => *own = Some(check),
        (
            Task::Batch { check: own, .. }
            | Task::Function { check: own, .. }
            | Task::OutputOnly { check: own, .. },
            check,
        ) => *own = check,
    }
    for setup in
        problem.tests.iter_mut().map(|test| &mut test.setup).chain([&mut problem.fresh_setup])
    {
        let setup = Arc::make_mut(setup);
        (setup.check, setup.full_points, setup.referee_arguments) = (None, None, Vec::new());
    }
    Ok(())
}
