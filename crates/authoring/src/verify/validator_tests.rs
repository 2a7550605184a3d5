//! The inputs and outputs that a package holds to test its own validators and checker.

use std::collections::BTreeMap;

use judge_engine::{
    Case, Context, Fault, FaultKind, case_of_output, for_each, require_agreement, validate,
};
use judge_files::Blob;

use judge_model::{
    Cancelled, Claim, Diagnostic, NamedPath, TestResult, ValidatorTest, Verdict, counted,
};

use super::audit::Audit;
use super::{Finding, Kind};

enum Checked {
    AsClaimed,
    Otherwise(Box<Finding>),
    /// What it is, and why.
    LeftOut(&'static str, &'static str),
}

pub fn try_all(context: &Context, audit: &mut Audit) -> Result<(), Cancelled> {
    let tests = &context.problem().validator_tests;
    let outcomes = for_each(context, tests, |test| Ok(try_one(context, test)))?;
    let mut left_out = BTreeMap::new();
    for (test, outcome) in tests.iter().zip(outcomes) {
        match outcome {
            Ok(Checked::AsClaimed) => {}
            Ok(Checked::Otherwise(finding)) => audit.add(*finding),
            Ok(Checked::LeftOut(what, why)) => *left_out.entry((what, why)).or_default() += 1,
            Err(fault) => audit.add(failed(context, &test.input, fault)?),
        }
    }
    let gap = |((what, why), count)| format!("{}, as {why}", counted(count, what));
    audit.not_checked.extend(left_out.into_iter().map(gap));
    Ok(())
}

fn try_one(context: &Context, test: &ValidatorTest) -> Result<Checked, Fault> {
    let ValidatorTest { input, claim, setup } = test;
    let problem = context.problem();
    // Uncleaned, since a byte order mark or CRLF may be just what is wrong with it.
    let raw = |file: &NamedPath| {
        Blob::open(&file.path).map_err(|error| Diagnostic::unreadable(&file.name, error))
    };
    let wrongly =
        |kind, path, message| Checked::Otherwise(Finding::new(kind, path, message).into());
    Ok(match claim {
        Claim::InvalidAnswer => Checked::LeftOut("invalid answer", "answer validators are not run"),
        // Packages are often published without their validators.
        Claim::InvalidInput if !problem.is_validated(setup) => {
            Checked::LeftOut("invalid input", "there is no validator to run")
        }
        Claim::InvalidInput => match validate(context, &raw(input)?, setup) {
            Err(Fault { kind: FaultKind::Invalid, .. }) => Checked::AsClaimed,
            Err(fault) => return Err(fault),
            Ok(()) if !problem.unusable_validators.is_empty() => {
                Checked::LeftOut("invalid input", "a validator cannot be run here")
            }
            Ok(()) => wrongly(Kind::InvalidInputAccepted, input, "is refused by no validator"),
        },
        Claim::Output { .. } | Claim::WrongOutput { .. } if !problem.task.needs_answers() => {
            Checked::LeftOut("saved output", "the problem is interactive or has several passes")
        }
        Claim::Output { output, .. } | Claim::WrongOutput { output, .. } => {
            let is_right = matches!(claim, Claim::Output { is_right: true, .. });
            let Some(Case { input, answer, setup, .. }) = case_of_output(context, test)? else {
                return Ok(Checked::LeftOut("invalid output", "there is no answer to its input"));
            };
            match require_agreement(context, &input, &setup, &answer, &raw(output)?, "is rejected")
            {
                Ok(()) if is_right => Checked::AsClaimed,
                Ok(()) => wrongly(Kind::InvalidOutputAccepted, output, "is accepted"),
                Err(fault) if fault.kind != FaultKind::Disagreement => return Err(fault),
                Err(fault) if is_right => {
                    Checked::Otherwise(failed(context, output, fault)?.into())
                }
                Err(_) => Checked::AsClaimed,
            }
        }
    })
}

fn failed(context: &Context, file: &NamedPath, fault: Fault) -> Result<Finding, Cancelled> {
    let (kind, verdict) = match fault.kind {
        FaultKind::Disagreement => (Kind::ValidOutputRejected, Verdict::Wa),
        FaultKind::Invalid => (Kind::InvalidInput, Verdict::Je),
        _ => (Kind::JudgeError, Verdict::Je),
    };
    let failure =
        fault.into_result(&context.problem().short_name(&file.with_extension("")), false)?;
    Ok(Finding::of_failure(kind, file, TestResult { verdict, ..failure }))
}
