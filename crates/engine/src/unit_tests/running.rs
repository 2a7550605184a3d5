//! One case on one solution. It passes only on the framework's word, in a run that kept to its limits.

use judge_build::{Program, Record, RecordKind};
use judge_files::{Blob, Digest, Key};
use judge_hints::Fact;
use judge_model::{JuryRole, Limits, UnitTests, Verdict, decode};

use super::suite;
use crate::answers::judging_key;
use crate::assessment::Assessment;
use crate::checker::CheckerInput;
use crate::execute::{End, Execution, fairly, own_failure};
use crate::grader_faults::{Failure, references};
use crate::{Context, Fault};

const LONGEST_CAUSE: usize = 300;
const PASSES: &str = "cases";

/// The input is the case's selector.
pub fn run_case(
    context: &Context,
    tests: &UnitTests,
    program: &Program,
    shown: &CheckerInput,
    limits: Limits,
) -> Result<Execution, Fault> {
    let suite = suite(
        context.snapshot(),
        tests,
        shown.setup.files.iter().map(|(name, file)| (name, file)),
    )?;
    let mut case =
        context.builder.case_run(&suite, program, &decode(&shown.input.to_vec()?), limits)?;
    let run = fairly(&mut case.spec, |spec| context.builder.sandbox.run(spec), |run| &run.outcome)?;
    let (failure, records) = (own_failure(context, program, &run, limits)?, case.records(&run)?);
    let mishap = records.iter().find(|it| it.kind != RecordKind::Passed);
    let mut stderr = program.without_cache_paths(&run.stderr);
    stderr.extend(
        mishap
            .filter(|it| !it.detail.is_empty())
            .iter()
            .flat_map(|it| it.detail.bytes().chain([b'\n'])),
    );
    let assessment = match (failure, mishap) {
        (Some(failure), _) => failure.into(),
        (None, Some(record)) => explained(record, limits),
        (None, None) if records.is_empty() => ended_early(),
        (None, None) => Assessment::new(Verdict::Ac, "", None),
    };
    Ok(Execution {
        captured: None,
        observed: Default::default(),
        outcome: run.outcome,
        reran_alone: case.spec.alone,
        shortage: run.shortage,
        stdout: Some(run.stdout),
        stderr,
        dialogue: Vec::new(),
        transcript: Blob::default(),
        end: assessment.into(),
    })
}

/// Fails if the first reference crashes on the case as well, or breaks the same limit: the test then lacks a file, say.
pub fn check_with_reference(
    context: &Context,
    program: &Program,
    shown: &CheckerInput,
    &Failure { verdict, limits, .. }: &Failure,
) -> Result<(), Fault> {
    let tests = context.problem().task.unit_tests().filter(|_| verdict != Verdict::Wa);
    let reference = references(context).next().filter(|(_, sources)| program.is_peer_of(sources));
    let Some((tests, (file, _))) = tests.zip(reference) else { return Ok(()) };
    let reference = context.program(JuryRole::Reference, file)?;
    let key = Key::new("reference's case")
        .with(context.resources.host)
        .with(reference.key())
        .with(Digest::of(&shown.input)?);
    let key = key.with(judging_key(context, &shown.setup)?).with_debug(&limits).finish();
    if context.builder.cache.blob(PASSES, key).is_some() {
        return Ok(());
    }
    let Execution { end: End::Decided(end), stderr, .. } =
        run_case(context, tests, &reference, shown, limits)?
    else {
        return Ok(());
    };
    if end.verdict == verdict {
        let name = context.describe(JuryRole::Reference, file);
        return Err(Fault::jury(format!("the case fails even with {name}: {}", end.message))
            .with_stderr(&stderr));
    } else if end.verdict == Verdict::Ac {
        context.store(PASSES, key, &Blob::default());
    }
    Ok(())
}

fn ended_early() -> Assessment {
    Assessment::new(Verdict::Re, "ended the program before the test was over", None)
        .with_fact(Fact::ExitedInTest)
}

fn explained(Record { kind, file, line, text, .. }: &Record, limits: Limits) -> Assessment {
    let mut cause = String::from_iter(text.chars().take(LONGEST_CAUSE));
    cause.extend((cause.len() < text.len()).then_some('…'));
    let (verdict, what, fact) = match kind {
        RecordKind::Failed => (Verdict::Wa, cause, None),
        RecordKind::Memory => {
            (Verdict::Mle, format!("ran out of memory under the limit of {}", limits.memory), None)
        }
        RecordKind::Input => (Verdict::Re, cause, Some(Fact::ReadInTest)),
        RecordKind::Timeout => (Verdict::Tle, cause, None),
        RecordKind::Exited => (Verdict::Re, ended_early().message, Some(Fact::ExitedInTest)),
        RecordKind::Skipped => {
            (Verdict::Re, format!("was skipped, which is no pass: {cause}"), None)
        }
        RecordKind::Absent => {
            (Verdict::Re, "with this solution, the test file has other cases".into(), None)
        }
        RecordKind::Uncompiled => {
            (Verdict::Re, format!("does not compile with this solution: {cause}"), None)
        }
        _ => (Verdict::Re, cause, None),
    };
    let place = match line {
        _ if file.is_empty() => String::new(),
        0 => format!("{file}: "),
        _ => format!("{file}:{line}: "),
    };
    let assessment = Assessment::new(verdict, place + what.trim_end_matches([':', ' ']), None);
    fact.into_iter().fold(assessment, Assessment::with_fact)
}
