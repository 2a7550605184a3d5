//! The tests themselves: valid, fresh, answered rightly, clean and distinct.

use std::collections::HashMap;
use std::io;

use judge_engine::{
    Case, Context, Fault, FaultKind, case, for_each, given_data, input_stamp, reference_answer,
    validate,
};
use judge_files::{Blob, Digest, Key};
use judge_model::{Cancelled, Problem, Scoring, Test, TestResult, Verdict, counted};

use super::audit::{Audit, Options};
use super::expectation::{Pace, pace};
use super::{Finding, Kind, characters};
use crate::generate::{self, FileOutcome, GenerateError, Status, generate};

struct Examined {
    findings: Vec<Finding>,
    /// What tells the test from others. `None` if solutions cannot be judged on it.
    identity: Option<Digest>,
}

/// A test's file that `gen` finds fault with, and why.
type Failed<'a> = (&'a FileOutcome, &'a TestResult);

/// Returns the tests on which solutions can be judged.
pub fn examine(
    context: &Context,
    options: Options,
    audit: &mut Audit,
) -> Result<Vec<Test>, Cancelled> {
    let problem = context.problem();
    let check = generate::Options { check: true, force: false, prune: options.whole_problem };
    let files = match generate(context, check) {
        Ok(files) => files,
        Err(GenerateError::Cancelled) => return Err(Cancelled),
        Err(GenerateError::Storage(error)) => {
            let file = error.file.map_or_else(|| problem.folder.clone(), Into::into);
            audit.add(Finding::new(Kind::JudgeError, &file, error.message));
            Vec::new()
        }
    };
    for file in files.iter().filter(|file| file.status == Status::Stale) {
        let message = "is out of date; `judge gen` updates or removes it";
        audit.add(Finding::new(Kind::StaleFile, &(&file.path).into(), message));
    }
    let failed = files.iter().filter_map(|file| Some((file, file.failure.as_ref()?)));
    // Where both files of a test are at fault, the input comes first and counts.
    let failed: HashMap<&str, Failed> = failed.rev().map(|it| (&*it.1.name, it)).collect();
    let examined = for_each(context, &problem.tests, |test| {
        examine_test(context, test, failed.get(&*test.name).copied())
    })?;

    let mut usable = Vec::new();
    let mut first_with = HashMap::new();
    for (test, Examined { findings, identity }) in problem.tests.iter().zip(examined) {
        findings.into_iter().for_each(|finding| audit.add(finding));
        let Some(identity) = identity else { continue };
        usable.push(test.clone());
        let first = *first_with.entry(identity).or_insert(test);
        if !std::ptr::eq(first, test) && test.same_as.is_none() {
            let message = format!("is the same as the test {}", first.name);
            audit.add(Finding::new(Kind::DuplicateTest, &test.input, message));
        }
    }
    audit.not_checked.extend(gaps(problem, problem.tests.len() - usable.len()));
    Ok(usable)
}

fn gaps(problem: &Problem, faulty_tests: usize) -> Vec<String> {
    let unusable = problem.unusable_validators.iter().map(|path| {
        format!("the inputs against {}, which cannot be run here", problem.short_name(path))
    });
    let mut gaps: Vec<String> = unusable.collect();
    let has_unit_tests = problem.task.unit_tests().is_some();
    let unvalidated = problem.tests.iter().filter(|it| !problem.is_validated(&it.setup)).count();
    if gaps.is_empty() && problem.validators.is_empty() && !has_unit_tests {
        gaps.extend(match unvalidated {
            0 => None,
            all if all == problem.tests.len() => {
                Some("the inputs, as there is no validator".into())
            }
            some => Some(format!(
                "the inputs of {}, for which there is no validator",
                counted(some, "test")
            )),
        });
    }
    let has_groups = matches!(&problem.scoring, Scoring::Groups(groups) if groups.len() > 1);
    let are_alike = problem.tests.iter().all(|test| test.setup.group_validations.is_empty());
    if has_groups && are_alike && !problem.is_imported && !problem.validators.is_empty() {
        gaps.push("the limits of each group, as groups are not passed to the validator; give them `validator_args`".into());
    }
    let is_solved = problem.expectations.iter().any(|expected| pace(expected) == Pace::Fast);
    if problem.needs_answers() && problem.references.is_empty() && !is_solved {
        gaps.push("the answers, as there is no reference".into());
    }
    if has_unit_tests && problem.references.is_empty() && !is_solved {
        gaps.push("that the tests can be passed, as there is no reference".into());
    }
    if faulty_tests > 0 {
        gaps.push(format!("solutions on {}", counted(faulty_tests, "faulty test")));
    }
    gaps
}

