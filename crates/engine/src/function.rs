//! A test of a function. Only the arguments go into the solution's process, and only plain data comes back.

use judge_build::{RESULT_FILE, RESULT_VARIABLE};
use judge_compare::compare_values;
use judge_files::Blob;
use judge_hints::Fact;
use judge_model::function::{MAX_VALUE_SIZE, Signature, Unreadable};
use judge_model::{Comparison, Evidence, NamedPath, RunFailure, Verdict, decode};
use judge_sandbox::{Finished, RunSpec};

use crate::assessment::Assessment;
use crate::execute::End;
use crate::{Fault, FaultKind};

/// Of what the calling code says in place of a result.
const LONGEST_CAUSE: usize = 300;

/// Has the calling code write the result to a file, which leaves stdout to the solution.
pub fn ask_for_result(spec: &mut RunSpec) {
    spec.environment.push((RESULT_VARIABLE.into(), RESULT_FILE.into()));
    spec.collect.push(RESULT_FILE.into());
}

/// Empty if the run left none.
pub fn result_file(run: &Finished) -> Blob {
    run.file(RESULT_FILE).cloned().unwrap_or_default()
}

/// The file holds `=` and the value, `?` and why it is no value, or `!` and why the call failed.
pub fn end(
    signature: &Signature,
    input: &Blob,
    run: &Finished,
    failure: Option<RunFailure>,
) -> Result<End, Fault> {
    let written = result_file(run).head(MAX_VALUE_SIZE.0 + 2)?;
    let cause = |text: &[u8]| {
        String::from_iter(
            decode(text).lines().next().unwrap_or_default().chars().take(LONGEST_CAUSE),
        )
    };
    let plain = |verdict, what| Assessment::new(verdict, what, None);
    let mut assessment = match (failure, written.split_first()) {
        (Some(RunFailure { verdict: Verdict::Re, .. }), Some((b'!', text))) => {
            plain(Verdict::Re, cause(text))
        }
        (Some(failure), _) => failure.into(),
        (None, Some((b'=', text))) => match signature.result(text) {
            Ok(value) => return Ok(End::Output(format!("{value}\n").into_bytes().into())),
            Err(error) => plain(Verdict::Wa, format!("returned a value that {error}")),
        },
        (None, Some((b'?', text))) => plain(Verdict::Wa, cause(text)),
        (None, _) => plain(Verdict::Re, "ended the program and did not return".into())
            .with_fact(Fact::ExitedInCall),
    };
    assessment.message = format!("{} {}", call(signature, input)?, assessment.message);
    Ok(assessment.into())
}

pub fn compare(
    signature: &Signature,
    settings: &Comparison,
    [input, answer, output]: [&Blob; 3],
) -> Result<Assessment, Fault> {
    let (answer, output) = (bytes(answer)?, bytes(output)?);
    let expected = signature.answer(&answer).map_err(|error| unreadable("the answer", error))?;
    let (message, hint) =
        match signature.result(&output).map(|it| compare_values(settings, &expected, &it)) {
            Ok(None) => return Ok(Assessment::new(Verdict::Ac, "", None)),
            Ok(Some(difference)) => {
                let hint = match signature.changes_in_place()
                    && is_unchanged(signature, input, &output)?
                {
                    true => Some(
                        "it must change its first argument; what it returns does not count".into(),
                    ),
                    false => difference.hint,
                };
                (format!("{} {}", verb(signature), difference.message), hint)
            }
            Err(error) => (format!("returned what cannot be read: {error}"), None),
        };
    let message = format!("{} {message}", call(signature, input)?);
    Ok(Assessment::new(Verdict::Wa, message, hint.as_deref()))
}

/// Puts the call before a checker's words.
pub fn with_call(
    signature: &Signature,
    input: &Blob,
    output: &Blob,
    mut ruled: Assessment,
) -> Result<Assessment, Fault> {
    if let (true, Ok(value)) = (ruled.verdict.is_failure(), signature.result(&bytes(output)?)) {
        ruled.message = format!(
            "{} {} {}: {}",
            call(signature, input)?,
            verb(signature),
            value.clipped(100),
            ruled.message
        );
    }
    Ok(ruled)
}

/// `file` is where it is stored, if it is.
pub fn check_input(
    signature: &Signature,
    input: &Blob,
    file: Option<&NamedPath>,
) -> Result<(), Fault> {
    let place = file.map_or("the input".into(), NamedPath::to_string);
    signature.arguments(&bytes(input)?).map(drop).map_err(|error| {
        let fault = unreadable(&place, error).showing(input, Evidence::default());
        Fault { kind: FaultKind::Invalid, ..fault }
    })
}

pub fn check_answer(
    signature: &Signature,
    answer: &Blob,
    file: Option<&NamedPath>,
) -> Result<(), Fault> {
    let place = file.map_or("the reference's answer".into(), NamedPath::to_string);
    signature.answer(&bytes(answer)?).map(drop).map_err(|error| unreadable(&place, error))
}

/// What stands between a call and its result.
fn verb(signature: &Signature) -> &'static str {
    if signature.changes_in_place() { "left its first argument as" } else { "returned" }
}

fn is_unchanged(signature: &Signature, input: &Blob, output: &[u8]) -> Result<bool, Fault> {
    let input = bytes(input)?;
    let values = signature.arguments(&input).ok().zip(signature.result(output).ok());
    Ok(values.is_some_and(|(arguments, result)| arguments.first() == Some(&result)))
}

fn call(signature: &Signature, input: &Blob) -> Result<String, Fault> {
    let input = bytes(input)?;
    Ok(signature
        .call(&signature.arguments(&input).map_err(|error| unreadable("the input", error))?))
}

/// Enough to tell that it is over the limit.
fn bytes(blob: &Blob) -> Result<Vec<u8>, Fault> {
    Ok(blob.head(MAX_VALUE_SIZE.0 + 1)?)
}

fn unreadable(place: &str, Unreadable { line, message }: Unreadable) -> Fault {
    Fault::jury(format!("{place}:{line}: {message}"))
}
