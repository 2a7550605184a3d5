//! Answers on which the references agree.

use std::sync::Arc;

use judge_files::{Blob, Digest, Key};
use judge_model::{Check, Evidence, JuryRole, NamedPath, Referee, Setup, Verdict};

use crate::assessment::assess;
use crate::checker::CheckerInput;
use crate::execute::{End, execute};
use crate::grader_faults::references;
use crate::{Context, Fault, FaultKind, function, prompts};

pub const ANSWERS: &str = "answers";

/// As [`run_references`], once for each input.
pub fn reference_answer(
    context: &Context,
    input: &Blob,
    setup: &Arc<Setup>,
) -> Result<Blob, Fault> {
    let references = context.problem().references.iter();
    let references = references.map(|file| Ok(context.program(JuryRole::Reference, file)?.key()));
    let key = Key::new("answer")
        .with(Digest::of(input)?)
        .with_each(references.collect::<Result<Vec<_>, Fault>>()?)
        // The entry also says that the references agree, which depends on how they were compared.
        .with(judging_key(context, setup)?);
    context.cached(ANSWERS, key.finish(), || run_references(context, input, setup))
}

/// All of the problem and the setup, limits aside, that bears on how a solution is run and its output judged.
pub fn judging_key(context: &Context, setup: &Setup) -> Result<Digest, Fault> {
    let problem = context.problem();
    // Every field is named, so that a new one cannot be left out of the key.
    let Setup {
        arguments,
        files,
        listed_files,
        reported_output,
        referee_arguments,
        limits: _,
        check: _,
        full_points: _,
        validator_arguments: _,
        only_validator: _,
        group_validations: _,
        fits_any_group: _,
    } = setup;
    let task =
        (problem.binary, problem.task.passes(), problem.task.files(), problem.task.harness());
    let mut key = Key::new("judging").with_debug(&(
        task,
        arguments,
        listed_files,
        referee_arguments,
        reported_output,
    ));
    for (name, file) in files {
        key = key.with_debug(name).with(Digest::of(&context.snapshot().raw(file)?)?);
    }
    if !problem.building.graders.is_empty() || problem.task.unit_tests().is_some() {
        // They have a say in whose fault a failure is.
        key = key.with_each(references(context).map(|(_, sources)| sources.digest()));
    }
    // Not its name, which depends on the current folder. Its program's key says more.
    let with_referee = |key: Key, role, Referee { program, protocol, points }| {
        context
            .program(role, &program)
            .map(|it| key.with_debug(&(role, protocol, points)).with(it.key()))
    };
    key = match problem.check_for(setup) {
        Some(Check::Checker(checker)) => with_referee(key, JuryRole::Checker, checker)?,
        built_in => key.with_debug(&built_in),
    };
    if let Some(interactor) = problem.interactor_for(setup) {
        key = with_referee(key, JuryRole::Interactor, interactor)?;
    }
    Ok(key.finish())
}

/// The first reference's output as it was printed, if every other is accepted on it.
pub fn run_references(context: &Context, input: &Blob, setup: &Arc<Setup>) -> Result<Blob, Fault> {
    let Some((first, others)) = context.problem().references.split_first() else {
        return Err(Fault::jury("there is no reference to give the answer"));
    };
    let printed = run_reference(context, first, input, setup)?;
    let answer = context.snapshot().as_test_data(printed.clone());
    context
        .problem()
        .task
        .signature()
        .map_or(Ok(()), |it| function::check_answer(it, &answer, None))?;
    let is_compared = matches!(context.problem().task.check(), Some(Check::Compare(_)));
    for other in others {
        // Cleaned like the first, or two references that both print CRLF would differ.
        let output = context.snapshot().as_test_data(run_reference(context, other, input, setup)?);
        let [other, first] = [other, first].map(|file| context.describe(JuryRole::Reference, file));
        let sides = format!("{other} disagrees with {first}");
        match require_agreement(context, input, setup, &answer, &output, &sides) {
            Err(fault) if fault.kind == FaultKind::Disagreement && is_compared => {
                Err(fault.adding_hint("if both answers are valid, the problem needs a checker"))?
            }
            agreed => agreed?,
        }
    }
    Ok(printed)
}

/// Fails with a disagreement that opens with `sides` unless `output` is accepted on `answer`.
pub fn require_agreement(
    context: &Context,
    input: &Blob,
    setup: &Arc<Setup>,
    answer: &Blob,
    output: &Blob,
    sides: &str,
) -> Result<(), Fault> {
    let assessment = assess(context, &CheckerInput::new(input, answer, setup), output)?;
    if assessment.verdict == Verdict::Ac {
        return Ok(());
    }
    let mut fault = Fault::new(FaultKind::Disagreement, format!("{sides}: {}", assessment.message));
    fault.details.mismatch = assessment.mismatch;
    Err(fault.showing(input, assessment.evidence).with_hint(assessment.hint))
}

fn run_reference(
    context: &Context,
    file: &NamedPath,
    input: &Blob,
    setup: &Arc<Setup>,
) -> Result<Blob, Fault> {
    let program = context.program(JuryRole::Reference, file)?;
    let mut shown = CheckerInput::new(input, &Blob::default(), setup);
    let mut run = execute(context, &program, &shown, context.builder.limits.into())?;
    if context.problem().task.runs_twice() {
        let mut first = match run.end {
            End::Output(output) => assess(context, &shown, &output)?,
            End::Decided(assessment) => *assessment,
        };
        match first.next_pass.take() {
            Some(second) => {
                run = execute(context, &program, &second, context.builder.limits.into())?;
                shown = second;
            }
            None => run.end = first.into(),
        }
    }
    match run.end {
        End::Output(output) => {
            let Some(what) = program.thread_death(&run.stderr) else {
                return prompts::answer(context, &program, &shown, output);
            };
            let fault = context.blame(JuryRole::Reference, file, what);
            Err(fault.with_stderr(&run.stderr).showing(input, Evidence::default()))
        }
        End::Decided(it) => {
            let what = format!("gave no answer ({}): {}", it.verdict, it.message);
            let fault = context.blame(JuryRole::Reference, file, what);
            Err(fault.with_stderr(&run.stderr).showing(input, Evidence::default()))
        }
    }
}
