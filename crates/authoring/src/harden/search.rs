//! The rounds of the search, and what they have found so far.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Case, Context, Fault};
use judge_files::{Blob, Digest};
use judge_model::{Progress, TestResult, Verdict, counted};

use super::accepted::Accepted;
use super::deadline::each;
use super::inputs::Supply;
use super::mutants::{Batch, Fate, LARGE, Mutant, Planned, next_batch};
use super::vote::{Examined, Input, Voters};
use super::{Cause, Doubt, Gap, Hardening, Kind, Obstacle, Options};
use crate::stress::Failure;

const RUNS_IN_A_ROUND: u64 = 60;
/// The accepted programs meet so many at a time, so that one which hangs is not waited for on every input of a round.
const INPUTS_AT_ONCE: usize = 10;
/// Beyond these, an input is kept only if it has shown something.
const MOST_KEPT: usize = 600;
const LARGEST_TO_EDIT: u64 = 2000;
/// Each costs more than the time limit.
const MOST_WAITS: usize = 4;

pub struct Search {
    pub programs: Vec<Accepted>,
    pub supply: Supply,
    pub found: Vec<Found>,
    /// The smallest of each kind, with the program that shows it.
    pub doubts: BTreeMap<Cause, (Doubt, usize)>,
    pub inputs: Vec<Arc<Input>>,
    /// Of the inputs that were drawn as large as the validator allows, in that order.
    pub largest: Vec<Digest>,
    pub tests: Vec<Case>,
    pub options: Options,
    survivors: Vec<Mutant>,
    seen: HashSet<Digest>,
    runs: u64,
    valid: usize,
    /// The runs that gave a valid input, and those whose input had not been seen.
    drawn: u64,
    new: usize,
    changes: usize,
    /// Of those, the ones that pass the tests and have met no new input.
    untried: usize,
    waits: usize,
}

/// A gap, while it is worked on.
pub struct Found {
    /// Among the accepted ones: itself, or its parent.
    pub program: usize,
    pub mutant: Option<Mutant>,
    /// As it was found.
    pub first: Arc<Input>,
    pub input: Arc<Input>,
    pub result: TestResult,
    pub is_shrunk: bool,
}

impl Found {
    pub fn may_need_size(&self) -> bool {
        self.first.size() >= LARGE
            || self.mutant.as_ref().is_none_or(|it| it.change.kind == Kind::SmallerArray)
    }
}

impl Search {
    pub fn new(
        programs: Vec<Accepted>,
        tests: Vec<Case>,
        supply: Supply,
        options: Options,
        first: Batch,
    ) -> Self {
        let seen = tests.iter().filter_map(|test| Digest::of(&test.input).ok()).collect();
        let (found, doubts, inputs, largest, survivors) = Default::default();
        let (runs, valid, drawn, new, changes, untried, waits) = Default::default();
        let mut search = Self {
            programs,
            supply,
            found,
            doubts,
            inputs,
            largest,
            tests,
            options,
            survivors,
            seen,
            runs,
            valid,
            drawn,
            new,
            changes,
            untried,
            waits,
        };
        search.admit(first);
        search
    }

    /// Returns whether it came to an end of its own.
    pub fn run(
        &mut self,
        building: &Context,
        context: &Context,
        waiting: &mut VecDeque<Planned>,
    ) -> Result<bool, Obstacle> {
        loop {
            let [inputs, changes, gaps] =
                [(self.valid, "input"), (self.changes, "change"), (self.found.len(), "gap")]
                    .map(|(count, noun)| counted(count, noun));
            context.observe(Progress::Working(&format!("searching: {inputs}, {changes}, {gaps}")));
            let left = self.options.bounds.runs.map_or(u64::MAX, |most| most - self.runs);
            let fresh = self.draw(context, left.min(RUNS_IN_A_ROUND))?;
            self.hunt(context, &fresh);
            self.inputs.extend(fresh.into_iter().take(MOST_KEPT.saturating_sub(self.inputs.len())));
            let batch =
                next_batch(building, &self.programs, &self.tests, &self.for_newcomers(), waiting);
            self.admit(batch);
            self.wait_for_stalled(context, false);
            if context.cancel().is_cancelled() {
                return Ok(false);
            } else if left <= RUNS_IN_A_ROUND && waiting.is_empty() {
                self.wait_for_stalled(context, true);
                return Ok(!context.cancel().is_cancelled());
            }
        }
    }

