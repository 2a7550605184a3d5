//! A CMS task in the italy_yaml layout.

use std::path::Path;

use judge_model::{Demand, Pipes, Protocol, Scoring, Task, Verdict, WHOLE_POINTS};

use crate::bundle::{Bundle, plain_name};
use crate::plan::{Plan, seconds, whole_mib, yaml};
use crate::scores::{Share, Subtask};
use crate::statement::Texts;
use crate::validators::Validation;
use crate::{Result, graders, labels, solutions};

/// Of scores that judge does not round. CMS would show none.
const DECIMALS: u8 = 2;

/// Under `GroupMin`, each is worth its lowest outcome.
type Parameters = Vec<(f64, Vec<usize>)>;

pub fn write(plan: &Plan) -> Result<Bundle> {
    let (export, mut bundle) = (plan.export, Bundle::default());
    let (problem, texts) = (export.problem, Texts::of(export)?);
    let (parameters, counts_shares) = parameters(plan)?;
    let name = plain_name(&problem.id).replace('-', "_");
    let name = graders::add_to_task(export, &mut bundle, name)?;
    let mut text = format!("name: {}\ntitle: {}\n", yaml(name), yaml(export.title()));
    text += &format!(
        "primary_language: {}\n",
        yaml(texts.pdf_language().unwrap_or(texts.languages()[0]))
    );
    text += &format!(
        "time_limit: {}\nmemory_limit: {}\n",
        seconds(plan.limits.cpu),
        whole_mib(plan.limits.memory)
    );
    for (key, file) in
        [("infile", &problem.task.files().input), ("outfile", &problem.task.files().output)]
    {
        text +=
            &format!("{key}: {}\n", yaml(file.as_deref().unwrap_or("".as_ref()).to_string_lossy()));
    }
    text.extend(problem.task.is_output_only().then_some("output_only: true\n"));
    let samples = Vec::from_iter(plan.samples().iter().map(usize::to_string)).join(",");
    text += &format!(
        "token_mode: disabled\npublic_testcases: {}\nn_input: {}\n",
        yaml(samples),
        plan.cases.len()
    );
    text += &scoring(plan, &parameters);

    let manager = problem.task.interactor().map(|interactor| interactor.protocol);
    let is_adapted = manager.is_some_and(|it| !matches!(it, Protocol::CmsManager(_)));
    let has_answers = is_adapted && plan.cases.iter().any(|case| case.answer.stored_len() > 0);
    for (number, case) in plan.cases.iter().enumerate() {
        let mut input = case.input.clone();
        if has_answers {
            let own = input.to_vec()?;
            input = [format!("{}\n", own.len()).into_bytes(), own, case.answer.to_vec()?]
                .concat()
                .into();
        }
        bundle.add(format!("input/input{number}.txt"), &input);
        bundle.add(format!("output/output{number}.txt"), &case.answer);
    }
    if plan.judging.varies() {
        return Err(export.refusal("a checker whose arguments or points differ from test to test"));
    }
    let flags = format!(
        " scratch=\"$here\"{}{}",
        if counts_shares { " share" } else { "" },
        if has_answers { " with-answer" } else { "" }
    );
    if let Some(protocol) = manager {
        let has_pipes =
            matches!(protocol, Protocol::CmsManager(Pipes::ReadFirst | Pipes::WriteFirst));
        text += if has_pipes { "user_io: fifo_io\n" } else { "user_io: std_io\n" };
        bundle.add_executable(
            "check/manager",
            plan.judging.program(export, "manager", &flags)?.as_executable()?,
        );
    } else if !plan.judging.is_white_diff() {
        bundle.add_executable(
            "check/checker",
            plan.judging.program(export, "cms", &flags)?.as_executable()?,
        );
    }
    match Validation::of(plan)?.program() {
        Some(_) if has_answers => export
            .warn("its validators are left out, as each input file there also holds the answer"),
        Some(program) => bundle.add_executable("gen/validator", program.as_executable()?),
        None => {}
    }
    for file in &problem.unusable_validators {
        export.warn(format!("{file} cannot be run here, and is left out"));
    }
    add_solutions(plan, &parameters, &mut bundle)?;
    texts.add_to(&mut bundle);
    texts.add_shown_samples(plan, &mut bundle);
    bundle.add_text("task.yaml", text);
    Ok(bundle)
}

