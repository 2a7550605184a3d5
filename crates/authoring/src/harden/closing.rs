//! Makes the input of each gap small, and chooses a few tests that close them all.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use judge_engine::Context;
use judge_model::{Progress, TestResult, Verdict};

use super::accepted::run;
use super::deadline::each;
use super::mutants::LARGE;
use super::search::{Found, Search};
use super::vote::{Examined, Input};
use crate::stress::{Bounds, Failure, Subject, TIME_MARGIN, reduce};

/// The tries for one input, of a whole program and of a mutant. Large inputs and timeouts get fewer.
const TRIES: [u64; 2] = [1500, 120];
const FEWEST_TRIES: u64 = 10;
const BYTES_FOR_EACH_TRY: u64 = 4000;
/// So many of the inputs that have shown nothing yet may become tests all the same.
const MEDIUM_CANDIDATES: usize = 24;
const LARGE_CANDIDATES: usize = 5;
/// Of the inputs at the validator's bounds, which stop slow solutions where nothing else does.
const LARGEST_TESTS: usize = 4;
/// More are chosen only if it takes more to close the gaps.
const FEW_TESTS: usize = 16;

impl Search {
    /// Whole programs first, and then the shortest inputs, whose results may serve for others.
    pub fn shrink(&mut self, context: &Context) {
        for (doubt, program) in self.doubts.clone().into_values() {
            let subject = self.programs[program].subject.clone();
            if program > 0
                && let Some((examined, _)) =
                    self.smaller(context, &subject, &doubt.failure, TRIES[0])
            {
                self.note(examined);
            }
        }
        let mut tried = HashSet::new();
        let order = |found: &Found| {
            (found.mutant.is_some(), found.result.verdict == Verdict::Tle, found.input.size())
        };
        // A smaller input may show a further gap.
        while let Some(index) = (0..self.found.len())
            .filter(|it| !tried.contains(it))
            .min_by_key(|it| order(&self.found[*it]))
            && !context.cancel().is_cancelled()
        {
            tried.insert(index);
            context.observe(Progress::Working(&format!(
                "shrinking {} of {}",
                tried.len(),
                self.found.len()
            )));
            let smaller = self.borrowed(context, &self.found[index]).or_else(|| {
                let found = &self.found[index];
                let failure =
                    Failure { case: found.input.case.clone(), result: found.result.clone() };
                let tries = TRIES[usize::from(found.mutant.is_some())];
                let (examined, result) =
                    self.smaller(context, self.subject(found), &failure, tries)?;
                Some((self.note(examined)?, result))
            });
            let found = &mut self.found[index];
            found.is_shrunk = !context.cancel().is_cancelled();
            if let Some(smaller) = smaller {
                (found.input, found.result) = smaller;
            }
        }
    }

    fn subject<'a>(&'a self, found: &'a Found) -> &'a Subject {
        found.mutant.as_ref().map_or(&self.programs[found.program].subject, |it| &it.subject)
    }

    /// A smaller input with the same failure, and what the accepted programs make of it.
    fn smaller(
        &self,
        context: &Context,
        subject: &Subject,
        failure: &Failure,
        tries: u64,
    ) -> Option<(Examined, TestResult)> {
        let subject = Subject { context: context.clone(), ..subject.clone() };
        let tries = match failure.result.verdict {
            Verdict::Tle => FEWEST_TRIES,
            _ => (tries * BYTES_FOR_EACH_TRY / failure.case.input.stored_len().max(1))
                .clamp(tries / 12, tries),
        };
        let generator = self.supply.generator().map(|generator| (generator, 0));
        let Failure { case, result } =
            reduce(&subject, failure, generator, Bounds { runs: Some(tries), time: None }).failure;
        let _slot = context.take_slot().ok()?;
        Some((self.voters().examine(context, case.input, &case.setup).ok()?, result))
    }

