//! Readies a failure on one of the problem's own tests for shrinking.

use std::path::Path;

use judge_engine::{Context, Fault, FaultKind, Submission, case};
use judge_model::{Cancelled, SubmissionResult, TestResult};

use super::draws::Generator;
use super::reference::{NoReference, with_answers};
use super::subject::{Failure, Subject, programs_for_new_inputs};

/// Why it cannot be shrunk.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("outputs cannot be run on another input")]
    Outputs,
    #[error("a smaller input needs an answer; name a correct solution with --reference")]
    NoReference,
    #[error(
        "only a validator can tell whether a smaller input is valid; name one with --validator"
    )]
    NoValidator,
    #[error("{}", .0.message)]
    Fault(Fault),
    #[error(transparent)]
    Build(#[from] judge_build::BuildError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        if fault.kind == FaultKind::Cancelled { Cancelled.into() } else { Self::Fault(fault) }
    }
}

/// `result` is one of `tested`'s, and the solution lies at `path`.
pub fn prepare_to_shrink(
    context: &Context,
    (submission, path, debug): (&Submission, &Path, bool),
    tested: &SubmissionResult,
    result: &TestResult,
) -> Result<(Subject, Failure, Option<Generator>), Obstacle> {
    tested.language.as_ref().ok_or(Obstacle::Outputs)?;
    let context = with_answers(context, path).map_err(|lack| match lack {
        NoReference::NoneWorks(_) => Obstacle::NoReference,
        NoReference::Cancelled(cancelled) => cancelled.into(),
    })?;
    let problem = context.problem();
    let generator = Generator::of(problem).filter(|generator| generator.call.mentions("{seed}"));
    let test =
        problem.tests.iter().find(|test| test.name == result.name).expect("it was graded on it");
    if !problem.is_validated(&test.setup) && generator.is_none() {
        return Err(Obstacle::NoValidator);
    }
    let subject = Subject::build(context.clone(), submission, debug)?;
    let _slot = context.take_slot()?;
    // A program that cannot be built would otherwise just refuse every smaller input.
    programs_for_new_inputs(problem)
        .into_iter()
        .try_for_each(|(role, file)| context.program(role, file).map(drop))?;
    Ok((subject, Failure { case: case(&context, test)?, result: result.clone() }, generator))
}
