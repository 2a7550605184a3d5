//! A built submission on its way through the tests.
//!
//! One step at a time takes the next test. Speculative steps take further ones, but only in slots that
//! would be idle, so while there are other jobs no test is run in vain.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use judge_build::{BuildError, Sources};
use judge_model::{
    Cancelled, JuryRole, Progress, SubmissionResult, Test, TestResult, Verdict, decode,
    milliseconds,
};
use judge_sandbox::Recording;
use parking_lot::Mutex;

use crate::handle::Reporter;
use crate::score::{ScoreError, ScoreSkipping};
use crate::stored::run_or_reuse;
use crate::test_data::case;
use crate::test_run::{Solution, TestRun, run_case};
use crate::totals::{unbuilt, with_score};
use crate::{Context, Event, Fault, Graded, RunOptions, SkipPolicy, StoredResults, shared_calls};

/// A scorer prints one short line.
const MOST_SCORER_OUTPUT: u64 = 4096;

pub struct Plan {
    pub run: RunOptions,
    pub stored_results: StoredResults,
    /// The solution's, if their syntax check is still owed.
    pub unchecked: Option<Arc<Sources>>,
    pub keeps_outputs: bool,
    /// By test.
    pub earlier_runs: HashMap<String, TestResult>,
    /// For how many failures the end of the dialogue is wanted.
    pub dialogues: usize,
}

pub struct SubmissionRun {
    job: Context,
    /// Cancelled once the last test is settled, since what still runs ahead of its turn is not needed.
    tests: Context,
    solution: Solution,
    plan: Plan,
    state: Mutex<State>,
    /// Last, so that whoever learns of a cancellation finds all else let go.
    reporter: Reporter,
}

/// Only settled results decide what is skipped, so the outcome is that of running the tests one by one.
struct State {
    /// Taken by the step that settles the last test.
    result: Option<SubmissionResult>,
    skipping: Box<dyn SkipPolicy>,
    next_to_run: usize,
    /// It has a speculative step.
    is_helped: bool,
    settled: Vec<TestRun>,
    /// Finished ahead of an earlier test.
    early: BTreeMap<usize, TestRun>,
    /// For tests that are the same, by the name of the first: the one that was run.
    originals: HashMap<String, usize>,
}

impl SubmissionRun {
    pub fn new(
        job: Context,
        solution: Solution,
        plan: Plan,
        skipping: Box<dyn SkipPolicy>,
        result: SubmissionResult,
        reporter: Reporter,
    ) -> Self {
        let limits = plan.run.limits;
        let (time_limit_ms, memory_limit_bytes) =
            (Some(milliseconds(limits.cpu)), Some(limits.memory.0));
        let result = Some(SubmissionResult { time_limit_ms, memory_limit_bytes, ..result });
        let (next_to_run, is_helped, settled, early, originals) = Default::default();
        let state = State { result, skipping, next_to_run, is_helped, settled, early, originals };
        Self { tests: job.part(), job, solution, plan, state: Mutex::new(state), reporter }
    }

    pub fn begin(self: Arc<Self>, first_test: Option<&str>) {
        if let Solution::Program(program) = &self.solution {
            let shared = || shared_calls::run(&self.tests, program, self.plan.run.limits);
            match (!self.plan.keeps_outputs).then(shared).flatten() {
                Some(all) => {
                    self.state.lock().early.extend(all.into_iter().map(TestRun::from).enumerate());
                }
                None => {
                    if let Err(error) = self.check_syntax() {
                        let Some(result) = self.state.lock().result.take() else { return };
                        return report_unbuilt(&self.job, &self.reporter, result, error);
                    }
                    if program.can_start_warm() {
                        self.job.builder.sandbox.expect_interpreted(self.job.problem().tests.len());
                    }
                }
            }
        }
        let first =
            self.job.problem().tests.iter().position(|test| Some(&*test.name) == first_test);
        if let Some(index) = first {
            let Ok(run) = self.run(index) else { return };
            self.reporter.tell(Event::FirstTest(run.result.clone().into()));
            self.state.lock().early.insert(index, run);
        }
        self.advance(true);
    }

