//! Runs the validators on an input.

use judge_files::Blob;
use judge_model::{Ending, Evidence, JuryRole, OnlyValidator, Setup, ValidatorCall, run_failure};
use judge_sandbox::{Finished, RunSpec};

use crate::{Context, Fault, FaultKind, function};

/// Passes if there is no validator.
pub fn validate(context: &Context, input: &Blob, setup: &Setup) -> Result<(), Fault> {
    let problem = context.problem();
    problem.task.signature().map_or(Ok(()), |it| function::check_input(it, input, None))?;
    let mut first_refusal = None;
    for calls in problem.validations(setup) {
        match calls.iter().try_for_each(|it| run(context, it, input, setup, |_| {}).map(drop)) {
            Err(fault) if fault.kind == FaultKind::Invalid => {
                _ = first_refusal.get_or_insert(fault)
            }
            settled => return settled,
        }
    }
    first_refusal.map_or(Ok(()), Err)
}

/// What a testlib validator notes of the bounds that a valid input reaches. `None` if it notes nothing.
pub fn validator_overview(
    context: &Context,
    validator: &ValidatorCall,
    input: &Blob,
    setup: &Setup,
) -> Result<Option<Blob>, Fault> {
    const FILE: &str = "overview.log";
    let mut asked = validator.clone();
    asked.call.arguments.extend(["--testOverviewLogFileName", FILE].map(String::from));
    let run = run(context, &asked, input, setup, |spec| spec.collect.push(FILE.into()))?;
    Ok(run.file(FILE).cloned())
}

fn run(
    context: &Context,
    ValidatorCall { call, valid_exits, group }: &ValidatorCall,
    input: &Blob,
    setup: &Setup,
    adjust: impl FnOnce(&mut RunSpec),
) -> Result<Finished, Fault> {
    let mut spec = context.tool_spec(JuryRole::Validator, call, input.clone())?;
    if let Some(OnlyValidator { environment, .. }) = &setup.only_validator {
        spec.files.push((OnlyValidator::FILE.into(), input.clone()));
        spec.environment.extend(environment.iter().map(|(name, it)| (name.into(), it.into())));
    }
    adjust(&mut spec);
    let run = context.builder.sandbox.run(&spec)?;
    let broken_limit =
        run.outcome.exceeded(&spec.limits).and(run_failure(&run.outcome, &spec.limits));
    let blame = |what: &str| context.blame(JuryRole::Validator, &call.program, what);
    // Validators commonly refuse by a failed assertion, so a crash is a refusal too.
    let fault = match (broken_limit, run.outcome.ending) {
        (None, Ending::Exited(code)) if valid_exits.contains(&code) => return Ok(run),
        (None, _) => {
            let place = group.as_ref().map(|name| format!(" for the group {name}"));
            let what = format!("refused the input{}", place.unwrap_or_default());
            Fault { kind: FaultKind::Invalid, ..blame(&what) }
        }
        (Some(failure), _) => blame(&failure.message),
    };
    let words = if run.stderr.is_empty() { run.stdout.head(2000)? } else { run.stderr };
    Err(fault.showing(input, Evidence::default()).with_stderr(&words))
}
