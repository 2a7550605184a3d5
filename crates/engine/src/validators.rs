//! Runs the validators on an input.

use judge_files::Blob;
use judge_model::{Call, Ending, Evidence, JuryRole, OnlyValidator, Setup, run_failure};

use crate::{Context, Fault, FaultKind, function};

/// Passes if there is no validator.
pub fn validate(context: &Context, input: &Blob, setup: &Setup) -> Result<(), Fault> {
    context
        .problem()
        .task
        .signature()
        .map_or(Ok(()), |it| function::check_input(it, input, None))?;
    for (index, validator) in context.problem().validators.iter().enumerate() {
        if setup.only_validator.as_ref().is_some_and(|only| only.index != Some(index)) {
            continue;
        }
        let (file, arguments) = (&validator.program, setup.validator_arguments.get(index));
        let call =
            Call { program: file.clone(), arguments: arguments.cloned().unwrap_or_default() };
        let mut spec = context.tool_spec(JuryRole::Validator, &call, input.clone())?;
        if let Some(OnlyValidator { environment, .. }) = &setup.only_validator {
            spec.files.push((OnlyValidator::FILE.into(), input.clone()));
            spec.environment.extend(environment.iter().map(|(name, it)| (name.into(), it.into())));
        }
        let run = context.builder.sandbox.run(&spec)?;
        let broken_limit =
            run.outcome.exceeded(&spec.limits).and(run_failure(&run.outcome, &spec.limits));
        // Validators commonly refuse by a failed assertion, so a crash is a refusal too.
        let fault = match (broken_limit, run.outcome.ending) {
            (None, Ending::Exited(code)) if validator.valid_exits.contains(&code) => continue,
            (None, _) => Fault {
                kind: FaultKind::Invalid,
                ..context.blame(JuryRole::Validator, file, "refused the input")
            },
            (Some(failure), _) => context.blame(JuryRole::Validator, file, failure.message),
        };
        let words = if run.stderr.is_empty() { run.stdout.head(2000)? } else { run.stderr };
        return Err(fault.showing(input, Evidence::default()).with_stderr(&words));
    }
    Ok(())
}