fn examine_test(
    context: &Context,
    test: &Test,
    failed: Option<Failed>,
) -> Result<Examined, Cancelled> {
    let case = case(context, test);
    let of_fault = |fault| Finding::of_fault(&test.input, &test.name, fault);
    let mut findings = match unseen_characters(context, test, case.as_ref().ok()) {
        Ok(found) => Vec::from_iter(found.into_iter().flatten()),
        Err(error) => vec![of_fault(error.into())?],
    };
    let is_garbled = findings.iter().any(|finding| finding.kind == Kind::StrayCharacter);
    let is_invalid = failed.is_some_and(|(file, _)| file.status == Status::Invalid);
    // What programs make of a garbled test says nothing about them.
    if let Some(failed) = failed.filter(|_| is_invalid || !is_garbled) {
        findings.push(of_file(context, failed, case.as_ref().ok()));
    }
    if !is_invalid {
        match invalid_as_saved(context, test) {
            Ok(finding) => findings.extend(finding),
            Err(fault) => findings.push(of_fault(fault)?),
        }
    }
    let identity = match case {
        _ if is_garbled || is_invalid => None,
        Err(_) if failed.is_some() => None,
        case => match case.and_then(|case| identity(context, &case)) {
            Ok(identity) => Some(identity),
            Err(fault) => {
                findings.push(of_fault(fault)?);
                None
            }
        },
    };
    Ok(Examined { findings, identity })
}

/// judge cleans an input as it reads it, and exports it so. Other tools get the file as it is.
fn invalid_as_saved(context: &Context, test: &Test) -> Result<Option<Finding>, Fault> {
    let (problem, snapshot) = (context.problem(), context.snapshot());
    if problem.binary || !test.is_input_stored() || !problem.is_validated(&test.setup) {
        return Ok(None);
    }
    // One that cannot be read has its finding already.
    let Ok(saved) = snapshot.raw(&test.input) else { return Ok(None) };
    let cleaned = snapshot.test_data(&test.input)?;
    if Digest::of(&saved)? == Digest::of(&cleaned)? {
        return Ok(None);
    }
    let refusal = match validate(context, &saved, &test.setup) {
        Err(fault) if fault.kind == FaultKind::Invalid => fault,
        other => return other.map(|()| None),
    };
    let (start, length) = (saved.head(3)?, io::copy(&mut cleaned.reader(), &mut io::sink())?);
    let what = match &start[..] {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "is in UTF-16",
        b"\xEF\xBB\xBF" if length + 3 == saved.stored_len() => "has a byte order mark (BOM)",
        b"\xEF\xBB\xBF" => "has a byte order mark (BOM) and CRLF line ends",
        _ => "has CRLF line ends",
    };
    let message = format!(
        "{what} on disk, which the validator refuses; judge cleans it when it grades or exports, but other tools do not"
    );
    let finding = Finding::new(Kind::InvalidAsSaved, &test.input, message);
    Ok(Some(Finding { quote: refusal.details.stderr, ..finding }))
}

fn of_file(context: &Context, (file, failure): Failed, case: Option<&Case>) -> Finding {
    let references_agree =
        |case: &Case| reference_answer(context, &case.input, &case.setup).is_ok();
    let kind = match file.status {
        Status::Invalid => Kind::InvalidInput,
        Status::Disagrees if context.problem().references.is_empty() => Kind::StaleFile,
        Status::Disagrees if case.is_some_and(references_agree) => Kind::AnswerDisagrees,
        Status::Disagrees => Kind::ReferencesDisagree,
        _ => Kind::JudgeError,
    };
    let hint = failure.hint.as_ref().map(|hint| hint.replace("--force", "`judge gen --force`"));
    // So that the diff is labelled as an answer and an output, not as two references.
    let verdict = if kind == Kind::AnswerDisagrees { Verdict::Wa } else { failure.verdict };
    let failure = TestResult { hint, verdict, ..failure.clone() };
    Finding { line: file.line, ..Finding::of_failure(kind, &(&file.path).into(), failure) }
}

/// Looks at the input and the answer as they are judged; where that failed, at a stored input.
fn unseen_characters(
    context: &Context,
    test: &Test,
    case: Option<&Case>,
) -> io::Result<[Option<Finding>; 2]> {
    let of_input = |input: &Blob| characters::scan(input.reader(), &test.input);
    let of_answer = |answer: &Blob| characters::scan(answer.reader(), &test.answer_file());
    Ok(match case {
        _ if context.problem().binary => [None, None],
        Some(case) => [of_input(&case.input)?, of_answer(&case.answer)?],
        None => [given_data(context, test).map_or(Ok(None), |(input, _)| of_input(&input))?, None],
    })
}

fn identity(context: &Context, Case { input, answer, setup, .. }: &Case) -> Result<Digest, Fault> {
    // An interactor may keep the test's secret in the answer file.
    let secret =
        (!context.problem().task.needs_answers()).then(|| Digest::of(answer)).transpose()?;
    Ok(Key::new("test").with(input_stamp(context, input, setup)?).with_each(secret).finish())
}
