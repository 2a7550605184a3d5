//! Runs generators, and keeps what they make. All of it comes back exactly as it was printed.

use std::collections::HashMap;
use std::path::PathBuf;

use judge_files::{Blob, Digest, Key};
use judge_formats::with_lines_ended;
use judge_model::{Call, JuryRole, NamedPath, Setup, TestSource, run_failure};

use crate::answers::ANSWERS;
use crate::checker::through_shell;
use crate::validators::validate;
use crate::{Context, Fault};

const INPUTS: &str = "inputs";

/// Every time that it is asked.
pub fn run_generator(context: &Context, call: &Call) -> Result<Blob, Fault> {
    let spec = context.tool_spec(JuryRole::Generator, call, Blob::default())?;
    Ok(context.run_tool(JuryRole::Generator, &call.program, &spec)?.stdout)
}

pub fn generated_input(context: &Context, call: &Call, setup: &Setup) -> Result<Blob, Fault> {
    let validators = context.problem().validators_for(setup);
    let validators = validators.map(|(role, file)| Ok(context.program(role, file)?.key()));
    let key = call_key(context, "input", call)?
        .with_each(validators.collect::<Result<Vec<_>, Fault>>()?)
        .with_debug(&(&setup.validator_arguments, &setup.only_validator, setup.fits_any_group))
        .with_debug(&Vec::from_iter(
            setup
                .group_validations
                .iter()
                .map(|it| (&it.arguments, it.own.as_ref().map(|own| &own.arguments))),
        ));
    context.cached(INPUTS, key.finish(), || {
        let input = run_generator(context, call)?;
        validate(context, &context.snapshot().as_test_data(input.clone()), setup)?;
        Ok(input)
    })
}

/// The answer is kept under the input's digest, so a generator that varies cannot mismatch the two.
pub fn input_with_answer(
    context: &Context,
    call: &Call,
    stdin: Option<&NamedPath>,
) -> Result<[Blob; 2], Fault> {
    let stdin = stdin.map(|file| context.snapshot().raw(file)).transpose()?.unwrap_or_default();
    let key = call_key(context, "input with answer", call)?.with(Digest::of(&stdin)?);
    let answer_key = |input: &Blob| Digest::of(input).map(|input| key.clone().with(input).finish());
    let cache = &context.builder.cache;
    if let Some(input) = cache.blob(INPUTS, key.finish())
        && let Some(answer) = cache.blob(ANSWERS, answer_key(&input)?)
    {
        return Ok([input, answer]);
    }
    let mut spec = context.tool_spec(JuryRole::Generator, call, stdin)?;
    // Of stderr itself, only the two ends are kept.
    through_shell(&mut spec, r#"exec "$@" 2>stderr.saved"#);
    spec.collect.push("stderr.saved".into());
    let mut run = context.builder.sandbox.run(&spec)?;
    let answer = run.collected.pop().map(|(_, answer)| answer).unwrap_or_default();
    if let Some(failure) = run_failure(&run.outcome, &spec.limits) {
        let fault = context.blame(JuryRole::Generator, &call.program, failure.message);
        return Err(fault.with_stderr(&answer.head(Blob::SMALL)?));
    }
    let answer = if context.problem().binary { answer } else { with_lines_ended(answer)?.into() };
    context.store(ANSWERS, answer_key(&run.stdout)?, &answer);
    context.store(INPUTS, key.finish(), &run.stdout);
    Ok([run.stdout, answer])
}

/// One of the files that a generator writes for several tests. The others are cached meanwhile.
pub fn written_input(context: &Context, call: &Call, wanted: &str) -> Result<Blob, Fault> {
    let key = call_key(context, "written input", call)?;
    let key_of = |name: &str| key.clone().with(name).finish();
    let known = || context.builder.cache.blob(INPUTS, key_of(wanted)).map(Some);
    let make = || {
        let names = context.problem().tests.iter().filter_map(|test| match &test.source {
            TestSource::OneOfMany { generator, file } if generator == call => Some(file.as_str()),
            _ => None,
        });
        let spellings =
            |name: &str| ["", "0", "00"].map(|zeros| PathBuf::from(format!("{zeros}{name}")));
        let mut spec = context.tool_spec(JuryRole::Generator, call, Blob::default())?;
        spec.collect.extend(names.clone().flat_map(spellings));
        let run = context.run_tool(JuryRole::Generator, &call.program, &spec)?;
        let written: HashMap<_, _> = run.collected.into_iter().collect();
        let find = |name| spellings(name).iter().find_map(|path| written.get(path)).cloned();
        for (name, blob) in names.filter_map(|name| Some((name, find(name)?))) {
            context.store(INPUTS, key_of(name), &blob);
        }
        Ok(find(wanted))
    };
    context.once(key.finish(), known, make)?.ok_or_else(|| {
        context.blame(JuryRole::Generator, &call.program, format!("wrote no file named {wanted}"))
    })
}

fn call_key(context: &Context, purpose: &str, call: &Call) -> Result<Key, Fault> {
    let program = context.program(JuryRole::Generator, &call.program)?;
    let binary = [u8::from(context.problem().binary)];
    Ok(Key::new(purpose).with(program.key()).with_each(&call.arguments).with(binary))
}