    /// If that is still owed. A lone test is run first, since Python reads all of a file before it runs any.
    fn check_syntax(&self) -> Result<(), BuildError> {
        let (Some(sources), problem) = (&self.plan.unchecked, self.job.problem()) else {
            return Ok(());
        };
        if problem.tests.len() == 1 {
            let run = self.run(0)?;
            // A harness can end well though it could not load the solution.
            let was_read = run.result.exit_code == Some(0)
                && (run.result.verdict == Verdict::Ac || problem.task.harness().is_none());
            self.state.lock().early.insert(0, run);
            if was_read {
                return Ok(());
            }
        }
        self.job.builder.build(sources, false).map(drop)
    }

    /// Settles what can be. The job's main step then queues its next, before it gives up its slot.
    fn advance(self: Arc<Self>, is_main: bool) {
        if let Some((result, runs)) = self.settle() {
            self.tests.cancel().cancel();
            report(&self.job, &self.reporter, self.conclude(result, runs));
        } else if is_main {
            self.job.ticket.clone().spawn(move || self.step(true));
        }
    }

    fn step(self: Arc<Self>, is_main: bool) {
        let mut state = self.state.lock();
        let count = self.job.problem().tests.len();
        let is_open =
            |index: &usize| !state.early.contains_key(index) && state.skipping.needs(*index);
        let next = (state.next_to_run.max(state.settled.len())..count).find(is_open);
        let Some(index) = next.filter(|_| state.result.is_some()) else { return };
        state.next_to_run = index + 1;
        let wants_help = index + 1 < count && !(is_main && state.is_helped);
        state.is_helped |= wants_help;
        drop(state);
        if wants_help {
            let own = self.clone();
            self.job.ticket.spawn_speculative(move || own.step(false));
        }
        if let Ok(run) = self.run(index) {
            self.state.lock().early.insert(index, run);
            self.advance(is_main);
        }
    }

    fn run(&self, index: usize) -> Result<TestRun, Cancelled> {
        let test = &self.job.problem().tests[index];
        let twin = test.same_as.as_ref().and_then(|name| {
            let state = self.state.lock();
            Some(state.settled.get(*state.originals.get(name)?)?.result.clone())
        });
        match twin.or_else(|| self.plan.earlier_runs.get(&test.name).cloned()) {
            Some(known) => {
                Ok(TestResult { name: test.name.clone(), sample: test.sample, ..known }.into())
            }
            None => self.run_test(&self.tests, test, self.plan.run).map(|mut run| {
                let wanted = run.output.take().filter(|_| self.plan.keeps_outputs);
                run.output = wanted.map(|output| self.job.snapshot().keep(output));
                with_hint(run, test)
            }),
        }
    }

    fn run_test(
        &self,
        context: &Context,
        test: &Test,
        options: RunOptions,
    ) -> Result<TestRun, Cancelled> {
        let (solution, may_reuse) =
            (&self.solution, self.plan.stored_results == StoredResults::Reused);
        match (case(context, test), self.plan.stored_results, options.recording) {
            (Err(fault), ..) => TestRun::failed(fault, &test.name, test.sample),
            (Ok(case), StoredResults::Ignored, _) | (Ok(case), _, Recording::Everything) => {
                run_case(context, solution, &case, options)
            }
            (Ok(case), ..) => run_or_reuse(context, solution, &case, options, may_reuse),
        }
    }

    /// Of all callers, exactly one gets the runs.
    fn settle(&self) -> Option<(SubmissionResult, Vec<TestRun>)> {
        let mut state = self.state.lock();
        state.result.as_ref()?;
        while let Some(test) = self.job.problem().tests.get(state.settled.len()) {
            let index = state.settled.len();
            let run = match state.skipping.needs(index) {
                true => state.early.remove(&index)?,
                false => TestResult::unmeasured(&test.name, test.sample, Verdict::Skip).into(),
            };
            if run.result.verdict != Verdict::Skip {
                state.originals.insert(test.same_as.as_ref().unwrap_or(&test.name).clone(), index);
            }
            state.skipping.record(index, &run.result);
            self.reporter.tell(Event::Test(run.result.clone().into()));
            self.job.observe(Progress::Advanced(1));
            state.settled.push(run);
        }
        Some((state.result.take()?, std::mem::take(&mut state.settled)))
    }

