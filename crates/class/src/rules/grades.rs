//! From judged submissions to grades.

use std::cmp::Ordering;
use std::collections::HashMap;

use jiff::Timestamp;
use judge_engine::{rounded, tally};
use judge_model::{
    Adjustment, Arrival, Counts, Grade, Moment, ProblemSummary, Report, Round, Rules,
    SubmissionResult, Verdict, counted,
};

use super::contest::{Contest, rank_by_ioi, rank_by_lowest};
use super::lateness::{Lateness, extension, reveals_secrets};

/// Works out all that follows from the results, the round and the adjustments. `now` bears only on what feedback shows.
pub fn apply_rules(report: &mut Report, now: Timestamp) {
    tally(report);
    let Report {
        round, adjustments, contestants, results, problems, not_graded, graded_at, ..
    } = report;
    report.secrets_revealed =
        round.as_ref().is_some_and(|it| reveals_secrets(it, adjustments, now));
    if round.is_none() && adjustments.is_empty() {
        return;
    }
    let (plain, graded_at) = (Round::default(), graded_at.map_or(Timestamp::MAX, |it| it.at));
    let round = round.as_ref().unwrap_or(&plain);
    let rows = grouped(
        adjustments.iter().map(|it| ((it.contestant.as_deref(), it.problem.as_deref()), it)),
    );
    let mut attempts =
        grouped(results.iter_mut().map(|it| ((it.contestant.clone(), it.problem.clone()), it)));
    let unclear =
        grouped(not_graded.iter().filter(|it| it.unclear).map(|it| (it.contestant.as_deref(), ())));
    let mut contest = Contest::default();
    for contestant in contestants.iter_mut() {
        let name = Some(contestant.name.as_str());
        let rows_for = |keys: &[_]| {
            Vec::from_iter(keys.iter().filter_map(|key| rows.get(key)).flatten().copied())
        };
        let may_have_more = contestant.missing.is_some() || unclear.contains_key(&name);
        let (mut grades, mut is_incomplete) = (Vec::new(), false);
        for problem in problems.iter() {
            let id = Some(problem.id.as_str());
            let adjustments = rows_for(&[(name, id), (name, None), (None, id), (None, None)]);
            let mut own =
                attempts.remove(&(name.map(Into::into), problem.id.clone())).unwrap_or_default();
            let terms = Terms { round, problem, adjustments: &adjustments, graded_at };
            let results = Vec::from_iter(own.iter().map(|it| &**it));
            let (mut grade, chosen) = terms.grade(&results);
            contest.add(&contestant.name, &terms, &results, &mut grade);
            own.iter_mut().enumerate().for_each(|(at, it)| it.counted = chosen == Some(at));
            let is_full = grade.score.zip(problem.max_score).is_some_and(|(own, most)| own >= most);
            // Another attempt would score no more than work that lost points only for being late.
            let is_full = is_full
                || chosen.is_some_and(|at| {
                    own[at].score.zip(own[at].max_score).is_some_and(|(own, most)| own >= most)
                        && grade.score.is_some_and(|it| it > 0.0)
                });
            let may_rise = may_have_more && (!is_full || round.counts == Counts::Last);
            is_incomplete |= !grade.adjusted
                && (grade.pending || may_rise || own.iter().any(|it| it.score.is_none()));
            grades.push(grade);
        }
        contestant.comments = rows_for(&[(name, None), (None, None)])
            .iter()
            .filter_map(|it| it.comment.clone())
            .collect();
        contestant.score = rounded(grades.iter().filter_map(|it| it.score).sum());
        (contestant.incomplete, contestant.grades) = (is_incomplete, grades);
    }
    match round.rules {
        Rules::Icpc => contest.rank_by_icpc(contestants),
        Rules::Ioi if problems.iter().all(|it| !it.lower_is_better) => rank_by_ioi(contestants),
        Rules::Ioi if problems.iter().all(|it| it.lower_is_better) => rank_by_lowest(contestants),
        Rules::Ioi | Rules::Homework => {}
    }
}

fn grouped<K: Eq + std::hash::Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> HashMap<K, Vec<V>> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// What one contestant's attempts at one problem are graded by.
pub struct Terms<'a> {
    pub round: &'a Round,
    pub problem: &'a ProblemSummary,
    /// Those that apply, the most particular first.
    pub adjustments: &'a [&'a Adjustment],
    pub graded_at: Timestamp,
}

pub(super) struct Attempt<'a> {
    pub result: &'a SubmissionResult,
    arrival: Option<Arrival>,
    pub lateness: Lateness,
    /// On the round's scale.
    pub score: Option<f64>,
}

impl Attempt<'_> {
    pub fn time(&self) -> Option<Moment> {
        self.arrival?.time
    }

    fn is_in_doubt(&self) -> bool {
        matches!(self.lateness, Lateness::Unknown | Lateness::Early)
    }
}

