//! Works out what one test's files should hold, without writing anything.

use judge_engine::{
    Context, Fault, FaultKind, Origin, answer_origin, generated_input, generator_stamp, given_data,
    input_origin, input_stamp, records_of, reference_answer, references_stamp, require_agreement,
    stored_data, validate,
};
use judge_files::{Blob, Digest};
use judge_model::{Cancelled, Made, NamedPath, PROBLEM_FILE, Test};

use super::outcome::{FileOutcome, Options, Status};

/// An input, and the answer if that comes with it.
type Data = (Blob, Option<Blob>);

pub enum Step {
    Leave(Box<FileOutcome>),
    Write(Write),
}

pub struct Write {
    pub file: NamedPath,
    /// Of the file that is there now.
    pub origin: Origin,
    /// That file already has these contents; only its record is behind.
    pub is_same: bool,
    pub contents: Blob,
    pub made: Made,
}

/// A test that fails anywhere gets no writes at all, so that its input and answer stay a pair.
pub fn review(context: &Context, test: &Test, options: Options) -> Result<Vec<Step>, Cancelled> {
    let mut steps = steps(context, test, options)?;
    for step in &mut steps {
        if let Step::Leave(left) = step
            && let Some((_, text)) = test.written_files().find(|(file, _)| file.name == left.path)
        {
            left.path = context.problem().folder.name.join(PROBLEM_FILE);
            left.line = Some(text.line_of(1));
        }
    }
    Ok(steps)
}

fn steps(context: &Context, test: &Test, options: Options) -> Result<Vec<Step>, Cancelled> {
    let (input, input_step) = match review_input(context, test) {
        Ok(reviewed) => reviewed,
        Err(fault) => {
            let mut steps = vec![failed(test, test.input.clone(), fault)?];
            if let Some(fault) = disagreement_despite_input(context, test) {
                steps.push(failed(test, test.answer_file(), fault)?);
            }
            return Ok(steps);
        }
    };
    let input_changes = matches!(
        input_step,
        Some(Step::Write(Write { origin: Origin::Stale, is_same: false, .. }))
    );
    Ok(match review_answer(context, test, &input, input_changes, options) {
        Ok(answer_step) => input_step.into_iter().chain(answer_step).collect(),
        Err(fault) => vec![failed(test, test.answer_file(), fault)?],
    })
}

/// A sample pasted from a web page tends to have faults in both its files, and its owner wants to hear of both.
fn disagreement_despite_input(context: &Context, test: &Test) -> Option<Fault> {
    let is_typed_pair = test.own_generator().is_none() && test.answer.is_some();
    if !is_typed_pair || context.problem().references.is_empty() {
        return None;
    }
    let input = given_data(context, test).ok()?;
    let looking_only = Options { check: true, force: false, prune: false };
    let fault = review_answer(context, test, &input, false, looking_only).err()?;
    (fault.kind == FaultKind::Disagreement).then_some(fault)
}

fn failed(test: &Test, file: NamedPath, fault: Fault) -> Result<Step, Cancelled> {
    let status = match fault.kind {
        FaultKind::Invalid => Status::Invalid,
        FaultKind::Disagreement => Status::Disagrees,
        FaultKind::Jury | FaultKind::Host | FaultKind::Cancelled => Status::Failed,
    };
    let failure = Some(fault.into_result(&test.name, test.sample)?);
    Ok(Step::Leave(Box::new(FileOutcome { path: file.name, line: None, status, failure })))
}

fn review_input(context: &Context, test: &Test) -> Result<(Data, Option<Step>), Fault> {
    let origin = input_origin(context, test)?;
    if let (Origin::Absent | Origin::Stale, Some(call)) = (origin, test.own_generator()) {
        let printed = generated_input(context, call, &test.setup)?;
        let input = context.snapshot().as_test_data(printed.clone());
        let made_by = generator_stamp(context, call)?;
        let step = write(context, &test.input, origin, printed, made_by, None)?;
        return Ok(((input, None), Some(step)));
    }
    let input = given_data(context, test)?;
    validate(context, &input.0, &test.setup)?;
    let status = if origin == Origin::Current { Status::Unchanged } else { Status::Kept };
    Ok((input, test.own_generator().is_some().then(|| leave(&test.input, status))))
}

fn review_answer(
    context: &Context,
    test: &Test,
    (input, printed_answer): &Data,
    input_changes: bool,
    options: Options,
) -> Result<Option<Step>, Fault> {
    if !context.problem().needs_answers() {
        return Ok(None);
    }
    let path = test.answer_file();
    let given_answer = || printed_answer.clone().map_or_else(|| stored_data(context, &path), Ok);
    let origin = answer_origin(context, test, input)?;
    match origin {
        Origin::Current => {
            // The record does not say how the references were compared, and that may have changed.
            if options.check && context.problem().references.len() > 1 {
                reference_answer(context, input, &test.setup)?;
            }
            return Ok(Some(leave(&path, Status::Unchanged)));
        }
        Origin::Typed | Origin::Stale if context.problem().references.is_empty() => {
            given_answer()?;
            if origin == Origin::Typed && !input_changes {
                return Ok(Some(leave(&path, Status::Kept)));
            }
            let message =
                format!("{path} answers an earlier input, and no reference can answer the new one");
            return Err(Fault::new(FaultKind::Disagreement, message)
                .with_hint(Some("name one with --reference")));
        }
        _ => {}
    }
    let printed = reference_answer(context, input, &test.setup)?;
    if origin == Origin::Typed {
        let sides = match test.written.answer {
            Some(_) => format!("the references disagree with the output of the test {}", test.name),
            None => format!("the references disagree with {path}"),
        };
        let output = context.snapshot().as_test_data(printed.clone());
        match require_agreement(context, input, &test.setup, &given_answer()?, &output, &sides) {
            Ok(()) => return Ok(Some(leave(&path, Status::Kept))),
            Err(fault) if fault.kind != FaultKind::Disagreement => return Err(fault),
            Err(fault) if test.written.answer.is_some() => {
                return Err(fault.adding_hint(
                    "mend its `output`, or remove that for the references to answer",
                ));
            }
            Err(_) if options.force => {}
            Err(fault) => return Err(fault.adding_hint("--force replaces the stored answer")),
        }
    }
    let input = input_stamp(context, input, &test.setup)?;
    write(context, &path, origin, printed, references_stamp(context)?, Some(input)).map(Some)
}

fn write(
    context: &Context,
    file: &NamedPath,
    origin: Origin,
    printed: Blob,
    made_by: String,
    input: Option<Digest>,
) -> Result<Step, Fault> {
    let hash = Digest::of(&context.snapshot().as_test_data(printed.clone()))?.to_string();
    let is_same =
        origin == Origin::Stale && records_of(context, file)?.iter().any(|made| made.hash == hash);
    let (path, input) = (context.problem().short_name(file), input.map(|it| it.to_string()));
    let made = Made { path, hash, made_by, input };
    let contents = context.snapshot().keep(printed);
    Ok(Step::Write(Write { file: file.clone(), origin, is_same, contents, made }))
}

fn leave(file: &NamedPath, status: Status) -> Step {
    Step::Leave(Box::new(FileOutcome {
        path: file.name.clone(),
        line: None,
        status,
        failure: None,
    }))
}