    /// Mutants are many, and a few small inputs show most of them.
    fn borrowed(&self, context: &Context, found: &Found) -> Option<(Arc<Input>, TestResult)> {
        found.mutant.as_ref()?;
        let shrunk =
            self.found.iter().filter(|it| it.is_shrunk && it.input.size() <= found.input.size());
        let mut inputs = distinct(shrunk.map(|it| &it.input));
        inputs.sort_by_key(|input| input.size());
        let _slot = context.take_slot().ok()?;
        inputs
            .into_iter()
            .find_map(|input| Some((input.clone(), self.fails_on(context, found, &input)?)))
    }

    /// A timeout would take too long to confirm, so it does not count.
    fn fails_on(&self, context: &Context, found: &Found, input: &Input) -> Option<TestResult> {
        (found.result.verdict != Verdict::Tle).then_some(())?;
        let result = match &found.mutant {
            Some(mutant) => {
                mutant.run_briefly(context, &input.case, input.times_ms[found.program]?)
            }
            None => run(context, self.subject(found), &input.case, TIME_MARGIN),
        };
        let says_nothing = [Verdict::Ac, Verdict::Tle, Verdict::Je, Verdict::Skip];
        result.ok().filter(|it| !says_nothing.contains(&it.verdict))
    }

    /// A shrunk input catches little but its own gap, so medium and large ones close what they can, and shrunk ones the
    /// rest. While the tests stay few, it then adds the largest inputs, and some of each size that close gaps again.
    pub fn choose_tests(&self, context: &Context) -> Vec<Arc<Input>> {
        context.observe(Progress::Working("choosing tests"));
        let shrunk = distinct(self.found.iter().map(|it| &it.input).filter(|it| it.size() < LARGE));
        let (mut large, mut medium): (Vec<_>, Vec<_>) =
            self.inputs.iter().partition(|it| it.size() >= LARGE);
        [&mut large, &mut medium]
            .into_iter()
            .for_each(|all| all.sort_by_key(|it| Reverse(it.size())));
        // From the longer half.
        let stride = (medium.len() / 2 / MEDIUM_CANDIDATES).max(1);
        let more = medium
            .into_iter()
            .step_by(stride)
            .take(MEDIUM_CANDIDATES)
            .chain(large.into_iter().take(LARGE_CANDIDATES));
        let longest_test = self.tests.iter().map(|test| test.input.stored_len()).max().unwrap_or(0);
        let largest =
            self.largest.iter().filter_map(|own| self.inputs.iter().find(|it| it.digest == *own));
        let largest = largest.filter(|input| input.size() > 2 * longest_test).take(LARGEST_TESTS);
        let first = self.found.iter().map(|it| &it.first);
        let all = distinct(shrunk.iter().chain(first).chain(more).chain(largest.clone()));
        let place_of = |input: &Arc<Input>| all.iter().position(|it| it.digest == input.digest);
        let largest = Vec::from_iter(largest.filter_map(place_of));
        let lacks_large_test = all.iter().any(|input| input.size() > 4 * longest_test);

        let is_own = |found: &Found, input: &Input| {
            [found.input.digest, found.first.digest].contains(&input.digest)
        };
        let own = |input: &Arc<Input>| {
            BTreeSet::from_iter((0..self.found.len()).filter(|it| is_own(&self.found[*it], input)))
        };
        let mut closed = Vec::from_iter(all.iter().map(own));
        let pairs =
            (0..all.len()).flat_map(|input| (0..self.found.len()).map(move |gap| (input, gap)));
        let mut pairs = Vec::from_iter(pairs.filter(|(input, gap)| {
            let is_cheap = all[*input].size() < LARGE
                || (lacks_large_test && *gap < 4)
                || self.found[*gap].may_need_size();
            is_cheap && !closed[*input].contains(gap)
        }));
        // Should the time run out, each kind of input has been tried on some gaps.
        pairs
            .sort_by_key(|(input, gap)| (*input >= shrunk.len(), all[*input].size() < LARGE, *gap));
        let shown = each(context, pairs, |(input, gap)| {
            self.fails_on(context, &self.found[gap], &all[input]).map(|_| (input, gap))
        });
        shown.into_iter().flatten().for_each(|(input, gap)| _ = closed[input].insert(gap));

        let size = |input: usize| all[input].size() as i64;
        let gaps = BTreeSet::from_iter(0..self.found.len());
        let (small, others) = (Vec::from_iter(0..shrunk.len()), shrunk.len()..all.len());
        let (large, medium): (Vec<_>, Vec<_>) = others.partition(|it| all[*it].size() >= LARGE);
        let mut chosen = Vec::new();
        let add =
            |chosen: &mut Vec<usize>, gaps: BTreeSet<usize>, candidates: &[usize], most: usize| {
                let candidates =
                    Vec::from_iter(candidates.iter().copied().filter(|it| !chosen.contains(it)));
                let merit = |input| if input < shrunk.len() { -size(input) } else { size(input) };
                chosen.extend(cover(&closed, gaps, &candidates, merit).into_iter().take(most));
            };
        let open = |chosen: &[usize]| {
            BTreeSet::from_iter(
                gaps.iter()
                    .copied()
                    .filter(|gap| chosen.iter().all(|it| !closed[*it].contains(gap))),
            )
        };
        // Whoever wrote the program can read the small one.
        let whole = gaps.iter().copied().filter(|gap| self.found[*gap].mutant.is_none());
        add(&mut chosen, whole.collect(), &small, usize::MAX);
        for (candidates, most) in [
            (&large, usize::from(lacks_large_test)),
            (&medium, 2),
            (&small, usize::MAX),
            (&medium, usize::MAX),
            (&large, usize::MAX),
        ] {
            let open = open(&chosen);
            add(&mut chosen, open, candidates, most);
        }
        let room =
            |chosen: &[usize], most: usize| gaps.len().min(most).saturating_sub(chosen.len());
        let fill = |chosen: &mut Vec<usize>, candidates: &[usize], most: usize| {
            let new = Vec::from_iter(candidates.iter().copied().filter(|it| !chosen.contains(it)));
            chosen.extend(new.into_iter().take(room(chosen, most)));
        };
        // No change makes a reference slower by an order, so no gap asks for these.
        fill(&mut chosen, &largest, usize::MAX);
        for candidates in [&medium, &small, &large, &medium, &small] {
            let is_wanted = lacks_large_test || *candidates != large;
            let most = if is_wanted { room(&chosen, FEW_TESTS).min(2) } else { 0 };
            add(&mut chosen, gaps.clone(), candidates, most);
        }
        // The time ended before they were tried on the gaps, and most would have closed some.
        if context.cancel().is_cancelled() {
            let spread = Vec::from_iter(
                (0..3).flat_map(|at| medium.iter().rev().skip(at).step_by(3)).copied(),
            );
            fill(&mut chosen, &spread, FEW_TESTS);
        }
        chosen.sort_by_key(|input| size(*input));
        chosen.into_iter().map(|input| all[input].clone()).collect()
    }
}

