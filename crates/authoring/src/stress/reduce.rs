//! Makes a failure smaller: by cutting its input if a validator can vouch for the pieces, else by generating others.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_engine::{Case, Context, FaultKind, RunOptions, find_first, run_case, validate};
use judge_files::{Blob, Digest};
use judge_model::{ByteSize, Diagnostic, JuryRole, Progress, Setup, Verdict};
use judge_sandbox::Recording;
use parking_lot::Mutex;

use super::draws::{Generator, size_of_draw};
use super::search::Bounds;
use super::shrink::{Answer, Candidates, LARGEST_INPUT, Oracle, shrink, shrink_arguments};
use super::subject::{Failure, Subject, generate, new_case};

/// A smaller input must break a limit by this factor, or shrinking would end at its very edge.
pub const TIME_MARGIN: f64 = 1.5;
const MEMORY_MARGIN: f64 = 1.25;
/// Generating stops once this many inputs in a row bring nothing smaller.
const SWEEP: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Cutting,
    Generating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    OutOfTime,
    Interrupted,
}

pub struct Reduction {
    /// The original, if nothing smaller fails.
    pub failure: Failure,
    /// `None` if there was no way to try.
    pub method: Option<Method>,
    pub runs: u64,
    pub elapsed: Duration,
    pub ending: Ending,
    /// Why the original stands, if a smaller input did not fail again.
    pub doubt: Option<Diagnostic>,
}

/// With a generator comes the index of its first draw that has not been tried.
pub fn reduce(
    subject: &Subject,
    original: &Failure,
    generator: Option<(&Generator, u64)>,
    bounds: Bounds,
) -> Reduction {
    let started = Instant::now();
    let mut reducer = Reducer { subject, original, smaller: None, runs: 0, started, bounds };
    let method = match (text_to_cut(subject, &original.case), generator) {
        (Some(text), _) => {
            match subject.context.problem().task.signature().and_then(|it| it.arguments(&text).ok())
            {
                Some(arguments) => shrink_arguments(arguments, &mut reducer),
                None => shrink(text, &mut reducer),
            }
            Some(Method::Cutting)
        }
        (None, Some((generator, next_draw))) => {
            reducer.generate_smaller(generator, next_draw);
            Some(Method::Generating)
        }
        (None, None) => None,
    };
    let out_of_time = reducer.is_spent();
    let (failure, doubt) = match reducer.confirmed() {
        Ok(failure) => (failure, None),
        Err(doubt) => (original.clone(), Some(doubt)),
    };
    let ending = match (subject.is_cancelled(), out_of_time) {
        (true, _) => Ending::Interrupted,
        (_, true) => Ending::OutOfTime,
        _ => Ending::Finished,
    };
    Reduction { failure, method, runs: reducer.runs, elapsed: started.elapsed(), ending, doubt }
}

fn text_to_cut(subject: &Subject, case: &Case) -> Option<Vec<u8>> {
    let (context, problem) = (&subject.context, subject.context.problem());
    problem.is_validated(&case.setup).then_some(())?;
    let obstacle = if let Some(path) = problem.unusable_validators.first() {
        format!("{} cannot be run here", context.describe(JuryRole::Validator, path))
    } else if case.input.stored_len() > LARGEST_INPUT {
        format!("it is over the limit of {}", ByteSize(LARGEST_INPUT))
    } else {
        let _slot = context.take_slot().ok()?;
        match validate(context, &case.input, &case.setup).and_then(|()| Ok(case.input.to_vec()?)) {
            Ok(text) => return Some(text),
            Err(fault) if fault.kind == FaultKind::Cancelled => return None,
            Err(fault) => fault.message,
        }
    };
    let message = format!("the input cannot be cut, since {obstacle}");
    context.prepared.warn(Diagnostic::warning(message));
    None
}

struct Reducer<'a> {
    subject: &'a Subject,
    original: &'a Failure,
    smaller: Option<Failure>,
    /// Those that working in order would have made, so the same for any number of jobs.
    runs: u64,
    started: Instant,
    bounds: Bounds,
}

