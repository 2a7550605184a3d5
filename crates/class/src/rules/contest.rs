//! Ranks a round that has ICPC or IOI rules. This is the jury's board, so nothing is frozen.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use judge_engine::rounded;
use judge_model::{ContestantTotal, Grade, Rules, SubmissionResult, Verdict};

use super::grades::{Attempt, Terms};
use crate::standings::{Judged, Row, icpc, ioi};

#[derive(Default)]
pub struct Contest {
    /// Each with its contestant and problem.
    submissions: Vec<(String, String, Duration, Verdict)>,
    /// Their penalty depends on a time that is not known.
    untimed: HashSet<String>,
}

impl Contest {
    /// Takes one contestant's results for one problem, and gives their grade what the rules make of them.
    pub fn add(
        &mut self,
        name: &str,
        terms: &Terms,
        results: &[&SubmissionResult],
        grade: &mut Grade,
    ) {
        let attempts = || {
            let all = results.iter().map(|it| terms.attempt(it));
            Vec::from_iter(all.filter(|it| it.lateness.share() > 0.0))
        };
        match terms.round.rules {
            Rules::Icpc => self.add_timed(name, terms, &attempts(), grade),
            Rules::Ioi if !grade.adjusted && !terms.problem.lower_is_better => {
                join_subtasks(&attempts(), grade)
            }
            Rules::Ioi | Rules::Homework => {}
        }
    }

    fn add_timed(&mut self, name: &str, terms: &Terms, attempts: &[Attempt], grade: &mut Grade) {
        let elapsed = |it: &Attempt| {
            Duration::try_from(it.time()?.at.duration_since(terms.round.opens?.at)).ok()
        };
        let mut own = Vec::from_iter(attempts.iter().map(|it| (elapsed(it), it.result.verdict)));
        let is_solved = |own: &[(_, Verdict)]| own.iter().any(|(_, it)| *it == Verdict::Ac);
        // The teacher's full score accepts the last attempt, and any other score leaves it unsolved.
        if grade.adjusted
            && grade.score.zip(terms.problem.max_score).is_none_or(|(own, most)| own < most)
        {
            return;
        } else if grade.adjusted && !is_solved(&own) {
            own.sort();
            let last = own.pop().and_then(|(time, _)| time);
            own.push((last, Verdict::Ac));
        }
        own.retain(|(_, it)| *it != Verdict::Ce);
        // Of two with one time, nothing says which came first.
        let is_unordered = |time| own.iter().any(|it| it.0 == time && it.1 != Verdict::Ac);
        let solved_at = own.iter().filter(|it| it.1 == Verdict::Ac).map(|it| it.0).min();
        if solved_at.is_some_and(|time| own.iter().any(|it| it.0.is_none()) || is_unordered(time)) {
            let unknown = match terms.round.opens {
                None => "the round has no `opens`",
                Some(_) if own.iter().all(|it| it.0.is_some()) => {
                    "the order of its submissions is not known"
                }
                Some(_) => "a submission has no known time in the round",
            };
            grade.notes.push(format!("no penalty time, since {unknown}"));
            self.untimed.insert(name.into());
        }
        let entry = |(time, verdict): (Option<_>, _)| {
            (name.into(), grade.problem.clone(), time.unwrap_or_default(), verdict)
        };
        self.submissions.extend(own.into_iter().map(entry));
    }

    pub fn rank_by_icpc(&self, contestants: &mut [ContestantTotal]) {
        let names = Vec::from_iter(contestants.iter().map(|it| it.name.clone()));
        let judged =
            Vec::from_iter(self.submissions.iter().map(|(contestant, problem, time, verdict)| {
                Judged {
                    contestant,
                    problem,
                    time: *time,
                    verdict: Some(*verdict),
                    ..Judged::default()
                }
            }));
        let rows =
            icpc::standings(&Vec::from_iter(names.iter().map(String::as_str)), &judged, None);
        let mut places = HashMap::new();
        for equals in rows.chunk_by(|a, b| a.total.solved == b.total.solved) {
            let is_ordered =
                equals.len() == 1 || equals.iter().all(|it| !self.untimed.contains(it.contestant));
            places.extend(
                equals.iter().map(|it| (it.contestant, (is_ordered.then_some(it.rank), it))),
            );
        }
        for own in contestants {
            let (rank, Row { total, cells, .. }) = places[&*own.name];
            (own.rank, own.solved) = (rank, Some(total.solved));
            own.penalty = Some(total.penalty).filter(|_| !self.untimed.contains(&own.name));
            for grade in own.grades.iter_mut().filter(|_| own.penalty.is_some()) {
                let cell = cells.get(&*grade.problem).copied().unwrap_or_default();
                (grade.solved_at, grade.rejected) = (cell.solved_at, Some(cell.rejected));
            }
        }
    }
}

/// Their grades are by subtask already.
pub fn rank_by_ioi(contestants: &mut [ContestantTotal]) {
    let totals = Vec::from_iter(contestants.iter().map(|it| Judged {
        contestant: &it.name,
        verdict: Some(Verdict::Pc),
        score: it.score,
        ..Judged::default()
    }));
    let rows = ioi::standings(&[], &totals, None);
    let ranks: HashMap<_, _> = rows.iter().map(|it| (it.contestant.to_owned(), it.rank)).collect();
    contestants.iter_mut().for_each(|it| it.rank = Some(ranks[&it.name]));
}

/// A low total must not be had by solving less.
pub fn rank_by_lowest(contestants: &mut [ContestantTotal]) {
    let merit =
        |it: &ContestantTotal| (it.grades.iter().filter_map(|it| it.score).count(), -it.score);
    let mut best_first = Vec::from_iter(contestants.iter().map(merit));
    best_first.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    for own in contestants {
        own.rank = Some(1 + best_first.partition_point(|other| *other > merit(own)));
    }
}

fn join_subtasks(attempts: &[Attempt], grade: &mut Grade) {
    let judged = Vec::from_iter(attempts.iter().filter_map(|attempt| {
        let (result, score) = (attempt.result, attempt.score? * attempt.lateness.share());
        let groups = result.groups.iter().filter_map(|it| Some((it.name.as_str(), it.score?)));
        let sum: f64 = groups.clone().map(|(_, it)| it).sum();
        // Groups that a problem's rules do not add up are no subtasks.
        let is_sum = sum > 0.0 && (sum - result.score?).abs() < 1e-4;
        let subtasks =
            groups.filter(|_| is_sum).map(|(name, own)| (name, own / sum * score)).collect();
        Some(Judged { verdict: Some(result.verdict), score, subtasks, ..Judged::default() })
    }));
    let joined = rounded(ioi::cell(&Vec::from_iter(&judged), None).score);
    if grade.score.is_some_and(|best| joined > best + 1e-6) {
        grade.score = Some(joined);
        grade
            .notes
            .push(format!("the best score on each subtask, over {} submissions", judged.len()));
    }
}
