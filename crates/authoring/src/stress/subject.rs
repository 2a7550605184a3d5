//! A solution under stress, and how one fresh input is judged.

use std::sync::Arc;

use judge_build::{BuildError, Program, Role};
use judge_engine::{
    Case, Context, Fault, RunOptions, Solution, Submission, build_programs, build_solution,
    limits_for, run_generator, run_references, validate,
};
use judge_files::Blob;
use judge_model::{JuryRole, NamedPath, Problem, Progress, Setup, TestResult};

use super::draws::Draw;

#[derive(Clone)]
pub struct Subject {
    pub context: Context,
    pub(crate) solution: Arc<Solution>,
    pub(crate) options: RunOptions,
}

/// A valid input on which the solution fails.
#[derive(Clone, Debug)]
pub struct Failure {
    pub case: Case,
    pub result: TestResult,
}

impl Subject {
    /// Builds the jury's programs meanwhile. One that does not compile is reported when it is needed.
    pub fn build(
        context: Context,
        submission: &Submission,
        debug: bool,
    ) -> Result<Self, BuildError> {
        context.observe(Progress::Working("building"));
        let program = std::thread::scope(|scope| {
            scope.spawn(|| build_programs(&context, &programs_for_new_inputs(context.problem())));
            build_solution(&context, submission, Role::Local, debug)
        })?;
        Ok(Self::of(context, program))
    }

    pub(crate) fn of(context: Context, program: Program) -> Self {
        let options = limits_for(&context, &program).into();
        Self { context, solution: Arc::new(program.into()), options }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.context.cancel().is_cancelled()
    }
}

pub fn programs_for_new_inputs(problem: &Problem) -> Vec<(JuryRole, &NamedPath)> {
    let references = problem.references.iter().filter(|_| problem.needs_answers());
    (references.map(|file| (JuryRole::Reference, file)))
        .chain(problem.validators_for(&problem.fresh_setup))
        .chain(problem.stress.iter().map(|it| (JuryRole::Generator, &it.generator.program)))
        .chain(problem.task.interactor().map(|it| (JuryRole::Interactor, &it.program)))
        .chain(problem.task.checker().map(|it| (JuryRole::Checker, &it.program)))
        .collect()
}

pub fn generate(context: &Context, draw: &Draw) -> Result<Blob, Fault> {
    Ok(context.snapshot().as_test_data(run_generator(context, &draw.call)?))
}

/// Has the input validated and answered.
pub fn new_case(context: &Context, input: Blob, setup: &Arc<Setup>) -> Result<Case, Fault> {
    validate(context, &input, setup)?;
    let answer = match context.problem().needs_answers() {
        true => context.snapshot().as_test_data(run_references(context, &input, setup)?),
        false => Blob::default(),
    };
    Ok(Case { name: String::new(), sample: false, input, answer, setup: setup.clone() })
}