impl Reducer<'_> {
    fn best(&self) -> &Failure {
        self.smaller.as_ref().unwrap_or(self.original)
    }

    /// The error says why the input is no counter-example.
    fn attempt(&self, context: &Context, input: Blob) -> Result<Failure, Answer> {
        let (subject, original) = (self.subject, self.original);
        let case =
            new_case(context, input, &original.case.setup).map_err(|fault| match fault.kind {
                FaultKind::Invalid => Answer::Invalid,
                _ => Answer::Passes,
            })?;
        let (mut options, mut setup) = (subject.options, Setup::clone(&case.setup));
        let roomier = |memory: ByteSize| ByteSize((memory.0 as f64 * MEMORY_MARGIN) as u64);
        match original.result.verdict {
            Verdict::Tle => options.limits = options.limits.with_time_scaled(TIME_MARGIN),
            Verdict::Mle => {
                options.limits.memory = roomier(options.limits.memory);
                setup.limits.memory = setup.limits.memory.map(roomier);
            }
            _ => {}
        }
        let widened = Case { setup: Arc::new(setup), ..case.clone() };
        let run = run_case(context, &subject.solution, &widened, options).ok();
        let run = run.filter(|run| run.result.verdict == original.result.verdict);
        let mut result = run.ok_or(Answer::Passes)?.result;
        // It would name the widened limit, should the confirming run never happen.
        if matches!(result.verdict, Verdict::Tle | Verdict::Mle) {
            result.message.clone_from(&original.result.message);
        }
        Ok(Failure { case, result })
    }

    fn accept(&mut self, failure: Failure) {
        let size = ByteSize(failure.case.input.stored_len());
        self.subject.context.observe(Progress::Working(&format!("shrinking, now at {size}")));
        self.smaller = Some(failure);
    }

    /// Sweeps the sizes from small to large with fresh seeds, and judges only what is shorter than the best.
    fn generate_smaller(&mut self, generator: &Generator, mut next_draw: u64) {
        let mut max_size = generator.max_size;
        let mut judged = HashSet::new();
        while !self.is_spent() {
            let shortest = self.best().case.input.stored_len();
            let size = |step| size_of_draw(step, Some(SWEEP), max_size);
            let steps = (0..SWEEP).take_while(|_| !self.is_spent());
            let draws = steps.map(|step| generator.sized(next_draw + step, size(step)));
            let passed = Mutex::new(&mut judged);

            let hit = find_first(&self.subject.context, draws, |context, _, draw| {
                let input =
                    generate(context, &draw).ok().filter(|input| input.stored_len() < shortest)?;
                let digest =
                    Digest::of(&input).ok().filter(|digest| !passed.lock().contains(digest))?;
                let failure = self.attempt(context, input).ok();
                if failure.is_none() && !context.cancel().is_cancelled() {
                    passed.lock().insert(digest);
                }
                Some((draw, failure?))
            });
            let Some((step, (draw, failure))) = hit else { return self.runs += SWEEP };
            self.runs += step as u64 + 1;
            next_draw += step as u64 + 1;
            max_size = draw.size.unwrap_or(max_size);
            self.accept(failure);
        }
    }

    /// Runs the best input once more, under the real limits and with any dialogue recorded.
    fn confirmed(&self) -> Result<Failure, Diagnostic> {
        let (subject, best) = (self.subject, self.best());
        let rerun = |recording| {
            let _slot = subject.context.take_slot()?;
            let options = RunOptions { recording, ..subject.options };
            run_case(&subject.context, &subject.solution, &best.case, options).map(|run| run.result)
        };
        let mut failure = best.clone();
        match self.smaller.as_ref().map(|_| rerun(Recording::Nothing)) {
            Some(Ok(result)) if result.verdict == best.result.verdict => failure.result = result,
            Some(Ok(result)) => {
                let message = format!(
                    "the smallest input gave {} and then {}, so the solution is not deterministic; the first input is shown instead",
                    best.result.verdict, result.verdict
                );
                return Err(Diagnostic::warning(message));
            }
            Some(Err(_)) | None => {}
        }
        if subject.context.problem().task.interactor().is_some()
            && let Ok(replay) = rerun(Recording::Tail)
            && replay.verdict == failure.result.verdict
            && let Some((evidence, replayed)) =
                failure.result.evidence.as_mut().zip(replay.evidence)
        {
            evidence.dialogue = replayed.dialogue;
        }
        Ok(failure)
    }
}

impl Oracle for Reducer<'_> {
    fn examine(&mut self, mut candidates: Candidates) -> Vec<Answer> {
        let refusals = Mutex::new(BTreeMap::new());
        let in_time = std::iter::from_fn(|| if self.is_spent() { None } else { candidates.next() });
        let left =
            self.bounds.runs.map_or(usize::MAX, |most| most.saturating_sub(self.runs) as usize);
        let hit = find_first(&self.subject.context, in_time.take(left), |context, index, text| {
            let attempt = self.attempt(context, text.into());
            attempt.map_err(|answer| refusals.lock().insert(index, answer)).ok()
        });
        let mut answers: Vec<Answer> = refusals.into_inner().into_values().collect();
        if let Some((index, failure)) = hit {
            answers.truncate(index);
            answers.push(Answer::Fails);
            self.accept(failure);
        }
        self.runs += answers.len() as u64;
        answers
    }

    fn is_spent(&self) -> bool {
        self.subject.is_cancelled()
            || self.bounds.time.is_some_and(|time| self.started.elapsed() >= time)
            || self.bounds.runs.is_some_and(|most| self.runs >= most)
    }
}