    fn conclude(
        &self,
        mut result: SubmissionResult,
        runs: Vec<TestRun>,
    ) -> Result<Graded, Cancelled> {
        let (context, transcripts) =
            (&self.job, runs.iter().map(|run| run.transcripts.clone()).collect());
        let outputs = runs.iter().map(|run| run.output.clone()).collect();
        result.tests = runs.into_iter().map(|run| run.result).collect();
        result.stopped_early =
            Some(ScoreSkipping::stopped_early(&context.snapshot().scheme, &result.tests));
        if context.problem().task.interactor().is_some()
            && self.plan.run.recording == Recording::Nothing
        {
            let all = context.problem().tests.iter().zip(&mut result.tests);
            // A JE has evidence without a diff where the interactor broke, and decides the verdict.
            let has_dialogue =
                |it: &TestResult| it.evidence.as_ref().is_some_and(|it| it.diff.is_empty());
            let mut failures = Vec::from_iter(all.filter(|(_, it)| {
                it.verdict.is_failure() && (it.verdict != Verdict::Je || has_dialogue(it))
            }));
            failures.sort_by_key(|(_, it)| it.verdict != Verdict::Je);
            failures
                .into_iter()
                .take(self.plan.dialogues)
                .try_for_each(|(test, it)| self.replay_dialogue(test, it))?;
        }
        let is_own_failure = |it: &TestResult| it.verdict.is_failure() && it.verdict != Verdict::Je;
        if let Solution::Program(program) = &self.solution
            && result.tests.iter().any(is_own_failure)
        {
            result.compiler_warnings = program.warnings().to_vec();
        }
        let score = context.snapshot().scheme.score(&result.tests, &mut |call, input| {
            let run = || {
                let spec = context.tool_spec(JuryRole::Scorer, call, input.into_bytes().into())?;
                let run = context.run_tool(JuryRole::Scorer, &call.program, &spec)?;
                Ok(decode(&run.stdout.head(MOST_SCORER_OUTPUT)?))
            };
            let words = |it: Fault| format!("{}\n{}", it.message, it.details.stderr);
            run().map_err(|fault| ScoreError::ScorerFailed(words(fault).trim_end().into()))
        });
        context.cancel().check()?;
        Ok(Graded { transcripts, outputs, ..with_score(result, score).into() })
    }

    /// Adds the end of the dialogue to a failed interactive test, by running it again through a relay.
    /// The verdict stays that of the direct run, and a replay that goes another way is dropped.
    fn replay_dialogue(&self, test: &Test, result: &mut TestResult) -> Result<(), Cancelled> {
        let evidence = result.evidence.as_mut().filter(|it| it.dialogue.is_empty());
        let Some(evidence) = evidence else { return Ok(()) };
        let mut options = RunOptions { recording: Recording::Tail, ..self.plan.run };
        if result.verdict == Verdict::Tle {
            // All that a stalled program said, it said in the little CPU time that it used.
            let busy = Duration::from_secs_f64(result.cpu_ms.unwrap_or_default() / 1000.0);
            options.limits.wall = options.limits.wall.min(busy * 4 + Duration::from_millis(250));
        }
        let replay = self.run_test(&self.job, test, options)?.result;
        if let Some(replayed) = replay.evidence.filter(|_| replay.verdict == result.verdict) {
            evidence.dialogue = replayed.dialogue;
        }
        Ok(())
    }
}

/// Stored results have none, so an edit to a hint costs no run.
fn with_hint(mut run: TestRun, test: &Test) -> TestRun {
    let result = &mut run.result;
    if let Some(hint) = &test.hint
        && result.verdict.is_failure()
        && result.verdict != Verdict::Je
    {
        result.hint =
            Some(result.hint.as_ref().map_or(hint.clone(), |own| format!("{hint}\n{own}")));
        result.author_hint = Some(hint.clone());
    }
    run
}

pub fn report_unbuilt(
    context: &Context,
    reporter: &Reporter,
    result: SubmissionResult,
    error: BuildError,
) {
    context.observe(Progress::Advanced(context.problem().tests.len()));
    let result = SubmissionResult { time_limit_ms: None, memory_limit_bytes: None, ..result };
    let unbuilt = unbuilt(result, error, &context.snapshot().scheme);
    report(context, reporter, unbuilt.map(Into::into));
}

/// Ends the job with its result. One that was cancelled ends when its last step has.
fn report(context: &Context, reporter: &Reporter, end: Result<Graded, Cancelled>) {
    let (Ok(graded), sandbox) = (end, &context.builder.sandbox) else { return };
    tracing::debug!(job = context.ticket.job(), verdict = %graded.result.verdict, "graded");
    reporter.end(Ok(Graded {
        host: Some((sandbox.isolation(), sandbox.accounting())),
        time_limit_ms: Some(milliseconds(context.prepared.limits().cpu)),
        warnings: context.prepared.warnings(),
        ..graded
    }));
}