    pub fn voters(&self) -> Voters<'_> {
        let mut is_known_slow = vec![false; self.programs.len()];
        self.found
            .iter()
            .filter(|it| it.mutant.is_none() && it.result.verdict == Verdict::Tle)
            .for_each(|it| is_known_slow[it.program] = true);
        Voters {
            programs: &self.programs,
            is_known_slow,
            trusts_reference: self.options.trusts_reference,
        }
    }

    /// New valid inputs, on which the accepted programs have been run. The shortest come first.
    fn draw(&mut self, context: &Context, count: u64) -> Result<Vec<Arc<Input>>, Obstacle> {
        // One that has shown a gap is likelier to lie near another.
        let known = self.inputs.iter().chain(self.found.iter().flat_map(|it| [&it.first; 3]));
        let known = known.filter(|it| it.size() <= LARGEST_TO_EDIT);
        let parents = Vec::from_iter(known.map(|it| it.case.input.clone()));
        let runs = Vec::from_iter(self.runs..self.runs + count);
        let drawn =
            each(context, runs, |run| Ok((run, self.supply.input(context, run, &parents)?)));
        let mut new = Vec::new();
        for (run, input) in finished(drawn)? {
            self.runs += 1;
            let Some(input) = input else { continue };
            self.drawn += 1;
            let digest = Digest::of(&input).map_err(Fault::from)?;
            if self.seen.insert(digest) {
                self.largest.extend(self.supply.aims_at_the_largest(run).then_some(digest));
                new.push(input);
            }
        }
        self.new += new.len();
        new.sort_by_key(Blob::stored_len);
        let mut fresh = Vec::new();
        for inputs in new.chunks(if self.programs.len() > 1 { INPUTS_AT_ONCE } else { usize::MAX })
        {
            let (voters, setup) = (self.voters(), &self.supply.setup);
            let examined = each(context, inputs.to_vec(), |it| voters.examine(context, it, setup));
            fresh.extend(finished(examined)?.into_iter().filter_map(|it| self.note(it)));
        }
        self.valid += fresh.len();
        Ok(fresh)
    }

    /// Takes in what the accepted programs did on an input, and gives it if it could be a test.
    pub fn note(&mut self, examined: Examined) -> Option<Arc<Input>> {
        match examined {
            Examined::Usable(input, failures) => {
                for (program, result) in failures {
                    if self.found.iter().all(|it| it.mutant.is_some() || it.program != program) {
                        self.add(program, None, input.clone(), result);
                    }
                }
                return Some(input);
            }
            Examined::Doubtful(doubt, program) => {
                let size = |doubt: &Doubt| {
                    (doubt.failure.case.input.stored_len(), doubt.failure.case.input.head(64).ok())
                };
                if self.doubts.get(&doubt.cause).is_none_or(|(other, _)| size(&doubt) < size(other))
                {
                    self.doubts.insert(doubt.cause, (*doubt, program));
                }
            }
            Examined::Unusable => {}
        }
        None
    }

    fn add(
        &mut self,
        program: usize,
        mutant: Option<Mutant>,
        input: Arc<Input>,
        result: TestResult,
    ) {
        self.found.push(Found {
            program,
            mutant,
            first: input.clone(),
            input,
            result,
            is_shrunk: false,
        });
    }

    /// All the inputs, and first those that have shown a gap.
    fn for_newcomers(&self) -> Vec<Arc<Input>> {
        let mut telling = Vec::from_iter(self.found.iter().map(|it| &it.first));
        telling.sort_by_key(|input| input.size());
        let mut listed = HashSet::new();
        let all = telling.into_iter().chain(&self.inputs).filter(|it| listed.insert(it.digest));
        let mut all = Vec::from_iter(all.cloned());
        all.sort_by_key(|input| input.size() >= LARGE);
        all
    }

    fn hunt(&mut self, context: &Context, fresh: &[Arc<Input>]) {
        let survivors = Vec::from_iter(self.survivors.extract_if(.., |it| !it.is_stalled()));
        let hunted = each(context, survivors, |mut mutant| {
            let was_new = mutant.is_new;
            let fate = mutant.hunt(context, &self.programs, &self.tests, fresh).ok()?;
            Some((was_new && !mutant.is_new, (mutant, fate)))
        });
        let (are_first, hunted): (Vec<bool>, _) = hunted.into_iter().flatten().unzip();
        self.untried -= are_first.into_iter().filter(|it| *it).count();
        self.settle(hunted);
    }

    fn admit(&mut self, batch: Batch) {
        self.changes += batch.built;
        self.untried += batch.mutants.iter().filter(|(mutant, _)| mutant.is_new).count();
        self.settle(batch.mutants);
    }

    fn settle(&mut self, hunted: Vec<(Mutant, Fate)>) {
        for (mutant, fate) in hunted {
            match fate {
                Fate::Survives => self.survivors.push(mutant),
                Fate::Caught => {}
                Fate::Exposed(input, result) => {
                    self.add(mutant.parent, Some(mutant), input, *result)
                }
            }
        }
    }

    /// One in each round, and at the end as many as are still allowed.
    fn wait_for_stalled(&mut self, context: &Context, is_last: bool) {
        let room = (MOST_WAITS - self.waits).min(if is_last { MOST_WAITS } else { 1 });
        let is_due = |it: &mut Mutant| it.is_stalled() || (is_last && !it.stalls.is_empty());
        let stalled = Vec::from_iter(self.survivors.extract_if(.., is_due).take(room));
        self.waits += stalled.len();
        let largest = self.inputs.iter().max_by_key(|input| input.size());
        let waited = each(context, stalled, |mutant| {
            let inputs = Vec::from_iter(mutant.stalls.first().into_iter().chain(largest).cloned());
            (mutant.wait_for(context, &self.programs, &self.tests, &inputs), mutant)
        });
        for (fate, mutant) in waited {
            if let Ok(Fate::Exposed(input, result)) = fate {
                self.add(mutant.parent, Some(mutant), input, *result);
            }
        }
    }

    pub fn into_outcome(
        self,
        tests: Vec<Case>,
        changes_left: usize,
        is_finished: bool,
        elapsed: Duration,
    ) -> Hardening {
        let mut found = self.found;
        found.sort_by_key(|it| {
            (
                it.mutant.is_some(),
                it.program,
                it.mutant.as_ref().map(|it| (it.change.file.clone(), it.change.line)),
            )
        });
        let gap = |Found { program, mutant, input, result, is_shrunk, .. }| Gap {
            program: self.programs[program].name.clone(),
            contestant: self.programs[program].contestant.clone(),
            change: mutant.map(|it| it.change),
            failure: Failure { case: input.case.clone(), result },
            is_shrunk,
        };
        Hardening {
            gaps: found.into_iter().map(gap).collect(),
            doubts: self.doubts.into_values().map(|(doubt, _)| doubt).collect(),
            tests,
            programs: self.programs.len(),
            runs: self.runs,
            inputs: self.valid,
            longest_input: self.inputs.iter().map(|it| it.size()).max().unwrap_or(0),
            // One test alone may be all that a poor guess at the format can write.
            is_exhausted: self.new == 0 && self.seen.len() > 1 && self.drawn * 4 > self.runs,
            changes: self.changes - self.untried,
            changes_left: changes_left + self.untried,
            is_finished,
            elapsed,
        }
    }
}

/// Without those that were cancelled. Any other fault ends the search.
fn finished<Done>(steps: Vec<Result<Done, Fault>>) -> Result<Vec<Done>, Obstacle> {
    let done = steps
        .into_iter()
        .map(|step| step.map(Some).or_else(|it| Obstacle::unless_cancelled(it).map(|()| None)));
    done.filter_map(Result::transpose).collect()
}
