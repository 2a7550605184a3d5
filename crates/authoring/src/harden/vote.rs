//! Has a new input answered, runs the accepted programs on it, and decides who is wrong if they differ.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use judge_engine::{Case, Context, Fault, FaultKind, run_references};
use judge_files::{Blob, Digest};
use judge_model::{Diagnostic, Limits, Setup, TestResult, Verdict, milliseconds};

use super::accepted::{Accepted, run};
use super::{Cause, Doubt};
use crate::stress::{Failure, TIME_MARGIN};

/// So many of those who disagree are each asked for their answer.
const MOST_RIVALS: usize = 3;
/// Of the time limit, for the vote of a program that is known to break it.
const SLOW_VOTERS_SHARE: f64 = 0.25;
const LONGEST_RIVAL_ANSWER: u64 = 4 << 20;

/// A valid input, with an answer that can be relied on.
pub struct Input {
    pub case: Case,
    pub digest: Digest,
    /// By accepted program, its time if it passed.
    pub times_ms: Vec<Option<f64>>,
}

impl Input {
    pub fn size(&self) -> u64 {
        self.case.input.stored_len()
    }
}

pub enum Examined {
    /// With the accepted programs that fail on it.
    Usable(Arc<Input>, Vec<(usize, TestResult)>),
    /// With the program whose failure shows it.
    Doubtful(Box<Doubt>, usize),
    /// As a test it would decide by chance, or some program's result is not known.
    Unusable,
}

pub struct Voters<'a> {
    pub programs: &'a [Accepted],
    /// By program. Those are run only when their vote is needed. One that is wrong elsewhere may be right here.
    pub is_known_slow: Vec<bool>,
    pub trusts_reference: bool,
}

