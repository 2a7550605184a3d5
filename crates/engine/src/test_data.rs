//! Gets each test's input and answer, once: from the snapshot, a generator or the references.

use std::sync::Arc;

use judge_files::{Blob, Key};
use judge_formats::record::open_test_file;
use judge_model::{
    Claim, Diagnostic, NamedPath, Setup, Test, TestSource, ValidatorTest, pasted_character,
};
use unicode_width::UnicodeWidthChar;

use crate::answers::reference_answer;
use crate::generators::{generated_input, input_with_answer, written_input};
use crate::provenance::{Origin, answer_origin, input_origin, records_of};
use crate::{Context, Fault, function, validate};

/// One input with its answer.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub sample: bool,
    pub input: Blob,
    pub answer: Blob,
    pub setup: Arc<Setup>,
}

pub fn case(context: &Context, test: &Test) -> Result<Case, Fault> {
    let made = &context.snapshot().made.tests;
    let key = Key::new("test").with(&test.name).finish();
    let make = || {
        input_and_answer(context, test).inspect(|data| {
            _ = made.lock().insert(test.name.clone(), context.derived(data.clone()))
        })
    };
    let kept = || made.lock().get(&test.name).cloned();
    let [input, answer] = context.once(key, || context.if_current(kept()), make)?;
    let (name, setup) = (test.name.clone(), test.setup.clone());
    Ok(Case { name, sample: test.sample, input, answer, setup })
}

/// What a saved output that tests the checker is an output for. `None` if it has no answer to be had.
pub fn case_of_output(context: &Context, saved: &ValidatorTest) -> Result<Option<Case>, Fault> {
    let (problem, setup) = (context.problem(), saved.setup.clone());
    let answer = match &saved.claim {
        Claim::Output { answer, .. } => Some(open_test_file(problem, answer)?),
        Claim::WrongOutput { test: Some(name), .. } => {
            let test = problem.tests.iter().find(|test| test.name == *name);
            return test.map(|test| case(context, test)).transpose();
        }
        Claim::WrongOutput { .. } if !problem.references.is_empty() => None,
        _ => return Ok(None),
    };
    let input = open_test_file(problem, &saved.input)?;
    validate(context, &input, &setup)?;
    let answered = || reference_answer(context, &input, &setup).map(|it| keep(context, it));
    let answer = answer.map_or_else(answered, Ok)?;
    Ok(Some(Case { name: String::new(), sample: false, input, answer, setup }))
}

/// The input that the test has without `gen`'s say, and the answer if that comes with it.
pub fn given_data(context: &Context, test: &Test) -> Result<(Blob, Option<Blob>), Fault> {
    let keep = |printed| keep(context, printed);
    Ok(match &test.source {
        TestSource::Stored | TestSource::Generated { .. } => {
            (stored_data(context, &test.input)?, None)
        }
        TestSource::UnitCase { selector } => (selector.clone().into_bytes().into(), None),
        TestSource::Unlisted { cause } => return Err(Fault::jury(cause)),
        TestSource::OneOfMany { generator, file } => {
            (keep(written_input(context, generator, file)?), None)
        }
        TestSource::WithAnswer { generator, stdin, is_answer_stored } => {
            let [input, answer] = input_with_answer(context, generator, stdin.as_ref())?;
            (keep(input), (!is_answer_stored).then(|| keep(answer)))
        }
    })
}

/// A stored input or answer, with a warning of what a web page or an old editor may have left in it.
pub fn stored_data(context: &Context, file: &NamedPath) -> Result<Blob, Fault> {
    let blob = context.snapshot().test_data(file)?;
    if blob.is_text() {
        let head = blob.head(Blob::SMALL)?;
        let is_whole = (head.len() as u64) < Blob::SMALL;
        if let Some((line, message)) =
            first_pasted_blank(&head).or_else(|| first_not_utf8(&head, is_whole))
        {
            warn(context, Diagnostic::warning(message).in_file(&file.name).at_line(line));
        }
    }
    Ok(blob)
}

