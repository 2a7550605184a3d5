//! A round's rules applied to its records, by the functions that `judge grade` uses.

mod board;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_class::rules::{Lateness, Terms, apply_rules, extension, reveals_secrets, zone_of};
use judge_model::{
    Adjustment, Arrival, Grade, Moment, Report, Reveal, Round, Rules, SubmissionResult,
};

pub use self::board::{Board, Row, Scoreboard, Shown};
use crate::records::{Decision, Records, Submission};
use crate::setup::{Person, RoundSetup};

pub struct RoundView {
    pub setup: Arc<RoundSetup>,
    pub records: Arc<Records>,
    pub zone: TimeZone,
    /// Its rules, with a worth for each problem, so that a result from before its points were edited is on the same scale.
    scaled: Round,
    /// Staff's on the site, and then the sheet's.
    adjustments: Vec<Adjustment>,
    pub for_staff: Board,
    /// Less what is frozen. Only a contest has one.
    pub public: Option<Board>,
}

impl RoundView {
    pub fn new(setup: Arc<RoundSetup>, records: Arc<Records>) -> Self {
        let zone = zone_of(&setup.rules);
        let scalable = setup.summaries.iter().filter(|it| !it.lower_is_better);
        let points = scalable.filter_map(|it| Some((it.id.clone(), it.max_score?))).collect();
        let scaled = Round { points, ..setup.rules.clone() };
        let mut round = Self {
            setup,
            records,
            zone,
            scaled,
            adjustments: Vec::new(),
            for_staff: Board::default(),
            public: None,
        };
        let named = |it: Adjustment| {
            let contestant = it.contestant.map(|id| round.setup.people.name_of(&id).to_owned());
            Adjustment { contestant, ..it }
        };
        let all = round.decisions().map(named).chain(round.setup.adjustments.iter().cloned());
        round.adjustments = all.collect();
        let rows = round.rows(None);
        if round.setup.is_contest() {
            let freeze =
                round.freeze().filter(|start| round.counted().any(|it| it.received_at >= *start));
            let rows = freeze.map_or_else(|| rows.clone(), |start| round.rows(Some(start)));
            round.public = Some(Board::new(&round, rows, false));
        }
        round.for_staff = Board::new(&round, rows, true);
        round
    }

    pub fn rules(&self) -> &Round {
        &self.setup.rules
    }

    pub fn is_icpc(&self) -> bool {
        self.rules().rules == Rules::Icpc
    }

    pub fn moment(&self, at: Timestamp) -> Moment {
        Moment::new(at, &self.zone)
    }

    pub fn has_opened(&self, now: Timestamp) -> bool {
        self.rules().opens.is_none_or(|it| it.at <= now)
    }

    pub fn freeze(&self) -> Option<Timestamp> {
        self.records.freeze.start(self.rules()).filter(|_| self.setup.is_contest())
    }

    pub fn reveals_secrets(&self, now: Timestamp) -> bool {
        // An extension may be in what could not be read.
        let is_sure = self.setup.fault.is_none() || self.rules().reveal == Reveal::All;
        is_sure && reveals_secrets(self.rules(), &self.adjustments, now)
    }

    /// The students' submissions to the problems that the round has now.
    pub fn counted(&self) -> impl Iterator<Item = &Submission> {
        let all = self.records.submissions.values().map(|it| &**it);
        all.filter(|it| {
            self.setup.people.student(&it.person).is_some()
                && self.rules().problems.contains(&it.problem)
        })
    }

    /// Its problem has changed since it was judged.
    pub fn is_stale(&self, submission: &Submission) -> bool {
        let both = submission.settled().zip(self.setup.problem(&submission.problem));
        both.is_some_and(|(outcome, (entry, _))| {
            entry.read.is_some() && outcome.version != entry.version()
        })
    }

    /// Why some submissions do not count, each reason once.
    pub fn left_out(&self) -> BTreeSet<String> {
        let reason = |it: &Arc<Submission>| match self.setup.people.get(&it.person) {
            None => Some(format!(
                "the work of `{}` does not count, since the roster no longer has that id",
                it.person
            )),
            Some(person) if person.is_staff || self.rules().problems.contains(&it.problem) => None,
            Some(_) => Some(format!(
                "the submissions to `{}` do not count, since the round no longer has that problem",
                it.problem
            )),
        };
        self.records.submissions.values().filter_map(reason).collect()
    }

