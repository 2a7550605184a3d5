//! A last look at the answers, before they are offered as tests.

use std::sync::Arc;

use judge_engine::{Case, Context};
use judge_model::{Progress, TestResult, Verdict, milliseconds};

use super::accepted::{Slow, run};
use super::closing::distinct;
use super::deadline::each;
use super::search::Search;
use super::vote::{Input, is_wrong_answer};
use super::{Cause, Doubt};
use crate::stress::{Failure, TIME_MARGIN};

/// What a slow solution gets for one input, and how often it may need more, in each list of inputs.
const BRIEF_MS: f64 = 250.0;
const MOST_TIMEOUTS: usize = 3;
/// Besides those of the gaps and the tests, it is run on so many of the shortest inputs.
const MOST_OTHERS: usize = 100;

impl Search {
    /// Gives no test if an answer proves doubtful, since those that are too large to check may share its fault.
    pub fn confirm(
        &mut self,
        context: &Context,
        tests: Vec<Arc<Input>>,
        slow: &[Slow],
    ) -> Vec<Case> {
        context.observe(Progress::Working("confirming the answers"));
        let mut telling = distinct(tests.iter().chain(self.found.iter().map(|it| &it.input)));
        let mut others = self.inputs.clone();
        [&mut telling, &mut others].into_iter().for_each(|all| all.sort_by_key(|it| it.size()));
        others.truncate(MOST_OTHERS);

        let reference = &self.programs[0];
        let varying = each(context, tests.clone(), |input| {
            let result = run(context, &reference.subject, &input.case, TIME_MARGIN).ok()?;
            let has_failed = !matches!(result.verdict, Verdict::Ac | Verdict::Skip);
            has_failed.then_some((Cause::Varies, None, input, result))
        });
        let asked = slow.iter().filter(|_| !self.options.trusts_reference);
        let contradicted = each(context, asked.collect(), |slow| {
            let wrong = [&telling, &others].map(|inputs| contradictions(context, slow, inputs));
            let doubt = |(input, result)| (Cause::SlowSolution, Some(&slow.name), input, result);
            Vec::from_iter(wrong.into_iter().flatten().map(doubt))
        });
        let mut doubtful =
            Vec::from_iter(varying.into_iter().flatten().chain(contradicted.into_iter().flatten()));
        doubtful.sort_by_key(|(_, _, input, _)| input.size());
        let is_sound = doubtful.is_empty();
        for (cause, other, input, result) in doubtful {
            // Where the reference gives no one answer, no program is shown to be wrong by it.
            self.found.retain(|it| cause != Cause::Varies && it.input.digest != input.digest);
            let doubt = Doubt {
                reference: reference.name.clone(),
                cause,
                failure: Failure { case: input.case.clone(), result },
                others: Vec::from_iter(other.cloned()),
                voters: 1 + usize::from(other.is_some()),
            };
            self.doubts.entry(cause).or_insert((doubt, 0));
        }
        tests.iter().filter(|_| is_sound).map(|input| input.case.clone()).collect()
    }
}

/// The inputs on which it gives another answer, of those that it finishes quickly.
fn contradictions(
    context: &Context,
    slow: &Slow,
    inputs: &[Arc<Input>],
) -> Vec<(Arc<Input>, TestResult)> {
    let share = (BRIEF_MS / milliseconds(slow.subject.options.limits.cpu)).min(1.0);
    let (mut wrong, mut timeouts) = (Vec::new(), 0);
    for input in inputs {
        let Ok(result) = run(context, &slow.subject, &input.case, share) else { break };
        timeouts += usize::from(result.verdict == Verdict::Tle);
        if is_wrong_answer(&result) {
            wrong.push((input.clone(), result));
        } else if timeouts == MOST_TIMEOUTS {
            break;
        }
    }
    wrong
}