fn make_input(context: &Context, test: &Test) -> Result<(Blob, Option<Blob>), Fault> {
    let is_typed = |file| records_of(context, file).map(|it| it.is_empty());
    let has_typed_answer = || match &test.answer {
        Some(file) if test.written.answer.is_none() => is_typed(file),
        answer => Ok(answer.is_some()),
    };
    let call = match (input_origin(context, test)?, test.own_generator()) {
        (Origin::Absent, Some(call)) => call,
        // A typed answer belongs to the input that its author saw, so that pair is kept.
        (Origin::Stale, Some(call)) if !has_typed_answer()? => {
            warn_of_stale(context, &test.input, "its generator has changed");
            call
        }
        _ => return given_data(context, test),
    };
    Ok((keep(context, generated_input(context, call, &test.setup)?), None))
}

fn input_and_answer(context: &Context, test: &Test) -> Result<[Blob; 2], Fault> {
    // By itself, or each failure to answer it would keep another copy.
    let inputs = &context.snapshot().made.inputs;
    let known = inputs.lock().get(&test.name).cloned();
    let make = || {
        let keep = |made: &(_, _)| {
            _ = inputs.lock().insert(test.name.clone(), context.derived(made.clone()))
        };
        make_input(context, test).inspect(keep)
    };
    let (input, printed_answer) = context.if_current(known).map_or_else(make, Ok)?;
    let signature = context.problem().task.signature();
    signature.map_or(Ok(()), |it| function::check_input(it, &input, Some(&test.input)))?;
    if test.setup.reported_output.is_some() {
        return Ok([input, Blob::default()]);
    }
    let answer = match (answer_origin(context, test, &input)?, &test.answer) {
        (Origin::Typed | Origin::Current, Some(file)) => {
            let answer = printed_answer.map_or_else(|| stored_data(context, file), Ok)?;
            // A checker may keep anything in it.
            if let Some(signature) =
                signature.filter(|_| context.problem().task.checker().is_none())
            {
                function::check_answer(signature, &answer, Some(file))?;
            }
            answer
        }
        (_, None) if !context.problem().takes_answers() => Blob::default(),
        (_, Some(file)) if context.problem().references.is_empty() => {
            let message =
                format!("{file} is stale: its input has changed since `judge gen` wrote it");
            let hint = Some("run `judge gen --reference FILE` again");
            return Err(Fault::jury(message).with_hint(hint));
        }
        (_, stale) => {
            let why = "its input or a reference has changed";
            stale.iter().for_each(|file| warn_of_stale(context, file, why));
            keep(context, reference_answer(context, &input, &test.setup)?)
        }
    };
    Ok([input, answer])
}

fn keep(context: &Context, printed: Blob) -> Blob {
    context.snapshot().as_test_data(context.snapshot().keep(printed))
}

fn warn_of_stale(context: &Context, file: &NamedPath, why: &str) {
    let message = format!("is stale, as {why}; it is computed afresh. `judge gen` updates it");
    warn(context, Diagnostic::warning(message).in_file(&file.name));
}

fn warn(context: &Context, warning: Diagnostic) {
    context.snapshot().made.warnings.lock().insert(context.problem().placed(warning));
}

/// The line of, and a warning about, the first character that looks like a blank, or like nothing, and is not one.
/// Curly quotes and the like may well be data, so they pass.
pub fn first_pasted_blank(text: &[u8]) -> Option<(u64, String)> {
    if text.is_ascii() {
        return None;
    }
    (1..).zip(String::from_utf8_lossy(text).lines()).find_map(|(line, text)| {
        let mut unseen = text.chars().filter(|it| it.is_whitespace() || it.width() == Some(0));
        let character = unseen.find_map(pasted_character)?;
let message = format!(
            "holds {character}, which programs do not read as a blank; was it pasted from a web page?"
        );
        Some((line, message))
    })
}

/// The line of, and a warning about, the first byte that is not UTF-8. A text that is not whole may end within a character.
pub fn first_not_utf8(text: &[u8], is_whole: bool) -> Option<(u64, String)> {
    let error = str::from_utf8(text).err().filter(|it| is_whole || it.error_len().is_some())?;
    let (before, rest) = text.split_at(error.valid_up_to());
    let message = format!(
        "is not UTF-8 (it holds the byte \\x{:02X}), so programs that read and print UTF-8 may fail on it; \
         save it as UTF-8, or set `binary = true` if the bytes are meant",
        rest[0]
    );
    Some((before.split(|byte| *byte == b'\n').count() as u64, message))
}
