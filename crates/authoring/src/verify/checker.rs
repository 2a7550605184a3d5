//! Shows the checker and the interactor what they must accept, and what they must refuse without failing.

use judge_build::{BuildError, Role, Source};
use judge_engine::{
    Case, Context, Fault, FaultKind, Solution, Submission, build_solution, case, find_first,
    for_each, require_agreement, run_case,
};
use judge_files::Blob;
use judge_model::{Cancelled, JuryRole, NamedPath, Problem, Progress, Test, Verdict};

use super::audit::Audit;
use super::{Finding, Kind};

const JUNK: &str = "?!junk ~^@ 1x0 %%";
/// Junk depends little on the test, so it is tried on no more than these, spread evenly.
const JUNK_TESTS: usize = 10;

pub fn probe(context: &Context, audit: &mut Audit) -> Result<(), Cancelled> {
    let problem = context.problem();
    let checker = problem.task.checker().map(|it| (JuryRole::Checker, &it.program));
    let interactor = problem.task.interactor().map(|it| (JuryRole::Interactor, &it.program));
    let Some((_, referee)) = interactor.or(checker) else { return Ok(()) };
    context.observe(Progress::Working(&referee.to_string()));
    for (part, path) in interactor.into_iter().chain(checker) {
        if let Err(fault) = context.take_slot().map(|_slot| context.program(part, path))? {
            audit.add(Finding::of_fault(path, &problem.tests[0].name, fault)?);
            return Ok(());
        }
    }

    let all: Vec<_> = problem.tests.iter().collect();
    let some: Vec<_> = all.iter().copied().step_by(all.len().div_ceil(JUNK_TESTS)).collect();
    for (junk, tests) in [(None, &all), (Some(JUNK), &some)] {
        match stand_in(context, junk) {
            Ok(solution) => {
                let probe = |case: &Case| try_stand_in(context, referee, &solution, junk, case);
                // One crash is enough to know; another may cost the tools' whole time limit.
                if !has_crashed(audit) {
                    audit.findings.extend(first_finding(context, tests, &probe)?);
                }
            }
            Err(BuildError::Cancelled) => return Err(Cancelled),
            Err(error) => {
                audit.not_checked.push(format!("empty and junk output, as {error}"));
                break;
            }
        }
    }
    // In a dialogue or with several passes, an answer file is not something that a solution prints.
    if let Some((_, checker)) = checker.filter(|_| problem.needs_answers()) {
        let probe = |case: &Case| try_answer(context, checker, case);
        let refusals = for_each(context, &all, |test| with_case(context, test, &probe))?;
        audit.findings.extend(refusals.into_iter().flatten());
        if interactor.is_none() && !has_crashed(audit) {
            let probe = |case: &Case| try_odd_outputs(context, checker, case);
            audit.findings.extend(first_finding(context, &some, &probe)?);
        }
    }
    Ok(())
}

fn has_crashed(audit: &Audit) -> bool {
    audit.findings.iter().any(|finding| finding.kind == Kind::CheckerCrashes)
}

type Probed = Result<Option<Finding>, Cancelled>;
type Probe<'a> = dyn Fn(&Case) -> Probed + Sync + 'a;

/// Stops at the first, so that a checker that hangs does not cost its limit on every test.
fn first_finding(context: &Context, tests: &[&Test], probe: &Probe) -> Probed {
    let attempt = |_: &Context, _, test: &&Test| with_case(context, test, probe).transpose();
    let found = find_first(context, tests.iter(), attempt);
    context.cancel().check()?;
    found.map(|(_, found)| found).transpose()
}

fn with_case(context: &Context, test: &Test, probe: &Probe) -> Probed {
    match case(context, test) {
        Ok(case) => probe(&case),
        Err(fault) => Finding::of_fault(&test.input, &test.name, fault).map(Some),
    }
}

/// A solution that prints `junk`, or nothing. Being a program, it suits dialogues and passes too.
fn stand_in(context: &Context, junk: Option<&str>) -> Result<Solution, BuildError> {
    let script = script(context.problem(), junk).into_bytes().into();
    let source = Source::Files([("stand-in".into(), script)].into());
    let submission = Submission { source, label: String::new(), contestant: None, language: None };
    Ok(build_solution(context, &submission, Role::Tool, false)?.into())
}

fn script(problem: &Problem, junk: Option<&str>) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
    let command = junk.map_or(":".into(), |junk| format!("echo {}", quoted(junk)));
    let file = problem.task.files().output.as_ref().map(|name| quoted(&name.to_string_lossy()));
    format!("#!/bin/sh\n{command}{}\n", file.map(|file| format!(" >{file}")).unwrap_or_default())
}

fn try_stand_in(
    context: &Context,
    referee: &NamedPath,
    solution: &Solution,
    junk: Option<&str>,
    case: &Case,
) -> Probed {
    if junk.is_none() && context.problem().needs_answers() && is_blank(&case.answer) {
        return Ok(None);
    }
    // The tools' limits, since the problem's may be too tight for a shell.
    let result = run_case(context, solution, case, context.builder.limits.into())?.result;
    let (kind, output) = match junk {
        None => (Kind::CheckerAcceptsEmpty, "an empty output".to_owned()),
        Some(junk) => (Kind::CheckerAcceptsJunk, format!("the output `{junk}`")),
    };
    Ok(match result.verdict {
        Verdict::Je => {
            let message = format!("fails on {output}, which it should reject");
            Some(Finding::new(Kind::CheckerCrashes, referee, message).shown_by(result))
        }
        verdict @ (Verdict::Ac | Verdict::Pc) => {
            let message = format!("gives {verdict} to {output} on the test {}", case.name);
            Some(Finding::new(kind, referee, message))
        }
        _ => None,
    })
}

fn is_blank(answer: &Blob) -> bool {
    answer.head(Blob::SMALL).is_ok_and(|start| start.trim_ascii().is_empty())
}

fn try_answer(context: &Context, checker: &NamedPath, case: &Case) -> Probed {
    let Case { input, setup, answer, .. } = case;
    let verdict = require_agreement(context, input, setup, answer, answer, "it says");
    let Err(fault) = verdict else { return Ok(None) };
    let message = format!("does not accept the answer of the test {} as an output", case.name);
    let failure = fault.into_result(&case.name, case.sample)?;
    Ok(Some(Finding::new(Kind::CheckerRejectsAnswer, checker, message).shown_by(failure)))
}

/// Some of these may be right in some problem, so only a failure of the checker counts.
fn try_odd_outputs(context: &Context, checker: &NamedPath, case: &Case) -> Probed {
    let Case { input, setup, answer, .. } = case;
    let mut half = answer.head(Blob::SMALL).unwrap_or_default();
    half.truncate(half.len() / 2);
    let outputs = [
        ("bytes that are not text", b"\xFF\xC0\0\x80\n".to_vec()),
        ("negative numbers", b"-1000000000\n".repeat(100)),
        ("numbers of 30 digits", format!("{}\n", "9".repeat(30)).repeat(100).into_bytes()),
        ("an answer that is cut short", half),
    ];
    for (what, output) in outputs {
        match require_agreement(context, input, setup, answer, &output.into(), "") {
            Ok(()) | Err(Fault { kind: FaultKind::Disagreement, .. }) => {}
            Err(fault) => {
                let message = format!("fails on {what}, so such an output would be JE");
                let finding = Finding::new(Kind::CheckerFragile, checker, message);
                return Ok(Some(finding.shown_by(fault.into_result(&case.name, case.sample)?)));
            }
        }
    }
    Ok(None)
}
