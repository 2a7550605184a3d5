//! The one problem that every format loads into.

use std::sync::Arc;

use crate::{
    Building, Call, Check, Expectation, Invocation, Limits, NamedPath, Objective, Points, Record,
    Referee, Scoring, Setup, StatedLimits, Task, Test, TestSource, TimeRule, Validator,
    ValidatorTest,
};

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    /// In Markdown, for a format that has no file for it.
    pub inline_statement: Option<Arc<str>>,
    pub folder: NamedPath,
    /// It is in another judge's format or in an archive, so nothing is ever written into it.
    pub is_imported: bool,
    pub task: Task,
    pub limits: StatedLimits,
    /// For compilers and the jury's programs.
    pub tool_limits: StatedLimits,
    /// Gives the time limit, in place of any in `limits`.
    pub time_rule: Option<TimeRule>,
    /// Inputs and answers are used byte for byte.
    pub binary: bool,
    /// In the order in which they are judged.
    pub tests: Vec<Test>,
    /// What the names of its own tests start with, in a folder that it shares with other problems.
    pub test_prefix: Option<String>,
    /// How many more it has, which were not chosen.
    pub tests_left_out: usize,
    /// Files in its folder that look like tests and are not used. With no tests, whatever might have been meant as one.
    pub passed_over: Vec<String>,
    pub scoring: Scoring,
    /// The lowest score of an accepted submission is the best.
    pub lower_is_better: bool,
    /// Set by [`Self::score_by`].
    pub objective: Option<Objective>,
    pub building: Building,
    /// The first gives the answer; the rest must be accepted on it.
    pub references: Vec<NamedPath>,
    pub validators: Vec<Validator>,
    /// Validators that cannot be run here.
    pub unusable_validators: Vec<NamedPath>,
    pub validator_tests: Vec<ValidatorTest>,
    /// For inputs that are not among the tests.
    pub fresh_setup: Arc<Setup>,
    pub stress: Option<Stress>,
    pub expectations: Vec<Expectation>,
    pub record: Record,
    /// Its solution is only run.
    pub invocation: Option<Invocation>,
}

impl Problem {
    /// A file as the problem's author writes it.
    pub fn short_name(&self, file: &NamedPath) -> String {
        file.name.strip_prefix(&self.folder.name).unwrap_or(&file.name).display().to_string()
    }

    pub fn for_tools(&self) -> Limits {
        self.tool_limits.for_tools()
    }

    /// `None` where the interactor's word is final, or the output is only reported.
    pub fn check_for(&self, setup: &Setup) -> Option<Check> {
        if setup.reported_output.is_some() {
            return None;
        }
        Some(match setup.check.clone().or_else(|| self.task.check())? {
            Check::Checker(checker) => Check::Checker(out_of(checker, setup.full_points)),
            built_in => built_in,
        })
    }

    pub fn interactor_for(&self, setup: &Setup) -> Option<Referee> {
        let Task::Interactive { interactor, check, .. } = &self.task else { return None };
        Some(out_of(interactor.clone(), setup.full_points.filter(|_| check.is_none())))
    }

    /// Moves it among those that cannot be run here.
    pub fn set_aside_validator(&mut self, index: usize) {
        self.unusable_validators.push(self.validators.remove(index).program);
        let timed = self.time_rule.iter_mut().flat_map(|rule| &mut rule.tests);
        let setups = self.tests.iter_mut().chain(timed).map(|test| &mut test.setup);
        let setups = setups.chain(self.validator_tests.iter_mut().map(|test| &mut test.setup));
        for setup in setups.chain([&mut self.fresh_setup]).map(Arc::make_mut) {
            if index < setup.validator_arguments.len() {
                setup.validator_arguments.remove(index);
            }
            if let Some(only) = &mut setup.only_validator {
                let other = only.index.filter(|own| *own != index);
                only.index = other.map(|own| own - usize::from(own > index));
            }
        }
    }

    /// Whether it has unit tests whose cases are not known.
    pub fn is_unlisted(&self) -> bool {
        self.tests.iter().any(|test| matches!(test.source, TestSource::Unlisted { .. }))
    }

    /// Whether it needs answers that no solution of the jury's can give.
    pub fn lacks_references(&self) -> bool {
        self.takes_answers() && self.references.is_empty()
    }

    /// As [`Task::takes_answers`], unless it is scored and has no references.
    pub fn takes_answers(&self) -> bool {
        self.task.takes_answers() && !self.does_without_answers()
    }

    /// As [`Task::needs_answers`], with the same exception.
    pub fn needs_answers(&self) -> bool {
        self.task.needs_answers() && !self.does_without_answers()
    }

    fn does_without_answers(&self) -> bool {
        self.objective.is_some() && self.references.is_empty()
    }
}

fn out_of(referee: Referee, full: Option<f64>) -> Referee {
    Referee { points: full.map_or(referee.points, Points::OutOf), ..referee }
}

#[derive(Clone, Debug)]
pub struct Stress {
    /// With `{seed}` and perhaps `{size}` still to fill.
    pub generator: Call,
    pub max_size: Option<u64>,
}
