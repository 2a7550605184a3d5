//! `judge harden`: finds wrong programs that pass every test, and the tests that would stop them.
//!
//! The search goes in rounds. Each draws new inputs and builds new mutants, and what it finds is taken in
//! order once it has ended, so the result depends neither on the number of jobs nor on which came first.

mod accepted;
mod changes;
mod closing;
mod confirming;
mod deadline;
mod inputs;
mod mutants;
mod outcome;
mod search;
mod vote;

use std::time::{Duration, Instant};

use judge_engine::{Case, Context, FaultKind, Submission, build_programs, validate};
use judge_model::{Diagnostic, Limits, Progress};

pub use self::accepted::{grade, passes_every_test};
pub use self::changes::{Change, Kind};
use self::deadline::until;
use self::inputs::Supply;
pub use self::outcome::{Cause, Doubt, Gap, Hardening, Obstacle, Options};
use self::search::Search;
use crate::stress::{programs_for_new_inputs, with_answers};

/// The shares of the time by which each stage ends. The rest is for confirming the answers.
const LEARNING: f64 = 0.35;
const SEARCHING: f64 = 0.72;
const SHRINKING: f64 = 0.84;
const CHOOSING: f64 = 0.95;

/// `class` are further programs that pass every test. After an interruption, it gives what was found by then.
pub fn harden(
    context: &Context,
    class: &[Submission],
    options: Options,
) -> Result<Hardening, Obstacle> {
    let mut supply = Supply::new(context.problem(), options.seed).ok_or(Obstacle::NoInputs)?;
    let answering = for_new_inputs(&with_answers(context, "".as_ref())?)?;
    let tests = accepted::tests(context)?;
    require_a_valid_test(context, &tests, &supply)?;
    let (programs, slow) = accepted::programs(context, &answering, class, options)?;
    let mut waiting = mutants::planned(context, &programs, options);

    let started = Instant::now();
    let by = |share: f64| options.bounds.time.map(|time| started + time.mul_f64(share));
    let is_past = |share: f64| by(share).is_some_and(|end| Instant::now() >= end);
    context.observe(Progress::Working("learning the format of the inputs"));
    // Learning asks one question at a time, which leaves room for the first builds.
    let (studied, first) = std::thread::scope(|scope| {
        let study = scope.spawn(|| {
            let studied = until(&answering, by(LEARNING), |part| supply.study(part, &tests));
            studied.or_else(Obstacle::unless_cancelled).map(|()| !is_past(LEARNING))
        });
        let first = until(context, by(LEARNING), |part| {
            mutants::next_batch(part, &programs, &tests, &[], &mut waiting)
        });
        (study.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), first)
    });
    let mut is_finished = studied?;
    warn_of_supply(context, &supply, is_finished);

    let mut search = Search::new(programs, tests, supply, options, first);
    is_finished &= until(context, by(SEARCHING), |building| {
        until(&answering, by(SEARCHING), |running| search.run(building, running, &mut waiting))
    })?;
    until(&answering, by(SHRINKING), |part| search.shrink(part));
    is_finished &= !is_past(SHRINKING);
    let chosen = until(&answering, by(CHOOSING), |part| search.choose_tests(part));
    is_finished &= !is_past(CHOOSING);
    let tests = until(&answering, by(1.0), |part| search.confirm(part, chosen, &slow));
    is_finished &= !is_past(1.0);
    answering.prepared.warnings().into_iter().for_each(|it| context.prepared.warn(it));
    Ok(search.into_outcome(tests, waiting.len(), is_finished, started.elapsed()))
}

/// Only the first reference answers; the others are tried like any accepted program.
fn for_new_inputs(context: &Context) -> Result<Context, Obstacle> {
    let mut context = context.with(|problem| problem.references.truncate(1));
    let programs = programs_for_new_inputs(context.problem());
    context.observe(Progress::Working("building"));
    build_programs(&context, &programs);
    let generators = context.problem().programs_for(context.problem().tests.iter());
    let slot = context.take_slot()?;
    programs
        .into_iter()
        .chain(generators)
        .try_for_each(|(role, file)| context.program(role, file).map(drop))?;
    drop(slot);
    // A reference that hangs on one new input must not use up the time. Nothing is compiled from here on.
    let (tools, own) = (context.builder.limits, context.prepared.limits());
    let cpu = tools.cpu.min((own.cpu * 4).max(Duration::from_secs(5)));
    let limits = Limits { cpu, wall: tools.wall.min(Limits::default_wall(cpu)), ..tools };
    context.builder = context.builder.with(limits, context.cancel().clone());
    Ok(context)
}

/// A validator that refuses everything would leave nothing to try, and so no gap.
fn require_a_valid_test(
    context: &Context,
    tests: &[Case],
    supply: &Supply,
) -> Result<(), Obstacle> {
    let (_slot, mut refusal) = (context.take_slot()?, None);
    for test in tests.iter().take(20) {
        match validate(context, &test.input, &supply.setup) {
            Err(fault) if fault.kind == FaultKind::Invalid => refusal = refusal.or(Some(fault)),
            settled => return Ok(settled?),
        }
    }
    refusal.map_or(Ok(()), |fault| Err(Obstacle::NoValidTest(fault)))
}

fn warn_of_supply(context: &Context, supply: &Supply, had_time: bool) {
    let problem = context.problem();
    let warn = |message: &str| {
        context.prepared.warn(Diagnostic::warning(message).in_file(problem.folder.name.join(".")))
    };
    if !supply.is_validated() {
        warn(
            "there is no validator to vouch for other inputs, so only the generators' own output is used",
        );
    } else if !had_time {
        warn(
            "the time ended before the bounds of its inputs were learnt, so new ones may be smaller than they could be; give a longer --search-time",
        );
    } else if !supply.knows_the_format() && !context.cancel().is_cancelled() {
        warn(
            "the format of its inputs could not be learnt from the tests, so new ones are only small edits and what its generators print",
        );
    }
    if supply.lacks_a_bound() {
        warn(
            "the validator sets no bound on some size or number, so new inputs keep that small; have it check all that the statement promises",
        );
    }
    if problem.tests.iter().any(|it| it.setup.arguments != supply.setup.arguments) {
        warn("its tests differ in their arguments, so new inputs are run without theirs");
    }
}
