//! What every kind of report says where a verdict or a score alone would mislead.

use judge_model::{Partial, Round, SubmissionResult, Verdict, counted};

/// Why results are not final, as a clause. `None` if they are.
pub fn why_partial<'a>(reasons: impl IntoIterator<Item = &'a Partial>) -> Option<String> {
    let words = reasons.into_iter().map(|reason| match reason {
        Partial::SomeTests => "only some of the tests were run",
        Partial::StoppedEarly => "grading stopped at a failure, though later tests count",
        Partial::SomeSubmissions => "only the submissions that were asked for were graded",
        Partial::Unanswered => "an input with no answer was run, and not judged",
    });
    Some(words.collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
}

pub const ON_PENDING: &str = "the time of some work is in doubt, and nothing is taken off for it yet; give it under `submitted` in the adjustments, or a `score`";

/// Its name, and its due time with the offset that was taken for it.
pub fn on_round(round: &Round) -> String {
    let due = round.due.map(|due| format!(", due {due}")).unwrap_or_default();
    format!("{}{due}", crate::terminal::escape(&round.name))
}

/// To follow the verdict of a result that is not final.
pub fn extent(result: &SubmissionResult) -> Option<String> {
    let run = result.tests.iter().filter(|test| test.verdict != Verdict::Skip).count();
    let all = result.tests.len().saturating_add(result.tests_left_out);
    let done = if result.tests.iter().any(|test| test.unanswered) { "judged" } else { "run" };
    (run > 0 && result.partial().next().is_some()).then(|| format!("({run} of {all} tests {done})"))
}

/// As sentences. None names a test, so a contestant may read them.
pub fn on_result(result: &SubmissionResult) -> Vec<String> {
    let left_out = (result.tests_left_out > 0).then(|| {
        let tests = counted(result.tests_left_out, "test");
        format!("This run left out {tests}, so the verdict and the score are not final.")
    });
    [left_out, on_score(result).map(Into::into), on_skipping(result)]
        .into_iter()
        .flatten()
        .collect()
}

/// Where the verdict and the score seem to disagree.
pub fn on_score(result: &SubmissionResult) -> Option<&'static str> {
    let most = result.max_score.filter(|most| *most > 0.0);
    let is_full = result.score.zip(most).map(|(score, most)| score >= most);
    let mut failures = result.tests.iter().filter(|test| test.verdict.is_failure()).peekable();
    Some(match (result.verdict, failures.peek().is_some(), is_full) {
        (Verdict::Ac, true, _) => "The problem's rules accept it although some tests fail.",
        (Verdict::Ac, false, Some(false)) if result.tests.iter().any(|it| it.points.is_some()) => {
            "Every output is accepted, and the problem scores how good they are."
        }
        (_, true, Some(true)) if failures.all(|test| test.sample) => {
            "Only samples fail. They decide the verdict but cost no points, so the score is full."
        }
        (_, true, Some(true)) => {
            "The tests that fail decide the verdict but cost no points, so the score is full."
        }
        _ => return None,
    })
}

fn on_skipping(result: &SubmissionResult) -> Option<String> {
    let count =
        result.tests.iter().filter(|it| it.verdict == Verdict::Skip && !it.unanswered).count();
    let verb = if count == 1 { "was" } else { "were" };
    (count > 0)
        .then(|| format!("{} {verb} not run: {}.", counted(count, "test"), why_skipped(result)))
}

pub fn why_skipped(result: &SubmissionResult) -> &'static str {
    match result.stopped_early {
        Some(true) => "grading stopped early, so the score may be too low",
        _ if result.verdict == Verdict::Je => "grading stops at a judge error",
        Some(false) => "an earlier failure had settled all that could be earned there",
        None => "an earlier test had failed",
    }
}
