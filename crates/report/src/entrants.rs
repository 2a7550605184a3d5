//! The rows of a scoreboard or a gradebook.

use std::collections::{BTreeSet, HashMap, HashSet};

use judge_model::{
    ContestantTotal, Counts, Grade, Partial, ProblemSummary, Report, Rules, SubmissionResult,
};

use crate::terminal::figures::points;

/// A contestant, or a submission that belongs to none.
pub struct Entrant<'a> {
    pub name: &'a str,
    pub contestant: Option<&'a ContestantTotal>,
    /// Which of several submissions counts: the `best` or the `last`.
    pub choice: &'static str,
    pub total: f64,
    pub incomplete: bool,
    pub results: Vec<&'a SubmissionResult>,
    /// Why its own results are not final.
    pub partial: BTreeSet<Partial>,
    /// No work of its own can have gone ungraded.
    pub is_all_graded: bool,
}

impl<'a> Entrant<'a> {
    /// The submission that counts, and how many there were.
    pub fn best(&self, problem: &ProblemSummary) -> Option<(&'a SubmissionResult, usize)> {
        let results = self.results.iter().filter(|result| result.problem == problem.id);
        Some((results.clone().min_by_key(|result| !result.counted)?, results.count()))
    }

    pub fn grade(&self, problem: &ProblemSummary) -> Option<&'a Grade> {
        self.contestant?.grades.iter().find(|it| it.problem == problem.id)
    }

    /// What counts towards the total, and what that is out of.
    pub fn score(&self, problem: &ProblemSummary) -> Option<(f64, Option<f64>)> {
        if let Some(grade) = self.grade(problem) {
            return Some((grade.score?, problem.max_score));
        }
        let (best, _) = self.best(problem)?;
        Some((problem.score_of(best)?, best.max_score))
    }

    /// The total may yet fall.
    pub fn is_pending(&self) -> bool {
        self.contestant.is_some_and(|it| it.grades.iter().any(|it| it.pending))
    }

    /// For the teacher: what the roster, the rules and the adjustments have to say, each with its problem.
    pub fn notes(&self) -> Vec<(Option<&'a str>, String)> {
        let Some(own) = self.contestant else { return Vec::new() };
        let stranger = (own.on_roster == Some(false)).then(|| "not on the roster".to_owned());
        let missing = own.missing.clone().filter(|_| own.incomplete);
        let general = stranger.into_iter().chain(missing).chain(own.comments.iter().cloned());
        let noted = own.grades.iter().filter(|it| !it.notes.is_empty());
        general
            .map(|it| (None, it))
            .chain(noted.map(|it| (Some(&*it.problem), it.notes.join("; "))))
            .collect()
    }

    /// What is known of a problem for which it has no result.
    pub fn gap(&self) -> &'static str {
        if self.is_all_graded { "nothing handed in" } else { "nothing graded" }
    }

    /// `None` where [the sum would mislead](ProblemSummary::have_total).
    pub fn shown_total(&self, problems: &[ProblemSummary]) -> Option<String> {
        let has_score = |it: &ProblemSummary| self.score(it).is_some();
        let has_total = match self.contestant {
            Some(_) => ProblemSummary::have_total(problems, has_score),
            None => problems
                .iter()
                .all(|it| !it.lower_is_better || self.best(it).is_none() || has_score(it)),
        };
        has_total.then(|| points(self.total, self.short_of(problems)))
    }

    /// The highest total, unless this one reaches it.
    fn short_of(&self, problems: &[ProblemSummary]) -> Option<f64> {
        // Sums taken in different orders may differ in their last bits.
        max_total(problems).filter(|max| max - self.total > 1e-9)
    }
}

pub fn max_total(problems: &[ProblemSummary]) -> Option<f64> {
    problems.iter().map(|problem| problem.max_score).sum()
}

/// Whether a higher total is a better one, so that a score yet to come can only raise it.
pub fn is_higher_better(problems: &[ProblemSummary]) -> bool {
    problems.iter().all(|problem| !problem.lower_is_better)
}

/// The contestants come first.
pub fn entrants(report: &Report) -> Vec<Entrant<'_>> {
    let mut by_contestant: HashMap<Option<&str>, Vec<&SubmissionResult>> = HashMap::new();
    for result in &report.results {
        by_contestant.entry(result.contestant.as_deref()).or_default().push(result);
    }
    let partial = |results: &[&SubmissionResult]| {
        let of_all = report.partial.get(&Partial::SomeSubmissions).copied();
        results.iter().flat_map(|result| result.partial()).chain(of_all).collect()
    };
    let owners: HashSet<_> = report.not_graded.iter().map(|it| it.contestant.as_deref()).collect();
    // A file that is known to be nobody's in particular may be anybody's.
    let may_be_whole =
        !report.partial.contains(&Partial::SomeSubmissions) && !owners.contains(&None);
    let is_last = report.round.as_ref().is_some_and(|it| it.counts == Counts::Last);
    let choice = if is_last { "last" } else { "best" };
    let unowned = by_contestant.remove(&None).unwrap_or_default().into_iter().map(|result| {
        let score = report.problem_of(result).map_or(result.score, |it| it.score_of(result));
        Entrant {
            name: &result.submission,
            contestant: None,
            choice,
            total: score.unwrap_or(0.0),
            incomplete: result.score.is_none(),
            partial: partial(&[result]),
            results: vec![result],
            is_all_graded: false,
        }
    });
    let contestants = report.contestants.iter().map(|contestant| {
        let name = contestant.name.as_str();
        let results = by_contestant.remove(&Some(name)).unwrap_or_default();
        Entrant {
            name,
            contestant: Some(contestant),
            choice,
            total: contestant.score,
            incomplete: contestant.incomplete,
            partial: partial(&results),
            results,
            is_all_graded: may_be_whole
                && !owners.contains(&Some(name))
                && contestant.missing.is_none(),
        }
    });
    contestants.chain(unowned).collect()
}

/// A column that a contest adds to the scoreboard.
pub type ContestColumn = (&'static str, fn(&ContestantTotal) -> Option<u64>);

pub fn contest_columns(report: &Report) -> &'static [ContestColumn] {
    const ALL: [ContestColumn; 3] = [
        ("rank", |it| it.rank.map(|it| it as u64)),
        ("solved", |it| it.solved.map(|it| it as u64)),
        ("penalty", |it| it.penalty),
    ];
    match report.round.as_ref().map(|it| it.rules) {
        Some(Rules::Icpc) => &ALL,
        Some(Rules::Ioi) => &ALL[..1],
        Some(Rules::Homework) | None => &[],
    }
}

/// Equals share a rank. `None` where totals add up scores that are better high and scores that are better low.
pub fn ranks(entrants: &[Entrant], problems: &[ProblemSummary]) -> Option<Vec<usize>> {
    let is_higher_better = is_higher_better(problems);
    if !is_higher_better && !problems.iter().all(|problem| problem.lower_is_better) {
        return None;
    }
    // A low total must not be had by solving less.
    let merit = |entrant: &Entrant| {
        let scores = problems.iter().filter_map(|it| entrant.score(it));
        if is_higher_better { (0, entrant.total) } else { (scores.count(), -entrant.total) }
    };
    let merits: Vec<_> = entrants.iter().map(merit).collect();
    let mut best_first = merits.clone();
    best_first.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    Some(merits.iter().map(|own| 1 + best_first.partition_point(|other| other > own)).collect())
}