impl Terms<'_> {
    /// Also, which of the results counts.
    pub fn grade(&self, results: &[&SubmissionResult]) -> (Grade, Option<usize>) {
        let attempts = Vec::from_iter(results.iter().map(|it| self.attempt(it)));
        let has_credit = |it: &Attempt| it.lateness.share() > 0.0;
        // What came too late to earn anything does not replace what came in time.
        let recency = |it: &Attempt| {
            (self.round.counts == Counts::Last).then(|| (has_credit(it), it.time().map(|it| it.at)))
        };
        let order = |a: &Attempt, b: &Attempt| {
            let key = |it: &Attempt| (recency(it), self.merit(it));
            key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
        };
        let chosen = attempts.iter().enumerate().rev().max_by(|a, b| order(a.1, b.1));
        let mut grade = Grade { problem: self.problem.id.clone(), ..Grade::default() };
        let given = self.adjustments.iter().find_map(|it| it.score);
        grade.notes.extend(self.extension().map(|due| format!("extension until {due}")));
        if let Some((_, chosen)) = chosen {
            grade.score = self.earned(chosen);
            if let Lateness::Late { days, .. } = chosen.lateness {
                grade.days_late = days;
            }
            let doubt = self.doubt(chosen, &attempts).filter(|_| given.is_none());
            grade.pending = doubt.is_some();
            grade.notes.extend(doubt.or_else(|| self.on_time_of(chosen)));
            let too_late =
                attempts.iter().filter(|it| has_credit(chosen) && !has_credit(it)).count();
            grade
                .notes
                .extend((too_late > 0).then(|| {
                    format!("{} came too late to count", counted(too_late, "submission"))
                }));
        }
        if given.is_some() {
            let before =
                grade.score.map(|it| format!(", in place of {}", figure(it))).unwrap_or_default();
            grade.notes.push(format!("score set by the teacher{before}"));
            (grade.score, grade.adjusted) = (given, true);
        }
        let comments = self.adjustments.iter().filter(|it| it.problem.is_some());
        grade.notes.extend(comments.filter_map(|it| it.comment.clone()));
        (grade, chosen.map(|(at, _)| at))
    }

    fn extension(&self) -> Option<Moment> {
        extension(self.round, self.adjustments.iter().copied())
    }

    pub(super) fn attempt<'r>(&self, result: &'r SubmissionResult) -> Attempt<'r> {
        // What is said of everyone only fills a gap.
        let is_open = result.arrival.is_none_or(|it| it.time.is_none() && it.late.is_none());
        let stated = self
            .adjustments
            .iter()
            .filter(|it| it.contestant.is_some() || is_open)
            .find_map(|it| it.submitted);
        let arrival = stated.or(result.arrival);
        let scale = match self.round.points.get(&self.problem.id).zip(result.max_score) {
            Some((worth, most)) if most > 0.0 => worth / most,
            _ => 1.0,
        };
        Attempt {
            result,
            arrival,
            lateness: Lateness::of(self.round, self.extension(), arrival, self.graded_at),
            score: self.problem.score_of(result).map(|it| it * scale),
        }
    }

    /// Where lower is better, no credit is no score.
    fn earned(&self, attempt: &Attempt) -> Option<f64> {
        let share = attempt.lateness.share();
        attempt
            .score
            .filter(|_| share > 0.0 || !self.problem.lower_is_better)
            .map(|it| rounded(it * share))
    }

    fn merit(&self, attempt: &Attempt) -> (Option<f64>, bool, bool, bool, bool) {
        let sign = if self.problem.lower_is_better { -1.0 } else { 1.0 };
        let SubmissionResult { score, verdict, .. } = *attempt.result;
        let earned = self.earned(attempt).map(|it| it * sign);
        (
            earned,
            score.is_some(),
            !attempt.is_in_doubt(),
            verdict == Verdict::Ac,
            verdict != Verdict::Ce,
        )
    }

    /// Why the teacher has to decide. A time that cannot change the score need not be known.
    fn doubt(&self, chosen: &Attempt, all: &[Attempt]) -> Option<String> {
        let is_unordered =
            |it: &Attempt| it.time().is_none() && self.earned(it) != self.earned(chosen);
        let is_marked = chosen.arrival.is_some_and(|it| it.late == Some(true));
        let may_matter = all.iter().any(|it| it.score.is_some_and(|it| it != 0.0));
        Some(match (chosen.lateness, chosen.time()) {
            (Lateness::Early, Some(time)) if may_matter => {
                format!("handed in {time}, before the round opened")
            }
            (Lateness::Unknown, _) if may_matter && is_marked => {
                "marked late, but by how much is not known".into()
            }
            (Lateness::Unknown, _) if may_matter => "when it was handed in is not known".into(),
            _ if self.round.counts == Counts::Last && all.iter().any(is_unordered) => {
                format!("which of {} was the last is not known", counted(all.len(), "submission"))
            }
            _ => return None,
        })
    }

    fn on_time_of(&self, attempt: &Attempt) -> Option<String> {
        let (Lateness::Late { days, share }, Some(time)) = (attempt.lateness, attempt.time())
        else {
            return (attempt.arrival != attempt.result.arrival && attempt.result.arrival.is_some())
                .then(|| "taken as on time by the teacher".into());
        };
        let cost = match attempt.score {
            _ if share == 0.0 => "no credit".into(),
            Some(score) if share < 1.0 => {
                format!("{}% off {}", figure(100.0 - share * 100.0), figure(score))
            }
            _ => "nothing off".into(),
        };
        Some(format!("handed in {time}, {} late: {cost}", counted(days as usize, "day")))
    }
}

fn figure(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
