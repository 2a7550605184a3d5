//! Has a new input answered, runs the accepted programs on it, and decides who is wrong if they differ.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use judge_engine::{Case, Context, Fault, FaultKind, run_references};
use judge_files::{Blob, Digest};
use judge_model::{Setup, TestResult, Verdict, milliseconds};

use super::Doubt;
use super::accepted::{Accepted, run};
use crate::stress::{Failure, TIME_MARGIN};

/// So many of those who disagree are each asked for their answer.
const MOST_RIVALS: usize = 3;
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
    /// One of the jury's programs is at its time limit, so as a test it would decide by chance.
    Borderline,
}

pub struct Voters<'a> {
    pub programs: &'a [Accepted],
    /// By program. Those are run only when their vote is needed.
    pub is_known_wrong: Vec<bool>,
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
        let started = Instant::now();
        if context.problem().task.takes_answers() {
            match run_references(context, &case.input, &case.setup) {
                Ok(answer) => case.answer = snapshot.as_test_data(kept(answer)),
                Err(fault) if fault.kind == FaultKind::Jury => {
                    return Ok(self.doubt(case, fault.into_result("", false)?, &[], 1));
                }
                Err(fault) => return Err(fault),
            }
        }
        let mut results = vec![None; self.programs.len()];
        let (task, elapsed) = (&context.problem().task, started.elapsed());
        let is_far_within_limits = case.input.stored_len() <= Blob::SMALL
            && elapsed * 3 < self.programs[0].subject.options.limits.cpu;
        if is_far_within_limits
            && task.needs_answers()
            && task.checker().or(task.interactor()).is_none()
        {
            // A second run of the reference would show nothing.
            results[0] = Some(TestResult {
                cpu_ms: Some(milliseconds(elapsed)),
                ..TestResult::unmeasured("", false, Verdict::Ac)
            });
        }
        for (index, program) in self.programs.iter().enumerate() {
            if self.is_known_wrong[index] || results[index].is_some() {
                continue;
            }
            let result = run(context, &program.subject, &case, TIME_MARGIN)?;
            let is_slow =
                result.cpu_ms > Some(milliseconds(program.subject.options.limits.cpu) * 0.9);
            match result.verdict {
                Verdict::Ac if is_slow && program.is_jurys => return Ok(Examined::Borderline),
                verdict if index == 0 && verdict != Verdict::Ac => {
                    let result = run(context, &program.subject, &case, 1.0)
                        .ok()
                        .filter(|it| it.verdict == verdict)
                        .unwrap_or(result);
                    return Ok(self.doubt(case, result, &[], 1));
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
        let failures =
            ran.filter(|(_, it)| it.verdict.is_failure() && it.verdict != Verdict::Je).collect();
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
        let (mut texts, mut votes) = (HashSet::new(), Vec::new());
        for ((index, program), known) in self.programs.iter().enumerate().zip(known) {
            if texts.insert(Vec::from_iter(program.sources.texts().into_iter().map(|it| it.text)))
                || program.is_reference
            {
                votes.push((
                    index,
                    known.map_or_else(|| run(context, &program.subject, case, TIME_MARGIN), Ok)?,
                ));
            }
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
            self.doubt(case.clone(), result.clone(), &[*index], votes.len())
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

    fn doubt(&self, case: Case, result: TestResult, others: &[usize], voters: usize) -> Examined {
        let name = |index: &usize| self.programs[*index].name.clone();
        let doubt = Doubt {
            reference: name(&0),
            failure: Failure { case, result },
            others: others.iter().map(name).collect(),
            voters,
        };
        Examined::Doubtful(Box::new(doubt), others.first().copied().unwrap_or(0))
    }
}

fn is_wrong_answer(result: &TestResult) -> bool {
    matches!(result.verdict, Verdict::Wa | Verdict::Pe | Verdict::Pc)
}