impl Voters<'_> {
    /// The input must be valid. The caller holds a slot.
    pub fn examine(
        &self,
        context: &Context,
        input: Blob,
        setup: &Arc<Setup>,
    ) -> Result<Examined, Fault> {
        let (snapshot, setup) = (context.snapshot(), setup.clone());
        // Hundreds are held at once, so the large ones must take neither memory nor a descriptor each.
        let kept =
            |blob: Blob| if blob.stored_len() > Blob::SMALL { snapshot.keep(blob) } else { blob };
        let mut case = Case {
            name: String::new(),
            sample: false,
            input: kept(input),
            answer: Blob::default(),
            setup,
        };
        let (task, own) = (&context.problem().task, self.programs[0].subject.options.limits);
        let is_compared = task.needs_answers() && task.checker().or(task.interactor()).is_none();
        // Under its own memory limit, one run can both give the answer and show that the reference passes.
        let (mut answering, tools) = (context.clone(), context.builder.limits);
        let memory = if is_compared { own.memory } else { tools.memory };
        answering.builder =
            context.builder.with(Limits { memory, ..tools }, context.cancel().clone());
        let started = Instant::now();
        if context.problem().takes_answers() {
            match run_references(&answering, &case.input, &case.setup) {
                Ok(answer) => case.answer = snapshot.as_test_data(kept(answer)),
                Err(fault) if fault.kind == FaultKind::Jury => {
                    return Ok(self.doubt(
                        Cause::Fails,
                        case,
                        fault.into_result("", false)?,
                        &[],
                        1,
                    ));
                }
                Err(fault) => return Err(fault),
            }
        }
        let mut results = vec![None; self.programs.len()];
        let elapsed = started.elapsed();
        if is_compared && elapsed * 3 < own.cpu && case.answer.stored_len() * 2 < own.output.0 {
            results[0] = Some(TestResult {
                cpu_ms: Some(milliseconds(elapsed)),
                ..TestResult::unmeasured("", false, Verdict::Ac)
            });
        }
        for (index, program) in self.programs.iter().enumerate() {
            if self.is_known_slow[index] || results[index].is_some() {
                continue;
            }
            let result = run(context, &program.subject, &case, TIME_MARGIN)?;
            let is_slow =
                result.cpu_ms > Some(milliseconds(program.subject.options.limits.cpu) * 0.9);
            match result.verdict {
                Verdict::Skip => return Ok(Examined::Unusable),
                Verdict::Ac if is_slow && program.must_pass => {
                    context.prepared.warn(Diagnostic::warning(format!(
                        "{} needs over 90% of the time limit on a valid input, which is left out",
                        program.name
                    )));
                    return Ok(Examined::Unusable);
                }
                verdict if index == 0 && verdict != Verdict::Ac => {
                    return Ok(self.doubt(Cause::Fails, case, result, &[], 1));
                }
                Verdict::Je => {
                    return Ok(self.doubt(Cause::RefereeFails, case, result, &[index], 2));
                }
                _ => results[index] = Some(result),
            }
        }
        if !self.trusts_reference
            && results.iter().flatten().any(is_wrong_answer)
            && let Some(doubt) = self.vote(context, &case, results.clone())?
        {
            return Ok(doubt);
        }
        let time = |result: &Option<TestResult>| {
            result.as_ref().filter(|it| it.verdict == Verdict::Ac)?.cpu_ms
        };
        let times_ms = results.iter().map(time).collect();
        let ran = results.into_iter().enumerate().filter_map(|(index, it)| Some((index, it?)));
        let failures = ran.filter(|(_, it)| it.verdict != Verdict::Ac).collect();
        Ok(Examined::Usable(
            Arc::new(Input { digest: Digest::of(&case.input)?, case, times_ms }),
            failures,
        ))
    }

    /// The reference is in doubt if most programs agree against it, or if it is one reference's word against another's.
    fn vote(
        &self,
        context: &Context,
        case: &Case,
        known: Vec<Option<TestResult>>,
    ) -> Result<Option<Examined>, Fault> {
        if !context.problem().task.needs_answers() {
            return Ok(None);
        }
        let mut texts = HashSet::new();
        let mut voters = Vec::from_iter(known.into_iter().enumerate());
        voters.retain(|(index, _)| {
            let program = &self.programs[*index];
            let text = || Vec::from_iter(program.sources.texts().into_iter().map(|it| it.text));
            (program.has_vote && texts.insert(text())) || program.is_reference
        });
        let passed = voters.iter().flat_map(|it| &it.1).filter(|it| it.verdict == Verdict::Ac);
        if passed.count() * 2 > voters.len() {
            return Ok(None);
        }
        let mut votes = Vec::new();
        for (index, known) in voters {
            let briefly = || run(context, &self.programs[index].subject, case, SLOW_VOTERS_SHARE);
            votes.push((index, known.map_or_else(briefly, Ok)?));
        }
        let against = Vec::from_iter(votes.iter().filter(|(_, result)| is_wrong_answer(result)));
        let rival_reference = against.iter().find(|(index, _)| self.programs[*index].is_reference);
        if against.len() * 2 > votes.len() {
            for (leader, result) in against.iter().take(MOST_RIVALS) {
                let Some(rival) = self.answered_by(context, *leader, case)? else { continue };
                let mut agreeing = vec![*leader];
                for (other, _) in against.iter().filter(|(other, _)| other != leader) {
                    let verdict =
                        run(context, &self.programs[*other].subject, &rival, TIME_MARGIN)?.verdict;
                    agreeing.extend((verdict == Verdict::Ac).then_some(*other));
                }
                if agreeing.len() * 2 > votes.len() {
                    return Ok(Some(self.doubt(
                        Cause::Outvoted,
                        case.clone(),
                        result.clone(),
                        &agreeing,
                        votes.len(),
                    )));
                }
            }
        }
        let is_upheld =
            votes.iter().filter(|(_, it)| it.verdict == Verdict::Ac).count() * 2 > votes.len();
        let tie = rival_reference.filter(|_| !is_upheld);
        Ok(tie.map(|(index, result)| {
            self.doubt(Cause::OtherReference, case.clone(), result.clone(), &[*index], votes.len())
        }))
    }

    /// The case with that program's output as its answer.
    fn answered_by(
        &self,
        context: &Context,
        program: usize,
        case: &Case,
    ) -> Result<Option<Case>, Fault> {
        let setup =
            Setup { reported_output: Some(LONGEST_RIVAL_ANSWER), ..Setup::clone(&case.setup) };
        let reported = Case { setup: Arc::new(setup), ..case.clone() };
        let result = run(context, &self.programs[program].subject, &reported, TIME_MARGIN)?;
        let output = result.returned.or(result.stdout.filter(|_| !result.stdout_clipped));
        let answer = output.map(|text| context.snapshot().as_test_data(text.into_bytes().into()));
        Ok(answer.map(|answer| Case { answer, ..case.clone() }))
    }

    pub fn doubt(
        &self,
        cause: Cause,
        case: Case,
        result: TestResult,
        others: &[usize],
        voters: usize,
    ) -> Examined {
        let name = |index: &usize| self.programs[*index].name.clone();
        let doubt = Doubt {
            reference: name(&0),
            cause,
            failure: Failure { case, result },
            others: others.iter().map(name).collect(),
            voters,
        };
        Examined::Doubtful(Box::new(doubt), others.first().copied().unwrap_or(0))
    }
}

pub fn is_wrong_answer(result: &TestResult) -> bool {
    matches!(result.verdict, Verdict::Wa | Verdict::Pe | Verdict::Pc)
}