/// By their bytes, since two gaps may shrink to the same input.
pub fn distinct<'a>(inputs: impl Iterator<Item = &'a Arc<Input>>) -> Vec<Arc<Input>> {
    let mut seen = HashSet::new();
    inputs.filter(|input| seen.insert(input.digest)).cloned().collect()
}

/// Few of the candidates that together close as many of the open gaps as all do. Of equals, the one of higher merit.
fn cover(
    closed: &[BTreeSet<usize>],
    mut open: BTreeSet<usize>,
    candidates: &[usize],
    merit: impl Fn(usize) -> i64,
) -> Vec<usize> {
    let mut chosen = Vec::new();
    loop {
        let gains =
            candidates.iter().map(|it| (closed[*it].intersection(&open).count(), merit(*it), *it));
        let Some((1.., _, best)) = gains.max() else { return chosen };
        open.retain(|gap| !closed[best].contains(gap));
        chosen.push(best);
    }
}

#[test]
fn a_cover_takes_what_closes_most_and_nothing_that_adds_none() {
    let closed = [vec![0], vec![0, 1, 2], vec![3], vec![2, 3], vec![]].map(BTreeSet::from_iter);
    assert_eq!(cover(&closed, (0..4).collect(), &[0, 1, 2, 3, 4], |it| -(it as i64)), [1, 2]);
    assert_eq!(cover(&closed, (0..4).collect(), &[0, 1, 2, 3, 4], |it| it as i64), [1, 3]);
}