/// Also tells whether part of a test's credit counts. It does so for all tests, or for none.
fn parameters(plan: &Plan) -> Result<(Parameters, bool)> {
    let all = || (0..plan.cases.len()).collect();
    let Some(subtasks) = &plan.subtasks else { return Ok((vec![(WHOLE_POINTS, all())], false)) };
    let refusal = |what| Err(plan.export.score_refusal(what));
    let counts_shares =
        plan.judging.can_be_partial && subtasks.iter().any(|it| it.share != Share::All);
    let mut parameters = Parameters::new();
    for subtask in subtasks.iter().filter(|subtask| !subtask.tests.is_empty()) {
        let Subtask { points, share, tests, .. } = subtask;
        // There are no dependencies, so it gets those tests too.
        let required = subtask.prerequisites(subtasks);
        let with_required = |own: &[usize]| {
            let mut tests = [own, &required].concat();
            tests.sort_unstable();
            tests.dedup();
            tests
        };
        match share {
            Share::Given => return refusal("scores without a bound"),
            _ if counts_shares
                && *points > 0.0
                && (*share == Share::All || !required.is_empty()) =>
            {
                return refusal("partial credit that counts in some groups and fails others");
            }
            Share::All | Share::Lowest => parameters.push((*points, with_required(tests))),
            Share::Each(worths) => parameters.extend(
                worths.iter().zip(tests).map(|(worth, test)| (*worth, with_required(&[*test]))),
            ),
        }
    }
    Ok((parameters, counts_shares))
}

/// Whether each test is by itself, and all are worth the same.
fn is_sum(plan: &Plan, parameters: &Parameters) -> bool {
    let is_alone = |(test, (points, tests)): (usize, &(f64, Vec<usize>))| {
        *points == parameters[0].0 && *tests == [test]
    };
    parameters.len() == plan.cases.len() && parameters.iter().enumerate().all(is_alone)
}

fn scoring(plan: &Plan, parameters: &Parameters) -> String {
    let decimals =
        if let Scoring::Rounded(_, own) = plan.export.problem.scoring { own } else { DECIMALS };
    let start = format!("score_precision: {decimals}\nscore_type:");
    if is_sum(plan, parameters) {
        return format!("{start} Sum\nscore_type_parameters: {:?}\n", parameters[0].0);
    }
    let line = |(points, tests): &(f64, Vec<usize>)| {
        let names = Vec::from_iter(tests.iter().map(|test| format!("{test:03}")));
        format!("  - [{points:?}, \"({})$\"]\n", names.join("|"))
    };
    format!(
        "{start} GroupMin\nscore_type_parameters:\n{}",
        String::from_iter(parameters.iter().map(line))
    )
}

fn add_solutions(plan: &Plan, parameters: &Parameters, bundle: &mut Bundle) -> Result<()> {
    for solution in solutions::all(plan.export)? {
        let expected = &solution.expected;
        let mut verdicts = labels::overall(plan, expected);
        if matches!(plan.export.problem.task, Task::Interactive { .. })
            && verdicts.contains(&Verdict::Wa)
        {
            // A solution that goes on after it was rejected fails by itself, and that overrides the manager.
            verdicts.extend([Verdict::Re, Verdict::Tle]);
        }
        let mut comments =
            labels::tags(expected, &verdicts, "PARTIAL, WRONG-ANSWER", plan.subtasks.is_some());
        let mut is_lost = false;
        for demand in &expected.demands {
            let comment = check(plan, parameters, demand).filter(|_| !is_sum(plan, parameters));
            is_lost |= match demand.scope {
                Some(_) => comment.is_none() || demand.score.is_some(),
                None => {
                    demand.permitted == Demand::NEVER_WRONG
                        || demand.score.as_ref().is_some_and(|it| !labels::is_one_score(it))
                }
            };
            comments.extend(comment);
        }
        if is_lost {
            let name = plan.export.problem.short_name(&expected.solution);
            plan.export.warn(format!(
                "a comment for task-maker cannot state all that is expected of {name}"
            ));
        }
        let is_reserved = ["solution", "soluzione", "grader", "stub"].contains(&&*solution.name);
        let stem = match (solution.is_reference, is_reserved) {
            (true, _) => "solution".into(),
            (_, true) => format!("other-{}", solution.name),
            _ => solution.name.clone(),
        };
        if solution.is_one_file() {
            bundle.add(
                Path::new("sol").join(solution.file_name(&stem)),
                &solution.entry_with(&comments)?,
            );
        } else {
            plan.export.warn(format!(
                "CMS takes no solution of several files, so {} is only kept in sol/{stem}/",
                expected.solution
            ));
            solution
                .sources
                .files
                .iter()
                .for_each(|(name, blob)| bundle.add(Path::new("sol").join(&stem).join(name), blob));
        }
    }
    Ok(())
}

/// task-maker's comment, if the demand is of just one subtask.
fn check(plan: &Plan, parameters: &Parameters, demand: &Demand) -> Option<String> {
    use Verdict::*;
    demand.scope.as_ref()?;
    let covered =
        Vec::from_iter((0..plan.cases.len()).filter(|test| demand.covers(&plan.cases[*test].name)));
    let number = parameters.iter().position(|(_, tests)| *tests == covered)? + 1;
    let kind = match (&demand.permitted[..], &demand.required[..]) {
        ([Ac], _) => "accepted",
        (_, [Pc]) => "partial-score",
        (_, [Wa, Ole] | [Wa]) => "wrong-answer",
        (_, [Tle]) => "time-limit-exceeded",
        (_, [Mle]) => "memory-limit-exceeded",
        (_, required) if !required.is_empty() && !required.contains(&Ac) => "zero",
        _ => return None,
    };
    Some(format!("@check-{kind}: subtask{number}"))
}