    /// Each `contestant` is an id.
    pub fn decisions(&self) -> impl Iterator<Item = Adjustment> {
        let adjustment = |Decision { person, problem, score, due, reason }: &Decision| Adjustment {
            contestant: Some(self.setup.people.id_of(person).into()),
            problem: problem.clone(),
            score: *score,
            due: due.map(|it| self.moment(it)),
            submitted: None,
            comment: score.map(|_| reason.clone()),
            from_site: true,
        };
        self.records
            .decisions
            .iter()
            .filter(|it| self.setup.people.student(&it.person).is_some())
            .map(adjustment)
    }

    /// With no problem, that for the whole round.
    pub fn extension(&self, person: &Person, problem: Option<&str>) -> Option<Moment> {
        extension(self.rules(), self.adjustments_for(person, problem).into_iter())
    }

    /// Of work that came now.
    pub fn lateness(&self, extension: Option<Moment>, now: Timestamp) -> Lateness {
        Lateness::of(self.rules(), extension, Some(self.arrival(now)), now)
    }

    /// What a result would earn if it were its author's only one, and no score had been set.
    pub fn earned(&self, submission: &Submission, result: SubmissionResult) -> Option<Grade> {
        let (_, problem) = self.setup.problem(&submission.problem)?;
        let student = self.setup.people.student(&submission.person);
        let own = student.map(|it| self.adjustments_for(it, Some(&problem.id))).unwrap_or_default();
        let times = Vec::from_iter(own.into_iter().map(|it| Adjustment {
            score: None,
            comment: None,
            ..it.clone()
        }));
        let terms = Terms {
            round: &self.scaled,
            problem,
            adjustments: &Vec::from_iter(&times),
            graded_at: Timestamp::MAX,
        };
        let arrival = student.map(|_| self.arrival(submission.received_at));
        Some(terms.grade(&[&SubmissionResult { arrival, ..result }]).0)
    }

    /// As `judge grade --round` would give it. What came from `freeze` on is left out, with any score that rests on it.
    pub fn report(
        &self,
        freeze: Option<Timestamp>,
        mut result: impl FnMut(&Submission) -> SubmissionResult,
    ) -> Report {
        let name = |it: &Submission| Some(self.setup.people.name_of(&it.person).to_owned());
        let (hidden, shown): (Vec<_>, Vec<_>) =
            self.counted().partition(|it| freeze.is_some_and(|start| it.received_at >= start));
        let hidden = HashSet::<_>::from_iter(
            hidden.into_iter().map(|it| (name(it), Some(it.problem.clone()))),
        );
        let is_shown = |it: &&Adjustment| {
            it.score.is_none() || !hidden.contains(&(it.contestant.clone(), it.problem.clone()))
        };
        let placed = |it: &Submission| SubmissionResult {
            problem: it.problem.clone(),
            submission: it.label(),
            contestant: name(it),
            arrival: Some(self.arrival(it.received_at)),
            ..result(it)
        };
        let mut report = Report {
            adjustments: self.adjustments.iter().filter(is_shown).cloned().collect(),
            results: shown.into_iter().map(placed).collect(),
            round: Some(self.scaled.clone()),
            ..self.setup.outline()
        };
        apply_rules(&mut report, Timestamp::now());
        report
    }

    fn rows(&self, freeze: Option<Timestamp>) -> Vec<Row> {
        Row::all_of(self, self.report(freeze, Submission::brief_result), freeze)
    }

    /// The most particular first.
    fn adjustments_for(&self, person: &Person, problem: Option<&str>) -> Vec<&Adjustment> {
        let applies = |it: &&Adjustment| {
            it.contestant.as_ref().is_none_or(|name| *name == person.name)
                && it.problem.as_deref().is_none_or(|id| Some(id) == problem)
        };
        let mut own = Vec::from_iter(self.adjustments.iter().filter(applies));
        own.sort_by_key(|it| (it.contestant.is_none(), it.problem.is_none()));
        own
    }

    fn arrival(&self, at: Timestamp) -> Arrival {
        Arrival { time: Some(self.moment(at)), late: None }
    }
}
